"""The sampler that discards picks, and its handing over to the general one."""

import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from nx_clustertree.growth.samplers import general, thinning
from tests import evidence
from tests.growth.twin import compare_with_twin, grown, link_matrix

SHAPES = {"eta": 1.3, "beta": 0.5}
KERNEL, HUMP = nxc.PowerKernel(-1, at_zero=0.4), nxc.Aging(-3, 1.5)
GAPS = {"arrivals": [1, 0, 1, 1, 0, 0, 1, 1], "mass_mode": "mean"}
CASES = {
    "links": {"m": 3, "arrivals": [2, 1, 2]},
    "kernel": {"kernel": KERNEL, "arrivals": [1, 1, 3]},
    "kernel, links": {"kernel": KERNEL, "m": 2, "arrivals": [2, 3]},
    "aging": {"aging": nxc.Aging(1.5), "mass_mode": "mean"},
    "hump, gaps": {"aging": HUMP, "kernel": KERNEL, **GAPS},
    "hump, roots": {"aging": HUMP, "m": [0, 1, 0, 3, 1, 2], "mass_mode": "mean"},
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("hands_over", [False, True])
def test_against_twin(name, hands_over, monkeypatch):
    begun, attach = [], general.attach
    monkeypatch.setattr(general, "attach", lambda *a: (begun.append(a[1]), attach(*a)))
    if hands_over:  # after five picks, at whichever link they reach
        monkeypatch.setattr(thinning, "CHUNK", 5)
    monkeypatch.setattr(thinning, "_MOST_TRIALS", 0 if hands_over else 10**4)
    compare_with_twin("free", 6, 1200, **SHAPES, **CASES[name])
    assert len(set(begun)) >= 3 if hands_over else len(begun) < 1000


@pytest.mark.parametrize("m", [1, 3])
@pytest.mark.parametrize("aging", [nxc.Aging(0.7), nxc.Aging(-2, 0.01)])
def test_first_links_have_the_ages_that_the_weights_give(aging, m):
    """Each pick's place in its exact distribution is uniform, across many bands."""
    [A] = grown("free", 1, 8000, m=m, aging=aging, mass_mode="mean", **SHAPES)
    factor, shape = aging(np.arange(1, len(A))), np.full(len(A), SHAPES["beta"])
    rng, places = np.random.default_rng(1), []
    waves = np.split(A.target, A.source.searchsorted(np.arange(2, len(A))))
    for v, targets in enumerate(waves, 1):
        weights, first = shape[:v] * factor[:v][::-1], targets[0]
        below = weights[:first].sum() + rng.random() * weights[first]
        places.append(below / weights.sum())
        shape[targets] += SHAPES["eta"]
    evidence.assert_distributed(places, "uniform")


@pytest.mark.parametrize("scale", [1e-200, 1e-280])
def test_the_scale_of_the_masses_does_not_matter(scale):
    """Vertex 0 weighs η + β = 1.4, and vertex 1 weighs β."""
    law, kernel = stats.uniform(scale, scale / 1e6), lambda k: 0.3 * k + 1.1
    sample = grown("free", 2500, 3, eta=0.3, beta=1.1, kernel=kernel, law=law)
    evidence.assert_frequency((T.parent[2] == 0 for T in sample), 1.4 / 2.5)


@pytest.mark.parametrize("m", [2, 20])
def test_targets_that_share_an_entry_are_told_apart(m, monkeypatch):
    graphs = []
    for size in 2, 4096:
        blank = np.zeros(size, np.int32)
        monkeypatch.setattr(thinning, "_blank_latest", lambda _, blank=blank: blank)
        graphs += grown("free", 1, 2000, m=m)
    assert np.array_equal(graphs[0].edges, graphs[1].edges)
    assert link_matrix(graphs[0]).sum() == len(graphs[0].edges)

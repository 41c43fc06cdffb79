"""Kernels, aging and a root's weight, against the naive twin and exact answers."""

import numpy as np
import pytest

import nx_clustertree as nxc
from tests import evidence
from tests.growth.twin import (
    FITNESS,
    LAWS,
    MASSES,
    MODES,
    compare_with_twin,
    covering,
    grown,
    in_turn,
)

FOREST = {"eta": 1.3, "beta": 0.9, "delta": 0.6}
RULES = {
    "tree": ("free", {"eta": 1.3, "beta": 0.5}),
    "network": ("free", {"eta": 1.3, "beta": 0.5, "m": 2}),
    "per_vertex": ("forest", {**FOREST, "planting": "per_vertex"}),
    "constant": ("forest", {**FOREST, "planting": "constant"}),
}
PARTS = {
    "kernel": {"kernel": nxc.PowerKernel(1.7, at_zero=2.5)},
    "aging": {"aging": nxc.Aging(0.8, 0.3)},
    "root": {"root_weight": 0.4},
    "functions": {
        "kernel": lambda k: [1, 4, 0.3][k % 3],
        "aging": lambda t: t % 3 + 0.2,
    },
    "all": {"kernel": nxc.PowerKernel(-1), "aging": nxc.Aging(-3, 1), "root_weight": 2},
}
INITIAL = [[], [0], [], [1]]


@pytest.mark.parametrize(
    ("name", "masses", "parts", "waves", "fit", "start"),
    covering(
        RULES,
        MASSES,
        PARTS,
        ["arrivals", "poisson", "single"],
        ["even", "fitness"],
        ["root", "initial"],
    ),
)
def test_against_twin(name, masses, parts, waves, fit, start):
    (rule, keywords), (mode, law) = RULES[name], masses
    n, arrivals = (7, [1, 0, 2]) if start == "initial" else (5, [1, 1, 0, 2])
    arrival = {"arrivals": {"arrivals": arrivals}, "poisson": {"rate": 1.5}}
    compare_with_twin(
        rule,
        n,
        1500 if (name, start) == ("network", "initial") else 500,  # 900 outcomes
        INITIAL if start == "initial" else None,
        **keywords,
        **PARTS[parts],
        **arrival.get(waves, {}),
        law=LAWS[law],
        mass_mode=mode,
        fitness=FITNESS[:n] if fit == "fitness" else None,
    )


EXTREMES = {
    "superlinear": {"kernel": nxc.PowerKernel(30, 0.5), "arrivals": [1, 1, 2]},
    "binary": {"kernel": lambda k: k < 2, "arrivals": [2, 1, 1]},
    "hump": {"aging": nxc.Aging(-38, 3.8), "arrivals": [1, 0, 1, *[0] * 7, 2]},
    "window": {"aging": lambda t: t <= 3, "arrivals": [1, 1, 1, 1]},
    "long gap": {"aging": nxc.Aging(decay=1), "arrivals": [1, 1, *[0] * 300, 2]},
    "tiny shapes": {"eta": 1e-6, "aging": nxc.Aging(1), "kernel": nxc.PowerKernel(1)},
    "heavy tails": {"law": nxc.Stable(0.05), "aging": nxc.Aging(2), "root_weight": 1},
}


@pytest.mark.parametrize(
    ("name", "mode", "rule"),
    in_turn(EXTREMES, MODES, ["tree", "network", "per_vertex"]),
)
def test_extremes_against_twin(name, mode, rule):
    rule, keywords = RULES[rule]
    compare_with_twin(rule, 5, 400, mass_mode=mode, **keywords | EXTREMES[name])


@pytest.mark.parametrize("mode", MODES)
def test_later_roots_of_a_network_have_the_root_weight(mode):
    parts = {"root_weight": 3, "aging": nxc.Aging(1), "m": [0, 1, 0, 2, 3, 2]}
    compare_with_twin("free", 6, 400, eta=1.3, beta=0.5, mass_mode=mode, **parts)


@pytest.mark.parametrize(
    ("keywords", "probability"),
    [({"arrivals": [1, 0, 1], "mass_mode": "mean"}, 4 / 7), ({}, 8 * np.log(2) - 5)],
)
def test_an_aged_root(keywords, probability):
    sample = grown("free", 2500, 3, aging=nxc.Aging(1), **keywords)
    evidence.assert_frequency((T.parent[2] == 0 for T in sample), probability)


@pytest.mark.parametrize("law", ["gamma", "levy"])
def test_a_wave_after_every_factor_has_underflowed(law):
    """The weights are 2 and e, times e⁻²⁰⁰⁰. Gamma shapes so small have one winner."""
    keywords = {"aging": nxc.Aging(decay=1), "arrivals": [1, *[0] * 2000, 2]}
    sample = grown("free", 800, 4, mass_mode="redrawn", law=law, **keywords)
    p = 2 / (2 + np.e)
    apart = 0 if law == "gamma" else p * (1 - p) / 2
    evidence.assert_follows(
        (tuple(T.parent[2:]) for T in sample),
        {(0, 0): p - apart, (1, 1): 1 - p - apart, (0, 1): apart, (1, 0): apart},
    )


@pytest.mark.parametrize(
    ("kernel", "m", "shares"),
    [
        (lambda k: k**0.5 + 1, 1, [0.612056, 0.171076, 0.085711]),
        (lambda k: k**0.5 + 1, 3, [0.419562, 0.154090, 0.098239]),
        (lambda k: k < 2, 1, [0.381966, 0.236068, 0.381966]),
    ],
)
def test_limiting_in_degrees(kernel, m, shares):
    [A] = grown("free", 1, 50_000, m=m, kernel=kernel, mass_mode="mean")
    counts = np.bincount(np.bincount(A.edges[:, 1], minlength=len(A)))
    assert counts[:3] / len(A) == pytest.approx(shares, abs=0.007)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "keywords",
    [
        {"aging": lambda age: age <= 2, "arrivals": [1, 0, 0, 1]},
        {"kernel": lambda k: k < 1, "aging": lambda age: age > 1},
    ],
)
def test_a_newcomer_with_nothing_to_pick_is_refused(keywords, mode):
    with pytest.raises(nxc.ParameterError, match="weight"):
        nxc.cluster_free_tree(3, mass_mode=mode, **keywords)

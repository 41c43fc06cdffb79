"""The urn, on weights that straddle its bins and its sum tree."""

import numpy as np
import pytest

import nx_clustertree as nxc
from nx_clustertree.core import extended
from nx_clustertree.core.compiled import _as_memoryviews
from nx_clustertree.growth.samplers import urn
from tests import evidence


@pytest.mark.parametrize("heavy", [1e-9, 0.1, 3.0, 1e9, 1e30])
def test_picks_follow_the_latest_weights(heavy):
    rng = np.random.default_rng(1)
    slots, changes = 40, 3000
    bag = _as_memoryviews(urn.empty(slots, heavy))
    # Vast weights come and go first, and must leave no trace.
    passing = extended.from_logs(rng.standard_cauchy(changes) * 10)
    for weight in passing.tolist():
        urn.put(bag, int(rng.integers(slots)), weight)
    weights = rng.lognormal(size=slots)
    for slot, weight in enumerate(weights.tolist()):
        urn.put(bag, slot, weight)

    points = rng.random(40_000) * urn.bound(bag)
    picks = [urn.trial(bag, x, rng) for x in points.tolist()]
    accepted = [slot for slot in picks if slot >= 0]
    assert len(accepted) > len(picks) / 2
    evidence.assert_follows(accepted, dict(enumerate(weights / weights.sum())))


@pytest.mark.parametrize(("law", "together"), [("gamma", 1.6 / 2.2), ("levy", 3 / 4)])
def test_rejections_do_not_change_how_a_wave_clumps(law, together):
    """Two clusters of shape 0.6, which fill little more than half of their bin."""
    trees = evidence.trees(
        nxc.cluster_leaf_tree, 3000, 9, eta=0.05, beta=0.5, law=law, arrivals=[2],
        mass_mode="redrawn", initial_graph=nxc.TreeArrays([-1, 0, 0, 1, 1, 2, 2]),
    )  # fmt: skip
    clusters = np.array([T.parent[T.parent[7:]] for T in trees])
    evidence.assert_frequency(clusters[:, 0] == clusters[:, 1], together)


def test_slots_may_pass_through_every_bin():
    slots = 50
    bag = _as_memoryviews(urn.empty(slots, 2.0**29))
    for power in range(30):
        for slot in range(slots):
            urn.put(bag, slot, 1.5 * 2.0**power * (1 + slot % 2))
    assert urn.get(bag, 1) == pytest.approx(3 * 2.0**29)
    rng = np.random.default_rng(1)
    picks = [urn.trial(bag, x, rng) for x in rng.random(9000) * urn.bound(bag)]
    chances = {slot: (1 + slot % 2) / 75 for slot in range(slots)}
    evidence.assert_follows((slot for slot in picks if slot >= 0), chances)

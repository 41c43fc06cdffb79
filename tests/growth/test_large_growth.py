"""Trees large enough for blocks, guide tables and deep sum trees.

Given the masses on a tree, each choice has a known law. Its randomised probability
transform must be uniform.
"""

import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests import evidence


def replay(T, rule):
    """Yield each choice with the weights of all targets, of which planting is last."""
    parent, mass, step = T.parent, T["mass"], T["step"]
    n = len(T)
    attached = parent >= 0
    own = T["cluster_mass"] - np.bincount(parent[attached], mass[attached], n)
    for v in range(1, n):
        if step[v] > step[v - 1]:
            old = np.flatnonzero(attached[:v])
            weights = np.zeros(v + 1)
            weights[:v] = own[:v].clip(0) + np.bincount(parent[old], mass[old], v)
            if rule is nxc.affine_forest:
                weights[v] = T["planting_mass"][:v].sum()
            if rule is nxc.cluster_leaf_tree and v == 1:
                weights[0] = 1
            elif rule is nxc.cluster_leaf_tree:
                leaves = np.flatnonzero(np.bincount(parent[old], minlength=v) == 0)
                above = parent[leaves]
                each = weights[above] / np.bincount(above)[above]
                weights = np.bincount(leaves, each, v + 1)
        yield parent[v], weights


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"rate": 40},
        {"mass_mode": "mean", "rate": 5, "eta": 2.5},
        {"fitness": stats.lognorm(1), "eta": 0.3},
        {"fitness": stats.uniform(), "mass_mode": "mean", "rate": 300},
        {"law": "levy", "rate": 5},
    ],
    ids=lambda keywords: "-".join(keywords),
)
@pytest.mark.parametrize(
    "rule", [nxc.cluster_free_tree, nxc.affine_forest, nxc.cluster_leaf_tree]
)
def test_every_choice_follows_the_masses(rule, keywords):
    T = rule(3000, create_using=nxc.TreeArrays, seed=1, **keywords)
    rng = np.random.default_rng(2)
    by_age, by_weight = [], []
    for choice, weights in replay(T, rule):
        chances, uniform = weights / weights.sum(), rng.random()
        chance = chances[choice]
        assert chance > 0
        by_age.append(chances[:choice].sum() + uniform * chance)
        ties = chances[chances == chance].sum()
        by_weight.append(chances[chances < chance].sum() + uniform * ties)
    evidence.assert_distributed(by_age, stats.uniform.cdf)
    evidence.assert_distributed(by_weight, stats.uniform.cdf)


@pytest.mark.parametrize("mode", ["intrinsic", "redrawn"])
@pytest.mark.parametrize(
    ("law", "distribution"),
    [
        ("gamma", stats.gamma),
        ("levy", lambda shape: stats.levy(scale=shape**2 / 2)),
        (stats.lognorm(1), lambda shape: stats.lognorm(1, scale=shape)),
    ],
)
def test_a_mass_has_its_parents_fitness(law, distribution, mode):
    T = nxc.affine_forest(
        4000, eta=0.6, law=law, mass_mode=mode, rate=200, fitness=stats.uniform(0.1, 3),
        create_using=nxc.TreeArrays, seed=1,
    )  # fmt: skip
    above = np.where(T.parent >= 0, T["fitness"][T.parent], 1)
    for name, shape in ("mass", 0.6 * above), ("planting_mass", 0.5 * T["fitness"]):
        evidence.assert_distributed(distribution(shape).cdf(T[name]), stats.uniform.cdf)

"""Whole small trees, against the naive twin and against exact answers."""

from fractions import Fraction
from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from nx_clustertree.growth.samplers import running_sum
from tests import evidence
from tests.growth import naive_growth
from tests.growth.rules import GENERATORS
from tests.growth.twin import FITNESS, LAWS, MASSES, compare_with_twin, link_matrix

FOREST = {"eta": 1.3, "beta": 0.9, "delta": 0.6}
RULES = {
    "leaf": ("leaf", {"eta": 0.7, "beta": 0.2}),
    "free": ("free", {"eta": 1.3, "beta": 0.5}),
    "per_vertex": ("forest", {**FOREST, "planting": "per_vertex"}),
    "constant": ("forest", {**FOREST, "planting": "constant"}),
}
INITIAL = (-1, 0, 0, 1, 1, 1)


def combinations():
    """All of them, of which one for each rule, mode and law runs by default."""
    others = list(
        product(["listed", "poisson", "single"], [False, True], [False, True])
    )
    for i, (rule, (mode, law)) in enumerate(product(RULES, MASSES)):
        for j, (waves, fit, initial) in enumerate(others):
            if rule == "leaf" and waves == "single" and not initial:
                continue  # a path
            # Redrawn masses only differ from mean ones within a wave.
            among = 8 if mode == "redrawn" or rule == "leaf" else 12
            marks = () if j == 5 * i % among else pytest.mark.exhaustive
            yield pytest.param(rule, mode, law, waves, fit, initial, marks=marks)


@pytest.mark.parametrize(
    ("name", "mode", "law", "waves", "fit", "initial"), list(combinations())
)
def test_against_twin(name, mode, law, waves, fit, initial, monkeypatch):
    if waves == "poisson":  # let small trees reach the code for large ones
        monkeypatch.setattr(running_sum, "_SMALLEST_BLOCK", 1)
    rule, shapes = RULES[name]
    n = (9 if rule == "leaf" else 8) if initial else (7 if rule == "leaf" else 5)
    listed = [2, 0, 2] if initial else [2, 0, 2, 3] if rule == "leaf" else [1, 0, 4]
    arrival = {"listed": {"arrivals": listed}, "poisson": {"rate": 2.0}, "single": {}}
    compare_with_twin(
        rule,
        n,
        600 if (mode, law) == ("redrawn", "scipy") else 1500,
        [[p] if p >= 0 else [] for p in INITIAL] if initial else None,
        **shapes,
        **arrival[waves],
        law=LAWS[law],
        mass_mode=mode,
        fitness=FITNESS[:n] if fit else None,
    )


@pytest.mark.parametrize(
    ("rule", "n", "keywords"),
    [
        ("free", 5, {"eta": 1e-6, "beta": 2e-6}),
        ("free", 5, {"eta": 2e-3, "beta": 1e-3, "fitness": FITNESS[:5]}),
        ("free", 5, {"eta": 1, "beta": 1, "law": nxc.Stable(0.05)}),
        ("free", 5, {"eta": 0, "beta": 1}),
        (
            "forest",
            4,
            {"eta": 1e-6, "beta": 1e-6, "delta": 4e-7, "planting": "per_vertex"},
        ),
        ("leaf", 8, {"eta": 1e-6, "beta": 0, "arrivals": [2, 3, 1, 1]}),
        ("leaf", 8, {"eta": 2e-3, "beta": 0, "arrivals": [2, 3, 1, 1]}),
        ("leaf", 8, {"eta": 0, "beta": 1, "arrivals": [2, 3, 1, 1]}),
    ],
)
def test_extremes_against_twin(rule, n, keywords):
    compare_with_twin(rule, n, 1500, **keywords)


@pytest.mark.parametrize("scale", [1e-30, 1e30])
@pytest.mark.parametrize("rule", ["free", "leaf"])
def test_stable_masses_past_float_range(rule, scale):
    """These masses are about 1e±600, but a common scale cannot affect the choices."""
    n, arrivals = (5, [2, 1, 1]) if rule == "free" else (8, [2, 3, 1, 1])
    keywords = {"eta": 1, "beta": 1, "law": nxc.Stable(0.05), "arrivals": arrivals}
    ours = evidence.trees(GENERATORS[rule], 1500, n, fitness=[scale] * n, **keywords)
    assert np.median([T["cluster_mass"][0] for T in ours]) in (0, np.inf)
    twin = naive_growth.grow(rule, n, 9000, np.random.default_rng(1), **keywords)
    evidence.assert_same_law(map(bytes, map(link_matrix, ours)), map(bytes, twin.link))


@pytest.mark.parametrize(
    ("keywords", "probability"),
    [
        ({"mass_mode": "mean"}, 2 / 5),
        ({}, 13 / 30),
        ({"arrivals": [1, 2], "mass_mode": "mean"}, 4 / 9),
        ({"arrivals": [1, 2], "mass_mode": "redrawn"}, 1 / 2),
        ({"arrivals": [1, 2], "mass_mode": "redrawn", "law": "levy"}, 5 / 9),
    ],
)
def test_both_attach_to_the_root(keywords, probability):
    sample = evidence.trees(nxc.cluster_free_tree, 10_000, 4, **keywords)
    evidence.assert_frequency((not T.parent[2:].any() for T in sample), probability)


def test_leaf_cluster_counts_its_deep_members():
    start = nxc.TreeArrays(INITIAL)
    sample = evidence.trees(
        nxc.cluster_leaf_tree, 2000, 7, mass_mode="mean", initial_graph=start
    )
    evidence.assert_follows(
        (T.parent[6] for T in sample), {2: 0.4, 3: 0.2, 4: 0.2, 5: 0.2}
    )


def test_second_vertex_plants_half_the_time():
    sample = evidence.trees(nxc.affine_forest, 3000, 2, mass_mode="mean")
    evidence.assert_frequency((T.parent[1] < 0 for T in sample), 1 / 2)


def enumerate_forests(n, eta, own, planting):
    """The exact law under mean masses; `planting(v)` is the total that v sees."""
    law = {}
    for choices in product(*(range(-1, v) for v in range(1, n))):
        chance = Fraction(1)
        for v, p in enumerate(choices, 1):
            weights = [eta * choices[: v - 1].count(w) + own for w in range(v)]
            weights.append(planting(v))
            chance *= Fraction(weights[p], sum(weights))
        if chance:
            law[(-1, *choices)] = float(chance)
    return law


@pytest.mark.parametrize(
    ("generator", "keywords", "exact"),
    [
        (
            nxc.cluster_free_tree,
            {"eta": 3, "beta": 2, "mass_mode": "mean"},
            (3, 2, lambda v: 0),
        ),
        (
            nxc.affine_forest,
            {"eta": 2, "beta": 4, "delta": 3, "mass_mode": "mean"},
            (2, 3, lambda v: v),
        ),
        (
            nxc.cluster_free_tree,
            {"eta": 3, "beta": 2, "mass_mode": "redrawn", "law": "levy"},
            (3, 2, lambda v: 0),
        ),
        (nxc.chinese_restaurant_forest, {"concentration": 2}, (0, 1, lambda v: 2)),
    ],
)
def test_against_enumeration(generator, keywords, exact):
    sample = evidence.trees(generator, 4000, 5, **keywords)
    evidence.assert_follows(
        (tuple(T.parent.tolist()) for T in sample), enumerate_forests(5, *exact)
    )


@pytest.mark.parametrize("rate", [0.3, 4.0])
def test_waves_are_poisson(rate):
    T = nxc.cluster_free_tree(80_000, rate=rate, create_using=nxc.TreeArrays, seed=1)
    sizes = np.bincount(T["step"])[1:-1].tolist()
    evidence.assert_follows(sizes, dict(enumerate(stats.poisson.pmf(range(60), rate))))


def test_slowest_and_fastest_rates():
    T = nxc.cluster_free_tree(80_000, rate=1e-9, create_using=nxc.TreeArrays, seed=1)
    evidence.assert_distributed(np.diff(T["step"]) * 1e-9, stats.expon.cdf)
    G = nxc.cluster_leaf_tree(1000, rate=1e9, seed=1)
    assert G.in_degree[0] == 999


@pytest.mark.parametrize(
    ("generator", "weights"),
    [
        (nxc.cluster_free_tree, {0: 3, 1: 4, 2: 1, 3: 1, 4: 1, 5: 1}),
        (nxc.cluster_leaf_tree, {2: 9, 3: 4, 4: 4, 5: 4}),
    ],
)
def test_masses_that_are_all_zero_give_way_to_shapes(generator, weights):
    start = nxc.TreeArrays(INITIAL, {"mass": np.zeros(6), "cluster_mass": np.zeros(6)})
    chances = {v: weight / sum(weights.values()) for v, weight in weights.items()}
    sample = evidence.trees(generator, 1000, 7, beta=1, initial_graph=start)
    evidence.assert_follows((T.parent[6] for T in sample), chances)
    G = generator(6, beta=1, initial_graph=start)
    assert nxc.attachment_probabilities(G) == pytest.approx(chances)


@pytest.mark.parametrize("generator", GENERATORS.values())
def test_growing_on_follows_the_stored_masses(generator):
    G = generator(9, arrivals=[3, 3, 2], seed=3)
    sample = evidence.trees(generator, 1000, 10, initial_graph=G)
    evidence.assert_follows(
        (T.parent[9] if T.parent[9] >= 0 else None for T in sample),
        nxc.attachment_probabilities(G),
    )


def test_barabasi_albert_leaves():
    def leaves(G):
        return nxc.tree_statistics(G)["leaves"] / len(G)

    ours = nxc.cluster_free_tree(
        30_000, mass_mode="mean", create_using=nx.Graph, seed=1
    )
    assert leaves(ours) == pytest.approx(2 / 3, abs=0.008)
    assert leaves(nxc.cluster_free_tree(30_000, seed=1)) == pytest.approx(
        0.7227, abs=0.008
    )

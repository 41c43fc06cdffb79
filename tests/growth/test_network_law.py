"""Whole small networks, against the naive twin, exact answers and igraph."""

import random

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests import evidence
from tests.growth.rules import GENERATORS
from tests.growth.twin import (
    FITNESS,
    LAWS,
    MASSES,
    MODES,
    compare_with_twin,
    covering,
    grown,
    in_turn,
    link_matrix,
)

RULES = {
    "free": ("free", {"eta": 1.3, "beta": 0.5}),
    "leaf": ("leaf", {"eta": 0.7, "beta": 0.2}),
    "uniform": ("leaf", {"eta": 0.7, "beta": 0.2, "leaf_choice": "uniform"}),
}
# Vertex 4 is a leaf of two clusters, and vertex 6 is in none.
INITIAL = [[], [0], [0], [0], [1, 2], [1], []]
LEDGER = [[], [0], [0], [0], [1, 2]]


@pytest.mark.parametrize(
    ("name", "masses", "links", "waves", "fit", "start"),
    covering(
        RULES,
        MASSES,
        ["whole", "listed"],
        ["arrivals", "poisson", "single"],
        ["even", "fitness"],
        ["root", "initial"],
        wanted=lambda name, masses, links, waves, fit, start: (
            name == "free" or waves != "single" or start == "initial"  # else a path
        ),
    ),
)
def test_against_twin(name, masses, links, waves, fit, start):
    (rule, keywords), (mode, law) = RULES[name], masses
    if start == "initial":
        n, arrivals, m = 9, [0, 2], [9, 9, 9, 9, 9, 9, 9, 2, 1]
    elif rule == "leaf":
        n, arrivals, m = 7, [3, 0, 2, 1], [0, 1, 2, 3, 2, 1, 2]
    else:
        n, arrivals, m = 6, [2, 0, 3], [5, 2, 0, 2, 1, 3]
    arrival = {"arrivals": {"arrivals": arrivals}, "poisson": {"rate": 2.0}}
    compare_with_twin(
        rule,
        n,
        600,
        INITIAL if start == "initial" else None,
        m=m if links == "listed" else 2,
        **keywords,
        **arrival.get(waves, {}),
        law=LAWS[law],
        mass_mode=mode,
        fitness=FITNESS[:n] if fit == "fitness" else None,
    )


@pytest.mark.parametrize("mode", MODES)
def test_uniform_choice_in_a_tree(mode):
    keywords = RULES["uniform"][1] | {"arrivals": [2, 3, 1, 1], "fitness": FITNESS[:8]}
    compare_with_twin("leaf", 8, 600, mass_mode=mode, **keywords)


WAVES = {"arrivals": [3, 2, 1]}
EXTREMES = {
    "tiny shapes": ("free", 6, None, {"eta": 1e-6, "beta": 2e-6, "arrivals": [2, 3]}),
    "tiny eta": ("free", 5, None, {"eta": 1e-6, "beta": 1}),
    "tiny beta": ("free", 6, None, {"eta": 1, "beta": 1e-6, "arrivals": [3, 2]}),
    "heavy tails": ("free", 5, None, {"eta": 1, "beta": 1, "law": nxc.Stable(0.05)}),
    "too few with weight": (
        "free",
        7,
        LEDGER,
        {"eta": 1, "beta": 0, "m": [4] * 6 + [2]},
    ),
    "tiny leaves": ("leaf", 7, None, {"eta": 1e-6, "beta": 0, **WAVES}),
    "heavy leaves": (
        "leaf",
        7,
        None,
        {"eta": 1, "beta": 0, "law": nxc.Stable(0.05), **WAVES},
    ),
    "no eta": ("leaf", 7, None, {"eta": 0, "beta": 1, **WAVES}),
    "too few leaves": ("leaf", 7, None, {"eta": 1, "beta": 0, "m": 3, "rate": 2}),
    "no edges": ("leaf", 5, [[], [], []], {"eta": 1, "beta": 0, "rate": 2}),
}


@pytest.mark.parametrize(("name", "mode"), in_turn(EXTREMES, MODES))
def test_extremes_against_twin(name, mode):
    rule, n, initial, keywords = EXTREMES[name]
    compare_with_twin(rule, n, 400, initial, mass_mode=mode, **{"m": 2, **keywords})


@pytest.mark.parametrize(
    ("n", "keywords", "probability"),
    [
        (4, {"mass_mode": "mean"}, 7 / 12),
        (4, {"mass_mode": "redrawn", "law": "levy"}, 7 / 12),
        (5, {"mass_mode": "redrawn", "arrivals": [1, 1, 2]}, 0.406374),
    ],
)
def test_newcomers_link_to_the_two_eldest(n, keywords, probability):
    sample = grown("free", 3000, n, m=2, **keywords)
    evidence.assert_frequency(
        (link_matrix(A)[3:, :2].all() for A in sample), probability
    )


def test_the_chances_of_a_leaf_in_two_clusters_add():
    start = nx.DiGraph(dict(enumerate(LEDGER)))
    sample = grown("leaf", 1000, 6, m=1, mass_mode="mean", initial_graph=start)
    evidence.assert_follows((A.edges[-1, 1] for A in sample), {3: 3 / 5, 4: 2 / 5})


@pytest.mark.parametrize(("m", "ratio"), [(2, 1.255001), (3, 1.063287)])
def test_leaves_of_a_busy_ledger(m, ratio):
    keywords = {"arrivals": [2000] * 30, "leaf_choice": "uniform"}
    [A] = grown("leaf", 1, 60_001, m=m, **keywords)
    source, target = A.edges.T
    leaves = [
        n - len(np.unique(target[source < n])) for n in range(20_001, 60_002, 2000)
    ]
    assert np.mean(leaves) / 2000 == pytest.approx(ratio, abs=0.012)


@pytest.mark.parametrize(
    ("mode", "shares"),
    [("mean", [0.571429, 0.171429, 0.079121]), ("intrinsic", [0.650813])],
)
def test_limiting_in_degrees(mode, shares):
    [A] = grown("free", 1, 100_000, m=3, mass_mode=mode)
    counts = np.bincount(np.bincount(A.edges[:, 1], minlength=len(A)))
    assert counts[: len(shares)] / len(A) == pytest.approx(shares, abs=0.005)


@pytest.mark.parametrize("n", [30, 3000])
@pytest.mark.parametrize(
    ("rule", "keywords"),
    [
        ("free", {}),
        ("free", {"mass_mode": "mean", "fitness": stats.uniform()}),
        ("free", {"mass_mode": "redrawn", "rate": 4, "law": "levy"}),
        ("free", {"kernel": nxc.PowerKernel(0.5), "aging": nxc.Aging(1)}),
        ("free", {"initial_graph": nx.path_graph(4), "root_weight": 3}),
        ("leaf", {}),
        ("leaf", {"mass_mode": "redrawn"}),
        ("leaf", {"leaf_choice": "uniform"}),
    ],
)
def test_one_link_gives_the_tree(rule, keywords, n):
    [T] = evidence.trees(GENERATORS[rule], 1, n, **keywords)
    for m in 1, [1] * n:
        [A] = grown(rule, 1, n, m=m, **keywords)
        assert np.array_equal(A.edges, T.edges)
        assert np.array_equal(A["mass"], T["mass"])


@pytest.mark.parametrize(
    ("power", "keywords"),
    [(1, {"beta": 0.6}), (0.5, {"kernel": lambda k: k**0.5 + 0.6})],
)
def test_against_igraph(power, keywords):
    igraph = pytest.importorskip("igraph")
    random.seed(1)  # igraph draws from this module
    options = {"zero_appeal": 0.6, "directed": True, "implementation": "psumtree"}
    theirs = (igraph.Graph.Barabasi(6, 2, power=power, **options) for _ in range(9000))
    ours = grown("free", 1500, 6, m=2, mass_mode="mean", **keywords)
    evidence.assert_same_law(
        (frozenset(map(tuple, A.edges.tolist())) for A in ours),
        (frozenset(g.get_edgelist()) for g in theirs),
    )

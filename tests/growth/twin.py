"""Comparing a generator with its naive twin, on whole small graphs."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests import evidence
from tests.growth import naive_growth
from tests.growth.rules import GENERATORS

LAWS = {
    "gamma": "gamma",
    "levy": "levy",
    "stable": nxc.Stable(0.3),
    "scipy": stats.lognorm(2),
}
MODES = ["mean", "intrinsic", "redrawn"]
MASSES = [("mean", "gamma"), *product(["intrinsic", "redrawn"], LAWS)]
FITNESS = [0.3, 2.0, 0.5, 4.0, 1.0, 0.2, 3.0, 1.0, 0.5]


def grown(rule, size, n, seed=0, **keywords):
    """A sample as arrays: of networks if there is an `m`, and otherwise of trees."""
    if "m" not in keywords:
        return evidence.trees(GENERATORS[rule], size, n, seed=seed, **keywords)
    generator = {"free": nxc.cluster_free_graph, "leaf": nxc.cluster_leaf_graph}[rule]
    rng = np.random.default_rng(seed)
    return [
        generator(n, create_using=nxc.GraphArrays, seed=rng, **keywords)
        for _ in range(size)
    ]


def link_matrix(A, values=True):
    matrix = np.zeros((len(A), len(A)), np.asarray(values).dtype)
    matrix[tuple(A.edges.T)] = values
    return matrix


def compare_with_twin(rule, n, size, initial=None, **keywords):
    """`initial` lists the targets of each given vertex."""
    keywords.setdefault("rate", None)
    start = None
    if initial and "m" in keywords:
        start = nx.DiGraph(dict(enumerate(initial)))
    elif initial:
        start = nxc.TreeArrays([[*targets, -1][0] for targets in initial])
    ours = grown(rule, size, n, initial_graph=start, **keywords)
    twin = naive_growth.grow(
        rule, n, 6 * size, np.random.default_rng(1), initial=initial or [[]], **keywords
    )

    links = np.array([link_matrix(A) for A in ours])
    assert links.sum() == sum(len(A.edges) for A in ours), "a link is repeated"
    evidence.assert_same_law(map(bytes, links), map(bytes, twin.link))
    if keywords["rate"]:
        evidence.assert_same_law((A["step"][-1] for A in ours), twin.step[:, -1])

    for name, v in ("mass", -1), ("cluster_mass", 1):
        _assert_same_masses([A[name][v] for A in ours], getattr(twin, name)[:, v])
    if "m" in keywords:
        last = twin.link_mass[:, -1].max(axis=1)
        stored = [link_matrix(A, A.edge_data["mass"])[-1].max() for A in ours]
        _assert_same_masses(stored, last)


def _assert_same_masses(stored, logs):
    # Rounded, so that equal shapes tie, and cut off where floats run out.
    stored = np.log(np.clip(stored, 1e-300, 1e300))
    logs = np.clip(logs, np.log(1e-300), np.log(1e300))
    evidence.assert_distributed(stored.round(8), logs.round(8))


def covering(*factors, wanted=lambda *case: True):
    """Every combination. Those that run by default hold every pair of values.

    Of a value in `MASSES` only the mode is paired, though each runs at least once.
    """

    def features(case):
        short = [value[0] if value in MASSES else value for value in case]
        return {*combinations(enumerate(short), 2), *enumerate(case)}

    cases = {case: features(case) for case in product(*factors) if wanted(*case)}
    missing, chosen = set().union(*cases.values()), set()
    while missing:
        best = max(cases, key=lambda case: len(cases[case] & missing))
        chosen.add(best)
        missing -= cases[best]
    return [_parameters(case, case in chosen) for case in cases]


def in_turn(names, *factors):
    """Every combination. By default each name runs once, taking the values in turn."""
    others = list(product(*factors))
    return [
        _parameters((name, *rest), j == 4 * i % len(others))
        for i, name in enumerate(names)
        for j, rest in enumerate(others)
    ]


def _parameters(case, by_default):
    name = "-".join("-".join(value) if value in MASSES else value for value in case)
    marks = () if by_default else pytest.mark.exhaustive
    return pytest.param(*case, marks=marks, id=name)

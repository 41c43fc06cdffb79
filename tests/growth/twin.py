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
    assert matrix.dtype != bool or matrix.sum() == len(A.edges), "a link is repeated"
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
    """Every combination. Those that run by default hold every pair of values."""
    cases = [case for case in product(*factors) if wanted(*case)]
    pairs = {case: set(combinations(enumerate(case), 2)) for case in cases}
    missing, chosen = set().union(*pairs.values()), set()
    while missing:
        best = max(cases, key=lambda case: len(pairs[case] & missing))
        chosen.add(best)
        missing -= pairs[best]
    return [
        pytest.param(
            *case,
            marks=() if case in chosen else pytest.mark.exhaustive,
            id="-".join(map(_name, case)),
        )
        for case in cases
    ]


def _name(value):
    return "-".join(value) if isinstance(value, tuple) else value

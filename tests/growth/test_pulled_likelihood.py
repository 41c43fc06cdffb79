"""The likelihood of networks, and of kernels, aging and root weights."""

import itertools
import math

import networkx as nx
import numpy as np
import pytest
from scipy import integrate

import nx_clustertree as nxc
from tests.growth import naive_links as naive
from tests.growth.naive_likelihood import grown

score = nxc.growth_log_likelihood
RNG, N = np.random.default_rng(1), 260
STEPS = {
    "one by one": np.arange(N),
    "waves": np.append(-1, np.sort(RNG.integers(0, 40, N - 1))),
    "bursts": np.cumsum(1 + (RNG.pareto(0.5, N) * 3).clip(0, 1e6).astype(int)) - 500,
}
FITNESS = RNG.uniform(0.2, 5, N)


def both(kernel=None, aging=None, root_weight=None, planting=None):
    """The naive model, and our keywords for it."""
    keywords = {"eta": 0.7, "beta": 1.3, "root_weight": root_weight}
    log_kernel = naive.linear_kernel(0.7, 1.3)
    if kernel:
        log_kernel, keywords["kernel"] = (
            naive.power_kernel(*kernel),
            nxc.PowerKernel(*kernel),
        )
    if aging:
        keywords["aging"] = nxc.Aging(*aging)
    if planting:
        keywords |= {"beta": 1.3 + planting, "delta": 1.3}
    model = naive.Model(
        log_kernel, aging and naive.aging(*aging), root_weight, planting
    )
    return model, keywords | {"model": "forest" if planting else "free"}


def assert_agrees(G, model, keywords):
    expected = model.score(G)
    assert math.isfinite(expected)
    assert score(G, **keywords) == pytest.approx(expected, rel=1e-8, abs=1e-9)


@pytest.mark.parametrize(("m", "planting"), [(1, None), (1, 0.4), (3, None)])
@pytest.mark.parametrize(
    ("kernel", "aging", "root_weight"),
    list(itertools.product([None, (1.3, 2.5)], [None, (0.8, 0.002)], [None, 3.0])),
)
def test_any_subset_of_the_parts(kernel, aging, root_weight, m, planting):
    model, keywords = both(kernel, aging, root_weight, planting)
    assert_agrees(model.grow(STEPS["waves"], m, FITNESS), model, keywords)


@pytest.mark.parametrize("steps", STEPS)
@pytest.mark.parametrize(("m", "planting"), [(1, 0.4), (2, None)])
@pytest.mark.parametrize(
    ("kernel", "aging"),
    [
        (None, (-38, 3.8)),
        (None, (-38, 0.38)),
        (None, (-300, 0)),
        (None, (0, 1)),
        (None, (25, 0)),
        ((12, 1), None),
        ((12, 1), (1, 0)),
        ((-30, 1e60), None),
        ((400, 1e-90), None),
    ],
)
def test_weights_of_very_different_sizes(kernel, aging, m, planting, steps):
    model, keywords = both(kernel, aging, planting=planting)
    assert_agrees(model.grow(STEPS[steps], m), model, keywords)


@pytest.mark.parametrize("aging", [(-38, 3.8), (-38, 0.038), (1.5, 0), (-2, 1e-3)])
def test_a_long_history_that_another_model_grew(aging):
    G = nxc.cluster_free_tree(1500, rate=0.5, mass_mode="mean", seed=1)
    assert_agrees(G, *both((0.5, 2), aging, 2.0))


@pytest.mark.parametrize(("m", "planting"), [(1, None), (1, 0.4), (3, None)])
def test_links_within_a_step_are_not_scored(m, planting):
    model, keywords = both((1.1, 2), (1, 0.01), 2.0, planting)
    G = model.grow(np.arange(N), m, FITNESS)
    nx.set_node_attributes(G, {v: v // 4 * 3 for v in G}, "step")
    assert sum(v // 4 == w // 4 for v, w in G.edges) > 15
    assert_agrees(G, model, keywords)


def test_each_number_of_links_is_given_and_so_are_roots():
    model, keywords = both((0.8, 2), (1, 0), 2.0)
    assert_agrees(model.grow(STEPS["waves"], np.arange(N) % 6), model, keywords)
    forest = model.grow(STEPS["waves"], np.arange(N) % 2)
    assert score(forest, **keywords) == -math.inf
    assert_agrees(forest, model, keywords | {"model": "cluster_free_graph"})


def test_an_initial_graph_is_given():
    start = nxc.cluster_free_tree(30, rate=0.3, mass_mode="mean", seed=1)
    G = nxc.cluster_free_tree(90, mass_mode="mean", initial_graph=start, seed=1)
    model, keywords = both((0.8, 2), (1, 0.1), 2.0)
    assert score(G, **keywords) == pytest.approx(model.score(G, given=30), rel=1e-8)


@pytest.mark.parametrize(("m", "planting"), [(1, None), (1, 0.4), (2, None)])
def test_functions_with_a_hard_window_and_a_cap(m, planting):
    model = naive.Model(
        lambda k: np.where(k < 4, np.log(k + 1.0), -np.inf),
        lambda age: np.where(age <= 9, -0.5 * np.log(age), -np.inf),
        planting=planting,
    )
    keywords = both(planting=planting)[1] | {
        "kernel": lambda k: k + 1 if k < 4 else 0,
        "aging": lambda age: 1 / math.sqrt(age) if age <= 9 else 0,
    }
    assert_agrees(G := model.grow(np.arange(2 * N), m), model, keywords)
    assert score(G, **keywords | {"aging": lambda age: age <= 5}) == -math.inf
    assert score(G, **keywords | {"aging": lambda age: 0}) == -math.inf
    assert score(G, **keywords | {"kernel": lambda k: k < 2}) == -math.inf


def test_known_answers():
    G = grown([-1, 0, 0], [0, 1, 3])
    assert math.exp(score(G, "free", aging=nxc.Aging(1))) == pytest.approx(4 / 7)
    G = nx.DiGraph([(1, 0), (2, 0), (2, 1), (3, 0), (3, 1)])
    assert math.exp(score(G, "free")) == pytest.approx(7 / 12, rel=1e-9)


@pytest.mark.parametrize("m", [2, 7, 150])
@pytest.mark.parametrize("share", [1e-4, 3e-3, 0.1, 30])
def test_a_set_has_the_probability_of_its_integral(m, share):
    odds = share * np.random.default_rng(m).lognormal(size=m) / m
    data = {"step": [0] * (m + 1) + [1], "fitness": [*odds, 1.0, 1.0]}
    G = nxc.GraphArrays(m + 2, [(m + 1, v) for v in range(m)], data)
    found = score(G, "free")
    area, _ = integrate.quad(
        lambda u: np.exp(np.log(-np.expm1(-u * odds)).sum() - u - found),
        0,
        3 * m + 60,
        points=[1, m],
        epsrel=1e-11,
    )
    assert area == pytest.approx(1, rel=5e-9)


def test_the_probabilities_of_all_networks_sum_to_one():
    data = {"step": [0, 1, 2, 2, 5, 5]}
    sets = map(itertools.combinations, map(range, [1, 2, 2, 4, 4]), [1, 1, 2, 3, 2])
    keywords, total = both((1.5, 0.6), (1, 0.2), 2.0)[1], 0.0
    for links in itertools.product(*sets):
        edges = [(v, w) for v, targets in enumerate(links, 1) for w in targets]
        total += math.exp(score(nxc.GraphArrays(6, edges, data), **keywords))
    assert total == pytest.approx(1, rel=1e-9)


@pytest.mark.parametrize("aging", [nxc.Aging(1, 0.01), None, lambda age: 1 / age])
def test_the_scores_of_a_list_add(aging):
    model, keywords = both((1.1, 2), None, 2.0, 0.4)
    graphs = [model.grow(steps[:n]) for steps in STEPS.values() for n in (1, 9, 70)]
    graphs.insert(2, nx.DiGraph())
    expected = sum(score(G, **keywords, aging=aging) for G in graphs)
    assert score(graphs, **keywords, aging=aging) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"kernel": 2}, "kernel must be None, an nxc.PowerKernel"),
        ({"aging": True}, "aging must be None, an nxc.Aging"),
        ({"root_weight": 0}, "root_weight must be"),
        ({"root_weight": 1, "beta": 0}, "beta must be positive"),
        ({"root_weight": 1, "model": "leaf"}, "model='leaf' has no root_weight"),
        ({"eta": -1}, "eta must be"),
        ({"mass_mode": "fixed"}, "mass_mode must be"),
    ],
)
def test_arguments_are_checked_before_the_graph_is_read(keywords, message):
    with pytest.raises(nxc.ParameterError, match=message):
        score(None, **{"model": "free"} | keywords)


@pytest.mark.parametrize(
    ("steps", "aging", "message"),
    [
        ([0, 0.5, 2], nxc.Aging(1), "'step' must be a whole number.*resolution"),
        ([0, 1, 10**8], lambda age: 1, "spans 100,000,000 steps: use nxc.Aging"),
        ([0, 1, 2], lambda age: -1, r"aging\(1\) must be"),
    ],
)
def test_ages_that_cannot_be_weighed(steps, aging, message):
    with pytest.raises(nxc.ParameterError, match=message):
        score(grown([-1, 0, 0], steps), "free", aging=aging)


@pytest.mark.parametrize("rule", ["leaf", "forest"])
def test_only_the_free_rule_scores_networks(rule):
    with pytest.raises(nxc.ParameterError, match=r"several links.*model='free'"):
        score(nx.complete_graph(4), rule)

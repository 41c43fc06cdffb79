import math
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special, stats

import nx_clustertree as nxc
from tests import evidence
from tests.diffusion import naive_diffusion

diffusion = nxc.dirichlet_diffusion_tree


def splits(T):
    """{the individuals that reach a split: R there}, for c = 1."""
    n = len(T) // 2
    below = [{v} if v < n else set() for v in range(2 * n)]
    for v, p in enumerate(T.parent[:-1].tolist()):
        below[p] |= below[v]
    return {frozenset(below[v]): -math.log(T["height"][v]) for v in range(n, 2 * n - 1)}


def split_chance(k, m, a):
    """The chance of one labelled split, from the note's theorem."""
    harmonic = sum(1 / naive_diffusion.f(i, a) for i in range(1, m))
    log_chance = special.betaln(k + a, m - k + a) - special.betaln(1 + a, 1 + a)
    return math.exp(log_chance) / harmonic


def labelled_trees(group, a):
    if len(group) == 1:
        return {frozenset(): 1.0}
    others = sorted(group)[1:]
    law = {}
    for k in range(1, len(group)):
        for side in map(frozenset, combinations(others, k)):
            chance = split_chance(k, len(group), a)
            for left, p in labelled_trees(side, a).items():
                for right, q in labelled_trees(group - side, a).items():
                    law[left | right | {group}] = chance * p * q
    return law


@pytest.mark.parametrize("a", [-0.8, 0, 1, 4])
def test_against_twin_and_enumeration(a):
    rng = np.random.default_rng(1)
    ours = list(map(splits, evidence.trees(diffusion, 3000, 5, a=a, dim=0)))
    twin = [naive_diffusion.walk(5, a, rng) for _ in range(6000)]
    exact = labelled_trees(frozenset(range(5)), a)
    assert sum(exact.values()) == pytest.approx(1)
    # The exact law ignores the order of the individuals, so this is exchangeability.
    evidence.assert_follows(map(frozenset, ours), exact)
    evidence.assert_follows(map(frozenset, twin), exact)
    for summary in min, max, sum:
        evidence.assert_distributed(
            *([summary(tree.values()) for tree in sample] for sample in (ours, twin))
        )
    for pair in {0, 1}, {2, 4}:
        parting = [
            max(R for group, R in tree.items() if pair <= group) for tree in ours
        ]
        evidence.assert_distributed(parting, stats.expon.cdf)


@pytest.mark.parametrize("a", [-0.999, -0.5, 0, 1, 1.5, 30, 1e6])
def test_sizes_of_all_splits(a):
    n = 30_000 if a > -0.9 else 2000
    T = diffusion(n, a=a, dim=0, create_using=nxc.TreeArrays, seed=1)
    smaller = np.full(2 * n, n)
    np.minimum.at(smaller, T.parent[:-1], T["mass"][:-1])
    if a == -0.999:
        assert nxc.tree_statistics(T)["max_depth"] > n / 2
        return
    evidence.assert_frequency(smaller[T["mass"] == 4] == 2, 3 * (1 + a) / (11 + 7 * a))
    for m in 7, 12, 25:
        law = {
            k: math.comb(m, k) * split_chance(k, m, a) / (1 + (2 * k == m))
            for k in range(1, m // 2 + 1)
        }
        evidence.assert_follows(smaller[T["mass"] == m].tolist(), law)


def test_a_vast_a_splits_like_a_fair_coin():
    sample = evidence.trees(diffusion, 200, 3000, a=1e300, dim=0)
    sides = np.array([T["mass"][-3] for T in sample])
    evidence.assert_distributed(
        (1500 - sides + 0.5) / math.sqrt(750), stats.halfnorm.cdf
    )


def test_mean_time_of_a_leafs_last_split():
    sample = evidence.trees(diffusion, 1500, 100, dim=0)
    means = [-np.log(T["height"][T.parent[:100]]).mean() for T in sample]
    assert stats.ttest_1samp(means, 3.591649).pvalue > evidence.THRESHOLD


def test_positions():
    c, sigma = 0.5, 3.0
    sample = evidence.trees(diffusion, 4000, 4, c=c, sigma=sigma, dim=2)
    x = np.array([T["position"][:4] for T in sample])
    evidence.assert_distributed(x[:, 3, 1], stats.norm(scale=sigma).cdf)
    for products, covariance in [
        (x[:, 0, 0] * x[:, 2, 0], sigma**2 / (1 + c)),
        (x[:, 0, 0] * x[:, 2, 1], 0),
    ]:
        assert stats.ttest_1samp(products, covariance).pvalue > evidence.THRESHOLD
    T = diffusion(3000, sigma=sigma, create_using=nxc.TreeArrays, seed=1)
    moves = (T["position"] - T["position"][T.parent])[:-1] / np.sqrt(T["length"][:-1])
    evidence.assert_distributed(moves, stats.norm(scale=sigma).cdf)


@pytest.mark.parametrize(
    ("rho", "jumps"),
    [
        (nxc.Divergence(b=2, c=0.3, d=0.1), ()),
        (nxc.Divergence(d=1e-3), ()),
        (nxc.Divergence(b=2), ()),
        (lambda t: 3 * t, ()),
        (lambda t: 1 / math.sqrt(t), ()),
        (lambda t: 1 / math.sqrt(1 - t), ()),
        (lambda t: 0.0 if t < 0.3 else 2 if t < 0.7 else 1 / (1 - t), (0.3, 0.7)),
    ],
)
def test_a_rate_only_changes_the_clock(rho, jumps):
    """With one seed, every rate has the same R at each split."""
    reference = diffusion(60, create_using=nxc.TreeArrays, seed=1)
    T = diffusion(60, divergence=rho, create_using=nxc.TreeArrays, seed=1)
    assert (T.parent == reference.parent).all()
    for v in range(60, 119):
        t, R = T["time"][v], -math.log(reference["height"][v])
        points = [jump for jump in jumps if jump < t] or None
        reached = integrate.quad(rho, 0, t, points=points, limit=200)[0]
        if T["height"][v]:
            assert reached == pytest.approx(R, rel=1e-7)
        else:
            assert reached < R
    assert np.allclose(
        T["length"][:-1], (T["height"][T.parent] - T["height"])[:-1], atol=1e-15
    )


@pytest.mark.parametrize(
    ("rho", "error"), [(nxc.Divergence(c=0.1), 1e-8), (nxc.Divergence(d=1e-18), 1e-3)]
)
def test_a_function_is_followed_past_the_last_float_before_one(rho, error):
    exact, tabulated = (
        diffusion(300, divergence=given, create_using=nxc.TreeArrays, seed=1)
        for given in (rho, lambda t: rho(t))
    )
    assert exact["height"][300:].min() < 1e-17
    assert tabulated["height"] == pytest.approx(exact["height"], rel=error, abs=0)


@pytest.mark.parametrize("c", [0.1, 1e20])
def test_branch_lengths_stay_positive(c):
    T = diffusion(5000, c=c, create_using=nxc.TreeArrays, seed=1)
    assert (T["length"][:-1] > 0).all()


def test_an_underflowing_height_names_c():
    with pytest.raises(nxc.ParameterError, match=r"c=0\.01"):
        diffusion(1000, c=0.01, seed=1)


@given(st.integers(1, 40), st.floats(-0.999, 50), st.integers(0, 3), st.integers(0, 99))
def test_structure(n, a, dim, seed):
    G = diffusion(n, a=a, dim=dim, seed=seed)
    assert list(G) == list(range(2 * n))
    assert nx.is_arborescence(G.reverse())
    assert [G.in_degree[v] for v in G] == [0] * n + [2] * (n - 1) + [1]
    lowest = list(G)
    for v, data in G.nodes(data=True):
        children = list(G.pred[v])
        assert data["time"] + data["height"] == pytest.approx(1)
        assert data["mass"] == (sum(G.nodes[w]["mass"] for w in children) or 1)
        assert type(data.get("position")) is [type(None), float, tuple, tuple][dim]
        for w in children:
            drop = data["height"] - G.nodes[w]["height"]
            assert w < v
            assert G[w][v]["length"] == pytest.approx(drop)
        if children:
            lowest[v] = min(lowest[w] for w in children)
            assert lowest[children[0]] == lowest[v]
    assert (G.nodes[0]["height"], G.nodes[2 * n - 1]["height"]) == (0, 1)


def test_the_rate_that_an_error_advises_keeps_positions_apart():
    with pytest.raises(nxc.ParameterError, match="such as") as error:
        nxc.dirichlet_diffusion_tree(1000, c=0.01, seed=1)
    c = float(str(error.value).split()[-1])
    for T in evidence.trees(nxc.dirichlet_diffusion_tree, 20, 1000, c=c):
        assert len(set(T["position"][:1000])) == 1000

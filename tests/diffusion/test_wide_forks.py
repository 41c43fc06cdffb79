"""Forks of any size: the generator, the likelihood, the fit and the exports."""

import io
import math
from collections import Counter
from functools import partial
from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy import optimize, special, stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import nx_clustertree as nxc
from nx_clustertree.diffusion.branches import first_branch, next_branch
from nx_clustertree.diffusion.split_law import SplitLaw
from tests import evidence
from tests.diffusion import naive_diffusion
from tests.diffusion import naive_likelihood as naive
from tests.fits import DROP

diffusion, score = nxc.dirichlet_diffusion_tree, nxc.diffusion_log_likelihood
arrays = partial(diffusion, create_using=nxc.TreeArrays)
exhaustive = partial(pytest.param, marks=pytest.mark.exhaustive)


def newick(text):
    return nxc.read_newick(io.StringIO(text))


def forks(T):
    """{the individuals that reach a fork: its height}."""
    n, height = T.graph["n"], T["height"].tolist()
    below = [{v} if v < n else set() for v in range(len(T))]
    for v, p in enumerate(T.parent[:-1].tolist()):
        below[p] |= below[v]
    return {frozenset(below[v]): height[v] for v in range(n, len(T) - 1)}


def partitions(items):
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [items[:1], *rest]
        for i, block in enumerate(rest):
            yield [*rest[:i], items[:1] + block, *rest[i + 1 :]]


def labelled_trees(tips):
    """Each as a list of edges between sets of tips."""
    if len(tips) == 1:
        yield []
    for blocks in partitions(tips):
        if len(blocks) > 1:
            top = [(frozenset(block), frozenset(tips)) for block in blocks]
            for below in product(*map(labelled_trees, blocks)):
                yield top + [edge for edges in below for edge in edges]


def scored_law(n, **law):
    return {
        frozenset(fork for _, fork in edges): math.exp(
            score(nx.DiGraph(edges), **law, times=False)
        )
        for edges in labelled_trees(list(range(n)))
    }


@pytest.mark.parametrize(
    ("a", "theta"),
    [(-0.5, -0.3), (0.7, 2.8), exhaustive(0, 3), exhaustive(-0.9, -1.7)],
)
def test_against_twin_and_enumeration(a, theta):
    rng, exact = np.random.default_rng(1), scored_law(5, a=a, theta=theta)
    assert len(exact) == 236
    assert sum(exact.values()) == pytest.approx(1, abs=1e-12)
    ours = [
        {group: -math.log(height) for group, height in forks(T).items()}
        for T in evidence.trees(diffusion, 2500, 5, a=a, theta=theta, dim=0)
    ]
    twin = [naive_diffusion.walk(5, a, rng, theta) for _ in range(10_000)]
    for sample in ours, twin:  # the exact law ignores order, so this is exchangeability
        evidence.assert_follows(map(frozenset, sample), exact)
    for summary, count in product((min, max, sum), (2, 3)):
        evidence.assert_distributed(
            *(
                [summary(tree.values()) for tree in sample if len(tree) == count]
                for sample in (ours, twin)
            )
        )
    for pair in {0, 1}, {2, 4}:
        parting = [max(R for g, R in tree.items() if pair <= g) for tree in ours]
        evidence.assert_distributed(parting, stats.expon.cdf)


def sizes_of_branches(T):
    n, branches = T.graph["n"], [[] for _ in range(len(T))]
    for p, size in zip(T.parent[:-2].tolist(), T["mass"][:-2].tolist(), strict=True):
        branches[p].append(size)
    return [tuple(sorted(sizes)) for sizes in branches[n:-1]]


def sums_to(m, least=1):
    yield (m,)
    for k in range(least, m // 2 + 1):
        yield from ((k, *rest) for rest in sums_to(m - k, k))


def law_of_sizes(m, a, theta):
    def weight(sizes):
        ways = math.prod(map(math.factorial, [*sizes, *Counter(sizes).values()]))
        opened = math.prod(max(theta - a * k, 0) for k in range(2, len(sizes)))
        return opened * math.prod(special.poch(1 + a, k - 1) for k in sizes) / ways

    weights = {sizes: weight(sizes) for sizes in sums_to(m) if len(sizes) > 1}
    total = sum(weights.values())
    return {sizes: w / total for sizes, w in weights.items() if w}


@pytest.mark.parametrize(
    ("a", "theta"),
    [(-0.999, -1.9), (-0.5, -0.4), (-0.2, 1), (0, 20), (0.5, 1.5), (1, 3), (40, 200)],
)
def test_the_sizes_of_a_forks_branches(a, theta):
    """At 21 individuals, branches are drawn in each of the ways that there are."""
    m, rng = 21, np.random.default_rng(1)
    law = SplitLaw(a, theta - 2 * a).tables(m)

    def draw():
        sizes = [first_branch(law, m, rng.random(), rng)]
        while sum(sizes) < m:
            sizes.append(next_branch(law, m - sum(sizes), len(sizes) + 1, rng))
        return tuple(sorted(sizes))

    evidence.assert_follows((draw() for _ in range(5000)), law_of_sizes(m, a, theta))


def test_known_answers():
    a, theta = -0.5, 1
    three = (theta - 2 * a) / (3 + theta + a)
    four = {(1, 3): 12 / 59, (2, 2): 3 / 59, (1, 1, 2): 24 / 59, (1, 1, 1, 1): 20 / 59}
    for n, chance in (3, three), (4, four[1, 1, 1, 1]):
        value = score(nx.star_graph(n), a=a, theta=theta, times=False)
        assert math.exp(value) == pytest.approx(chance)
    found = sizes_of_branches(arrays(70_000, a=a, theta=theta, dim=0, seed=1))
    evidence.assert_frequency((len(s) == 3 for s in found if sum(s) == 3), three)
    evidence.assert_follows((s for s in found if sum(s) == 4), four)


@pytest.mark.parametrize(
    ("a", "theta"), [(-0.999, -1.997), (-0.999, 0), (0, 1e6), (1e3, 1e6), (0, 1e300)]
)
def test_a_large_first_fork_has_as_many_branches_as_in_a_restaurant(a, theta):
    n = 1000
    # The chances of K tables, given that some guest has opened a second.
    tables, together, K = np.zeros(n + 1), 1.0, np.arange(n + 1)
    tables[2] = 1.0
    for m in range(2, n):
        together *= (m - 1 + a) / (m + theta)
        opens = tables * np.maximum(theta - a * K, 0) / (m + theta)
        tables += np.roll(opens, 1) - opens
        tables[2] += together
    sample = evidence.trees(diffusion, 150, n, a=a, theta=theta, c=100, dim=0)
    widths = np.array([(T.parent == len(T) - 2).sum() for T in sample])
    cdf, jitter = tables.cumsum() / tables.sum(), np.random.default_rng(1).random(150)
    ranks = cdf[widths - 1] + jitter * (cdf[widths] - cdf[widths - 1])
    evidence.assert_distributed(ranks, stats.uniform.cdf)


def test_forks_at_height_zero_follow_the_same_law():
    law, rate = {"a": -0.3, "theta": 0.5}, nxc.Divergence(b=0.7)
    sample = evidence.trees(diffusion, 500, 4, **law, divergence=rate, dim=0)
    sample = list(map(forks, sample))
    evidence.assert_follows(map(frozenset, sample), scored_law(4, **law))
    together = math.exp(-0.7 * sum(1 / naive_diffusion.f(i, **law) for i in (1, 2, 3)))
    evidence.assert_frequency((not any(tree.values()) for tree in sample), together)
    for text in "(a:0,b:0,c:0,d:0):1;", "(a:0,b:0,(c:0,d:0):0):1;":
        value = score(newick(text), **law, divergence=rate)
        assert math.exp(value) == pytest.approx(together)


@pytest.mark.parametrize(("a", "theta"), [(-0.999, 1), (-0.3, 1), (0, 1e6), (2, 10)])
def test_individuals_walking_in_any_order_give_the_density(a, theta):
    G, rho = diffusion(12, a=-0.1, theta=1, c=4, seed=2), nxc.Divergence(1, 0.5, 0.2)
    assert 2 < nxc.tree_statistics(G)["max_in_degree"] <= 5
    value = score(G, a=a, theta=theta, divergence=rho)
    for order in range(12), np.random.default_rng(0).permutation(12).tolist():
        H = nx.relabel_nodes(G, dict(enumerate(order)))
        assert value == pytest.approx(naive.diffusion(H, a, rho, theta), rel=1e-7)


def test_positions_are_multivariate_normal_and_sigma_is_their_top():
    G = diffusion(25, theta=3, c=3, dim=2, seed=1)
    above = [nx.descendants(G, v) | {v} for v in range(25)]
    shared = [[max(G.nodes[v]["time"] for v in p & q) for p in above] for q in above]
    x = np.array([G.nodes[v]["position"] for v in range(25)])

    def density(sigma):
        return stats.multivariate_normal(cov=sigma**2 * np.array(shared)).logpdf(x.T)

    gain = score(G, theta=3, sigma=1.7) - score(G, theta=3)
    assert gain == pytest.approx(density(1.7).sum())
    fit = nxc.fit_diffusion(G, sigma=True)
    best = math.sqrt((x * np.linalg.solve(shared, x)).mean())
    assert fit.params["sigma"] == pytest.approx(best)
    assert fit.log_likelihood == pytest.approx(score(G, **fit.params))
    for end in fit.intervals["sigma"]:
        assert (density(best) - density(end)).sum() == pytest.approx(DROP, abs=2e-3)
    assert fit.simulate(1).graph["dim"] == 2
    assert fit.check(2, seed=1)["spread"][0] == pytest.approx(x.var(0).mean() ** 0.5)


def test_sigma_is_per_unit_of_the_trees_time_and_simulations_spread_as_far():
    T = arrays(30, sigma=2, dim=3, seed=1)
    data = {"height": 100 * T["height"], "position": T["position"]}
    one, other = (
        nxc.fit_diffusion(G, sigma=True) for G in (T, nxc.TreeArrays(T.parent, data))
    )
    assert other.params["sigma"] == pytest.approx(one.params["sigma"] / 10)
    assert other.simulate(1).graph["sigma"] == pytest.approx(one.params["sigma"])


@pytest.mark.parametrize("dim", [0, 1, 4])
def test_simulations_keep_dim(dim):
    fit = nxc.fit_diffusion(diffusion(10, dim=dim, seed=1), times=False)
    assert fit.simulate(1).graph["dim"] == dim


def test_sigma_that_cannot_be_fitted():
    G = diffusion(10, seed=1)
    with pytest.raises(nxc.ParameterError, match="sigma must be False"):
        nxc.fit_diffusion(G, sigma=True, times=False)
    with pytest.raises(nxc.ParameterError, match="sigma must be True or False"):
        nxc.fit_diffusion(G, sigma=2.0)
    nx.set_node_attributes(G, 3.0, "position")
    with pytest.raises(nxc.ParameterError, match="sigma would be 0"):
        nxc.fit_diffusion(G, sigma=True)


@pytest.mark.parametrize("a", [-0.999, 0, 0.1, 7])
def test_twice_a_is_the_binary_tree(a):
    one, other = (arrays(200, a=a, theta=theta, seed=1) for theta in (None, 2 * a))
    assert all((one[name] == other[name]).all() for name in one)
    assert other.graph == one.graph | {"theta": 2 * a}
    assert score(one, a=a, theta=2 * a) == score(one, a=a)


@pytest.mark.parametrize("theta", [0.3, 0.1 * 3, 0.3 + 1e-11, 0.3 - 1e-11])
def test_a_rounded_multiple_of_a_is_the_most_branches(theta):
    T = arrays(2000, a=0.1, theta=theta, seed=1)
    assert nxc.tree_statistics(T)["max_in_degree"] == 3
    assert score(nx.star_graph(4), a=0.1, theta=theta, times=False) == -math.inf


@pytest.mark.parametrize(
    ("a", "theta", "message"),
    [
        (-0.5, -1.1, "at least 2a, which is -1.0"),
        (0, -1e-12, "at least 2a"),
        (1, 3.4, "whole multiple.* such as 3 "),
        (1, 1, "whole multiple"),
        (1e-300, -1e300, "whole multiple"),
        *[(0, theta, "None or a number") for theta in (math.inf, math.nan, "1", True)],
    ],
)
def test_a_bad_theta(a, theta, message):
    with pytest.raises(nxc.ParameterError, match=f"theta must be .*{message}"):
        diffusion(5, a=a, theta=theta)


@pytest.mark.parametrize("n", [0, 1, 2, 3, 60])
def test_individuals_come_first_and_the_origin_last(n):
    G = diffusion(n, a=-0.2, theta=2, dim=2, seed=1)
    assert list(G) == list(range(len(G)))
    widths = [min(G.in_degree[v], 2) for v in G]
    assert widths == [0] * n + [2] * (len(G) - n - 1) + [1] * (n > 0)
    lowest = list(G)
    for v, children in sorted(nxc.clusters(G).items()):
        assert max(children) < v
        assert G.nodes[v]["mass"] == sum(G.nodes[w]["mass"] for w in children)
        lowest[v] = min(lowest[w] for w in children)
        assert lowest[children[0]] == lowest[v]


def test_exports_keep_every_fork():
    T = arrays(40, theta=3, seed=1)
    Z, expected = nxc.to_linkage(T), np.ones((40, 40))
    assert hierarchy.is_valid_linkage(Z)
    assert hierarchy.is_monotonic(Z)
    for group, height in sorted(forks(T).items(), key=lambda fork: -fork[1]):
        expected[np.ix_(list(group), list(group))] = height
    assert hierarchy.cophenet(Z) == pytest.approx(squareform(expected, checks=False))
    again = newick(nxc.to_newick(T))
    assert len(again) == len(T)
    assert score(again, theta=3) == pytest.approx(score(T, theta=3))


@pytest.mark.parametrize(
    ("a", "excess"), [(-0.999, 1e-3), (-0.5, 2), (0, 50), (0, 1e6), (30, 300)]
)
def test_the_rates_that_are_searched_are_close_to_the_exact_ones(a, excess):
    law, sizes = SplitLaw(a, excess), np.arange(2, 10**5, 7)
    assert np.allclose(law.approximate_rates(sizes), law.rates(sizes), rtol=1e-5)


@pytest.mark.parametrize(
    ("a", "theta"),
    [
        (-0.5, 0),
        (1.5, 9),
        *(exhaustive(*law) for law in [(0, 0.03), (0, 1), (0.05, 5), (1, 3)]),
        *(exhaustive(*law) for law in [(-0.9, -1.79), (0, 1e3), (-0.99, -1.9)]),
    ],
)
def test_the_fit_is_the_top_of_both_regimes(a, theta):
    T = arrays(300, a=a, theta=theta, c=50, dim=0, seed=2)
    fit, shape = nxc.fit_diffusion(T, times=False), partial(score, T, times=False)
    assert fit.log_likelihood == pytest.approx(shape(**fit.params), abs=1e-8)
    assert "no measure of balance" in " ".join(fit.notes)
    assert len(fit.simulate(1)) > 300
    widest = nxc.tree_statistics(T)["max_in_degree"]

    def top(f, low, high):
        bounded = {"bounds": (low, high), "options": {"xatol": 1e-3}}
        return -optimize.minimize_scalar(lambda x: -f(math.exp(x)), **bounded).fun

    def with_a(a):
        return top(lambda excess: shape(a=a, theta=2 * a + excess), -12, 12)

    def with_most(most):
        return top(lambda a: shape(a=a, theta=most * a), -12, 5)

    tops = [with_a(a) for a in {0, -0.5, min(a, 0)}]
    tops += [with_most(widest + more) for more in (0, 1, 2, 30, 1000)]
    assert max(tops) < fit.log_likelihood + 1e-3
    plain = fit.alternatives["a = 0, theta fitted"]
    assert plain == pytest.approx((with_a(0), 1), abs=1e-3)
    for end in fit.intervals["a"]:
        if -1 < end <= 0:
            assert fit.log_likelihood - with_a(end) == pytest.approx(DROP, abs=0.01)


@pytest.mark.exhaustive
@pytest.mark.parametrize(("a", "theta"), [(-0.5, 0), (0, 1), (1, 4), (0.3, 6)])
def test_intervals_cover_the_truth_19_times_in_20(a, theta):
    truth = {"a": a, "theta": theta, "c": 3, "sigma": 2}
    trees = evidence.trees(diffusion, 150, 200, **truth)
    fits = [nxc.fit_diffusion(T, sigma=True) for T in trees]
    for name, value in truth.items():
        ends = (fit.intervals[name] for fit in fits)
        evidence.assert_frequency((low < value < high for low, high in ends), 0.95)


def test_a_phylogeny_with_polytomies_is_checked_on_them():
    fit = nxc.fit_diffusion(newick("((a:1,b:1,c:1,d:1):3,(e:2,f:2):2);"))
    check = fit.check(5, seed=1)
    assert (check["polytomies"][0], check["max_children"][0]) == (1, 4)
    uneven = stats.entropy([4, 2], base=2)
    assert check["balance"][0] == pytest.approx((6 * uneven + 4 + 2) / 12)
    assert "unrooted" not in str(fit)
    assert "unrooted" in str(nxc.fit_diffusion(newick("(a,b,(c,d));"), times=False))


def test_a_near_star_leaves_a_open_but_not_c():
    """Every group splits at about the rate of a pair, so c's likelihood is a gamma."""
    T = arrays(8000, theta=1e6, c=50, seed=1)
    fit, splits = nxc.fit_diffusion(T), len(T) - 8001
    assert fit.intervals["theta"][0] < 1e6 < fit.intervals["theta"][1]
    for ratio in np.divide(fit.intervals["c"], fit.params["c"]):
        assert splits * (ratio - 1 - np.log(ratio)) == pytest.approx(DROP, abs=0.02)


def test_a_star_has_no_highest_theta():
    fit = nxc.fit_diffusion(nx.star_graph(20), times=False)
    assert fit.intervals["theta"][1] == math.inf
    assert fit.log_likelihood == pytest.approx(0, abs=1e-6)
    assert fit.check(5, seed=1).misses == ()


def test_the_shape_of_a_deep_comb_can_be_checked():
    T = arrays(3000, a=-1 + 1e-9, c=100, seed=1)
    assert nxc.fit_diffusion(T, times=False).check(3, seed=1)["max_depth"][0] == 2999

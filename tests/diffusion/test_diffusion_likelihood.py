import io
import math

import networkx as nx
import numpy as np
import pytest
from scipy import integrate, stats

import nx_clustertree as nxc
from tests import evidence
from tests.diffusion import naive_likelihood as naive

score = nxc.diffusion_log_likelihood


def newick(text):
    return nxc.read_newick(io.StringIO(text))


def probabilities(n, a):
    return {
        top: math.exp(score(naive.from_pairs(top), a=a, times=False))
        for top in naive.all_topologies(range(n))
    }


def as_pairs(T):
    n = len(T) // 2
    below = {v: [] for v in range(n, 2 * n)}
    for v in range(2 * n - 1):  # children are numbered below their parents
        sides = [(v, v)] if v < n else sorted(below[v])
        pair = v if v < n else (sides[0][1], sides[1][1])
        below[T.parent[v]].append((sides[0][0], pair))
    return pair


@pytest.mark.parametrize("a", [-1 + 1e-9, -0.5, 0, 2.5, 1e12])
def test_topologies_sum_to_one(a):
    assert sum(probabilities(5, a).values()) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("a", [-0.7, 3])
def test_topologies_have_the_generators_frequencies(a):
    trees = evidence.trees(nxc.dirichlet_diffusion_tree, 1500, 4, a=a, dim=0)
    evidence.assert_follows(map(as_pairs, trees), probabilities(4, a))


@pytest.mark.parametrize("a", [-0.5, 0, 1])
def test_the_chance_of_an_even_split_of_four(a):
    value = score(nx.balanced_tree(2, 2), a=a, times=False)
    assert 3 * math.exp(value) == pytest.approx(3 * (1 + a) / (11 + 7 * a))


@pytest.mark.parametrize("a", [-0.6, 0, 2])
@pytest.mark.parametrize(
    "rho", [nxc.Divergence(c=3), nxc.Divergence(1, 0.5, 0.2), lambda t: 4 / (1 - t)]
)
def test_individuals_walking_in_any_order_give_the_density(a, rho):
    G = nxc.dirichlet_diffusion_tree(9, a=a, c=4, seed=1)
    for order in range(9), np.random.default_rng(0).permutation(9).tolist():
        H = nx.relabel_nodes(G, dict(enumerate(order)))
        value = score(H, a=a, divergence=rho)
        assert value == pytest.approx(naive.diffusion(G, a, rho), rel=1e-6)
        assert value == pytest.approx(naive.diffusion(H, a, rho), rel=1e-6)


def test_the_density_and_the_atoms_of_a_bounded_rate_sum_to_one():
    def density(top, low):
        G = newick(f"((a:{low},b:{low}):{top - low},c:{top}):{1 - top};")
        return math.exp(score(G, a=0.5, divergence=nxc.Divergence(b=1.5)))

    def over(f, high):
        return integrate.fixed_quad(np.vectorize(f), 0, high, n=7)[0]

    one_split = over(lambda top: density(top, 0), 1)
    two_splits = over(lambda top: over(lambda low: density(top, low), top), 1)
    assert density(0, 0) + 3 * (one_split + two_splits) == pytest.approx(1)


def test_a_split_at_height_zero_is_impossible_under_an_unbounded_rate():
    assert score(newick("((a:0,b:0):1,c:1);")) == -math.inf


def test_a_stemless_tree_is_conditional_on_its_first_split():
    # One of three topologies; then a pair splits at rate c/h, after surviving (h/8)^c.
    value = score(newick("((a:2,b:2):6,c:8);"), c=3)
    assert math.exp(value) == pytest.approx(1 / 3 * 3 / 2 * (2 / 8) ** 3)


def test_heights_far_below_the_rounding_of_times_are_scored():
    value = score(newick("((a:1e-200,b:1e-200):1,c:1);"), c=0.01)
    assert value == pytest.approx(math.log(1 / 3 * 0.01 / 1e-200 * 1e-2))


def test_every_form_of_a_tree_scores_alike():
    G = nxc.dirichlet_diffusion_tree(60, c=0.3, seed=1)
    heights_only = G.copy()
    for *_, data in heights_only.edges(data=True):
        data.clear()
    forms = G.reverse(), G.to_undirected(), newick(nxc.to_newick(G)), heights_only
    for other in (*forms, nxc.TreeArrays.from_networkx(G)):
        assert score(other, a=1, c=0.5) == pytest.approx(score(G, a=1, c=0.5))


@pytest.mark.parametrize("dim", [1, 3])
def test_positions_are_multivariate_normal(dim):
    G = nxc.dirichlet_diffusion_tree(12, c=3, dim=dim, seed=1)
    above = [nx.descendants(G, v) | {v} for v in range(12)]
    shared = [[max(G.nodes[v]["time"] for v in p & q) for p in above] for q in above]
    x = np.array([G.nodes[v]["position"] for v in range(12)]).reshape(12, dim)
    expected = stats.multivariate_normal(cov=1.7**2 * np.array(shared)).logpdf(x.T)
    assert score(G, sigma=1.7) - score(G) == pytest.approx(expected.sum())
    for v in range(12, 24):
        del G.nodes[v]["position"]
    assert score(G, sigma=1.7) - score(G) == pytest.approx(expected.sum())


def test_individuals_that_never_diverged_are_one_point():
    G, rate = newick("(a:0,b:0):1;"), nxc.Divergence(b=2)
    nx.set_node_attributes(G, {0: 0.5, 1: 0.5}, "position")
    expected = -2 + stats.norm.logpdf(0.5)
    assert score(G, divergence=rate, sigma=1) == pytest.approx(expected)
    G.nodes[1]["position"] = 0.6
    assert score(G, divergence=rate, sigma=1) == -math.inf


def test_positions_too_coarse_for_their_branches_are_refused():
    G = newick("(a:1e-40,b:1e-40):1;")
    nx.set_node_attributes(G, {0: 0.5, 1: 0.5}, "position")
    with pytest.raises(nxc.ParameterError, match=r"vertex 2 .* too coarsely"):
        score(G, sigma=1)


def test_tips_may_differ_by_rounding():
    level = score(newick("((a:50,b:50):50,c:100);"))
    assert score(newick("((a:50,b:49.9):50,c:100.1);")) == pytest.approx(level, 1e-3)


@pytest.mark.parametrize(
    ("text", "keywords", "message"),
    [
        ("((a:50,b:49):50,c:100);", {}, r"vertex 1 \('b'\) is at 99 .*times=False"),
        ("((a,b,c),d);", {"times": False}, r"\(above 'a'\) is a polytomy"),
        ("((a)x,d);", {"times": False}, r"\('x'\) has one child"),
        ("(a,b);", {}, "no 'length' or 'height'.*times=False"),
        ("(a:1,b);", {}, r"above vertex 1 \('b'\) has no 'length'"),
        ("((a:2,b:2):-1,c:1);", {}, "must be finite and 0 or more"),
        ("(a:1,b:1);", {"divergence": nxc.Divergence(d=1)}, "stem.*it has none"),
        ("(a:1,b:1):1;", {"divergence": nxc.Divergence(d=1)}, "is at height 2"),
        ("(a:1,b:1);", {"sigma": 1}, "no stem"),
        ("(a:1,b:1):1;", {"sigma": 1}, r"'position' at every tip.*\('a'\)"),
        ("(a:1,b:1);", {"sigma": 1, "times": False}, "sigma must be None"),
        ("(a:1,b:1);", {"sigma": 0}, "sigma must be"),
        ("(a:1,b:1);", {"a": -1}, "a must be"),
        ("(a:1,b:1);", {"c": 0}, "c must be"),
        ("(a:1,b:1);", {"c": 2, "divergence": nxc.Divergence(c=1)}, "not both"),
        ("(a:1,b:1);", {"times": "no"}, "times must be"),
    ],
)
def test_refusals(text, keywords, message):
    with pytest.raises(nxc.ParameterError, match=message):
        score(newick(text), **keywords)


def test_a_forest_an_empty_graph_and_stale_heights_are_refused():
    stale = newick("((a:1,b:1):1,c:2);")
    stale.nodes[3]["height"] = 1.5
    for G, message in [
        (nx.empty_graph(2), "vertex 1 is a second root"),
        (nx.DiGraph(), "empty"),
        (stale, r"'height' of vertex 3 \(above 'a'\) does not match"),
    ]:
        with pytest.raises(nxc.ParameterError, match=message):
            score(G)

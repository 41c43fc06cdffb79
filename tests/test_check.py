import io
import pickle
import statistics

import networkx as nx
import numpy as np
import pytest

import nx_clustertree as nxc
from nx_clustertree.growth.inference.statistics import growth_statistics
from tests import evidence


def observed(check):
    return {name: band[0] for name, band in check.items()}


def naive_growth(graphs):
    G = nx.disjoint_union_all(graphs)
    depth = {}
    for v in reversed(list(nx.topological_sort(G))):
        depth[v] = max((depth[u] + 1 for u in G[v]), default=0)
    roots = [v for v in G if not G[v]]
    ages = [G.nodes[v]["step"] - G.nodes[u]["step"] for v, u in G.edges]
    return {
        "leaves": sum(k == 0 for _, k in G.in_degree),
        "roots": len(roots),
        "max_depth": max(depth.values()),
        "mean_depth": statistics.mean(depth.values()),
        "root_in_degree": statistics.mean(G.in_degree[v] for v in roots),
        "max_other_in_degree": max(k for v, k in G.in_degree if G[v]),
        "median_parent_age": statistics.median(filter(None, ages)),
    }


def test_the_bands_are_those_of_the_fits_own_simulations():
    G = nxc.affine_forest(150, delta=0.7, rate=2, mass_mode="mean", seed=1)
    fit, rng = nxc.fit_growth(G, "forest"), np.random.default_rng(2)
    check = fit.check(seed=2)
    simulated = [naive_growth([fit.simulate(rng)]) for _ in range(200)]
    assert list(check) == list(simulated[0])
    for name, value in naive_growth([G]).items():
        ranked = sorted(one[name] for one in simulated)
        assert check[name] == pytest.approx((value, ranked[4], ranked[-5]))


def test_a_list_is_measured_as_one_graph():
    graphs = [nxc.affine_forest(n, rate=3, seed=n) for n in (1, 30, 80)]
    graphs.append(nxc.cluster_free_graph(60, 3, rate=2, seed=1))
    assert growth_statistics(graphs, plants=True) == pytest.approx(naive_growth(graphs))


def test_the_table_marks_the_misses_of_a_wrong_model():
    fit = nxc.fit_growth(nx.balanced_tree(3, 5))
    check = fit.check(50, seed=1)
    assert "check()" in str(fit)
    assert "roots" not in check
    assert {"max_depth", "max_other_in_degree"} <= set(check.misses)
    marked = [line.split()[0] for line in str(check).splitlines() if "MISS" in line]
    assert marked == [name for name, (x, lo, hi) in check.items() if not lo <= x <= hi]


def test_a_check_outlives_changes_to_the_tree_and_pickling(capsys):
    T = nxc.cluster_leaf_tree(100, create_using=nxc.TreeArrays, seed=1)
    fit = nxc.fit_growth(T, "leaf")
    before = fit.check(10, seed=1)
    T.parent[1:], T["step"][1:] = 0, 1
    assert pickle.loads(pickle.dumps(fit)).check(10, seed=1) == before
    assert pickle.loads(pickle.dumps(before)) == before
    assert not capsys.readouterr().err
    pytest.importorskip("tqdm")
    assert fit.check(10, seed=1, progress=True) == before
    assert "10/10" in capsys.readouterr().err


@pytest.mark.parametrize(
    "keywords", [{"replicates": 1}, {"replicates": 2.5}, {"seed": -1}, {"progress": 1}]
)
def test_bad_arguments(keywords):
    with pytest.raises(nxc.ParameterError, match=f"{next(iter(keywords))} must be"):
        nxc.fit_growth(nx.balanced_tree(2, 3)).check(**keywords)


@pytest.mark.parametrize("stem", ["", ":70"])
def test_a_phylogeny_is_measured_from_its_first_fork(stem):
    text = f"(((a:1,b:1):3,c:4):6,d:10){stem};"
    check = nxc.fit_diffusion(nxc.read_newick(io.StringIO(text))).check(5, seed=1)
    assert observed(check) == pytest.approx(
        {
            "balance": 8 / 9,  # n log₂ n over the sum of the tips' depths
            "cherries": 1,
            "mean_depth": 9 / 4,
            "max_depth": 3,
            "early_lineages": 2,
            "median_fork_height": 0.4,
            "mean_tip_length": 0.4,
        }
    )


def test_a_long_wait_after_the_first_fork_is_seen():
    T = nxc.dirichlet_diffusion_tree(400, c=2, create_using=nxc.TreeArrays, seed=1)
    height = T["height"][:-1].copy()
    height[-1] *= 2.1
    late = nxc.TreeArrays(np.append(T.parent[:-2], -1), {"height": height})
    observed, low, _ = nxc.fit_diffusion(late).check(40, seed=1)["early_lineages"]
    assert observed == 2 < low


def test_the_true_model_seldom_misses():
    misses = []
    for T in evidence.trees(nxc.dirichlet_diffusion_tree, 20, 200, a=0.5, c=2):
        stemless = nxc.TreeArrays(
            np.append(T.parent[:-2], -1), {"height": 66 * T["height"][:-1]}
        )
        check = nxc.fit_diffusion(stemless).check(60, seed=1)
        misses += [name in check.misses for name in check]
    assert np.mean(misses) < 0.1

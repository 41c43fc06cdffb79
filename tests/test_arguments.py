import random

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc

free, leaf, forest = nxc.cluster_free_tree, nxc.cluster_leaf_tree, nxc.affine_forest
restaurant, diffusion = nxc.chinese_restaurant_forest, nxc.dirichlet_diffusion_tree
ALL = [free, leaf, forest, restaurant, diffusion]


def with_attributes(**columns):
    return nxc.TreeArrays([-1, 0], columns)


BAD = [
    *[(free, {"n": n}, "n must") for n in (-1, 2.5, "3", None, True, np.nan, 10**400)],
    (free, {"n": 10**8 + 1}, "100,000,000 for a graph"),
    (diffusion, {"n": 6e7}, "50,000,000 for a graph"),
    (free, {"n": 2**31, "create_using": nxc.TreeArrays}, "2,147,483,647"),
    *[(free, {"eta": eta}, "eta must") for eta in (-1, 1e-7, 2e6, np.nan, "1", [1])],
    (leaf, {"eta": 0}, "both 0"),
    (free, {"beta": 0}, "star"),
    (free, {"beta": 0, "initial_graph": nx.empty_graph(2)}, "star"),
    (forest, {"beta": 0}, "beta must be positive"),
    *[(forest, {"delta": delta}, "delta must") for delta in (0, 1.5, np.inf)],
    (forest, {"planting": "all"}, "'per_vertex', 'constant', not 'all'"),
    *[(leaf, {"rate": rate}, "rate must") for rate in (0, 2e9, np.nan)],
    (leaf, {"rate": 3.0, "arrivals": [9]}, "not both"),
    (free, {"arrivals": [2, 1]}, "at least 4, .* not 3"),
    (free, {"arrivals": [5, -1]}, r"arrivals\[1\]"),
    (free, {"arrivals": [1.5, 5]}, r"arrivals\[0\]"),
    *[(free, {"arrivals": bad}, "wave sizes") for bad in (4, "44", [[4]], {4})],
    *[(free, {"law": law}, "law must") for law in ("normal", stats.expon, 1, None)],
    (free, {"law": stats.norm()}, "support starts at -inf"),
    (free, {"law": stats.gamma(-1)}, "valid parameters"),
    (free, {"law": stats.gamma([1, 2])}, "one distribution"),
    (free, {"mass_mode": "fixed"}, "mass_mode must"),
    (free, {"n": 1e5, "law": stats.expon(), "mass_mode": "redrawn"}, "'intrinsic'"),
    (free, {"fitness": [1, 2]}, "each of the 5 vertices, not 2"),
    (free, {"fitness": [1, 1, 0, 1, 1]}, r"fitness\[2\]"),
    (free, {"fitness": [1, 1, 1, None, 1]}, r"fitness\[3\]"),
    (free, {"fitness": stats.bernoulli(1e-9)}, "each draw of fitness"),
    (free, {"initial_graph": nx.path_graph(6)}, "n counts"),
    (free, {"initial_graph": nx.cycle_graph(3)}, "network"),
    (free, {"initial_graph": [(1, 0)]}, "initial_graph must"),
    (
        leaf,
        {"initial_graph": nx.empty_graph("ab")},
        "'b' of initial_graph is a second root",
    ),
    (free, {"initial_graph": with_attributes(mass=[1, -1])}, "'mass' of vertex 1"),
    (free, {"initial_graph": with_attributes(step=[0, 0.5])}, "'step' of vertex 1"),
    (
        free,
        {"initial_graph": with_attributes(mass=[1, 2], cluster_mass=[1, 1])},
        "less than the mass of its children",
    ),
    (
        free,
        {"initial_graph": with_attributes(fitness=[1, 2]), "fitness": [1] * 5},
        r"fitness\[1\]",
    ),
    *[(free, {"seed": seed}, "seed must") for seed in (-1, 1.5, "1", True)],
    *[(restaurant, {"concentration": bad}, "concentration") for bad in (0, np.inf)],
    *[(diffusion, {"a": a}, "a must") for a in (-1, np.inf, None)],
    *[(diffusion, {name: 0}, f"{name} must") for name in ("c", "sigma")],
    *[(diffusion, {"dim": dim}, "dim must") for dim in (-1, 1.5, 1e12)],
    (diffusion, {"c": 1.0, "divergence": nxc.Divergence(b=1)}, "not both"),
    (diffusion, {"divergence": 2}, "divergence must"),
    (diffusion, {"divergence": lambda t: t - 0.5}, r"divergence\(.*from 0"),
    (diffusion, {"divergence": lambda t: None}, "not None"),
    (diffusion, {"divergence": lambda t: 1 / t}, "finite integral"),
]


@pytest.mark.parametrize(("generator", "keywords", "message"), BAD)
def test_bad_argument_changes_nothing(generator, keywords, message):
    mine = nx.path_graph(3)
    with pytest.raises(nxc.ParameterError, match=message) as caught:
        generator(**{"n": 5, "create_using": mine, **keywords})
    assert isinstance(caught.value, nx.NetworkXError)
    assert isinstance(caught.value, ValueError)
    assert list(mine.edges) == [(0, 1), (1, 2)]


@pytest.mark.parametrize(
    "bad", [dict, "DiGraph", nx.freeze(nx.Graph()), nxc.TreeArrays([-1])]
)
def test_bad_create_using(bad):
    with pytest.raises(nxc.ParameterError, match="create_using must"):
        free(5, create_using=bad)


def test_initial_graph_is_never_cleared():
    G = nx.path_graph(3)
    with pytest.raises(nxc.ParameterError, match="pass a copy"):
        free(5, initial_graph=G, create_using=G)


@pytest.mark.parametrize(
    "make",
    [
        lambda: nxc.Stable(0.01),
        lambda: nxc.Stable(1),
        lambda: nxc.Divergence(),
        lambda: nxc.Divergence(b=-1, c=1),
    ],
)
def test_bad_law_or_rate(make):
    with pytest.raises(nxc.ParameterError):
        make()


@pytest.mark.parametrize("generator", ALL)
@pytest.mark.parametrize("n", [0, 1, 2, np.int8(3), 1e1])
def test_smallest_sizes(generator, n):
    assert len(generator(n)) == n * (2 if generator is diffusion else 1)


@pytest.mark.parametrize(
    "make",
    [
        int,
        np.int64,
        np.random.default_rng,
        np.random.RandomState,
        np.random.SeedSequence,
        random.Random,
    ],
)
def test_a_seed_repeats_and_leaves_the_global_state_alone(make):
    np.random.seed(0)  # noqa: NPY002
    first, again, other = (free(30, law=stats.expon(), seed=make(s)) for s in (1, 1, 2))
    assert nx.utils.graphs_equal(first, again)
    assert first.edges != other.edges
    assert np.random.random() == np.random.RandomState(0).random()  # noqa: NPY002


def test_no_seed_is_numpys_global_state():
    np.random.seed(1)  # noqa: NPY002
    first, second = free(30), free(30)
    np.random.seed(1)  # noqa: NPY002
    assert first.edges == free(30).edges != second.edges


@pytest.mark.parametrize(
    ("generator", "keywords"),
    [
        (nxc.cluster_free_tree, {"n": 10**5000}),
        (nxc.cluster_free_tree, {"law": stats.gamma("a")}),
        (nxc.cluster_free_tree, {"fitness": np.ma.array([1, 2, 3], mask=[0, 1, 0])}),
        (nxc.dirichlet_diffusion_tree, {"sigma": 1.7e308}),
        (nxc.dirichlet_diffusion_tree, {"dim": 2**31, "n": 0}),
    ],
)
def test_outlandish_arguments_are_named(generator, keywords):
    with pytest.raises(nxc.ParameterError, match=f"^{next(iter(keywords))} must"):
        generator(**{"n": 3} | keywords)

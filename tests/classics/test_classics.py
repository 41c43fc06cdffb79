"""The three generators beside networkx's: their laws, results and refusals."""

import inspect
import math
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest

import nx_clustertree as nxc
from tests import evidence

BA, GN, GNR = NAMES = "barabasi_albert_graph", "gn_graph", "gnr_graph"
ARGUMENTS = {BA: (30, 2), GN: (30,), GNR: (30, 0.5)}


def contents(G):
    ends = tuple if G.is_directed() else frozenset
    return type(G), tuple(G), frozenset(Counter(map(ends, G.edges())).items())


def samples(name, size, arguments, statistic=contents, **keywords):
    rng = random.Random(1)
    for library, count in (nxc, size), (nx, 3 * size):
        generator = getattr(library, name)
        yield [
            statistic(generator(*arguments, seed=rng, **keywords)) for _ in range(count)
        ]


def with_isolated_vertex(G):
    G.add_node("alone")
    return G


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        (BA, (5, 1)),
        (BA, (6, 2)),
        (BA, (5.5, 3)),
        (GN, (5,)),
        (GN, (6, lambda d: d**2.5)),
        (GN, (6, lambda d: 1 / d)),
        (GN, (6, lambda d: 3 - d)),  # negative only at degrees that cannot occur
        (GN, (6, {1: 1, 2: 5, 3: 0}.__getitem__)),
        (GNR, (5, 0.3)),
        (GNR, (5, 0.9)),
        (GNR, (5, 1e-300)),
        (GNR, (5, -1)),
        (GNR, (5, math.nan)),
    ],
)
def test_whole_small_graphs(name, arguments):
    evidence.assert_same_law(*samples(name, 800, arguments))


@pytest.mark.parametrize(
    "start",
    [
        nx.lollipop_graph(3, 1),
        nx.Graph([(0, 0), (0, 1), (1, 2)]),
        with_isolated_vertex(nx.path_graph(["b", (1, 2), 0])),
        nx.DiGraph([(0, 1), (1, 0), (1, 2)]),
        nx.MultiGraph([(2, 1), (2, 1), (2, 1), (0, 1)]),
        nx.path_graph([1, 2, 3]),
    ],
    ids=["cycle", "loop", "labels", "directed", "multigraph", "label in use"],
)
def test_growing_on(start):
    before, arguments = contents(start), (len(start) + 2, 2)
    evidence.assert_same_law(*samples(BA, 600, arguments, initial_graph=start))
    assert contents(start) == before


@pytest.mark.parametrize(
    ("name", "arguments"),
    [(BA, (1000, 1)), (BA, (700, 4)), (GN, (300, math.sqrt)), (GNR, (1000, 0.6))],
)
def test_degrees_of_larger_graphs(name, arguments):
    def degrees(G):
        all_degrees = [degree for _, degree in G.degree]
        return G.degree[0], max(all_degrees), all_degrees.count(min(all_degrees))

    ours, theirs = map(np.array, samples(name, 60, arguments, degrees))
    for column in range(3):
        evidence.assert_distributed(ours[:, column], theirs[:, column])


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *[(GN, (n,)) for n in (-1, 0, 1, 2)],
        *[(GNR, (n, 0.5)) for n in (-1, 0, 1, 2)],
        (GN, (2, lambda d: 0)),
        (GN, (2, None, nx.MultiDiGraph)),
        (GNR, (900, 1)),
        (GNR, (9, 7, nx.MultiDiGraph)),
        (BA, (2, 1)),
        (BA, (np.int64(4), np.int64(3))),
        (BA, (3, 2, None, nx.empty_graph(3))),
        (BA, (3, 2, None, nx.path_graph(2))),
    ],
)
def test_cases_with_one_outcome(name, arguments):
    ours, theirs = (getattr(library, name)(*arguments) for library in (nxc, nx))
    assert contents(ours) == contents(theirs)
    assert nx.utils.graphs_equal(ours, theirs)


@pytest.mark.parametrize(
    ("name", "arguments", "error"),
    [
        (BA, (0, 1), nx.NetworkXError),
        (BA, (5, 0), nx.NetworkXError),
        (BA, (5, 5), nx.NetworkXError),
        (BA, (5, 2.5), TypeError),
        (BA, ("5", 2), TypeError),
        (BA, (5, 2, "seed"), ValueError),
        (BA, (5, 3, None, nx.path_graph(2)), nx.NetworkXError),
        (BA, (5, 3, None, nx.path_graph(6)), nx.NetworkXError),
        (BA, (5, 2, None, nx.empty_graph(3)), IndexError),
        (GN, (5.5,), TypeError),
        (GN, (5, 3), TypeError),
        (GN, (5, lambda d: 0), ZeroDivisionError),
        (GN, (5, lambda d: d > 1), ZeroDivisionError),
        (GN, (5, lambda d: {}[d]), KeyError),
        (GN, (5, None, nx.Graph), nx.NetworkXError),
        (GN, (5, None, "graph"), TypeError),
        (GN, (5, None, nx.freeze(nx.DiGraph())), nx.NetworkXError),
        (GNR, (5, "half"), TypeError),
        (GNR, (5, 0.5, nx.MultiGraph()), nx.NetworkXError),
    ],
)
def test_the_same_refusals(name, arguments, error):
    for library in nx, nxc:
        with pytest.raises(error):
            getattr(library, name)(*arguments)


@pytest.mark.parametrize(
    ("name", "arguments", "keywords", "message"),
    [
        (
            BA,
            (9, 3),
            {"initial_graph": with_isolated_vertex(nx.path_graph(2))},
            "has 2",
        ),
        (BA, (9, 2), {"create_using": nx.DiGraph}, "must not be directed"),
        (BA, (9, 2), {"create_using": nx.MultiGraph()}, "must not be a multi"),
        (BA, (9, 2), {"create_using": nxc.TreeArrays}, "GraphArrays"),
        (BA, (10**6, 10**5), {}, "edges"),
        (GN, (9, lambda d: -d), {}, r"kernel\(1\)"),
        (GN, (9, lambda d: math.nan), {}, r"kernel\(1\)"),
    ],
)
def test_our_own_refusals(name, arguments, keywords, message):
    with pytest.raises(nxc.ParameterError, match=message):
        getattr(nxc, name)(*arguments, **keywords)


def test_a_kernel_may_overflow_at_degrees_that_do_not_occur():
    G = nxc.gn_graph(2000, lambda d: 1 / math.exp(d), seed=1)
    assert nx.is_tree(G)


@pytest.mark.parametrize("name", NAMES)
def test_signature(name):
    def listed(library):
        function = inspect.unwrap(getattr(library, name))
        parameters = inspect.signature(function).parameters.values()
        return [(p.name, p.kind, p.default) for p in parameters]

    assert listed(nxc)[: len(listed(nx))] == listed(nx)


@pytest.mark.parametrize("name", NAMES)
def test_seeds(name):
    def grow(seed=None):
        return contents(getattr(nxc, name)(*ARGUMENTS[name], seed=seed))

    random.seed(1)
    first, second = grow(), grow()
    assert second != first == grow(1) == grow(np.int64(1)) == grow(random.Random(1))
    for make in int, np.random.default_rng, np.random.RandomState:
        assert grow(make(2)) == grow(make(2)) != grow(make(3))
    assert grow(-1) == grow(-1)


@pytest.mark.parametrize("name", NAMES)
def test_one_seed_gives_one_graph_in_every_form(name):
    def grow(kind):
        return getattr(nxc, name)(*ARGUMENTS[name], create_using=kind, seed=1)

    G = grow(None)
    assert not any([G.graph, *G.nodes.values(), *G.edges.values()])
    subclass = type("Mine", (type(G),), {})
    assert type(grow(subclass)) is subclass
    for used in type(G)([("a", "b")], name="old"), subclass():
        assert grow(used) is used
        assert nx.utils.graphs_equal(used, G)
    for kind in [nxc.GraphArrays] if name == BA else [nxc.GraphArrays, nxc.TreeArrays]:
        arrays = grow(kind)
        assert type(arrays) is kind
        assert nx.utils.graphs_equal(arrays.to_networkx(type(G)), G)


@pytest.mark.parametrize("kind", [None, nxc.GraphArrays])
def test_attributes_are_kept_and_not_shared(kind):
    start = nx.relabel_nodes(nx.karate_club_graph(), str)
    G = nxc.barabasi_albert_graph(50, 3, 1, start, create_using=kind)
    G = G.to_networkx(nx.Graph) if kind else G
    assert nx.utils.graphs_equal(nx.Graph(G.subgraph(start)), start)
    assert list(G)[34:] == list(range(34, 50))
    assert G.size() == start.size() + 16 * 3
    assert not any([G.nodes[49], *G[49].values()])
    G.nodes["0"].clear()
    assert start.nodes["0"]


def test_a_tree_as_tree_arrays():
    T = nxc.barabasi_albert_graph(40, 1, 1, create_using=nxc.TreeArrays)
    G = nxc.barabasi_albert_graph(40, 1, 1)
    assert T.parent.tolist() == [-1] + [min(G[v]) for v in range(1, 40)]

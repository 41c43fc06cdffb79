from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given

import nx_clustertree as nxc
from tests.figures.artists import TREES, forests, grown, tangle


def crossings(G, pos):
    """Pairs of edges that have no vertex in common, yet cross or touch."""
    spot = {v: complex(*xy) for v, xy in pos.items()}

    def gap(point, a, b):
        along = ((point - a) / (b - a)).real
        return abs(point - a - min(max(along, 0), 1) * (b - a))

    def straddles(a, b, c, d):
        return ((c - a) / (b - a)).imag * ((d - a) / (b - a)).imag < -1e-18

    found = []
    for e, f in combinations(G.edges, 2):
        a, b, c, d = (spot[v] for v in (*e, *f))
        nearest = min(gap(a, c, d), gap(b, c, d), gap(c, a, b), gap(d, a, b))
        cross = straddles(a, b, c, d) and straddles(c, d, a, b)
        if not set(e) & set(f) and (cross or nearest < 1e-9):
            found.append((e, f))
    return found


def test_the_check_sees_a_crossing():
    G = grown([-1, -1, 0, 1])
    assert crossings(G, {0: (0, 0), 1: (0, 1), 2: (1, 1), 3: (1, 0)})


@pytest.mark.parametrize("kind", ["time", "step", "depth", "radial"])
@given(G=forests())
def test_no_edges_cross(G, kind):
    pos = nxc.tree_layout(G, kind)
    assert len(set(pos.values())) == len(G)
    assert not crossings(G, pos)


@pytest.mark.parametrize("kind", ["time", "step", "depth", "radial"])
@pytest.mark.parametrize("name", TREES)
def test_no_edges_cross_in_any_model(name, kind):
    G = TREES[name]()
    assert not crossings(G, nxc.tree_layout(G, kind))


@given(forests())
def test_clusters_sit_together_around_their_vertex(G):
    pos = nxc.tree_layout(G)
    for v, members in nxc.clusters(G).items():
        (x,) = {pos[u][0] for u in members}
        rows = [pos[u][1] for u in sorted(members)]
        assert x > pos[v][0]
        assert (np.diff(rows) <= -1 + 1e-9).all()
        assert pos[v][1] == pytest.approx((rows[0] + rows[-1]) / 2)
        between = {u for u in G if pos[u][0] == x and rows[-1] <= pos[u][1] <= rows[0]}
        assert between == set(members)


def test_x_is_the_step_in_a_leaf_tree_and_otherwise_the_depth():
    G = TREES["slow leaf"]()
    assert {v: x for v, (x, _) in nxc.tree_layout(G).items()} == dict(G.nodes("step"))
    G = TREES["free"]()
    depth = nx.shortest_path_length(G, target=0)
    assert {v: x for v, (x, _) in nxc.tree_layout(G).items()} == depth
    radius = {v: np.hypot(*xy) for v, xy in nxc.tree_layout(G, "radial").items()}
    assert radius == pytest.approx(depth)


@pytest.mark.parametrize("make", [TREES["free"], TREES["slow leaf"], tangle])
def test_the_step_or_the_depth_can_be_asked_for(make):
    G = make()
    depth = {
        v: len(nx.dag_longest_path(G.subgraph({v} | nx.descendants(G, v)))) - 1
        for v in G
    }
    for kind, expected in ("step", dict(G.nodes("step"))), ("depth", depth):
        pos = nxc.tree_layout(G, kind)
        assert {v: x for v, (x, _) in pos.items()} == expected
        assert len(set(pos.values())) == len(G)
    radius = {v: np.hypot(*xy) for v, xy in nxc.tree_layout(G, "radial").items()}
    assert radius == pytest.approx(depth)


def test_no_edges_cross_when_the_steps_become_uneven_times():
    G = TREES["free"]()
    time = np.random.default_rng(1).pareto(1, 100).cumsum()
    pos = {v: (time[int(x)], y) for v, (x, y) in nxc.tree_layout(G, "step").items()}
    assert not crossings(G, pos)


def test_vertices_of_one_step_get_places_of_their_own():
    pos = nxc.tree_layout(grown([-1, 0, 1, 1, 0, -1], [0] * 6), "step")
    assert len(set(pos.values())) == 6


def test_a_network_crosses_less_than_if_its_columns_were_shuffled():
    G = tangle()
    pos, rng = nxc.tree_layout(G), np.random.default_rng(1)
    mixed = {0: pos[0]}
    for wave in np.array_split(range(1, 50), range(5, 49, 5)):
        mixed.update(zip(wave, map(pos.get, rng.permutation(wave)), strict=True))
    assert len(crossings(G, pos)) < 0.6 * len(crossings(G, mixed))


def test_subtrees_tuck_under_each_other():
    # The leaf 2 takes no row from the grandchildren.
    rows = [y for _, y in nxc.tree_layout(grown([-1, 0, 0, 1, 1, 1, 1, 1])).values()]
    assert max(rows) - min(rows) == 4


def test_every_form_of_a_tree_has_one_layout():
    G = TREES["leaf"]()
    pos = nxc.tree_layout(G)
    for form in G.reverse(), G.to_undirected(), nxc.TreeArrays.from_networkx(G):
        assert nxc.tree_layout(form) == pos
    named = nxc.tree_layout(nx.relabel_nodes(G, str))
    assert named == {str(v): xy for v, xy in pos.items()}


def test_a_deep_comb():
    spine = 10_000
    pos = nxc.tree_layout(grown([*range(-1, spine), *range(spine)]))
    assert pos[spine][0] == spine
    assert len(set(pos.values())) == 2 * spine + 1


@pytest.mark.parametrize("kind", ["time", "step", "depth", "radial"])
def test_no_vertex_and_one(kind):
    assert nxc.tree_layout(nx.DiGraph(), kind) == {}
    assert nxc.tree_layout(nx.empty_graph(["a"]), kind) == {"a": (0, 0)}

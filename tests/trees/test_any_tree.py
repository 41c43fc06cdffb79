"""Every way of handing over a tree."""

import io
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nx_clustertree as nxc
from nx_clustertree.trees.rooted import Rooted


def shuffled(G, random):
    H = nx.DiGraph(**G.graph)
    H.add_nodes_from(random.sample(list(G.nodes(data=True)), len(G)))
    H.add_edges_from(random.sample(list(G.edges(data=True)), G.number_of_edges()))
    return H


@given(
    st.sampled_from(
        [nxc.affine_forest, nxc.cluster_leaf_tree, nxc.dirichlet_diffusion_tree]
    ),
    st.integers(0, 20),
    st.randoms(use_true_random=False),
)
def test_direction_order_and_labels_do_not_matter(generator, n, random):
    G = generator(n, seed=n)
    expected = {v: set(G.pred[v]) for v in G if G.pred[v]}
    H = shuffled(G, random)
    for form in H, H.reverse(), H.to_undirected(), nx.MultiDiGraph(H):
        for tree in form, nxc.TreeArrays.from_networkx(form):
            assert {v: set(c) for v, c in nxc.clusters(tree).items()} == expected
    named = nx.relabel_nodes(H, lambda v: ("v", v))
    assert nxc.tree_statistics(named) == nxc.tree_statistics(G)
    for graph in H, named:
        back = pickle.loads(pickle.dumps(nxc.TreeArrays.from_networkx(graph)))
        assert nx.utils.graphs_equal(back.to_networkx(), graph)
        assert list(back.to_networkx()) == list(graph)
        assert Rooted(back).labels == Rooted(graph).labels


def test_networkx_generators_work_as_they_are():
    G = nx.gn_graph(50, seed=1)
    assert nxc.clusters(G) == {v: list(G.pred[v]) for v in G if G.pred[v]}
    G = nx.barabasi_albert_graph(50, 1, seed=1)
    assert nxc.clusters(G) == {v: sorted(c) for v, c in nx.bfs_successors(G, 0)}


def test_child_to_parent_wins_where_both_fit():
    assert nxc.clusters(nx.path_graph(3, nx.DiGraph)) == {2: [1], 1: [0]}


def test_birth_order_moves_parents_before_children():
    G = nx.empty_graph("dcbae", nx.DiGraph)
    G.add_edges_from(["db", "ba", "ca", "eb"])
    assert Rooted(G).labels == list("abdce")
    nx.set_node_attributes(G, {"a": 0, "b": 2, "c": 1, "d": 3, "e": 2}, "step")
    assert Rooted(G).labels == list("acbed")


def test_old_path_comes_first_whatever_the_adjacency_order():
    G = nxc.dirichlet_diffusion_tree(30, seed=1)
    assert nxc.clusters(G.copy()) == {v: list(G.pred[v]) for v in range(30, 60)}


def stepped(*steps):
    G = nx.DiGraph([("b", "a"), ("c", "a")])
    for v, step in zip("abc", steps, strict=False):
        G.nodes[v]["step"] = step
    return G


@pytest.mark.parametrize(
    ("G", "message"),
    [
        (nx.DiGraph(["za", "ab", "bc", "ca"]), "'[abc]' is on a cycle"),
        (nx.DiGraph(["ab", "ba"]), "'[ab]' is on a cycle"),
        (nx.Graph(["ab", "bb"]), "'b' links to itself"),
        (nx.MultiGraph(["ab", "bc", "bc"]), "'b' and 'c' are joined by parallel"),
        (nxc.TreeArrays([-1, 2, 1]), "[12] is on a cycle"),
        (stepped(5, 6, 4), "'c' has step 4, which is before step 5"),
        (stepped(0, 1, "late"), "'step' of vertex 'c' must be a number, not 'late'"),
        ([(1, 0)], "a networkx graph, a TreeArrays or"),
    ],
)
def test_what_is_not_a_tree(G, message):
    with pytest.raises(nxc.ParameterError, match=message):
        nxc.clusters(G)


def test_arrays():
    G = nx.DiGraph()
    G.add_node("r", name="x", size=1)
    G.add_edge("a", "r", length=2.5)
    T = nxc.TreeArrays.from_networkx(G)
    assert (T.parent.tolist(), T.labels, len(T)) == ([-1, 0], ["r", "a"], 2)
    assert T["name"].tolist() == ["x", None]
    assert T["length"].tolist() == [0, 2.5]
    assert T.edges.tolist() == [[1, 0]]
    with pytest.raises(KeyError, match="'name', 'size', 'length'"):
        T["mass"]
    T = nxc.affine_forest(50, create_using=nxc.TreeArrays, seed=1)
    assert np.array_equal(
        T.to_scipy_sparse().toarray(), nx.to_numpy_array(T.to_networkx())
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"parent": [-1, 5]}, r"parent\[1\]"),
        ({"parent": [-1, 0.5]}, "integers"),
        ({"parent": [-1, 0], "vertex_data": {"x": [1]}}, "2 values"),
        ({"parent": [-1, 0], "labels": "aa"}, "2 different labels"),
    ],
)
def test_bad_arrays(arguments, message):
    with pytest.raises(nxc.ParameterError, match=message):
        nxc.TreeArrays(**arguments)


def test_a_vertex_added_by_hand_needs_a_step_only_for_waves():
    G = nxc.cluster_free_tree(30, seed=1)
    G.add_edge(30, 0)
    assert nxc.clusters(G)[0][-1] == 30
    assert set(nxc.tree_layout(G)) == set(G)
    nxc.draw_clusters(G), nxc.plot_degree_law(G)
    for needs_waves in (
        nxc.draw_growth,
        nxc.fit_growth,
        lambda G: nxc.cluster_free_tree(40, initial_graph=G),
    ):
        with pytest.raises(nxc.ParameterError, match=r"30 .*has no finite 'step'"):
            needs_waves(G)


def test_an_edited_tree_can_be_adopted():
    G = nxc.cluster_free_tree(30, seed=1).subgraph(range(20)).copy()
    with pytest.raises(nxc.ParameterError, match="initial_graph=G"):
        nxc.attachment_probabilities(G)
    adopted = nxc.cluster_free_tree(len(G), initial_graph=G)
    assert sum(nxc.attachment_probabilities(adopted).values()) == pytest.approx(1)


def test_another_librarys_graph_attributes_are_kept():
    G = nx.DiGraph([(1, 0)], model="mine", a=1, sigma=3)
    record = nxc.cluster_free_tree(5, initial_graph=G).graph
    assert (record["a"], record["sigma"]) == (1, 3)


@pytest.mark.parametrize("height", [lambda v: 150.0 + v, lambda v: (1.0, 2.0)])
def test_an_unrelated_height_does_not_move_the_root(height):
    G = nx.balanced_tree(2, 3)
    nx.set_node_attributes(G, {v: height(v) for v in G}, "height")
    assert nxc.tree_statistics(G)["max_depth"] == 3


def test_an_undirected_phylogeny_keeps_its_root():
    G = nxc.read_newick(io.StringIO("((a:1,b:1):0,(c:1,d:1):0);"))
    assert nxc.clusters(nx.Graph(G)) == nxc.clusters(G)


def test_a_small_view_keeps_the_order_of_its_graph():
    G = nx.relabel_nodes(nx.barabasi_albert_graph(200, 1, seed=1), str)
    view, pruned = G.subgraph(list(G)[:50]), G.copy()
    pruned.remove_nodes_from(list(G)[50:])
    assert nxc.clusters(view) == nxc.clusters(pruned)


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
def test_large_numpy_steps_stay_apart(dtype):
    G = nx.DiGraph([(2, 0), (1, 0)])
    nx.set_node_attributes(G, {v: dtype(17 * 10**17 + v) for v in G}, "step")
    assert nxc.clusters(G) == {0: [1, 2]}


def test_columns_keep_their_values():
    times = np.array([0, 1], "datetime64[ns]")
    G = nxc.TreeArrays([-1, 0], {"x": [1, "a"], "t": times}).to_networkx()
    assert [G.nodes[v]["x"] for v in G] == [1, "a"]
    assert isinstance(G.nodes[1]["t"], np.datetime64)
    assert nxc.TreeArrays([-1, 0], pd.DataFrame({"x": [3, 4]}))["x"].tolist() == [3, 4]


@pytest.mark.parametrize(
    "keywords",
    [
        {"parent": [[-1], [0, 0]]},
        {"vertex_data": [1, 2]},
        {"graph": 3},
        {"labels": 5},
        {"labels": [[], 1]},
        {"labels": [None, 1]},
    ],
)
def test_bad_arrays_are_named(keywords):
    with pytest.raises(nxc.ParameterError, match=f"^{next(iter(keywords))} must"):
        nxc.TreeArrays(**{"parent": [-1, 0]} | keywords)


def test_edited_arrays_are_checked_again():
    T, G = nxc.TreeArrays([-1, 0, 0]), nx.path_graph(7)
    T.vertex_data["step"] = [0, 2, 1]
    assert nxc.clusters(T) == {0: [2, 1]}
    T.vertex_data["x"] = np.arange(2)
    with pytest.raises(nxc.ParameterError, match="3 values"):
        T.to_networkx(G)
    assert len(G) == 7
    T.parent[2] = 10**9
    with pytest.raises(nxc.ParameterError, match=r"parent\[2\]"):
        T.to_scipy_sparse()


def newick(text):
    return nxc.read_newick(io.StringIO(text))


def test_the_named_root_of_an_undirected_tree(tmp_path):
    G = newick("((a,b),(c,d));").to_undirected()
    nx.write_graphml(G, tmp_path / "tree")
    for tree in G, nx.read_graphml(tmp_path / "tree"), nxc.TreeArrays.from_networkx(G):
        assert nxc.tree_statistics(tree)["leaves"] == 4
    G.graph["root"] = "nobody"
    with pytest.raises(nxc.ParameterError, match="'nobody', which is not a vertex"):
        nxc.clusters(G)


def test_the_roots_that_networkx_names():
    G = nx.random_labeled_rooted_tree(30, seed=1)
    assert set(nxc.clusters(G)[G.graph["root"]]) == set(G[G.graph["root"]])
    G = nx.random_labeled_rooted_forest(30, seed=2)
    parent = nxc.TreeArrays.from_networkx(G).parent
    assert set(np.flatnonzero(parent < 0)) == G.graph["roots"]


def test_the_named_root_of_a_directed_path():
    G = nx.path_graph(3, nx.DiGraph)
    for root, expected in (0, {0: [1], 1: [2]}), (2, {2: [1], 1: [0]}):
        G.graph["root"] = root
        assert nxc.clusters(G) == expected
    G.graph["root"] = 1
    with pytest.raises(nxc.ParameterError, match="one end of a directed path"):
        nxc.clusters(G)


def test_a_named_root_is_read_only_where_the_root_is_open():
    for G in nxc.cluster_free_tree(9, seed=1), nxc.dirichlet_diffusion_tree(9, seed=1):
        expected, G.graph["root"] = nxc.clusters(G), "nobody"
        assert nxc.clusters(G) == nxc.clusters(G.to_undirected()) == expected
    G = nx.path_graph(3)
    nx.set_node_attributes(G, 0, "step")
    G.graph["root"] = 1
    assert nxc.clusters(G) == {1: [0, 2]}


@pytest.mark.parametrize("heights", [[0, 0, 0, 1, 2], [0, 0, 0, 1.5, 2], "00012"])
def test_heights_of_any_type_show_the_root(heights):
    G = nx.Graph()
    G.add_weighted_edges_from([(0, 3, 1), (1, 3, 1), (3, 4, 1), (2, 4, 2)], "length")
    nx.set_node_attributes(G, dict(enumerate(heights)), "height")
    assert nxc.clusters(G)[4] == [3, 2]


def test_rising_labels_give_the_birth_order_of_a_copy():
    B = nx.barabasi_albert_graph(2000, 1, seed=1)
    downward = nx.bfs_tree(B, 0)
    for v in range(5, 60):
        keep = nx.descendants(downward, v) | {v}
        expected = [(p, sorted(downward[p])) for p in sorted(keep) if downward[p]]
        for tree in B.subgraph(keep), B.subgraph(keep).copy():
            assert list(nxc.clusters(tree).items()) == expected


def test_labels_that_cannot_rise_leave_the_node_order():
    assert nxc.clusters(nx.Graph([(5, 1), (5, 2)])) == {5: [1, 2]}
    assert nxc.clusters(nx.Graph([(10**30, 7), (7, 9)])) == {7: [9, 10**30]}


@pytest.mark.parametrize("own", [None, nx.DiGraph(), "mine"])
def test_a_subclass_with_a_graph_of_its_own_is_no_view(own):
    class Wrapper(nx.DiGraph):
        _graph = own

    assert nxc.clusters(nx.freeze(Wrapper([(1, 0), (2, 0)]))) == {0: [1, 2]}


def test_arrays_that_are_not_aligned():
    T = nxc.dirichlet_diffusion_tree(9, create_using=nxc.TreeArrays, seed=1)

    def shifted(array):
        return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1)

    order = Rooted(T).order
    for tree in T, nxc.TreeArrays(Rooted(T).parent, {}, {"length": T["length"][order]}):
        odd = nxc.TreeArrays(
            shifted(tree.parent), {}, {"length": shifted(tree["length"])}
        )
        assert nxc.tree_statistics(odd) == nxc.tree_statistics(T)
        assert nxc.diffusion_log_likelihood(odd) == pytest.approx(
            nxc.diffusion_log_likelihood(T)
        )


def test_a_position_that_is_text_is_named():
    T = nxc.dirichlet_diffusion_tree(3, create_using=nxc.TreeArrays, seed=1)
    T.vertex_data["position"] = np.array(["north"] * 6)
    for use in (
        nxc.draw_diffusion_tree,
        lambda T: nxc.diffusion_log_likelihood(T, sigma=1),
    ):
        with pytest.raises(nxc.ParameterError, match="finite coordinates"):
            use(T)


def test_a_negative_length_does_not_move_the_named_root():
    G = nxc.read_newick(io.StringIO("((a:1,b:1):-0.25,c:0.75);"))
    assert nxc.clusters(G.to_undirected()) == {4: [3, 2], 3: [0, 1]}


def test_a_named_root_breaks_a_tie_in_any_tree_of_a_forest():
    G = nx.Graph(["ab", "cd"], root="d")
    nx.set_node_attributes(G, {"a": 0, "b": 1, "c": 2, "d": 2}, "step")
    assert nxc.clusters(G) == {"a": ["b"], "d": ["c"]}


def test_rising_labels_break_a_tie_of_steps():
    G = nx.Graph([(2, 1), (1, 0), (3, 2)])
    nx.set_node_attributes(G, {0: 0, 1: 0, 2: 0, 3: 1}, "step")
    assert nxc.clusters(G) == {0: [1], 1: [2], 2: [3]}

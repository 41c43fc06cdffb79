import io

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest

import nx_clustertree as nxc
from tests.figures.artists import find, grown, legend_labels, links, render, spots


def ends(G, place):
    return [(place(G.nodes[p]), place(G.nodes[v])) for v, p in G.edges]


def test_paths_are_position_against_time_and_wider_with_mass():
    G = nxc.dirichlet_diffusion_tree(30, c=3, seed=1)
    ax = nxc.draw_diffusion_tree(G)
    expected = ends(G, lambda node: (node["time"], node["position"]))
    assert np.allclose(sorted(links(ax, "branches")), sorted(expected))
    mass = {node["position"]: node["mass"] for node in G.nodes.values()}
    carried = [mass[y] for _, (_, y) in links(ax, "branches")]
    widths = find(ax, "branches").get_linewidths()
    assert (np.sign(np.diff(widths)) == np.sign(np.diff(carried))).all()
    assert legend_labels(ax)[-1] == "30"


def test_the_plane_is_the_default_for_two_coordinates():
    G = nxc.dirichlet_diffusion_tree(30, dim=2, seed=1)
    ax = nxc.draw_diffusion_tree(G)
    assert set(links(ax, "branches")) == set(ends(G, lambda node: node["position"]))
    assert set(spots(ax, "individuals")) == {G.nodes[v]["position"] for v in range(30)}
    assert spots(ax, "origin") == [(0, 0)]
    assert ax.get_aspect() == 1


@pytest.mark.parametrize("a", [-0.9, 0, 5])
def test_a_dendrogram_has_a_row_for_each_tip_and_no_crossing(a):
    ax = nxc.draw_diffusion_tree(nxc.dirichlet_diffusion_tree(40, a=a, dim=0, seed=1))
    start, corner, end = np.array(find(ax, "branches").get_segments()).swapaxes(0, 1)
    assert sorted(-end[end[:, 0] == 1, 1]) == list(range(40))
    low, high = np.sort([start[:, 1], corner[:, 1]], axis=0)
    x, y = corner[:, 0], corner[:, 1, None]
    assert not ((x[:, None] < x) & (x < end[:, :1]) & (low < y) & (y < high)).any()


def test_log_height_separates_splits_whose_times_round_to_1():
    G = nxc.dirichlet_diffusion_tree(50, c=0.05, seed=1)
    assert any(G.nodes[v]["time"] == 1 for v in range(50, 99))
    ax = nxc.draw_diffusion_tree(G, kind="dendrogram", log_height=True)
    zero, *splits = sorted({x for _, (x, _) in links(ax, "branches")})
    assert splits == sorted({G.nodes[v]["height"] for v in range(50, 99)})
    assert ax.get_xscale() == "log"
    assert ax.get_xlim()[0] > 1
    assert np.log(ax.get_xlim()[1]) == pytest.approx(np.log(zero))
    assert np.log(ax.get_xticks()[-1]) == pytest.approx(np.log(zero))
    assert ax.get_xticklabels()[-1].get_text() == "0"


def test_paths_on_a_log_axis_are_still_straight_in_time():
    G = nxc.dirichlet_diffusion_tree(10, c=2, seed=1)
    ax = nxc.draw_diffusion_tree(G, log_height=True)
    for line in find(ax, "branches").get_segments():
        x, y = line[::-1].T
        assert len(x) > 2
        assert y == pytest.approx(np.interp(x, x[[0, -1]], y[[0, -1]]))


def test_individuals_that_never_diverge():
    G = nxc.dirichlet_diffusion_tree(30, divergence=nxc.Divergence(b=0.01), seed=1)
    ax = nxc.draw_diffusion_tree(G, log_height=True)
    assert np.isfinite(find(ax, "branches").get_segments()).all()
    assert len(links(ax, "branches")) == 59


def test_heights_come_from_lengths_or_else_depths():
    G = grown([-1, 0, 0, 1])
    ax = nxc.draw_diffusion_tree(G)
    assert sorted(x for _, (x, _) in links(ax, "branches")) == [0, 1, 1]
    nx.set_edge_attributes(G, {(1, 0): 2.0, (2, 0): 4.0, (3, 1): 3.0}, "length")
    ax = nxc.draw_diffusion_tree(G, ax=plt.figure().gca())
    assert sorted(x for _, (x, _) in links(ax, "branches")) == [0, 1, 3]
    assert ax.xaxis_inverted()


def test_names_are_plain_text_inside_the_axes():
    G = grown([-1, 0, 0])
    names = {1: r"$\nosuchcommand$", 2: "Homo_sapiens 50%"}
    nx.set_node_attributes(G, names, "name")
    ax = nxc.draw_diffusion_tree(G)
    render(ax)  # mathtext would raise
    assert [text.get_text() for text in ax.texts] == list(names.values())
    assert all(text.get_window_extent().x1 <= ax.bbox.x1 for text in ax.texts)


def test_a_tree_10000_deep_and_one_vertex():
    assert len(links(nxc.draw_diffusion_tree(nx.path_graph(10_001)), "branches")) == 1e4
    ax = nxc.draw_diffusion_tree(grown([-1]), ax=plt.figure().gca())
    assert spots(ax, "lone vertices") == [(0, 0)]


@pytest.mark.parametrize(("low", "high"), [(2, 3), (0.2, 0.3), (20, 25), (1, 3)])
def test_a_log_axis_for_heights_within_one_decade(low, high):
    T = nxc.TreeArrays([-1, 0, 0, 1, 1], {"height": [high, low, 0.0, 0.0, 0.0]})
    ax = nxc.draw_diffusion_tree(T, log_height=True)
    left, right = ax.get_xlim()
    assert left >= high > low > right
    assert len(ax.get_xticks()) >= 2


def drawn_lengths(G, **keywords):
    ax = nxc.draw_diffusion_tree(G, ax=plt.figure().gca(), **keywords)
    return sorted(x0 - x1 for (x0, _), (x1, _) in links(ax, "branches"))


@pytest.mark.parametrize(
    "text",
    [
        "((a:1,b:5):1,c:2);",
        "((a:1,b:1.001):1,c:2):3;",
        "((a:1e-30,b:3e-30):1,c:0.5);",
    ],
)
def test_tips_that_are_not_level_are_drawn_by_their_lengths(text):
    G = nxc.read_newick(io.StringIO(text))
    lengths = sorted(length for *_, length in G.edges(data="length"))
    np.testing.assert_allclose(drawn_lengths(G), lengths, rtol=1e-12)


@pytest.mark.parametrize("log_height", [False, True])
@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize(
    "text", ["((a:1,b:1):-0.25,c:0.75);", "((a:2,b:-1):-0.5,(c:1,d:-0.5):3):1;"]
)
def test_a_negative_branch_is_drawn_backwards(text, stored, log_height):
    G = nxc.read_newick(io.StringIO(text))
    if not stored:
        for data in G.nodes.values():
            del data["height"]
    ax = nxc.draw_diffusion_tree(G, log_height=log_height)
    x = np.array(links(ax, "branches"))[..., 0]
    assert log_height or x.min() == 0
    x[x == x.min()] = 0  # a log axis puts 0 at its end
    lengths = sorted(length for *_, length in G.edges(data="length"))
    np.testing.assert_allclose(sorted(x[:, 0] - x[:, 1]), lengths, rtol=1e-12)


def test_a_forest_is_drawn_by_its_lengths_even_if_one_is_negative_by_noise():
    G = grown([-1, 0, 0, -1, 3, 3])
    nx.set_edge_attributes(
        G, dict(zip(G.edges, [1, 2, -1e-13, 5], strict=True)), "length"
    )
    assert drawn_lengths(G) == [0, 1, 2, 5]


def test_a_log_axis_keeps_tiny_heights_when_the_tips_are_not_level():
    G = nxc.read_newick(io.StringIO("((a:1e-30,b:3e-30):1,c:0.5);"))
    ax = nxc.draw_diffusion_tree(G, log_height=True)
    _, *heights = sorted(x for _, (x, _) in links(ax, "branches"))
    np.testing.assert_allclose(heights, [2e-30, 3e-30, 0.5])


@pytest.mark.parametrize("stored", [True, False])
def test_a_log_axis_does_not_show_the_rounding_of_lengths(stored):
    G = nxc.read_newick(io.StringIO("((a:0.333333,b:0.333334):0.666667,c:1);"))
    if not stored:
        for data in G.nodes.values():
            del data["height"]
    ax = nxc.draw_diffusion_tree(G, log_height=True)
    assert len({x for _, (x, _) in links(ax, "branches")}) == 2

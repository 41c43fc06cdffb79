import io

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from matplotlib.colors import to_hex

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


def newick(text):
    return nxc.read_newick(io.StringIO(text))


def colors(ax, gid):
    marks = find(ax, gid)
    render(ax)
    return list(
        map(to_hex, marks.get_edgecolor() if gid == "branches" else marks.get_fc())
    )


@pytest.mark.parametrize("kind", ["dendrogram", "paths", "plane"])
def test_every_branch_of_a_wide_fork_is_drawn(kind):
    G = newick("((a:1,b:1,c:1,d:1):1,e:2,(f:0.5,g:0.5,h:0.5):1.5);")
    nx.set_node_attributes(G, {v: (i, -i) for i, v in enumerate(G)}, "position")
    starts, ends = zip(
        *links(nxc.draw_diffusion_tree(G, kind=kind), "branches"), strict=True
    )
    assert sorted(map(starts.count, set(starts))) == [3, 3, 4]
    assert len(set(ends)) == 10


def test_points_need_only_the_positions_of_tips():
    G = nxc.dirichlet_diffusion_tree(30, dim=3, seed=1)
    for v in range(30, len(G)):
        del G.nodes[v]["position"]
    ax = nxc.draw_diffusion_tree(G, kind="points")
    assert [c.get_gid() for c in ax.collections] == ["individuals"]
    assert set(spots(ax, "individuals")) == {
        G.nodes[v]["position"][:2] for v in range(30)
    }
    assert all(ax.viewLim.contains(*spot) for spot in spots(ax, "individuals"))


@pytest.mark.parametrize("create_using", [None, nxc.TreeArrays])
@pytest.mark.parametrize("form", [list, np.array, lambda x: dict(enumerate(x))])
def test_each_individual_gets_its_own_value(form, create_using):
    G = nxc.dirichlet_diffusion_tree(30, dim=2, seed=1)
    x = [G.nodes[v]["position"][0] for v in range(30)]
    G = nxc.dirichlet_diffusion_tree(30, dim=2, seed=1, create_using=create_using)
    dots = find(nxc.draw_diffusion_tree(G, node_color=form(x)), "individuals")
    assert dots.get_array().tolist() == dots.get_offsets()[:, 0].tolist()
    assert plt.colorbar().mappable is dots


def test_a_fork_takes_the_colour_on_which_its_tips_agree():
    G = newick("(((a:1,b:1,c:1):1,d:2):1,(e:2.5,f:2.5):0.5);")
    for data in G.nodes.values():
        if name := data.get("name"):
            data["diet"] = "$meat$" if name in "abce" else "_plants"
    ax = nxc.draw_diffusion_tree(G, node_color="diet")
    meat, plants = (to_hex(key.get_color()) for key in ax.get_legend().legend_handles)
    assert [label.strip() for label in legend_labels(ax)] == [r"\$meat\$", "_plants"]
    painted = zip(links(ax, "branches"), colors(ax, "branches"), strict=True)
    above_forks = {end[0]: color for (_, end), color in painted if end[0]}
    assert above_forks == {1: meat, 2: "#999999", 2.5: "#999999"}
    assert colors(ax, "individuals") == [meat] * 3 + [plants, meat, plants]


@pytest.mark.parametrize("a", [-0.5, 0, 3])
def test_each_colour_by_clade_is_one_whole_clade(a):
    G = nxc.dirichlet_diffusion_tree(200, a=a, dim=2, seed=1)
    ax = nxc.draw_diffusion_tree(G, kind="points", node_color="clade")
    individual = {G.nodes[v]["position"]: v for v in range(200)}
    groups = {}
    for spot, color in zip(
        spots(ax, "individuals"), colors(ax, "individuals"), strict=True
    ):
        groups.setdefault(color, set()).add(individual[spot])
    groups.pop("#999999", None)
    clades = [nx.ancestors(G, v) & set(range(200)) for v in G]
    assert len(groups) == 6
    assert all(group in clades and len(group) >= 4 for group in groups.values())


@pytest.mark.parametrize("parents", [[], [-1], [-1] * 9, [-1] + [0] * 99, range(-1, 9)])
def test_clades_of_degenerate_trees(parents):
    render(nxc.draw_diffusion_tree(grown(parents), node_color="clade"))


def test_a_thousand_points_show_above_their_branches():
    G = nxc.dirichlet_diffusion_tree(1000, dim=2, seed=1)
    ax = nxc.draw_diffusion_tree(G, ax=plt.figure(figsize=(3.4, 3.4), dpi=200).gca())
    image = render(ax)[::-1]
    x, y = ax.transData.transform(spots(ax, "individuals")).astype(int).T
    assert (image[y, x].max(axis=1) < 0.1).mean() > 0.95
    assert find(ax, "individuals").get_sizes()[0] > 1.5**2


def test_names_come_and_go_with_the_room_and_keep_off_their_dots():
    G = newick("(" + ",".join(f"species_{i}:1" for i in range(40)) + ");")
    ax = nxc.draw_diffusion_tree(G, node_color="red")
    for size, shown in ((1.7, 1.5), False), ((30, 30), True), ((3, 5), True):
        ax.figure.set_size_inches(size)
        render(ax)
        assert {text.get_visible() for text in ax.texts} == {shown}
        tips = ax.transData.transform((0, 0))[0]
        radius = find(ax, "individuals").get_sizes()[0] ** 0.5 / 144 * ax.figure.dpi
        boxes = [text.get_window_extent() for text in ax.texts if shown]
        assert all(tips + radius < box.x0 < box.x1 <= ax.bbox.x1 for box in boxes)
        assert shown or tips > ax.bbox.x0 + 0.95 * ax.bbox.width
    ax.set_xlim(2, -2)
    render(ax)
    assert ax.get_xlim() == (2, -2)

"""Colours, sizes and labels, read back from the artists."""

import datetime as dt
import pickle
import re

import matplotlib as mpl
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.transforms import Bbox

import nx_clustertree as nxc
from nx_clustertree.figures.styling import MISSING
from tests.figures.artists import (
    TREES,
    find,
    grown,
    legend_covers_something,
    legend_labels,
    links,
    render,
    shuffled,
    spots,
    tangle,
)

GRAPHS = {
    "tree": lambda: shuffled(TREES["free"]()),
    "reversed": lambda: shuffled(TREES["free"]()).reverse(),
    "undirected": lambda: shuffled(TREES["forest"]()).to_undirected(),
    "network": lambda: shuffled(tangle()),
}


def by_vertex(G, ax, read):
    """What `read` gives for each vertex's dot, in G's order."""
    render(ax)
    found = {}
    for gid in "roots", "vertices":
        found.update(zip(spots(ax, gid), read(find(ax, gid)), strict=True))
    pos = nxc.tree_layout(G)
    return [found[pos[v]] for v in G]


def faces(G, ax):
    return [to_hex(c) for c in by_vertex(G, ax, lambda dots: dots.get_facecolor())]


def with_values(values):
    G = grown([-1] + [0] * (len(values) - 1))
    nx.set_node_attributes(G, dict(enumerate(values)), "x")
    return G


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("form", ["numbers", "rows", "hex", "one", "rgb"])
def test_node_colours_are_those_that_networkx_draws(name, form):
    G, rng = GRAPHS[name](), np.random.default_rng(1)
    color = {
        "numbers": rng.random(len(G)).tolist(),
        "rows": rng.random((len(G), 3)),
        "hex": list(map(to_hex, rng.random((len(G), 3)))),
        "one": "teal",
        "rgb": (0.1, 0.5, 0.9),
    }[form]
    cmap = {"cmap": plt.cm.plasma} if form == "numbers" else {}
    listed = [color] if form == "rgb" else color
    theirs = nx.draw_networkx_nodes(G, nxc.tree_layout(G), node_color=listed, **cmap)
    theirs.update_scalarmappable()
    expected = np.broadcast_to(theirs.get_facecolor(), (len(G), 4))
    ax = nxc.draw_clusters(G, node_color=color, **cmap, ax=plt.figure().gca())
    assert faces(G, ax) == list(map(to_hex, expected))


@pytest.mark.parametrize("name", GRAPHS)
def test_sizes_and_edge_colours_follow_the_order_of_the_graph(name):
    G, rng = GRAPHS[name](), np.random.default_rng(1)
    areas, colors = 50 * rng.random(len(G)), rng.random((G.number_of_edges(), 4))
    ax = nxc.draw_clusters(G, node_size=areas, edge_color=colors)
    assert by_vertex(G, ax, lambda dots: dots.get_sizes()) == pytest.approx(areas)
    pos, ends = nxc.tree_layout(G), map(frozenset, links(ax, "edges"))
    drawn = dict(zip(ends, find(ax, "edges").get_colors(), strict=True))
    ours = [drawn[frozenset({pos[u], pos[v]})] for u, v in G.edges]
    assert np.array_equal(ours, colors)


def test_edge_colours_of_arrays_follow_their_edges():
    A = nxc.GraphArrays(4, [(0, 3), (0, 1), (1, 3), (2, 1)])
    ax, pos = nxc.draw_clusters(A, edge_color=[5, 6, 7, 8]), nxc.tree_layout(A)
    drawn = dict(zip(links(ax, "edges"), find(ax, "edges").get_array(), strict=True))
    assert [drawn[pos[w], pos[v]] for v, w in A.edges.tolist()] == [5, 6, 7, 8]


def test_an_edge_takes_its_own_attribute_or_that_of_its_newer_end():
    G = shuffled(tangle())
    nx.set_edge_attributes(G, {e: i for i, e in enumerate(G.edges)}, "weight")
    vertex = {xy: v for v, xy in nxc.tree_layout(G).items()}
    for name in "weight", "step":
        ax = nxc.draw_clusters(G, edge_color=name, ax=plt.figure().gca())
        edges = [(vertex[new], vertex[old]) for old, new in links(ax, "edges")]
        expected = [{**G.nodes[v], **G.edges[v, w]}[name] for v, w in edges]
        assert find(ax, "edges").get_array().tolist() == expected


def test_an_attribute_gives_an_artist_for_a_colorbar():
    G = TREES["leaf"]()
    ax = nxc.draw_clusters(G, node_color="step", cmap="magma")
    steps = np.array([step for _, step in G.nodes("step")])
    for bar in plt.colorbar(), ax.figure.colorbar(ax.collections[-1]):
        assert (bar.vmin, bar.vmax) == (0, steps.max())
    ax.collections[-1].set_clim(-5, 20)
    assert faces(G, ax) == list(map(to_hex, plt.cm.magma((steps + 5) / 25)))


@pytest.mark.parametrize(
    "values",
    [
        [1, None, 3, 2],
        ["1", "", "3", "2"],
        [1.0, pd.NA, 3.0, 2.0],
        ["2024-01-01", None, "2024-01-03", "2024-01-02"],
        [
            pd.Timestamp(2024, 1, 1),
            pd.NaT,
            *map(pd.Timestamp, ["2024-1-3", "2024-1-2"]),
        ],
        [dt.timedelta(1), None, dt.timedelta(3), dt.timedelta(2)],
    ],
)
def test_quantities_in_any_form_get_the_same_colours(values):
    G = with_values(values)
    low, high, middle = (to_hex(plt.cm.viridis(x)) for x in (0.0, 1.0, 0.5))
    ax = nxc.draw_clusters(G, node_color="x")
    assert faces(G, ax) == [low, MISSING, high, middle]


@pytest.mark.parametrize(
    "values",
    [
        ["east", "_west", "east", "$a^$"],
        [True, False, True],
        ["C1", "C2", "C1"],
        ["1_11", "11_1", "2_1"],
        ["0_1", "0_01", "0_0"],
        [f"ward {i}" for i in range(12)],
    ],
)
def test_categories_have_distinct_colours_and_a_legend(values):
    G = with_values(values)
    ax = nxc.draw_clusters(G, node_color="x")
    drawn = faces(G, ax)
    colors = [to_hex(handle.get_color()) for handle in ax.get_legend().legend_handles]
    keys = dict(zip(legend_labels(ax), colors, strict=True))
    assert drawn == [keys[str(value).replace("$", r"\$")] for value in values]
    assert len(set(drawn)) == len(set(values))


@pytest.mark.parametrize(
    "colors",
    [
        ["red"] * 9 + ["#12345"],
        ["red", "#12345"] * 5,
        ["red", "bleu"] * 5,
        ["red", "tab:bleu"] * 5,
        ["red", "light_blue"] * 5,
        ["#ff0000", "unknown"] * 5,
        [(0, 0, 1)] * 9 + [(0, 0, 255)],
    ],
)
def test_a_slip_in_a_list_of_colours_is_named(colors):
    with pytest.raises(nxc.ParameterError, match=re.escape(f"{colors[-1]}' is not")):
        nxc.draw_clusters(with_values(colors), node_color=colors)


@pytest.mark.parametrize(
    "names",
    [
        ["m"] * 9 + ["other", "f"],
        ["gold", "silver"] * 5 + ["bronze"],
        ["white", "black"] * 5 + ["asian"],
        ["none"] * 9 + ["mild", "severe"],
        ["C1", "C2", "C3", "C4", "noise"],
        ["0", "1"] * 5 + ["2+"],
        ["plum", "pear"],
        ["#bad"] * 9 + ["#science"],
        ["0_1"] * 9 + ["1_1"],
    ],
)
def test_listed_categories_may_happen_to_name_colours(names):
    ax = nxc.draw_clusters(with_values(names), node_color=names)
    assert set(legend_labels(ax)) == {*names, "root"}


def test_the_colorbar_of_dates_shows_dates():
    zone = dt.timezone(dt.timedelta(hours=9))
    G = with_values([dt.datetime(2024, 3, day, tzinfo=zone) for day in (5, 6, 9)])
    ax = nxc.draw_clusters(G, node_color="x")
    bar = ax.figure.colorbar(ax.collections[-1])
    render(ax)
    ticks = [text.get_text() for text in bar.ax.get_yticklabels()]
    assert ticks == [f"Mar 0{day}" for day in range(5, 10)]
    assert bar.get_ticks()[0] == bar.vmin
    render(pickle.loads(pickle.dumps(ax.figure)).axes[0])


@pytest.mark.parametrize("roots", [3, 200])
def test_a_root_is_as_large_as_any_vertex_of_its_in_degree(roots):
    G = grown([-1] * roots + [0] * 600 + [roots] * 5 + [1] * 5)
    ax = plt.figure(figsize=(3.4, 2.6)).gca()
    nxc.draw_clusters(G, node_size="in_degree", node_color="depth", ax=ax)
    size = by_vertex(G, ax, lambda dots: dots.get_sizes())
    for root, other in (1, roots), (2, roots + 1):
        assert size[root] == pytest.approx(np.pi / 4 * size[other], rel=0.02)
    assert find(ax, "roots").get_linewidth() == find(ax, "vertices").get_linewidth()
    assert any(label.startswith("in-degree ") for label in legend_labels(ax))


@pytest.mark.parametrize("node_size", [None, "in_degree"])
@pytest.mark.parametrize("width", [5.1, 7])
def test_the_key_to_categories_is_the_last_to_go(width, node_size):
    G, states = tangle(), ["approved", "stranded", "tip"]
    figure, axes = plt.subplots(2, 3, figsize=(width, 4.4), layout="constrained")
    color, ax = {v: states[v % 3] for v in G}, axes[0, 0]
    nxc.draw_clusters(G, node_color=color, node_size=node_size, ax=ax)
    render(ax)
    figure.set_layout_engine("none")
    assert not legend_covers_something(ax)
    assert ax.get_legend().get_visible()
    assert legend_labels(ax)[:3] == states


def test_a_dict_may_leave_vertices_out():
    G = grown([-1, 0, 0])
    ax = nxc.draw_clusters(G, node_color={2: "red"})
    assert faces(G, ax) == [MISSING, MISSING, "#ff0000"]


def test_hubs_stand_out_by_cluster_mass_and_match_the_legend():
    G = nxc.cluster_free_tree(2000, seed=1)
    ax = nxc.draw_clusters(G, node_size="cluster_mass")
    area = np.array(by_vertex(G, ax, lambda dots: dots.get_sizes()))[1:]
    mass = np.array([mass for _, mass in G.nodes("cluster_mass")])[1:]
    assert area.max() > 20 * np.median(area)
    per_mass = area.max() / mass.max()
    assert area == pytest.approx((per_mass * mass).clip(area.min()))
    label, key = legend_labels(ax)[-1], ax.get_legend().legend_handles[-1]
    assert key.get_ms() ** 2 == pytest.approx(per_mass * float(label.split()[-1]))
    assert label.startswith("cluster mass")


@pytest.mark.parametrize("size", [None, 200])
def test_labels_keep_off_the_dots_and_each_other(size):
    G = nxc.cluster_leaf_tree(25, seed=1)
    ax = nxc.draw_clusters(G, with_labels=True, node_size=size)
    ax.figure.set_size_inches(7, 5)
    ax.texts[0].set_fontsize(12)
    radii = (
        np.sqrt(by_vertex(G, ax, lambda dots: dots.get_sizes())) * ax.figure.dpi / 144
    )
    pos = nxc.tree_layout(G)
    assert {t.get_text(): t.xy for t in ax.texts} == {str(v): pos[v] for v in G}
    middles = ax.transData.transform([pos[v] for v in G])
    boxes = [text.get_window_extent() for text in ax.texts]
    assert ax.texts[0].get_fontsize() == 12
    for box in boxes:
        nearest = middles.clip(box.min, box.max)
        assert (np.hypot(*(nearest - middles).T) > radii).all()
        assert sum(Bbox.overlaps(box, other) for other in boxes) == 1


def test_written_labels_are_mathtext_and_names_from_data_are_not():
    G = nx.DiGraph([("$b^$", "a")])
    G.nodes["a"]["name"] = "$a^$"
    for keywords, text, is_math in [
        ({"labels": {"a": r"$\alpha$"}}, [r"$\alpha$"], True),
        ({"labels": "name"}, ["$a^$"], False),
        ({"with_labels": True}, ["a", "$b^$"], False),
    ]:
        render(ax := nxc.draw_clusters(G, **keywords, ax=plt.figure().gca()))
        assert [t.get_text() for t in ax.texts] == text
        assert ax.texts[0].get_parse_math() == is_math


@pytest.mark.parametrize("size", [(1.7, 1.7), (3.4, 2.6), (13, 7)])
@pytest.mark.parametrize("name", ["tree", "network"])
def test_the_legend_covers_nothing_and_takes_little_room(name, size):
    G, heights = GRAPHS[name](), []
    for legend in False, True:
        ax = plt.figure(figsize=size, layout="constrained").gca()
        nxc.draw_clusters(G, node_size="in_degree", legend=legend, ax=ax)
        assert not legend_covers_something(ax)
        heights.append(np.ptp(ax.transData.transform(spots(ax, "vertices"))[:, 1]))
    assert heights[1] > 0.78 * heights[0]


def test_marks_keep_their_size_after_a_style_ends():
    with mpl.rc_context({"lines.markersize": 14}):
        ax = nxc.draw_clusters(grown([-1, 0, 0]), with_labels=True)
        inside = render(ax)
    assert np.array_equal(render(ax), inside)
    usual = nxc.draw_clusters(grown([-1, 0, 0]), ax=plt.figure().gca())
    assert find(ax, "vertices").get_sizes()[0] > find(usual, "vertices").get_sizes()[0]


@pytest.mark.filterwarnings("error::UserWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("is_set_first", "nonpositive"), [(True, "mask"), (False, "mask"), (False, "clip")]
)
@pytest.mark.parametrize("kind", ["step", "depth", "radial"])
def test_a_log_axis_shows_what_it_can(kind, is_set_first, nonpositive):
    G = tangle() if kind == "step" else TREES["free"]()
    ax, pos = plt.figure(layout="constrained").gca(), nxc.tree_layout(G, kind)
    if is_set_first:
        ax.set_xscale("log", nonpositive=nonpositive)
    nxc.draw_clusters(G, pos=pos, with_labels=True)
    ax.set_xscale("log", nonpositive=nonpositive)
    render(ax)
    assert np.isfinite(find(ax, "vertices").get_sizes()).all()
    low, high = ax.get_xlim()
    assert all(low <= x <= high for x, _ in pos.values() if x > 1e-9)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"node_color": "stpe"}, "a colour or one of the attributes 'step'"),
        ({"node_color": ["r", "g"]}, "node_color has 2 values, but G has 3 vertices"),
        ({"node_color": 3}, "node_color must be"),
        ({"node_color": {"0": "r"}}, "no key of node_color is a vertex"),
        ({"node_color": pd.Series([1, 2, 3], [2, 1, 0])}, "to_dict()"),
        ({"node_size": "cluster_mass"}, "'in_degree'"),
        ({"node_size": [1, -1, 1]}, "the node_size of vertex 1"),
        ({"node_size": {0: 1}}, "the node_size of vertex 1"),
        ({"edge_color": ["r"] * 3}, "G has 2 edges"),
        ({"edge_color": "weight"}, "edge_color must be"),
        ({"cmap": "virdis"}, "cmap must be"),
        ({"labels": "name"}, "labels must be"),
        ({"with_labels": "name"}, "with_labels must be"),
        ({"xlabel": 3}, "xlabel must be"),
    ],
)
def test_bad_styling_is_refused_before_anything_is_drawn(keywords, cause):
    with pytest.raises(nxc.ParameterError, match=re.escape(cause)):
        nxc.draw_clusters(grown([-1, 0, 0], [0, 1, 2]), **keywords)
    assert not plt.get_fignums()


def test_graphs_with_no_edges_can_be_styled():
    for G in nx.DiGraph(), grown([-1]):
        keywords = {"node_color": "depth", "edge_color": "r", "node_size": 30}
        ax = nxc.draw_clusters(G, **keywords, with_labels=True, ax=plt.figure().gca())
        render(ax)
        assert len(ax.texts) == len(spots(ax, "roots")) == len(G)

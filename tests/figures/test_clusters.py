import datetime as dt
from itertools import combinations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.dates import num2date

import nx_clustertree as nxc
from nx_clustertree.figures import style
from tests.figures.artists import (
    TREES,
    color_at,
    find,
    grown,
    legend_labels,
    links,
    render,
    spots,
    tangle,
)


def ring_boxes(ax):
    """In pixels, the bounds of each ring's upright spine, and the rings' radius."""
    rings = find(ax, "rings")
    spines = [ax.transData.transform(spine) for spine in rings.get_segments()]
    radius = rings.get_linewidth()[0] / 2 * ax.figure.dpi / 72
    return [(spine.min(axis=0), spine.max(axis=0)) for spine in spines], radius


def distance(a, b):
    return np.hypot(*np.maximum(a[0] - b[1], b[0] - a[1]).clip(0))


def with_masses(masses):
    G = grown([-1] + [0] * len(masses))
    nx.set_node_attributes(G, dict(enumerate([masses[0], *masses])), "mass")
    return G


@pytest.mark.parametrize("name", TREES)
def test_vertices_and_edges_are_the_trees(name):
    G = TREES[name]()
    ax, pos = nxc.draw_clusters(G), nxc.tree_layout(G)
    assert set(links(ax, "edges")) == {(pos[p], pos[v]) for v, p in G.edges}
    assert set(spots(ax, "roots")) == {pos[v] for v in G if not G.out_degree(v)}
    assert set(spots(ax, "vertices")) == {pos[v] for v in G if G.out_degree(v)}


@pytest.mark.parametrize("name", TREES)
def test_rings_neither_overlap_nor_enclose_a_stranger(name):
    G = TREES[name]()
    ax, pos = nxc.draw_clusters(G), nxc.tree_layout(G)
    for size in (9, 7), (3, 2):  # rings must follow a later resize
        ax.figure.set_size_inches(size)
        ax.figure.draw_without_rendering()
        boxes, radius = ring_boxes(ax)
        assert all(distance(a, b) > 2 * radius for a, b in combinations(boxes, 2))
        pixel = dict(zip(pos, ax.transData.transform(list(pos.values())), strict=True))
        inside = {
            frozenset(v for v in G if distance(box, (pixel[v], pixel[v])) < radius)
            for box in boxes
        }
        assert inside == set(map(frozenset, nxc.clusters(G).values()))


def test_colours_say_what_a_cluster_holds():
    ax = nxc.draw_clusters(grown([-1, 0, 1, 1, 2, 2]))
    drawn = [to_hex(color) for color in find(ax, "rings").get_colors()]
    legend = {h.get_label(): h for h in ax.get_legend().legend_handles}
    kinds = "deep", "hybrid", "leaf cluster"
    assert drawn == [to_hex(legend[kind].get_edgecolor()) for kind in kinds]
    assert len(set(drawn)) == 3


@pytest.mark.parametrize(("theme", "paper"), [("default", 1), ("dark_background", 0)])
def test_a_lone_leaf_is_hollow_and_ringed_on_the_page(theme, paper):
    with plt.style.context(theme):
        ax = nxc.draw_clusters(grown([-1, 0, 1]))
        image = render(ax)
    assert color_at(ax, image, (2, 0)) == pytest.approx([paper] * 3)
    assert abs(color_at(ax, image, (1, 0)) - paper).min() > 0.7
    above = ax.transData.transform((2, 0)) + np.array([0, 0.75 * ring_boxes(ax)[1]])
    red, green, _ = color_at(ax, image, ax.transData.inverted().transform(above))
    assert green > red + 0.05


def test_area_is_in_proportion_to_mass_and_matches_the_legend():
    ax = nxc.draw_clusters(with_masses([1, 2, 4]))
    ax.figure.set_size_inches(2, 1)
    render(ax)
    area = find(ax, "vertices").get_sizes()
    assert area / area[0] == pytest.approx([1, 2, 4])
    keys = {h.get_label(): h for h in ax.get_legend().legend_handles}
    assert [keys[f"mass {m}"].get_ms() ** 2 for m in (1, 2, 4)] == pytest.approx(area)


def test_masses_over_many_decades_get_a_log_scale():
    ax = nxc.draw_clusters(with_masses([0.0, 1.0, 1.0, 1e4, 1e8, 1e12, np.inf]))
    none, _, *diameters, infinite = np.sqrt(find(ax, "vertices").get_sizes())
    assert np.diff(diameters) == pytest.approx([(infinite - none) / 3] * 3)
    assert 0 < none < infinite
    assert "mass $10^{12}$" in legend_labels(ax)


def test_a_crowd_keeps_its_colours_on_the_edges_and_its_few_artists():
    small = nxc.draw_clusters(TREES["free"](), ax=plt.figure().gca())
    large = nxc.draw_clusters(
        nxc.cluster_free_tree(3000, seed=1), ax=plt.figure().gca()
    )
    assert len(large.get_children()) == len(small.get_children())
    colors = {to_hex(color).upper() for color in find(large, "edges").get_colors()}
    assert colors == {style.GREEN, style.ORANGE, style.BLUE}


def test_a_tree_10000_deep():
    ax = nxc.draw_clusters(nx.path_graph(10_001))
    assert color_at(ax, render(ax), (5000, 0)).min() < 0.9
    assert max(spots(ax, "vertices")) == (10_000, 0)


def test_given_positions_are_used_and_keep_their_proportions():
    G = TREES["free"]()
    pos = nx.circular_layout(G)
    ax = nxc.draw_clusters(G, pos=pos, legend=False)
    assert spots(ax, "vertices") == [tuple(pos[v]) for v in range(1, len(G))]
    assert ax.get_aspect() == 1
    assert ax.get_legend() is None


@pytest.mark.parametrize(
    "make", [TREES["leaf"], TREES["free"], TREES["gn_graph"], tangle]
)
def test_the_default_positions_give_the_default_figure(make):
    G = make()
    default = nxc.draw_clusters(G, ax=plt.figure().gca())
    given = nxc.draw_clusters(G, pos=nxc.tree_layout(G), ax=plt.figure().gca())
    assert np.array_equal(render(default), render(given))


@pytest.mark.parametrize("form", [dt.date.isoformat, np.datetime64, lambda day: day])
def test_dates_keep_their_axis(form):
    G, start = TREES["free"](), dt.date(2024, 1, 10)
    layout = nxc.tree_layout(G, "step")
    pos = {v: (form(start + dt.timedelta(4 * x)), y) for v, (x, y) in layout.items()}
    render(ax := nxc.draw_clusters(G, pos=pos))
    assert num2date(spots(ax, "roots")[0][0]).date() == start
    assert ax.axison
    filled = np.ptp(spots(ax, "vertices"), axis=0) / ax.viewLim.size
    assert ((filled > 0.7) & (filled < 1)).all()
    assert "Feb" in [label.get_text() for label in ax.get_xticklabels()]


def test_times_are_shown_in_their_own_zone():
    noon = dt.datetime.fromisoformat("2024-01-10T12:00+09:00")
    pos = {v: (noon + dt.timedelta(hours=2 * v), v) for v in range(3)}
    render(ax := nxc.draw_clusters(grown([-1, 0, 0]), pos=pos))
    assert ax.get_xticklabels()[0].get_text() == "12:00"


def test_any_x_keeps_its_axis_if_it_is_named():
    pos = {0: (0.1, 0), 1: (0.25, 1), 2: (0.4, 0)}
    ax = nxc.draw_clusters(grown([-1, 0, 0]), pos=pos, xlabel="$t$")
    assert (ax.axison, ax.get_xlabel()) == (True, "$t$")
    assert len(ax.get_xticks()) > 2
    assert not nxc.draw_clusters(
        grown([-1, 0, 0]), pos=pos, ax=plt.figure().gca()
    ).axison


def test_a_network_has_all_its_links_in_the_colours_of_their_clusters():
    G = tangle()
    ax, pos = nxc.draw_clusters(G), nxc.tree_layout(G)
    colors = [to_hex(color).upper() for color in find(ax, "edges").get_colors()]
    meaning = {(True,): style.GREEN, (False,): style.BLUE, (False, True): style.ORANGE}
    holds = {v: tuple(sorted({not G.pred[u] for u in G.pred[v]})) for v in G}
    expected = {(pos[w], pos[v]): meaning[holds[w]] for v, w in G.edges}
    assert dict(zip(links(ax, "edges"), colors, strict=True)) == expected
    assert "rings" not in {artist.get_gid() for artist in ax.collections}


def test_the_legend_covers_no_vertex():
    ax = nxc.draw_clusters(TREES["leaf"](), ax=plt.figure(figsize=(3.4, 3)).gca())
    render(ax)
    top = ax.transData.transform(spots(ax, "vertices"))[:, 1].max()
    legend = ax.get_legend().get_window_extent()
    assert legend.y0 > top
    assert legend.width <= ax.bbox.width


def test_a_small_panel_cuts_off_no_ring():
    ax = plt.figure(figsize=(1.7, 1.7)).gca()
    render(nxc.draw_clusters(grown([-1, 0, 0, 1]), legend=False, ax=ax))
    boxes, radius = ring_boxes(ax)
    assert all(ax.bbox.padded(-radius).contains(*end) for box in boxes for end in box)


def test_one_vertex():
    ax = nxc.draw_clusters(nxc.cluster_leaf_tree(1))
    assert to_hex(color_at(ax, render(ax), (0, 0))).upper() == style.VERMILION
    assert legend_labels(ax) == ["root"]

import datetime as dt

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.dates import date2num
from PIL import Image

import nx_clustertree as nxc
from nx_clustertree.figures import style
from tests.figures.artists import TREES, find, grown, links, render, spots, tangle


def colors(ax):
    return [to_hex(face).upper() for face in find(ax, "vertices").get_facecolors()]


@pytest.mark.parametrize(
    "make", [TREES["leaf"], TREES["free"], TREES["forest"], tangle]
)
def test_vertices_keep_their_places_and_the_newest_stand_out(make):
    G = make()
    pos, born = nxc.tree_layout(G), dict(G.nodes("step"))
    figure = nxc.draw_growth(G)
    steps = [int(ax.get_title().removeprefix("step ")) for ax in figure.axes]
    assert len(set(steps)) == min(6, len(set(born.values())))
    assert steps[-1] == max(born.values())
    assert len({(ax.get_xlim(), ax.get_ylim()) for ax in figure.axes}) == 1
    for ax, step in zip(figure.axes, steps, strict=True):
        present = [v for v in G if born[v] <= step]
        assert spots(ax, "vertices") == [pos[v] for v in present]
        edges = {(pos[p], pos[v]) for v, p in G.edges(present)}
        assert set(links(ax, "edges")) == edges
        bright = np.flatnonzero(np.array(colors(ax)) == style.VERMILION)
        assert bright.tolist() == [v for v in G if born[v] == step]


def test_a_vertex_is_hollow_until_it_has_a_child():
    before, after = nxc.draw_growth(grown([-1, 0, 0, 1]), steps=[2, 3]).axes
    assert colors(before)[1] == colors(after)[2] == "#FFFFFF"
    assert colors(after)[1] == colors(after)[0] != "#FFFFFF"


def test_an_empty_step_shows_the_last_wave():
    (ax,) = nxc.draw_growth(grown([-1, 0, 1], [0, 1, 5]), steps=[3]).axes
    assert ax.get_title() == "step 3"
    assert colors(ax)[1:] == [style.VERMILION]


TOKYO = dt.timezone(dt.timedelta(hours=9))


@pytest.mark.parametrize(
    ("step", "title"),
    [
        (lambda i: dt.date(2020, 1, 1 + i), "2020-01-03"),
        (
            lambda i: np.datetime64("2020-01-01", "ns") + np.timedelta64(i, "h"),
            "2020-01-01 02:00",
        ),
        (lambda i: dt.datetime(2020, 1, 1 + i, tzinfo=TOKYO), "2020-01-03"),
        (lambda i: dt.timedelta(hours=i), "2 hours"),
        (lambda i: i / 7, "step 0.286"),
        (lambda i: 2020 + i / 8, "step 2020.25"),
        (lambda i: 17 * 10**17 + i, "step 1700000000000000002"),
    ],
)
def test_steps_are_taken_and_shown_as_the_graph_has_them(step, title):
    G = grown([-1, 0, 0, 1], map(step, range(4)))
    assert nxc.draw_growth(G).axes[2].get_title() == title
    (ax,) = nxc.draw_growth(G, steps=[step(2)], pos=nxc.tree_layout(G, "step")).axes
    assert ax.get_title() == title
    assert len({x for x, _ in spots(ax, "vertices")}) == 3
    with pytest.raises(nxc.ParameterError, match=r"steps\[1\] must be from"):
        nxc.draw_growth(G, steps=[step(1), step(4)])


def test_dated_steps_make_an_axis_of_dates():
    times = [dt.datetime(2020, 3, day, 12) for day in (5, 7, 9)]
    G = grown([-1, 0, 1], times)
    for pos in None, nxc.tree_layout(G):
        render(ax := nxc.draw_clusters(G, pos=pos, ax=plt.figure().gca()))
        assert [x for x, _ in spots(ax, "vertices")] == date2num(times[1:]).tolist()
        assert all(tick.get_text().startswith("Mar") for tick in ax.get_xticklabels())
    (ax,) = nxc.draw_growth(G, steps=[dt.date(2020, 3, 8)]).axes
    assert len(spots(ax, "vertices")) == 2
    with pytest.raises(nxc.ParameterError, match="dates, as the steps of G are"):
        nxc.draw_growth(G, steps=[1])


@pytest.mark.parametrize("node_color", ["depth", ["_a", "b", "b", "c2", "_a"]])
def test_snapshots_and_films_are_styled_as_the_whole_graph_is(node_color, tmp_path):
    G = grown([-1, 0, 0, 1, 3])
    look = {"node_color": node_color, "node_size": [10, 20, 30, 40, 50]}
    look |= {"edge_color": "depth", "cmap": "plasma", "with_labels": True}
    render(whole := nxc.draw_clusters(G, **look))
    expected = [
        *find(whole, "roots").get_facecolor(),
        *find(whole, "vertices").get_fc(),
    ]

    def check(ax, count):
        render(ax)
        dots, edges = find(ax, "vertices"), find(ax, "edges")
        assert np.array_equal(dots.get_facecolor(), expected[:count])
        assert dots.get_sizes() == pytest.approx(look["node_size"][:count])
        strokes = find(whole, "edges").get_edgecolor()[: count - 1]
        assert np.array_equal(edges.get_edgecolor()[: count - 1], strokes)
        shown = [text.get_text() for text in ax.texts if text.get_alpha() != 0]
        assert shown == list(map(str, range(count)))

    for count, ax in enumerate(nxc.draw_growth(G, **look).axes, 1):
        check(ax, count)
    ax = plt.figure(figsize=(3, 2)).gca()
    nxc.animate_growth(G, **look, ax=ax).save(
        tmp_path / "film.gif", "pillow", progress_callback=lambda i, _: check(ax, i + 1)
    )


def test_given_axes_get_a_step_each():
    figure, axes = plt.subplots(2, 2)
    assert nxc.draw_growth(grown([-1, 0, 0]), axes=axes) is figure
    assert [ax.get_title() for ax in axes.flat] == ["step 0", "step 1", "step 2", ""]
    assert [ax.axison for ax in axes.flat] == [False, True, True, False]
    assert len(plt.get_fignums()) == 1
    with pytest.raises(nxc.ParameterError, match="3 steps but 2 axes"):
        nxc.draw_growth(grown([-1, 0, 0]), steps=[0, 1, 2], axes=axes[0])


@pytest.mark.parametrize(
    ("make", "size"), [(TREES["leaf"], (2.2, 1.7)), (tangle, (5, 3))]
)
def test_a_film_holds_still_as_it_grows(make, size, tmp_path):
    G, ax = make(), plt.figure(figsize=size, layout="constrained").gca()
    pos, born = nxc.tree_layout(G), dict(G.nodes("step"))
    steps, views, shown = sorted(set(born.values())), [], []

    def look(*_):
        legend, dots = ax.get_legend(), find(ax, "vertices")
        corner = legend.get_window_extent().min * legend.get_visible()
        views.append(
            [*ax.viewLim.bounds, *ax.bbox.bounds, *corner, *set(dots.get_sizes())]
        )
        shown.append(spots(ax, "vertices"))

    film = nxc.animate_growth(G, ax=ax)
    film.save(tmp_path / "film.gif", writer="pillow", progress_callback=look)
    with Image.open(tmp_path / "film.gif") as gif:
        assert gif.n_frames == len(steps)
    assert shown == [[pos[v] for v in G if born[v] <= step] for step in steps]
    # `look` comes before each frame is drawn, so its first view is of no frame.
    assert np.ptp(views[1:], axis=0) == pytest.approx(0, abs=0.01)


def test_a_film_plays_in_a_notebook():
    html = nxc.animate_growth(grown([-1, 0, 0]))._repr_html_()
    assert html.count("data:image/png") == 3
    assert not plt.get_fignums()


def test_one_vertex():
    (ax,) = nxc.draw_growth(grown([-1])).axes
    assert spots(ax, "vertices") == [(0, 0)]

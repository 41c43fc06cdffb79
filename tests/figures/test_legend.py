"""Legends are judged by their pixels: nothing else may be drawn where one is."""

import io
import pickle

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from nx_clustertree.figures.legend import MOST_ROOM, add_legend, plain
from tests.figures.artists import legend_covers_something, legend_labels, render

LABELS = ["the first curve", "the second curve", "a third"]


def panel(size=(4, 3), layout=None, **options):
    ax = plt.figure(figsize=size, layout=layout).gca()
    lines = [ax.plot([0, 1], [1, 0.1 * i], label=x)[0] for i, x in enumerate(LABELS)]
    ax.set(xlim=(0, 1), ylim=(0, 1))
    return ax, add_legend(ax, lines, **options)


@pytest.mark.parametrize(
    "add",
    [
        lambda ax: ax.plot([0.5, 1.5], [1.2, 0.5]),
        lambda ax: ax.plot([0.8], [0.9], "o"),
        lambda ax: ax.scatter([0.8], [0.6], s=8000),
        lambda ax: ax.add_collection(LineCollection([[(0, 0.7), (1, 0.7)]], lw=40)),
        lambda ax: ax.fill_between([0.4, 2], 0.5, 2),
        lambda ax: ax.bar([0.9], [2]),
        lambda ax: ax.text(0.8, 0.9, "mine"),
        lambda ax: ax.inset_axes((0.7, 0.7, 0.25, 0.25)),
    ],
)
def test_it_moves_away_from_what_is_added_later(add):
    ax, legend = panel()
    render(ax)
    assert legend.get_window_extent().x0 > ax.bbox.intervalx.mean()
    add(ax)
    assert not legend_covers_something(ax)
    assert legend.get_visible()


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
def test_it_shrinks_then_goes_and_comes_back(layout):
    ax, legend = panel(layout=layout, brief=["1st", "2nd", None])
    seen = []
    for width in 6, 2.6, 2.2, 1.7, 1.3, 0.9, 6:
        ax.figure.set_size_inches(width, width * 0.8)
        assert not legend_covers_something(ax)
        text = legend.get_texts()[0]
        seen.append(legend.get_visible() and (text.get_text(), text.get_fontsize()))
    assert seen[0] == seen[-1] == (LABELS[0], pytest.approx(8.33))
    assert seen[-2] is False
    assert any(form and form[0] == "1st" for form in seen)
    assert min(form[1] for form in seen if form) >= 6


def test_it_takes_no_room_from_a_layout():
    (ax, _), (bare, legend) = (panel((1.7, 1.4), "constrained") for _ in range(2))
    legend.remove()
    render(ax), render(bare)
    assert bare.get_legend() is None
    assert ax.bbox.bounds == bare.bbox.bounds


@pytest.mark.parametrize(("width", "shown"), [(1.0, False), (3.4, True), (12, True)])
def test_little_room_is_cleared_above_a_full_drawing(width, shown):
    ax = plt.figure(figsize=(width, 0.75 * width), dpi=72).gca()
    ax.scatter(*np.random.default_rng(1).random((2, 3000)))
    ax.set(xlim=(0, 1), ylim=(0, 1))
    legend = add_legend(ax, [ax.plot([], label=x)[0] for x in LABELS], above=True)
    assert not legend_covers_something(ax)
    assert legend.get_visible() == shown
    assert (ax.get_ylim()[1] > 1) == shown
    assert ax.get_ylim()[1] <= 1 / (1 - MOST_ROOM)


def test_a_legend_that_the_user_has_placed_stays_there():
    ax, legend = panel((1.2, 1))
    render(ax)
    assert not legend.get_visible()
    legend.set_loc("upper left")
    legend.set_bbox_to_anchor((1, 1))
    render(ax)
    assert legend.get_visible()
    assert legend.get_in_layout()
    assert legend.get_window_extent().x0 > ax.bbox.x1


def test_it_keeps_the_style_that_it_was_made_in():
    with mpl.rc_context({"text.color": "red", "font.size": 14}):
        ax, _ = panel((8, 6))
        inside = render(ax)
    assert (render(ax) == inside).all()


def test_names_from_data_are_shown_as_they_are():
    names = [r"$\nosuchcommand$", "_hidden", "$1 or $2"]
    ax, legend = panel((8, 6), labels=[plain(name) for name in names])
    render(ax)
    assert len(legend_labels(ax)) == 3
    for name, text in zip(names, legend.get_texts(), strict=True):
        twin = ax.text(0, 0, name, parse_math=False, size=text.get_fontsize())
        assert text.get_window_extent().width == twin.get_window_extent().width


@pytest.mark.parametrize("format", ["pdf", "svg", "png"])
def test_masked_points_pickles_and_every_format(format):
    ax = Figure().gca()
    ax.scatter([-1, 1, np.nan], [1, 0, 2])
    lines = ax.plot([-1, 1, 2], [0, 1, 2], "o-", label="curve")
    ax.set_xscale("log", nonpositive="mask")
    add_legend(ax, lines, above=True)
    figure = pickle.loads(pickle.dumps(ax.figure))
    figure.savefig(io.BytesIO(), format=format, bbox_inches="tight", dpi=150)
    assert figure.axes[0].get_legend().get_visible()

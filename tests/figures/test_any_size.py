"""The plots at any size, in any style, and on axes that the user has changed."""

import io
import pickle
from functools import partial
from itertools import combinations

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

import nx_clustertree as nxc
from tests.figures.artists import legend_covers_something, render

TREES = [nxc.cluster_free_tree(300, mass_mode="mean", seed=seed) for seed in range(3)]
D = nxc.dirichlet_diffusion_tree(60, dim=2, seed=1)
P = nxc.normalized_mass([1, 2, 3])
draw = partial(nxc.draw_diffusion_tree, D)
PLOTS = {
    "degrees": partial(nxc.plot_degree_law, TREES),
    "dendrogram": partial(draw, kind="dendrogram"),
    "paths": partial(draw, log_height=True),
    "plane": draw,
    "points": partial(draw, kind="points", node_color=["one", "another"] * 30),
    "marginals": partial(nxc.plot_mass_marginals, P),
    "simplex": partial(nxc.plot_simplex, P),
}
each_plot = pytest.mark.parametrize("plot", PLOTS.values(), ids=PLOTS)


@each_plot
def test_the_legend_covers_nothing_as_the_figure_is_resized(plot):
    ax = plot(ax=plt.figure(layout="constrained", dpi=80).gca())
    for size in (1.7, 1.5), (3.4, 2.6), (10, 7):
        ax.figure.set_size_inches(size)
        render(ax)
        ax.figure.set_layout_engine("none")  # which would move with each render
        assert not legend_covers_something(ax)
        ax.figure.set_layout_engine("constrained")
    assert ax.get_legend().get_visible() if ax.get_legend() else ax.child_axes


@each_plot
def test_marks_keep_their_sizes_after_an_rc_context(plot):
    mine = {"lines.linewidth": 3, "lines.markersize": 12, "legend.fontsize": 12}
    with mpl.rc_context(mine):
        ax = plot()
        inside = render(ax)
    assert (render(ax) == inside).all()


@each_plot
def test_a_masked_log_axis_and_a_pickle(plot):
    for first in True, False:
        ax = plt.figure(figsize=(3, 2)).gca()
        if not first:
            plot(ax=ax)
        ax.set(xlim=(0.1, 2), ylim=(0.1, 2))
        ax.set_xscale("log", nonpositive="mask")
        ax.set_yscale("log", nonpositive="mask")
        if first:
            plot(ax=ax)
        pickle.loads(pickle.dumps(ax.figure)).savefig(io.BytesIO())


@pytest.mark.parametrize("size", [1.7, 2.2, 3.4])
@pytest.mark.parametrize("name", ["simplex", "paths"])
def test_no_two_numbers_of_a_scale_collide(name, size):
    ax = PLOTS[name](ax=plt.figure(figsize=(size, size), layout="constrained").gca())
    render(ax)
    bar = ax.child_axes
    texts = [*ax.texts, *bar[0].get_yticklabels()] if bar else ax.get_xticklabels()
    boxes = [text.get_window_extent() for text in texts if text.get_visible()]
    assert len(boxes) >= 2
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))

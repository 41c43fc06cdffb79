import numpy as np
import pytest
from matplotlib.colors import to_hex

import nx_clustertree as nxc
from nx_clustertree.figures import style
from tests.figures.artists import TREES, find, grown, links, spots


def colors(ax):
    return [to_hex(face).upper() for face in find(ax, "vertices").get_facecolors()]


@pytest.mark.parametrize("name", ["leaf", "free", "forest"])
def test_vertices_keep_their_places_and_the_newest_stand_out(name):
    G = TREES[name]()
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


def test_one_vertex():
    (ax,) = nxc.draw_growth(grown([-1])).axes
    assert spots(ax, "vertices") == [(0, 0)]

"""What all the figures promise."""

import io
import pickle
import re
from functools import partial

import matplotlib as mpl
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

import nx_clustertree as nxc
from tests.figures.artists import grown

G = nxc.cluster_free_tree(20, mass_mode="mean", seed=1)
D = nxc.dirichlet_diffusion_tree(5, seed=1)
P = nxc.normalized_mass([1, 2, 3])
PLOTS = {
    "clusters": partial(nxc.draw_clusters, G),
    "diffusion": partial(nxc.draw_diffusion_tree, D),
    "degrees": partial(nxc.plot_degree_law, G),
    "marginals": partial(nxc.plot_mass_marginals, P),
    "simplex": partial(nxc.plot_simplex, P),
}


def pair(**attributes):
    H = grown([-1, 0])
    H.nodes[1].update(attributes)
    return H


@pytest.mark.parametrize("name", PLOTS)
def test_given_axes_are_used_without_pyplot_and_can_be_saved(name):
    ax, settings = Figure().gca(), mpl.rcParams.copy()
    assert PLOTS[name](ax=ax) is ax
    assert not plt.get_fignums()
    assert mpl.rcParams == settings
    saved = io.BytesIO()
    pickle.loads(pickle.dumps(ax.figure)).savefig(saved, format="svg")
    gids = {child.get_gid() for child in ax.get_children()} - {None}
    assert gids
    assert all(f'id="{gid}"'.encode() in saved.getvalue() for gid in gids)


@pytest.mark.parametrize("name", PLOTS)
def test_the_default_is_the_current_axes(name):
    ax = plt.subplots(1, 2)[1][1]
    assert PLOTS[name]() is ax
    assert plt.gca() is ax


@pytest.mark.parametrize("name", ["degrees", "marginals"])
def test_the_users_colours_and_font_size_are_used(name):
    mine = {"axes.prop_cycle": mpl.cycler(color=["teal"]), "legend.fontsize": 13}
    with mpl.rc_context(mine):
        ax = PLOTS[name]()
    assert {line.get_color() for line in ax.lines} == {"teal"}
    assert ax.get_legend().get_texts()[0].get_fontsize() == 13


@pytest.mark.parametrize("draw", [nxc.draw_clusters, nxc.draw_diffusion_tree])
def test_an_empty_graph_gives_empty_axes(draw):
    ax = draw(nx.DiGraph())
    ax.figure.canvas.draw()
    assert not any(len(c.get_offsets()) > 1 for c in ax.collections)
    assert ax.get_legend() is None


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (partial(nxc.tree_layout, G, "spring"), "kind must be one of"),
        (partial(nxc.tree_layout, nx.cycle_graph(3, nx.DiGraph)), "cycle"),
        (partial(nxc.draw_clusters, [1, 2]), "G must be"),
        (partial(nxc.draw_clusters, pair(mass="heavy")), "'mass'"),
        (partial(nxc.draw_clusters, pair(mass=-1)), "'mass' of vertex 1"),
        (partial(PLOTS["clusters"], pos="radial"), "pos must be a dict"),
        (partial(PLOTS["clusters"], pos={0: (0, 0)}), "pos[1]"),
        (partial(PLOTS["clusters"], pos=dict.fromkeys(G, (0, np.inf))), "pos[0]"),
        (partial(PLOTS["clusters"], legend="no"), "legend must be"),
        *((partial(plot, ax="left"), "ax must be") for plot in PLOTS.values()),
        (partial(nxc.draw_growth, nx.DiGraph()), "number of vertices"),
        (partial(nxc.draw_growth, G, axes=[1, 2]), "axes must be"),
        (partial(nxc.animate_growth, G, steps=[20]), "steps[0]"),
        (partial(nxc.draw_growth, G, steps=3), "steps must be"),
        (partial(nxc.draw_growth, G, steps=[1] * 37), "1 to 36 steps"),
        (partial(nxc.draw_growth, G, steps=[1, 20]), "steps[1]"),
        (partial(PLOTS["diffusion"], kind="plane"), "2 or more coordinates"),
        (partial(PLOTS["diffusion"], kind="plane", log_height=True), "log_height"),
        (partial(PLOTS["diffusion"], kind="fan"), "kind must be one of"),
        (partial(nxc.draw_diffusion_tree, pair(height=1)), "vertex 0 has no 'height'"),
        (partial(nxc.draw_diffusion_tree, pair(position=1.0)), "'position'"),
        (partial(nxc.plot_degree_law, []), "at least one graph"),
        (partial(nxc.plot_degree_law, 3), "graphs must be"),
        (partial(nxc.plot_degree_law, [G, nx.DiGraph()]), "graphs[1]"),
        (partial(PLOTS["degrees"], theory="yes"), "theory must be"),
        (partial(PLOTS["degrees"], color="nocolour"), "color must be"),
        (partial(PLOTS["degrees"], label=3), "label must be"),
        (partial(nxc.plot_mass_marginals, [1, 2]), "normalized_mass"),
        (partial(PLOTS["marginals"], shares=[3]), "shares[0]"),
        (partial(PLOTS["marginals"], shares=[]), "non-empty"),
        (partial(nxc.plot_mass_marginals, nxc.normalized_mass([0, 1])), "one mass"),
        (partial(nxc.plot_mass_marginals, nxc.normalized_mass(range(20))), "shares=["),
        (partial(nxc.plot_simplex, nxc.normalized_mass([1, 2])), "3 masses, not 2"),
        (partial(nxc.plot_simplex, nxc.normalized_mass([1, 0, 2])), "a mass of 0"),
    ],
)
def test_bad_input_is_refused_before_anything_is_drawn(call, cause):
    with pytest.raises(nxc.ParameterError, match=re.escape(cause)):
        call()
    assert not plt.get_fignums()


def test_a_tree_too_large_to_draw_is_refused():
    T = nxc.cluster_free_tree(10**6 + 1, create_using=nxc.TreeArrays, seed=1)
    with pytest.raises(nxc.ParameterError, match="1,000,000 vertices"):
        nxc.draw_clusters(T)

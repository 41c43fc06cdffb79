"""Reading a drawing back, and the trees that are drawn."""

import networkx as nx
import numpy as np
from hypothesis import strategies as st

import nx_clustertree as nxc

TREES = {
    "leaf": lambda: nxc.cluster_leaf_tree(60, rate=5, seed=1),
    "slow leaf": lambda: nxc.cluster_leaf_tree(40, rate=0.8, seed=1),
    "Lévy leaf": lambda: nxc.cluster_leaf_tree(60, rate=8, law="levy", seed=1),
    "free": lambda: nxc.cluster_free_tree(60, rate=2, seed=1),
    "forest": lambda: nxc.affine_forest(60, seed=1),
    "restaurant": lambda: nxc.chinese_restaurant_forest(40, concentration=3, seed=1),
    "diffusion": lambda: nxc.dirichlet_diffusion_tree(20, seed=1),
    "gn_graph": lambda: nx.gn_graph(40, seed=1),
}
"""All have edges from child to parent."""


def grown(parents, steps=None):
    """The forest in which vertex v has parent ``parents[v]``, or none if that is −1."""
    G = nx.empty_graph(len(parents), nx.DiGraph)
    G.add_edges_from((v, p) for v, p in enumerate(parents) if p >= 0)
    if steps is not None:
        nx.set_node_attributes(G, dict(enumerate(steps)), "step")
    return G


def tangle(n=50):
    """A network in waves of five, each vertex linked to two of the ten before it."""
    rng, G = np.random.default_rng(1), grown([-1] * n, [(v + 4) // 5 for v in range(n)])
    for v in range(1, n):
        older = [w for w in G if G.nodes[w]["step"] < G.nodes[v]["step"]][-10:]
        G.add_edges_from((v, w) for w in rng.permutation(older)[:2].tolist())
    return G


def shuffled(G):
    """The same graph, with its vertices and edges listed in no order."""
    rng, H = np.random.default_rng(1), nx.DiGraph(**G.graph)
    H.add_nodes_from((v, G.nodes[v]) for v in rng.permutation(list(G)).tolist())
    H.add_edges_from(rng.permutation(list(G.edges)).tolist())
    return H


@st.composite
def forests(draw):
    """Any forest, perhaps with each cluster arriving whole after a wait."""
    n = draw(st.integers(1, 40))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    reach, planting = draw(st.integers(1, 20)), draw(st.sampled_from([0, 0.15]))
    parents = [
        int(rng.integers(max(v - reach, 0), v)) if v and rng.random() > planting else -1
        for v in range(n)
    ]
    if not draw(st.booleans()):
        return grown(parents)
    wait, steps = rng.integers(1, 6, n).tolist(), []
    for p in parents:
        steps.append(steps[p] + wait[p] if p >= 0 else 0)
    return grown(parents, steps)


def find(ax, gid):
    (artist,) = (child for child in ax.get_children() if child.get_gid() == gid)
    return artist


def spots(ax, gid):
    return [tuple(point) for point in find(ax, gid).get_offsets().tolist()]


def links(ax, gid):
    """The two ends of each line in a collection."""
    return [(tuple(s[0]), tuple(s[-1])) for s in find(ax, gid).get_segments()]


def legend_labels(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def render(ax):
    ax.figure.canvas.draw()
    return np.array(ax.figure.canvas.buffer_rgba())[..., :3] / 255


def color_at(ax, image, point):
    x, y = ax.transData.transform(point)
    return image[int(len(image) - y), int(x)]


def legend_covers_something(ax):
    """Whether a legend that is drawn leaves its axes, or has any ink beneath it."""
    render(ax)
    legend = ax.get_legend()
    if legend is None or not legend.get_visible():
        return False
    x0, y0, x1, y1 = legend.get_window_extent().extents
    if not (ax.bbox.contains(x0, y0) and ax.bbox.contains(x1, y1)):
        return True
    legend.set_visible(False)
    image = render(ax)[::-1]
    legend.set_visible(True)
    # The margin leaves out the spines, and the blur at the edge of a mark.
    beneath = image[int(y0) + 2 : int(y1) - 1, int(x0) + 2 : int(x1) - 1]
    return bool(np.ptp(beneath, axis=(0, 1)).any())

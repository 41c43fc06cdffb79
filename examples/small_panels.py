"""Do drawings fit small panels, and a dark style?

Marks shrink with their axes. A legend shrinks too, and is left out if it cannot fit.
"""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

graphs = {
    "tree": nxc.cluster_free_tree(50, rate=3, seed=2),
    "network": nxc.cluster_free_graph(50, 2, rate=3, seed=2),
}
with plt.style.context(["dark_background", {"font.size": 8}]):
    figure, rows = plt.subplots(2, 3, figsize=(7, 4.5), layout="constrained")
    for row, (name, G) in zip(rows, graphs.items(), strict=True):
        for ax, kind in zip(row, ["depth", "step", "radial"], strict=True):
            pos = nxc.tree_layout(G, kind)
            nxc.draw_clusters(G, pos=pos, node_size="in_degree", ax=ax)
            ax.set_title(f"{name}, {kind}")
    figure.savefig("small_panels.png", dpi=140)

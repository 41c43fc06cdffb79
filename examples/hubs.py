"""Where are the hubs?

A vertex's own mass says nothing about its degree, but its cluster's mass does.
"""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

G = nxc.cluster_free_tree(400, seed=2)
pos = nxc.tree_layout(G, "radial")

figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4.4), layout="constrained")
nxc.draw_clusters(G, pos=pos, ax=left)
nxc.draw_clusters(G, pos=pos, node_size="cluster_mass", node_color="step", ax=right)
figure.colorbar(right.collections[-1], label="step of birth", shrink=0.7)
figure.savefig("hubs.png", dpi=110)

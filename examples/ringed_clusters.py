"""What are a tree's clusters? This is Figure 2 of Sibisi's paper.

A cluster is the children of one vertex. Only one that holds a leaf can be picked.
"""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

waves = [3, 7, 7, 10, 6, 5]
G = nxc.cluster_leaf_tree(1 + sum(waves), arrivals=waves, mass_mode="redrawn", seed=1)
plt.figure(layout="constrained")
nxc.draw_clusters(G)
plt.savefig("ringed_clusters.png", dpi=150)

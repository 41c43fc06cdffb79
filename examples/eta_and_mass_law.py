"""What do η and the mass law do to a tree?

η is the shape of the mass that each child adds to its cluster, so a large η feeds the
hubs. Lévy masses have no mean: a few vertices take nearly all, whatever η is.
"""

import matplotlib.pyplot as plt
import numpy as np

import nx_clustertree as nxc

rng = np.random.default_rng(1)
figure, axes = plt.subplots(2, 3, figsize=(9, 6.4), layout="constrained")
for row, (name, law) in zip(axes, [("gamma", "gamma"), ("Lévy", "levy")], strict=True):
    for ax, eta in zip(row, [0.1, 1, 10], strict=True):
        G = nxc.cluster_free_tree(250, eta=eta, law=law, rate=4, seed=rng)
        nxc.draw_clusters(G, pos=nxc.tree_layout(G, "radial"), legend=False, ax=ax)
        largest = nxc.tree_statistics(G)["max_in_degree"]
        ax.set_title(f"{name}, η = {eta}\nlargest cluster: {largest}", size="medium")
figure.savefig("eta_and_mass_law.png", dpi=120)

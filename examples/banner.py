"""What does the package grow? One tree of each kind, for the README."""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

figure, (leaf, free, diffusion) = plt.subplots(
    1, 3, figsize=(12, 3.9), layout="constrained"
)

G = nxc.cluster_leaf_tree(40, arrivals=[3, 5, 6, 6, 7, 6, 6], seed=1)
nxc.draw_clusters(G, legend=False, ax=leaf).set_title("leaf attachment")

G = nxc.cluster_free_tree(1500, eta=0.7, rate=8, seed=1)
nxc.draw_clusters(G, pos=nxc.tree_layout(G, "radial"), legend=False, ax=free)
free.set_title("free attachment")

G = nxc.dirichlet_diffusion_tree(400, a=1, c=1.5, seed=1)
nxc.draw_diffusion_tree(G, legend=False, ax=diffusion).set_title("Dirichlet diffusion")

for ax in leaf, diffusion:
    ax.set_axis_off()
figure.savefig("banner.png", dpi=130)

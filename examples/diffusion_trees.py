"""What do a and c do to a diffusion tree?

a sets the shape, from combs near −1 to even splits. c sets the pace: the larger it is,
the sooner paths part.
"""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

figure, axes = plt.subplots(2, 3, figsize=(10, 6), layout="constrained")
for ax, a in zip(axes[0], [-0.9, 0, 10], strict=True):
    G = nxc.dirichlet_diffusion_tree(60, a=a, seed=1)
    nxc.draw_diffusion_tree(G, kind="dendrogram", log_height=True, legend=False, ax=ax)
    ax.set_title(f"a = {a}, c = 1")
for ax, c in zip(axes[1], [0.3, 1, 5], strict=True):
    G = nxc.dirichlet_diffusion_tree(60, c=c, seed=1)
    nxc.draw_diffusion_tree(G, legend=False, ax=ax)
    ax.set_title(f"a = 0, c = {c}")
figure.savefig("diffusion_trees.png", dpi=110)

"""Where do the clades of a diffusion tree end up?

Those that part first drift furthest apart, so the points fall into clusters within
clusters. Each clade has the same colour in every kind of drawing.
"""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

G = nxc.dirichlet_diffusion_tree(1000, a=1, c=0.5, dim=2, seed=3)
figure, axes = plt.subplots(1, 3, figsize=(10.5, 3.6), layout="constrained")
for ax, kind in zip(axes, ["dendrogram", "plane", "points"], strict=True):
    nxc.draw_diffusion_tree(G, kind=kind, node_color="clade", ax=ax)
    ax.set_title(f'kind="{kind}"')
figure.savefig("clades_in_the_plane.png", dpi=110)

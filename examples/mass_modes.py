"""Does it matter when the masses are drawn?

Mean and redrawn masses share one degree law. Intrinsic masses keep its exponent, but
leave more leaves, since a vertex that is born light stays light.
"""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

figure, axes = plt.subplots(1, 3, figsize=(10, 3.6), sharey=True, layout="constrained")
for ax, mode in zip(axes, ["mean", "redrawn", "intrinsic"], strict=True):
    trees = nxc.ensemble(
        nxc.cluster_free_tree,
        20,
        n=5000,
        rate=3,
        mass_mode=mode,
        create_using=nxc.TreeArrays,
        seed=1,
    )
    nxc.plot_degree_law(trees, ax=ax)
    ax.set_title(f"{mode} masses")
    ax.label_outer()
figure.savefig("mass_modes.png", dpi=120)

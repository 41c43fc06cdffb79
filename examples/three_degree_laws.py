"""Does a plot stay legible as it gets smaller?

Its legend keeps off the data. In a small panel it says less, and takes another shape. A
label may hold mathtext.
"""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

with plt.rc_context({"font.size": 9}):
    figure, axes = plt.subplot_mosaic(
        "AAB;AAC", figsize=(8, 4), width_ratios=[1, 1, 0.9], height_ratios=[3, 2],
        layout="constrained",
    )  # fmt: skip
    for eta in 0.3, 1, 4:
        G = nxc.cluster_free_tree(20_000, eta=eta, mass_mode="mean", seed=1)
        for ax in axes.values():
            nxc.plot_degree_law(G, label=rf"$\eta = {eta}$", ax=ax)
    figure.savefig("three_degree_laws.png", dpi=120)

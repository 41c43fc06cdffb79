"""What does a fitted model miss?

This tree was grown with aging. A fit without it matches the degrees, but its trees are
too shallow and their parents too old. A fit with aging matches all three.
"""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

G = nxc.cluster_free_tree(1500, aging=nxc.Aging(power=0.8), mass_mode="mean", seed=1)
figure, rows = plt.subplots(2, 4, figsize=(10.5, 5.2), layout="constrained")
for axes, aging in zip(rows, [False, True], strict=True):
    nxc.plot_fit(nxc.fit_growth(G, aging=aging), replicates=100, seed=1, axes=axes)
    axes[0].set_title(f"fit_growth(G, aging={aging})", loc="left", fontsize="medium")
figure.savefig("what_a_fit_misses.png", dpi=110)

"""How many trees does a forest plant?

A fixed share of the vertices if each brings planting mass, but only about log n in the
Chinese restaurant, where each tree is a table.
"""

import matplotlib.pyplot as plt
import numpy as np

import nx_clustertree as nxc

forests = {"affine": nxc.affine_forest, "restaurant": nxc.chinese_restaurant_forest}
options = {"affine": {"delta": 0.8}, "restaurant": {"concentration": 3}}

figure, (*panels, counts) = plt.subplots(1, 3, figsize=(11, 4), layout="constrained")
for ax, (name, grow) in zip(panels, forests.items(), strict=True):
    nxc.draw_clusters(grow(40, **options[name], seed=1), legend=False, ax=ax)
    ax.set_title(f"{name} forest, n = 40")

    T = grow(100_000, **options[name], create_using=nxc.TreeArrays, seed=1)
    counts.loglog(np.arange(len(T)) + 1, np.cumsum(T.parent < 0), label=name)
counts.set(xlabel="vertices", ylabel="trees")
counts.legend(frameon=False)
figure.savefig("forests.png", dpi=110)

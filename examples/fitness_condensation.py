"""When do the fittest vertices take a finite share of all edges?

When high fitness is rare enough. The limiting law then accounts for less than one edge
a vertex, and finite trees lie above it: they hold the rest in their largest hubs.
"""

import matplotlib.pyplot as plt
from scipy import stats

import nx_clustertree as nxc

laws = {"uniform": stats.uniform(), "Beta(1, 5)": stats.beta(1, 5)}
figure, axes = plt.subplots(1, 2, figsize=(9, 3.8), sharey=True, layout="constrained")
for ax, (name, fitness) in zip(axes, laws.items(), strict=True):
    G = nxc.cluster_free_tree(
        100_000, fitness=fitness, mass_mode="mean", create_using=nxc.TreeArrays, seed=1
    )
    nxc.plot_degree_law(G, ax=ax)
    ax.set_title(f"{name} fitness")
    ax.label_outer()
figure.savefig("fitness_condensation.png", dpi=120)

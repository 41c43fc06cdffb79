"""What does growth look like as a film?"""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

G = nxc.cluster_leaf_graph(50, 2, rate=4, mass_mode="mean", seed=1)
plt.figure(figsize=(6, 3), layout="constrained")
nxc.animate_growth(G).save("growth_film.gif", writer="pillow", dpi=90)

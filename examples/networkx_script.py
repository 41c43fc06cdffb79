"""What changes in a networkx script that uses the Barabási–Albert tree?

One line. With mean masses the model is almost the same, and the result is an nx.Graph.
"""

import matplotlib.pyplot as plt
import networkx as nx

import nx_clustertree as nxc

before = nx.barabasi_albert_graph(300, 1, seed=1)
after = nxc.cluster_free_tree(300, mass_mode="mean", create_using=nx.Graph, seed=1)
graphs = {"nx.barabasi_albert_graph": before, "nxc.cluster_free_tree": after}

figure, axes = plt.subplots(1, 2, figsize=(8, 4.3), layout="constrained")
for ax, (name, G) in zip(axes, graphs.items(), strict=True):
    sizes = [4 * degree for _, degree in G.degree]
    nx.draw(G, nxc.tree_layout(G, "radial"), ax=ax, node_size=sizes, width=0.4)
    ax.set_title(f"{name}\ndiameter {nx.diameter(G)}")
    ax.axis("equal")
figure.savefig("networkx_script.png", dpi=120)

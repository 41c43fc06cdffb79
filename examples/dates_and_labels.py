"""How do I draw my own tree against real dates? This outbreak is made up."""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import nx_clustertree as nxc

table = """
A - 03-01 home
B A 03-06 home
C A 03-09 work
D B 03-13 school
E C 03-15 work
F A 03-16 home
G D 03-19 school
H C 03-21 work
I D 03-22 school
J D 03-25 school
K E 03-27 home
L I 03-30 home
M D 03-31 school
N H 04-02 work
O I 04-07 home
"""
names, sources, days, places = zip(
    *map(str.split, table.strip().splitlines()), strict=True
)
sources = [None if source == "-" else source for source in sources]
G = nxc.from_table(names, sources, [np.datetime64(f"2024-{day}") for day in days])
nx.set_node_attributes(G, dict(zip(names, places, strict=True)), "place")

# The rows come from the layout, and x from the data.
pos = {v: (G.nodes[v]["time"], y) for v, (_, y) in nxc.tree_layout(G, "step").items()}
labels = {name: name for name in names} | {"A": "A, at $t_0$"}

plt.figure(figsize=(6.5, 3.4), layout="constrained")
nxc.draw_clusters(
    G, pos=pos, xlabel="onset", node_color="place", node_size=50, labels=labels
)
plt.savefig("dates_and_labels.png", dpi=130)

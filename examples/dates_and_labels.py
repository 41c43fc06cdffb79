"""How do I draw my own tree against real dates? This outbreak is made up."""

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import nx_clustertree as nxc

table = """
Ada - 03-01 home
Ben Ada 03-06 home
Cy Ada 03-09 work
Dee Ben 03-13 school
Eli Cy 03-15 work
Fay Ada 03-16 home
Gus Dee 03-19 school
Hal Cy 03-21 work
Ivy Dee 03-22 school
Jo Dee 03-25 school
Kit Eli 03-27 home
Lev Ivy 03-30 home
Max Dee 03-31 school
Nia Hal 04-02 work
Oz Ivy 04-07 home
"""
names, sources, days, places = zip(
    *map(str.split, table.strip().splitlines()), strict=True
)
sources = [None if source == "-" else source for source in sources]
G = nxc.from_table(names, sources, [np.datetime64(f"2024-{day}") for day in days])
nx.set_node_attributes(G, dict(zip(names, places, strict=True)), "place")

# The rows come from the layout, and x from the data.
pos = {v: (G.nodes[v]["time"], y) for v, (_, y) in nxc.tree_layout(G, "step").items()}
labels = {name: name for name in names} | {"Ada": "Ada, at $t_0$"}

plt.figure(figsize=(6.5, 3.4), layout="constrained")
nxc.draw_clusters(
    G, pos=pos, xlabel="onset", node_color="place", node_size=50, labels=labels
)
plt.savefig("dates_and_labels.png", dpi=130)

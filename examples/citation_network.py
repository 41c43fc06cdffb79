"""How unequal are citations when each paper cites in proportion to citations so far?

This is Price's model, with three references a paper. The networks are generated, not
real data. The first papers become hubs, and the law has a power tail.
"""

import matplotlib.pyplot as plt

import nx_clustertree as nxc

model = {"m": 3, "beta": 2, "mass_mode": "mean"}
figure, (drawing, law) = plt.subplots(
    1, 2, figsize=(10, 3.8), width_ratios=[3, 2], layout="constrained"
)
G = nxc.cluster_free_graph(80, rate=8, **model, seed=1)
pos = nxc.tree_layout(G, "step")
nxc.draw_clusters(
    G, pos=pos, xlabel="year", node_size="in_degree", edge_color="0.75", ax=drawing
)
drawing.set_title("80 papers")

papers = nxc.cluster_free_graph(100_000, **model, create_using=nxc.GraphArrays, seed=1)
nxc.plot_degree_law(papers, ax=law).set(title="100,000 papers", xlabel="citations $k$")
figure.savefig("citation_network.png", dpi=110)

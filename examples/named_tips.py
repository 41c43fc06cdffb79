"""How do I colour a tree by what I know of its tips?

Give the tips an attribute. Their names are shown as they are, dollars and all, and a
style may end before the figure is saved. The tree is made up.
"""

import io

import matplotlib.pyplot as plt

import nx_clustertree as nxc

newick = """(((wild_1:1,wild_2:1,wild_3:1):2,('$5 or $10 kit':2,lab_1:2):1):3,
((lab_2:1.5,lab_3:1.5,lab_4:1.5,lab_5:1.5):3,(wild_4:2.5,wild_5:2.5):2):1.5);"""
G = nxc.read_newick(io.StringIO(newick))
for data in G.nodes.values():
    if name := data.get("name"):
        data["source"] = "field" if name.startswith("wild") else "laboratory"

with plt.style.context("dark_background"):
    figure, ax = plt.subplots(figsize=(4.5, 3), layout="constrained")
    nxc.draw_diffusion_tree(G, node_color="source", ax=ax)
figure.savefig("named_tips.png", dpi=130)

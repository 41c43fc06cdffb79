"""How does a tree grow by leaf attachment? This is Figure 1 of Sibisi's paper.

Each wave attaches to vertices that were leaves when its step began.
"""

import nx_clustertree as nxc

G = nxc.cluster_leaf_tree(24, rate=4, mass_mode="redrawn", seed=1)
nxc.draw_growth(G).savefig("growth_snapshots.png", dpi=150)

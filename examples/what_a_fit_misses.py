"""What does a fitted model miss?

This tree was grown with aging. A fit without it matches the degrees, but its trees are
too shallow and their parents too old.
"""

import nx_clustertree as nxc

G = nxc.cluster_free_tree(1500, aging=nxc.Aging(power=0.8), mass_mode="mean", seed=1)
figure = nxc.plot_fit(nxc.fit_growth(G, mass_mode="mean"), replicates=100, seed=1)
figure.savefig("what_a_fit_misses.png", dpi=120)

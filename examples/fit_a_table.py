"""Which parameters describe a reply thread, and does the fitted model look like it?

The table is made up here, with beta = 3. For your own, pass its three columns.
"""

import matplotlib.pyplot as plt
import numpy as np

import nx_clustertree as nxc

rng = np.random.default_rng(1)
posts = 2000
thread = nxc.cluster_free_tree(
    posts, beta=3, mass_mode="mean", create_using=nxc.TreeArrays, seed=rng
)
ids = [f"post{v}" for v in range(posts)]
replies_to = [ids[v] if v >= 0 else None for v in thread.parent]
minutes = rng.exponential(5, posts).cumsum()

G = nxc.from_table(ids, replies_to, minutes)
fit = nxc.fit_growth(G)
print(fit)

simulated = [fit.simulate(rng, create_using=nxc.TreeArrays) for _ in range(200)]
_, ax = plt.subplots(figsize=(6, 4), layout="constrained")
nxc.plot_degree_law(simulated, theory=False, label="fitted model", ax=ax)
nxc.plot_degree_law(G, theory=False, label="observed", ax=ax)
ax.set_title(f"Replies to a post, and 200 threads with β = {fit.params['beta']:.2f}")
plt.savefig("fit_a_table.png", dpi=150)

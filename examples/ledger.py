"""How many tips does a ledger keep open?

Each transaction approves two tips, which are the leaves. With uniform choice, their
number settles at about 1.255 times the rate. Cluster choice keeps more open.
"""

import matplotlib.pyplot as plt
import numpy as np

import nx_clustertree as nxc

RATE, STEPS = 200, 100
CHOICES = {
    r"cluster choice, intrinsic masses ($\eta = 0.5$)": {"eta": 0.5},
    "cluster choice, mean masses": {"mass_mode": "mean"},
    "uniform choice": {"leaf_choice": "uniform"},
}


def tips_by_step(A):
    """A vertex is a tip from its own step until that of the first link to it."""
    born, (newer, older) = A["step"], A.edges.T
    approved = np.full(len(A), STEPS)
    np.minimum.at(approved, older, born[newer])
    return [((born <= step) & (step < approved)).sum() for step in range(STEPS)]


figure, (drawing, counts) = plt.subplots(
    1, 2, figsize=(10, 3.6), width_ratios=[3, 2], layout="constrained"
)
G = nxc.cluster_leaf_graph(70, 2, rate=5, mass_mode="mean", seed=1)
nxc.draw_clusters(G, node_size=30, ax=drawing).set_title("a ledger at rate 5")

counts.set_prop_cycle(color=["#D55E00", "#0072B2", "#009E73"])
for name, options in CHOICES.items():
    n = RATE * (STEPS + 5)
    A = nxc.cluster_leaf_graph(
        n, 2, rate=RATE, **options, create_using=nxc.GraphArrays, seed=1
    )
    counts.plot(tips_by_step(A), lw=1.2, label=name)
counts.axhline(1.255 * RATE, color="black", ls=":", lw=1, label="1.255 × rate")
counts.set(title=f"tips at rate {RATE}", xlabel="step", ylabel="tips", ylim=0)
counts.spines[["top", "right"]].set_visible(False)
counts.legend(frameon=False, fontsize="small")
figure.savefig("ledger.png", dpi=110)

"""Which of scipy's linkage methods best recovers a known tree?

A diffusion tree gives points together with the hierarchy that made them. Each method
sees only the points, and is scored by how well it ranks the pairs' times of parting.
"""

import matplotlib.pyplot as plt
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.stats import spearmanr

import nx_clustertree as nxc

N = 100
METHODS = ["single", "complete", "average", "weighted", "centroid", "ward"]
MODEL = {"n": N, "a": 0.5, "theta": 2, "c": 1, "dim": 20}


def scores(T):
    points, truth = T["position"][:N], cophenet(nxc.to_linkage(T))
    return [spearmanr(truth, cophenet(linkage(points, way)))[0] for way in METHODS]


generator = nxc.dirichlet_diffusion_tree
results = nxc.ensemble(
    generator, 40, statistic=scores, seed=1, create_using=nxc.TreeArrays, **MODEL
)

figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
G = generator(**MODEL, seed=1)
nxc.draw_diffusion_tree(G, kind="dendrogram", legend=False, ax=left)
left.set_title("One true tree, with forks of up to four")
right.boxplot(list(zip(*results, strict=True)))
right.set_xticks(range(1, len(METHODS) + 1), METHODS)
right.set_ylabel("rank correlation with the true heights")
right.set_title("40 trees, each from 100 points in 20 dimensions")
figure.savefig("scoring_linkage.png", dpi=110)

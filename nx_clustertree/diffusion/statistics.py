"""The statistics by which a diffusion fit is checked.

A phylogeny has no stem and its own unit of time, unlike a simulation. So depths are
measured from the first fork, and heights as shares of that fork's.
"""

import numpy as np

from ..trees.arrays import TreeArrays
from ..trees.rooted import Rooted
from ..trees.walks import sum_over_children


def diffusion_statistics(
    G: TreeArrays, *, polytomies: bool, times: bool, positions: bool
) -> dict[str, float]:
    """Measure a tree's shape, and whichever of its other sides were fitted."""
    tree = Rooted(G)
    children, size = tree.in_degree, tree.tip_counts
    forks, tips = np.flatnonzero(children > 1), np.flatnonzero(children == 0)
    depth = tree.depth[tips] - tree.depth[forks[0]]
    statistics = {
        "balance": _balance(tree),
        "cherries": int((size[forks] == 2).sum()),
        "mean_depth": float(depth.mean()),
        "max_depth": int(depth.max()),
    }
    if polytomies:
        statistics["polytomies"] = int((children > 2).sum())
        statistics["max_children"] = int(children.max())
    if times:
        height = tree.optional("height")
        height = height / height[forks[0]]
        statistics["early_lineages"] = 1 + int(
            (children[forks] - 1) @ (height[forks] > 0.5)
        )
        statistics["median_fork_height"] = float(np.median(height[forks]))
        statistics["mean_tip_length"] = float(height[tree.parent[tips]].mean())
    if positions:
        coordinates = tree.positions(tips, "every tip needs a 'position'")
        statistics["spread"] = float(np.sqrt(coordinates.var(axis=0).mean()))
    return statistics


def _balance(tree: Rooted) -> float:
    """How evenly forks share out their tips, from near 0 for a comb up to 1.

    A fork's evenness is the entropy of its branches' shares over the most that so many
    branches could have. The mean is weighted by the forks' tips.
    """
    size, is_fork = tree.tip_counts, tree.in_degree > 1
    by_branch = size * np.log(size[tree.parent] / size)
    by_fork = sum_over_children(tree.parent, by_branch)[is_fork]
    mean = (by_fork / np.log(tree.in_degree[is_fork])).sum() / size[is_fork].sum()
    return round(float(mean), 12)  # so that trees of one shape tie, in any order

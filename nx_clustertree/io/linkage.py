"""A tree as one of scipy's linkage matrices."""

import numpy as np

from ..core.checks import ParameterError
from ..core.compiled import compiled_loop
from ..core.types import Floats, Ints
from ..trees.dated import dates, heights_from_tips, require_one_tree
from ..trees.rooted import AnyTree, Rooted


def to_linkage(G: AnyTree) -> Floats:
    """Convert a tree to a linkage matrix, for ``scipy.cluster.hierarchy``.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        One tree with n ≥ 2 tips. If it has ``length`` or ``height`` attributes, its
        tips must be level, to 0.3%. If it has neither, each edge counts as 1.

    Returns
    -------
    numpy.ndarray of shape (n − 1, 4)
        Observation i is the tip labelled i if the tips are 0 … n−1, and else the
        i-th tip in node order. Clusters merge at the height of their common ancestor,
        so a polytomy is several merges at one height, and a stem is left out.

    Raises
    ------
    ParameterError
        If `G` is not such a tree.

    See Also
    --------
    to_newick

    Examples
    --------
    >>> import io
    >>> G = nxc.read_newick(io.StringIO("((a:1,b:1):2,c:3);"))
    >>> nxc.to_linkage(G).tolist()
    [[0.0, 1.0, 1.0, 2.0], [3.0, 2.0, 3.0, 3.0]]
    """
    tree = Rooted(G)
    require_one_tree(tree)
    parent, tips = tree.parent, np.flatnonzero(tree.in_degree == 0)
    if len(tips) < 2:
        raise ParameterError(
            f"G must have 2 tips or more, not {tree.name(tips[0])} alone"
        )
    dated = dates(tree, "delete the lengths and heights to draw its shape alone")
    height = dated[1] if dated else heights_from_tips(parent, np.ones(len(tree)))

    cluster = np.full(len(tree), -1)
    cluster[tips] = _observations(tree, tips)
    # Parents come first, so among equal heights the later parent is the lower one.
    children = 1 + np.lexsort((-parent[1:], height[parent[1:]]))
    linkage = np.empty((len(tips) - 1, 4))
    _merge.over(len(tree) // 3)(children, parent, height, cluster, linkage)
    return linkage


def _observations(tree: Rooted, tips: Ints) -> Ints:
    labels = [tree.labels[v] for v in tips.tolist()]
    if set(labels) == set(range(len(tips))):
        return np.array(labels)
    return (tips if tree.order is None else tree.order[tips]).argsort().argsort()


@compiled_loop
def _merge(
    children: Ints, parent: Ints, height: Floats, cluster: Ints, linkage: Floats
) -> None:
    """Join each of `children` in turn to the cluster that its parent has so far.

    A parent's first child only hands its cluster up. Each later one adds a row.
    """
    n, row = len(linkage) + 1, 0
    for v in children:
        old, new = cluster[parent[v]], cluster[v]
        if old >= 0:
            size = 1.0 if old < n else linkage[old - n, 3]
            size += 1.0 if new < n else linkage[new - n, 3]
            linkage[row, 0], linkage[row, 1] = float(old), float(new)
            linkage[row, 2], linkage[row, 3] = height[parent[v]], size
            new = n + row
            row += 1
        cluster[parent[v]] = new

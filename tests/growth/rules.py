"""The three growth rules, with shapes that are neither equal nor round."""

import pytest

import nx_clustertree as nxc

GENERATORS = {
    "free": nxc.cluster_free_tree,
    "leaf": nxc.cluster_leaf_tree,
    "forest": nxc.affine_forest,
}
SHAPES = {
    "free": {"eta": 0.7, "beta": 1.6},
    "leaf": {"eta": 0.7, "beta": 0.9},
    "forest": {"eta": 0.7, "beta": 1.6, "delta": 1.1},
}
every_rule = pytest.mark.parametrize("rule", GENERATORS)

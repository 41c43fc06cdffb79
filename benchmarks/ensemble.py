"""Two processes beside one."""

from functools import partial

import nx_clustertree as nxc

from .harness import Case


def cases():
    job = partial(
        nxc.ensemble,
        nxc.cluster_leaf_tree,
        40,
        n=10**6,
        statistic=nxc.tree_statistics,
        create_using=nxc.TreeArrays,
        seed=1,
    )
    yield Case(
        "40 leaf trees of 1,000,000, n_jobs=2",
        partial(job, n_jobs=2),
        "n_jobs=1",
        job,
        1.6,
    )

"""Ten times the vertices should cost at most 15 times as much."""

from functools import partial

import nx_clustertree as nxc

from .graphs import GENERATORS, arrays
from .harness import Case


def tenfold(name, call, n):
    return Case(f"{name}, {n:,}", call(n), "a tenth the size", call(n // 10), 1 / 15)


def cases():
    for name in GENERATORS:
        yield tenfold(name, partial(arrays, name), 10**7)
    for function in nxc.clusters, nxc.attachment_probabilities, nxc.tree_statistics:
        for output in nxc.TreeArrays, None:

            def call(n, function=function, output=output):
                return partial(
                    function, nxc.affine_forest(n, create_using=output, seed=1)
                )

            kind = "arrays" if output else "DiGraph"
            yield tenfold(f"{function.__name__}, {kind}", call, 10**6)
    for method in "to_networkx", "to_scipy_sparse":
        yield tenfold(
            method, lambda n, m=method: getattr(arrays("free", n)(), m), 10**6
        )
    yield tenfold(
        "from_networkx",
        lambda n: partial(
            nxc.TreeArrays.from_networkx, nxc.cluster_free_tree(n, seed=1)
        ),
        10**6,
    )

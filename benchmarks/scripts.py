"""Whole processes, from start to exit, with numba's disk cache warm."""

import subprocess
import sys
from functools import partial

from .harness import Case

NO_NUMBA = "import sys; sys.modules['numba'] = None; "
CALLS = {
    "free": "cluster_free_tree({n})",
    "forest": "affine_forest({n})",
    "barabasi_albert_graph": "barabasi_albert_graph({n}, 1)",
    "leaf": "cluster_leaf_tree({n})",
    "diffusion": "dirichlet_diffusion_tree({n} // 2)",
}


def python(code):
    return partial(subprocess.run, [sys.executable, "-c", code], check=True)


def ours(call, prelude=""):
    return python(f"{prelude}import nx_clustertree as nxc; G = nxc.{call}")


def networkx(n, m):
    return python(f"import networkx as nx; G = nx.barabasi_albert_graph({n}, {m})")


def cases():
    only_imports = python("import networkx, numpy")
    yield Case(
        "script, 1,000, free",
        ours("cluster_free_tree(1000)"), "import networkx, numpy", only_imports, 0.77,
    )  # fmt: skip
    for n, quick, slow in (10**5, 1, 0.8), (3 * 10**5, 1, 0.8), (10**6, 2, 1.5):
        for name, call in CALLS.items():
            target = slow if name in ("leaf", "diffusion") else quick
            script = ours(call.format(n=n))
            yield Case(
                f"script, {n:,}, {name}", script, "networkx", networkx(n, 1), target
            )
    for n, target in (10**4, None), (10**5, 1), (10**6, 2):
        script = ours(f"barabasi_albert_graph({n}, 5)")
        name = f"script, {n:,}, barabasi_albert_graph, m = 5"
        yield Case(name, script, "networkx", networkx(n, 5), target)

    # Each just past the size from which it loads numba, where that costs the most.
    for call in (
        "cluster_free_tree(4_900_000, create_using=nxc.TreeArrays)",
        "cluster_leaf_tree(62_000, create_using=nxc.TreeArrays)",
        "affine_forest(1_250_000, create_using=nxc.TreeArrays)",
        "cluster_free_tree(14_000, aging=nxc.Aging(1))",
        "cluster_free_tree(310_000, kernel=nxc.PowerKernel(0.5))",
        "cluster_free_graph(310_000, 3, create_using=nxc.GraphArrays)",
        "cluster_leaf_graph(22_000, 2, create_using=nxc.GraphArrays)",
        "dirichlet_diffusion_tree(155_000, create_using=nxc.TreeArrays)",
    ):
        yield Case(call, ours(call), "without numba", ours(call, NO_NUMBA), 1 / 1.15)

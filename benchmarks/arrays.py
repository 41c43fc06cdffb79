"""`TreeArrays` beside the compiled libraries."""

from functools import partial

import igraph
import msprime
import networkit
from scipy import stats

from .graphs import GENERATORS, arrays
from .harness import Case

networkit.setNumberOfThreads(1)


def cases():
    # A process that has done other work finds new memory slower to touch.
    GENERATORS["free"](10**6)
    n = 10**7
    peer = (
        "NetworKit",
        lambda: networkit.generators.BarabasiAlbertGenerator(1, n).generate(),
    )
    yield Case(
        f"arrays, {n:,}, free, mean", arrays("free", n, mass_mode="mean"), *peer, 8
    )
    for name in GENERATORS:
        target = 2 if name in ("free", "forest", "leaf") else 1
        yield Case(f"arrays, {n:,}, {name}", arrays(name, n), *peer, target)

    peer = "igraph", partial(igraph.Graph.Barabasi, n, 1)
    for label, keywords in {
        "fitness": {"fitness": stats.uniform()},
        "Lévy": {"law": "levy"},
        "redrawn waves": {"mass_mode": "redrawn", "rate": 3},
    }.items():
        yield Case(
            f"arrays, {n:,}, free, {label}", arrays("free", n, **keywords), *peer, 3
        )

    peer = "msprime", partial(msprime.sim_ancestry, 10**6, ploidy=1, random_seed=1)
    yield Case(
        "arrays, 1,000,000 individuals", arrays("diffusion", 2 * 10**6), *peer, 30
    )

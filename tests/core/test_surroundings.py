"""Seeds, forks, memory caps and numpy's settings in the user's process."""

import random
import subprocess
import sys

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests.growth.rules import GENERATORS

on_linux = pytest.mark.skipif(
    sys.platform != "linux", reason="needs fork and RLIMIT_AS"
)


def output(script):
    return subprocess.check_output([sys.executable, "-c", script], text=True).strip()


WORKERS = """
import multiprocessing, numpy as np
{before}
def grow(seed):
    import nx_clustertree as nxc
    if seed is not None:
        np.random.seed(seed)
    np.random.random()
    return str(nxc.cluster_free_tree(50).edges)
def draw(_):
    return np.random.random()
def in_workers(f, items):
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        return pool.map(f, items, chunksize=1)
np.random.random(0)
print(
    len(set(in_workers(grow, [None] * 8))),
    set(in_workers(draw, [1, 2])) == {{draw(0)}},
    in_workers(grow, [5, 5, 6]) == [grow(5), grow(5), grow(6)],
)
"""


@on_linux
@pytest.mark.parametrize(
    "before", ["", "import nx_clustertree", "import nx_clustertree; np.random.seed(5)"]
)
def test_forked_workers_differ_unless_seeded_and_numpy_is_left_alone(before):
    assert output(WORKERS.format(before=before)) == "8 True True"


def test_the_seeds_that_networkx_takes():
    @nx.utils.py_random_state("seed")
    def edges(seed):
        return list(nxc.cluster_free_tree(30, seed=seed).edges)

    states = np.random.RandomState
    assert edges(states(1)) == edges(states(1)) != edges(states(2))
    random.seed(1)
    first = list(nxc.cluster_free_tree(30, seed=random).edges)
    assert first == edges(random.Random(1)) != edges(random.Random(2))


@on_linux
def test_a_graph_too_large_for_memory_is_refused_with_its_size():
    script = """
import resource, networkx as nx, nx_clustertree as nxc
nxc.cluster_free_tree(3), (mine := nx.path_graph(3))
pages = int(open("/proc/self/statm").read().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + 10**9,) * 2)
try:
    nxc.cluster_free_tree(10**7, create_using=mine)
except MemoryError as error:
    print(len(mine), error)
"""
    message = output(script)
    assert message.startswith(
        "3 a networkx graph of 10,000,000 vertices needs about 10 GB"
    )
    assert "TreeArrays" in message


@pytest.mark.parametrize("rule", ["free", "leaf", "forest"])
@pytest.mark.parametrize("law", ["gamma", nxc.Stable(0.05)])
def test_numpy_may_be_set_to_raise(rule, law):
    keywords = {"eta": 1e-3, "beta": 1e-3, "rate": 3, "law": law, "seed": 1}
    with np.errstate(all="raise"):
        G = GENERATORS[rule](300, **keywords, fitness=stats.uniform())
        assert sum(nxc.attachment_probabilities(G).values()) == pytest.approx(1)
        nxc.fit_growth(G, rule, mass_mode="mean")
        nxc.draw_clusters(G).figure.canvas.draw()
    assert nx.utils.graphs_equal(
        G, GENERATORS[rule](300, **keywords, fitness=stats.uniform())
    )


def test_numpy_may_be_set_to_raise_for_diffusion():
    with np.errstate(all="raise"):
        G = nxc.dirichlet_diffusion_tree(3000, a=1e3, c=0.1, seed=1)
        fit = nxc.fit_diffusion(G)
        assert nxc.diffusion_log_likelihood(G, **fit.params) == pytest.approx(
            fit.log_likelihood
        )
        nxc.draw_diffusion_tree(G, log_height=True), nxc.to_linkage(G)
        plt.figure()
        nxc.plot_degree_law(nxc.cluster_free_tree(100, eta=0, seed=1))
        plt.figure()
        nxc.plot_simplex(P := nxc.normalized_mass([1e-3, 1e3, 1]))
        nxc.plot_mass_marginals(P)

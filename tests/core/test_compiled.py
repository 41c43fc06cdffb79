"""One seed gives one tree, with or without numba."""

import hashlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from nx_clustertree.core import compiled

free, leaf, forest = nxc.cluster_free_tree, nxc.cluster_leaf_tree, nxc.affine_forest
FITNESS = stats.uniform()
CASES = {
    "free": (free, {}),
    "mean": (free, {"mass_mode": "mean"}),
    "fitness": (free, {"fitness": FITNESS, "rate": 2}),
    "tiny": (free, {"eta": 1e-6, "beta": 1e-6}),
    "stable": (free, {"law": nxc.Stable(0.05)}),
    "forest": (forest, {}),
    "redrawn": (forest, {"mass_mode": "redrawn", "law": "levy", "rate": 5}),
    "restaurant": (nxc.chinese_restaurant_forest, {}),
    "leaf": (leaf, {}),
    "leaf-tiny": (leaf, {"eta": 1e-3, "fitness": FITNESS}),
    "leaf-redrawn": (leaf, {"mass_mode": "redrawn", "rate": 30}),
    "diffusion": (nxc.dirichlet_diffusion_tree, {}),
    "balanced": (nxc.dirichlet_diffusion_tree, {"a": 5}),
    "wide forks": (nxc.dirichlet_diffusion_tree, {"a": -0.3, "theta": 0.1}),
    "four-way forks": (nxc.dirichlet_diffusion_tree, {"a": 2, "theta": 8}),
}
links, ledger = (
    partial(nxc.cluster_free_graph, m=3),
    partial(nxc.cluster_leaf_graph, m=2),
)
HUMP = {"kernel": nxc.PowerKernel(1.3), "aging": nxc.Aging(-3, 0.5), "root_weight": 2}
CASES |= {
    "pull": (forest, HUMP),
    "kernel": (free, {"kernel": nxc.PowerKernel(0.5), "rate": 3}),
    "aging": (links, {"aging": nxc.Aging(1), "mass_mode": "mean"}),
    "network": (links, {}),
    "network-mean": (links, {"mass_mode": "mean", "rate": 4}),
    "network-tiny": (links, {"eta": 1e-6, "beta": 1e-6, "fitness": FITNESS}),
    "network-redrawn": (links, {"mass_mode": "redrawn", "rate": 9, **HUMP}),
    "ledger": (ledger, {"rate": 20, "fitness": FITNESS}),
    "ledger-redrawn": (ledger, {"mass_mode": "redrawn", "law": "levy", "rate": 20}),
    "ledger-uniform": (ledger, {"leaf_choice": "uniform"}),
}
# Users pin seeded trees. A change here needs an entry in the changelog.
PINNED = {
    "free": "b7a4b969f7",
    "mean": "c911fe60e5",
    "fitness": "8a89bfcda5",
    "tiny": "0db5796115",
    "stable": "16c4a66577",
    "forest": "b6f70868bc",
    "redrawn": "a5cf97189b",
    "restaurant": "570448ca7b",
    "leaf": "6ce4dc1efd",
    "leaf-tiny": "296b24c93b",
    "leaf-redrawn": "621f56b91a",
    "diffusion": "f74133d939",
    "balanced": "2b3048981a",
    "wide forks": "18c0ecc45c",
    "four-way forks": "986dc5481e",
}


def grow(name, n=3000):
    generator, keywords = CASES[name]
    arrays = nxc.GraphArrays if isinstance(generator, partial) else nxc.TreeArrays
    return generator(n, create_using=arrays, seed=1, **keywords)


def targets(T):
    return T.parent if isinstance(T, nxc.TreeArrays) else T.target


def digest(T):
    """The parents, and a few values to fewer digits than platforms disagree on."""
    values = [f"{x:.6g}" for name in T for x in T[name][:: len(T) // 7].tolist()]
    data = targets(T).astype("<i4").tobytes() + " ".join(values).encode()
    return hashlib.sha256(data).hexdigest()[:10]


@pytest.mark.parametrize("name", PINNED)
def test_seeded_output_is_pinned(name):
    assert digest(grow(name, 70_000)) == PINNED[name]


@pytest.mark.parametrize("name", CASES)
def test_compiled_and_interpreted_agree(name, monkeypatch):
    pytest.importorskip("numba")
    original = compiled.compiled_loop.compiled
    monkeypatch.setattr(compiled.compiled_loop, "compiled", lambda *_: None)
    interpreted = grow(name)
    used = []

    def always(loop, items):
        used.append(original(loop, compiled.BREAK_EVEN))
        return used[-1]

    monkeypatch.setattr(compiled.compiled_loop, "compiled", always)
    T = grow(name)
    assert used
    assert all(loop.signatures for loop in used)
    assert np.array_equal(targets(T), targets(interpreted))
    assert all(np.array_equal(T[key], interpreted[key]) for key in T)


def test_threads():
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(grow, CASES))
    assert list(map(digest, together)) == [digest(grow(name)) for name in CASES]


def test_nowhere_to_cache(monkeypatch):
    caching = pytest.importorskip("numba.core.caching")
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])

    @compiled.compiled_loop
    def double(x):
        return 2 * x

    assert double.compiled(compiled.BREAK_EVEN)(2) == 4


def test_numba_loads_only_when_it_would_repay_the_time(monkeypatch):
    monkeypatch.setattr(compiled, "_compiler", lambda: lambda source, _: source)
    job = compiled.BREAK_EVEN // 2

    monkeypatch.setattr(compiled.compiled_loop, "_work_of_all", 0)
    loops = [compiled.compiled_loop(abs) for _ in range(13)]
    assert [bool(loop.compiled(job)) for loop in loops] == [False] * 11 + [True] * 2

    monkeypatch.setattr(compiled.compiled_loop, "_work_of_all", 0)
    assert compiled.compiled_loop(abs).compiled(2 * job)
    assert compiled.compiled_loop(abs).compiled(job)
    assert not compiled.compiled_loop(abs).compiled(100)


def test_small_trees_load_nothing_heavy():
    script = """
import sys, nx_clustertree as nxc
nxc.cluster_leaf_tree(1000), nxc.affine_forest(1000), nxc.dirichlet_diffusion_tree(1000)
print(*{name.split(".")[0] for name in sys.modules})
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "networkx" in loaded
    assert not {"numba", "scipy", "matplotlib"} & set(loaded)

"""One seed gives one tree, with or without numba."""

import hashlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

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
}
# Users pin seeded trees. A change here needs an entry in the changelog.
PINNED = {
    "free": "7d82dc8f59",
    "mean": "b8897e825b",
    "fitness": "cde578ff1e",
    "tiny": "94b4001831",
    "stable": "d10b06689b",
    "forest": "5383e13ec7",
    "redrawn": "ffb178e395",
    "restaurant": "322d53422d",
    "leaf": "b8f6dcb851",
    "leaf-tiny": "d6765891c7",
    "leaf-redrawn": "5c0409b8b0",
    "diffusion": "a0549bca30",
    "balanced": "2b2aefca6e",
}


def grow(name, n=3000):
    generator, keywords = CASES[name]
    return generator(n, create_using=nxc.TreeArrays, seed=1, **keywords)


def digest(T):
    return hashlib.sha256(T.parent.astype("<i4").tobytes()).hexdigest()[:10]


@pytest.mark.parametrize("name", CASES)
def test_seeded_output_is_pinned(name):
    assert digest(grow(name, 70_000)) == PINNED[name]


@pytest.mark.parametrize("name", CASES)
def test_compiled_and_interpreted_agree(name, monkeypatch):
    pytest.importorskip("numba")
    original = compiled.kernel.compiled
    monkeypatch.setattr(compiled.kernel, "compiled", lambda *_: None)
    interpreted = grow(name)
    used = []

    def always(loop, items):
        used.append(original(loop, compiled.BREAK_EVEN))
        return used[-1]

    monkeypatch.setattr(compiled.kernel, "compiled", always)
    T = grow(name)
    assert used
    assert all(loop.signatures for loop in used)
    assert np.array_equal(T.parent, interpreted.parent)
    assert all(np.array_equal(T[key], interpreted[key]) for key in T)


def test_threads():
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(grow, CASES))
    assert list(map(digest, together)) == [digest(grow(name)) for name in CASES]


def test_nowhere_to_cache(monkeypatch):
    caching = pytest.importorskip("numba.core.caching")
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])

    @compiled.kernel
    def double(x):
        return 2 * x

    assert double.compiled(compiled.BREAK_EVEN)(2) == 4


def test_small_trees_load_nothing_heavy():
    script = """
import sys, nx_clustertree as nxc
nxc.cluster_leaf_tree(1000), nxc.affine_forest(1000), nxc.dirichlet_diffusion_tree(1000)
print(*{name.split(".")[0] for name in sys.modules})
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "networkx" in loaded
    assert not {"numba", "scipy", "matplotlib"} & set(loaded)

"""Whatever goes wrong with numba, the call gives the right tree."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import nx_clustertree as nxc

pytest.importorskip("numba")

GROW = """
import zlib, nx_clustertree as nxc
from nx_clustertree.{module} import {loop} as loop
def grow():
    T = nxc.{generator}(210_000, create_using=nxc.TreeArrays, seed=1)
    return zlib.crc32(T.parent)
"""
LEAF = GROW.format(
    module="growth.samplers.leaf", loop="_attach", generator="cluster_leaf_tree"
)
SPLITS = GROW.format(
    module="diffusion.skeleton", loop="_split", generator="dirichlet_diffusion_tree"
)
REPORT = "print(grow(), len(loop._compiled.stats.cache_hits))"


@pytest.fixture
def run(tmp_path):
    """Run a script on a copy of the package that has no cache yet."""
    source = Path(nxc.__file__).parent
    shutil.copytree(
        source, tmp_path / source.name, ignore=shutil.ignore_patterns("__pycache__")
    )

    def run(script, **variables):
        environment = (
            os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | variables
        )
        command = [sys.executable, "-c", script]
        return subprocess.check_output(
            command, cwd=tmp_path, env=environment, text=True
        ).split()

    return run


def expected(script):
    exec(script, scope := {})
    return str(scope["grow"]())


def test_numba_turned_off(run):
    assert run(LEAF + "print(grow())", NUMBA_DISABLE_JIT="1") == [expected(LEAF)]


def test_a_cache_that_is_damaged_unwritable_or_out_of_date(run, tmp_path):
    tree = expected(SPLITS)
    assert run(SPLITS + REPORT) == [tree, "0"]
    (index,) = tmp_path.rglob("*_split*.nbi")
    index.write_bytes(b"")
    assert run(SPLITS + REPORT) == [tree, "0"]
    assert run(SPLITS + REPORT) == [tree, "1"]

    helpers = tmp_path / "nx_clustertree/diffusion/branches.py"
    helpers.write_text(helpers.read_text().replace("(k + a) /", "(k + a + 0.01) /"))
    assert run(SPLITS + REPORT)[0] != tree

    index.unlink()
    index.mkdir()  # not even root can write over this
    assert run(SPLITS + REPORT)[1] == "0"


def test_ctrl_c_while_numba_loads(run):
    script = """
import signal, sys
class Interrupter:
    def find_spec(self, name, *_):
        if name == "numba.core.typing":
            sys.meta_path.remove(self)
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Interrupter())
try:
    grow()
except KeyboardInterrupt:
    print(grow(), len(loop._compiled.signatures))
"""
    assert run(SPLITS + script) == [expected(SPLITS), "1"]


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
def test_ctrl_c_while_a_loop_runs():
    script = """
import signal, nx_clustertree as nxc
signal.signal(signal.SIGALRM, lambda *_: signal.raise_signal(signal.SIGINT))
for generator, keywords in [
    (nxc.cluster_leaf_tree, {}),
    (nxc.cluster_leaf_graph, {"m": 2}),
    (nxc.cluster_free_graph, {"m": 5}),
    (nxc.cluster_free_tree, {"aging": nxc.Aging(1)}),
    (nxc.cluster_free_tree, {"rate": 2, "mass_mode": "redrawn"}),
]:
    generator(300_000, create_using=nxc.GraphArrays, **keywords)
    for delay in range(5, 40, 5):
        try:
            signal.setitimer(signal.ITIMER_REAL, delay / 1000)
            while True:
                generator(300_000, create_using=nxc.GraphArrays, **keywords)
        except KeyboardInterrupt:
            pass
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=600)

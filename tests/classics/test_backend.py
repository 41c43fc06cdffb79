"""The backend, in new processes, since networkx looks for backends when it loads."""

import json
import os
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import networkx as nx
import pytest

from tests import evidence

EXAMPLES = Path(__file__).parents[2] / "examples"

pytestmark = pytest.mark.skipif(
    not entry_points(group="networkx.backends", name="clustertree"),
    reason="networkx finds the backend only if the package is installed",
)
needs_priority = pytest.mark.skipif(
    not hasattr(nx.config.backend_priority, "generators"), reason="needs networkx 3.4"
)


def output(script, priority=""):
    environment = os.environ | {"NETWORKX_BACKEND_PRIORITY_GENERATORS": priority}
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", script]
    return subprocess.check_output(command, env=environment, cwd=EXAMPLES, text=True)


def test_nothing_changes_unless_it_is_asked_for():
    script = """
import inspect, random, sys, networkx as nx
undispatched = inspect.unwrap(nx.barabasi_albert_graph)
G = nx.barabasi_albert_graph(50, 2, seed=1)
assert G.edges == undispatched(50, 2, random.Random(1)).edges
assert "clustertree" in nx.gn_graph.__doc__
print([name for name in sys.modules if name.startswith(("nx_clustertree", "numpy"))])
"""
    assert output(script) == "[]\n"


SAME_AS_OURS = """
import random, {first}, networkx as nx, nx_clustertree as nxc, numpy as np
calls = {{"barabasi_albert_graph": (50, 2), "gn_graph": (50,), "gnr_graph": (50, 0.5)}}
for name, arguments in calls.items():
    def theirs(seed):
        return getattr(nx, name)(*arguments, seed=seed, {keyword})
    ours = getattr(nxc, name)(*arguments, seed=1)
    random.seed(1)
    for G in theirs(None), theirs(1), theirs(random.Random(1)):
        assert type(G) is type(ours) and nx.utils.graphs_equal(G, ours)
    for make in np.random.default_rng, np.random.RandomState:
        rng = make(1)
        assert theirs(make(1)).edges == theirs(rng).edges != theirs(rng).edges
"""


def test_the_keyword():
    output(SAME_AS_OURS.format(first="networkx", keyword="backend='clustertree'"))


@needs_priority
@pytest.mark.parametrize("first", ["networkx", "nx_clustertree"])
def test_the_environment_variable(first):
    others = """
assert nx.dual_barabasi_albert_graph(50, 2, 3, 1, seed=1).edges == (
    nxc.barabasi_albert_graph(50, 2, seed=1).edges
)
assert len(nx.relabel_nodes(nx.gnc_graph(9), str)) == 9
assert len(nx.barabasi_albert_graph(9, 2, 1, nx.path_graph([1, 2, 3]))) == 8
"""
    output(SAME_AS_OURS.format(first=first, keyword="") + others, "clustertree")


@needs_priority
def test_an_unchanged_epidemic_script_has_the_same_law():
    script = """
import random, sys, epidemic
random.seed(1)
print(epidemic.outbreaks(200, 0.14, runs=300))
print(int("nx_clustertree.classics.backend" in sys.modules))
"""
    (ours, used), (theirs, unused) = (
        map(json.loads, output(script, priority).splitlines())
        for priority in ("clustertree", "")
    )
    assert (used, unused) == (1, 0)
    assert ours != theirs
    evidence.assert_distributed(ours, theirs)

"""Set-up shared by the tests and the doctests."""

import shutil

import matplotlib
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from hypothesis import settings

import nx_clustertree as nxc

# These need numba and Sphinx, and have no doctests.
collect_ignore = ["nx_clustertree/core/jit.py", "docs/conf.py"]

matplotlib.use("agg")
settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _clean_slate(request, doctest_namespace):
    doctest_namespace.update(nx=nx, np=np, nxc=nxc)
    if isinstance(request.node, pytest.DoctestItem):
        # Examples in the docs save files, and read one.
        scratch = request.getfixturevalue("tmp_path")
        shutil.copy(request.config.rootpath / "docs/thread.csv", scratch)
        request.getfixturevalue("monkeypatch").chdir(scratch)
    warnings = np.geterr()
    yield
    plt.close("all")
    assert np.geterr() == warnings

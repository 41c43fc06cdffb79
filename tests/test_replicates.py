import os
import sys

import joblib
import pytest
from distributed import Client, LocalCluster

import nx_clustertree as nxc


def edges(replicates=6, **keywords):
    return nxc.ensemble(
        nxc.cluster_free_tree,
        replicates,
        **{"n": 30, "seed": 1, "statistic": lambda G: tuple(G.edges), **keywords},
    )


def test_streams_are_distinct_and_repeatable():
    assert len(set(edges() + edges(seed=2))) == 12
    assert edges(3) == edges()[:3]
    assert [tuple(G.edges) for G in edges(statistic=None)] == edges()
    assert edges(0) == []


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_workers_do_not_change_results(backend, capsys):
    with joblib.parallel_config(backend=backend):
        assert edges(n_jobs=2, progress=True) == edges()
    assert "6/6" in capsys.readouterr().err


def test_statistic_runs_in_the_worker():
    assert os.getpid() not in edges(n_jobs=2, statistic=lambda G: os.getpid())


def test_dask():
    with (
        LocalCluster(
            n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        results = edges(n_jobs=-1, statistic=lambda G: (tuple(G.edges), os.getpid()))
    assert [tree for tree, _ in results] == edges()
    assert os.getpid() not in {pid for _, pid in results}


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("error", [ZeroDivisionError, KeyError])
def test_a_failure_names_its_replicate(n_jobs, error):
    fourth = edges()[4]

    def statistic(G):
        if tuple(G.edges) == fourth:
            raise error("mine")

    with pytest.raises(error, match="replicate 4"):
        edges(n_jobs=n_jobs, statistic=statistic)


def test_one_job_needs_no_extra(monkeypatch):
    for module in "joblib", "tqdm.auto":
        monkeypatch.setitem(sys.modules, module, None)
    assert len(edges()) == 6
    for keywords in {"n_jobs": 2}, {"progress": True}:
        with pytest.raises(ImportError, match=r"\[parallel\]"):
            edges(**keywords)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("replicates", -1),
        ("n_jobs", 0),
        ("statistic", "leaves"),
        ("progress", "yes"),
        ("create_using", nxc.cluster_free_tree(1)),
    ],
)
def test_bad_arguments(name, value):
    with pytest.raises(nxc.ParameterError, match=f"{name} must"):
        edges(**{name: value})

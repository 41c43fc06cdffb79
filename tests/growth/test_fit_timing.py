"""A fit does not depend on how times were written, and says what it made of them."""

import re
from datetime import datetime, timedelta

import networkx as nx
import numpy as np
import pytest

import nx_clustertree as nxc

MIDNIGHT, NOON = datetime(2020, 1, 1), datetime(2020, 1, 1, 12, 0, 7)
AGING = nxc.Aging(0.3, 0.1)


def aged(seed, **keywords):
    keywords = {"aging": AGING, "mass_mode": "mean"} | keywords
    return nxc.cluster_free_tree(150, **keywords, seed=seed)


def restepped(G, new_step):
    H = nx.DiGraph(G.edges)
    nx.set_node_attributes(H, {v: new_step(s) for v, s in G.nodes("step")}, "step")
    return H


def dated(G, start, hours=24):
    return restepped(G, lambda step: start + timedelta(hours=hours * step))


def score(G):
    return nxc.growth_log_likelihood(G, "free", aging=AGING)


def test_the_time_of_day_does_not_change_the_unit():
    A, B = aged(1), aged(2)
    assert score(dated(A, NOON)) == pytest.approx(score(A))
    graphs = [dated(A, MIDNIGHT), dated(B, NOON), nx.DiGraph()]
    fit, expected = (nxc.fit_growth(x, aging=True) for x in (graphs, [A, B]))
    assert fit.params["aging"].decay == pytest.approx(expected.params["aging"].decay)
    assert "decay is per day" in " ".join(fit.notes)


def test_a_list_is_counted_in_one_unit():
    A, B = aged(1), aged(2)
    graphs = [dated(A, MIDNIGHT), dated(B, NOON, hours=1)]
    in_hours = [restepped(A, lambda step: 24 * step), B]
    assert score(graphs) == pytest.approx(score(in_hours))
    assert "per hour" in " ".join(nxc.fit_growth(graphs, aging=True).notes)
    checks = [nxc.fit_growth(x).check(2, seed=1) for x in (graphs, in_hours)]
    assert checks[0]["median_parent_age"] == checks[1]["median_parent_age"]
    with pytest.raises(nxc.ParameterError, match=r"G\[1\] are times.*G\[0\] are not"):
        score([A, dated(B, NOON)])


def test_a_root_weight_is_fitted_alike_in_any_unit_or_refused():
    hump = nxc.Aging(-15, 1.5)
    G = aged(1, aging=hump, root_weight=hump(10))

    def fit(unit):
        H = restepped(G, lambda step: step * unit)
        return nxc.fit_growth(H, aging=True, root_weight=True)

    coarse = fit(1)
    # The estimate is then below 1e100, and the end of its interval is above.
    unit = int(10 ** (95 / -coarse.params["aging"].power - 0.6))
    fine = fit(unit)
    assert fine.log_likelihood == pytest.approx(coarse.log_likelihood, abs=1e-6)
    assert fine.intervals["power"] == pytest.approx(coarse.intervals["power"], 1e-3)
    assert 1e100 < fine.intervals["root_weight"][1] < np.inf
    H = restepped(G, lambda step: step * unit)
    given = nxc.growth_log_likelihood(H, "free", **fine.params)
    assert given == pytest.approx(fine.log_likelihood)
    with pytest.raises(nxc.ParameterError, match="use coarser steps"):
        fit(unit * 1000)


def test_a_root_weight_is_kept_in_range_where_that_costs_nothing():
    G = nx.path_graph(15)
    nx.set_node_attributes(G, {v: v * 10**9 for v in G}, "step")
    fit = nxc.fit_growth(G, aging=True, root_weight=True)
    assert nxc.growth_log_likelihood(G, "free", **fit.params) > -1e-6


@pytest.mark.parametrize("m", [1, 2])
def test_an_order_of_birth_from_node_order_is_said_or_refused(m):
    G = nxc.cluster_free_graph(40, m, mass_mode="mean", seed=1)
    listed, backwards = nx.DiGraph(), nx.DiGraph()
    for H, order in (listed, range(40)), (backwards, range(40)[::-1]):
        H.add_nodes_from(f"v{v}" for v in order)
        H.add_edges_from((f"v{u}", f"v{v}") for u, v in G.edges)
    fit, expected = (nxc.fit_growth(x, kernel=True) for x in (listed, G))
    assert fit.log_likelihood == pytest.approx(expected.log_likelihood)
    assert "order of its nodes" in " ".join(fit.notes)
    assert "order of its nodes" not in " ".join(
        nxc.fit_growth(nx.DiGraph(G.edges)).notes
    )
    with pytest.raises(nxc.ParameterError, match="give each vertex a 'step'"):
        nxc.fit_growth(backwards, kernel=m == 1)
    if m == 1:
        assert "order of its nodes" in " ".join(nxc.fit_growth(backwards).notes)


def stated_rate(fit):
    found = re.search(r"rate=(\S+)\.", " ".join(fit.notes))
    return found and float(found[1])


@pytest.mark.parametrize("rate", [0.5, 20])
def test_the_summary_gives_the_rate_that_matches(rate):
    G = nxc.cluster_free_tree(2000, rate=rate, mass_mode="mean", seed=1)
    # With no aging, only the sizes of the waves matter.
    spread = restepped(G, lambda step: step * 7.5)
    for fit in nxc.fit_growth(G, aging=True), nxc.fit_growth(spread):
        assert stated_rate(fit) == pytest.approx(rate, rel=0.12)
    assert stated_rate(nxc.fit_growth(aged(1), aging=True)) is None


def test_the_summary_gives_no_rate_that_a_generator_refuses():
    G = nxc.cluster_free_tree(60, mass_mode="mean", seed=1)
    slow = nxc.fit_growth(restepped(G, lambda step: step * 10**9), aging=True)
    assert len(nxc.cluster_free_tree(60, rate=stated_rate(slow), **slow.params)) == 60
    slower = nxc.fit_growth(restepped(G, lambda step: step * 10**10), aging=True)
    assert stated_rate(slower) is None
    assert "coarser steps" in " ".join(slower.notes)

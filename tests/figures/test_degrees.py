from functools import partial

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests.figures.artists import (
    find,
    grown,
    legend_covers_something,
    legend_labels,
    render,
)


def mean_tree(n=2000, seed=1, **options):
    return nxc.cluster_free_tree(n, mass_mode="mean", seed=seed, **options)


def tail(G, k):
    degrees = np.array([degree for _, degree in G.in_degree])
    return (degrees >= np.asarray(k)[:, None]).mean(axis=1)


def gids(ax):
    return [line.get_gid() for line in ax.lines]


def test_leaves_stay_in_the_denominator():
    ax = nxc.plot_degree_law(grown([-1, 0, 0, 0, 1]))
    assert find(ax, "data").get_xydata().tolist() == [[1, 0.4], [3, 0.2]]
    assert legend_labels(ax) == ["n = 5: 60.0% leaves (no known law)"]
    assert gids(ax) == ["data"]
    assert ax.get_xscale() == ax.get_yscale() == "log"


def test_the_tail_and_its_law():
    G = mean_tree()
    ax = nxc.plot_degree_law(G)
    k, share = find(ax, "data").get_data()
    assert share == pytest.approx(tail(G, k))
    k, law = find(ax, "law").get_data()
    assert law == pytest.approx(2 / ((k + 1) * (k + 2)))
    assert legend_labels(ax)[1].endswith(r"66.7% leaves, $\sim k^{-2}$")


def test_the_pmf_and_its_law_share_their_bins():
    G = mean_tree(20_000)
    ax = nxc.plot_degree_law(G, kind="pmf")
    (k, share), (law_k, law) = (find(ax, gid).get_data() for gid in ("data", "law"))
    assert k[:4] == pytest.approx([1, 2, 3, np.sqrt(4 * 5)])
    assert law_k[:6] == pytest.approx(k[:6])
    assert law[:4] == pytest.approx([4 / 24, 4 / 60, 4 / 120, (4 / 210 + 4 / 336) / 2])
    assert share[3] == pytest.approx(-np.diff(tail(G, [4, 6]))[0] / 2)
    assert share[:6] == pytest.approx(law[:6], rel=0.3)
    assert legend_labels(ax)[1].endswith("k^{-3}$")


def test_several_trees_give_a_median_and_a_band():
    trees = [mean_tree(300, seed) for seed in range(9)]
    ax = nxc.plot_degree_law(iter(trees))
    k, median = find(ax, "data").get_data()
    assert median == pytest.approx(np.median([tail(G, k) for G in trees], axis=0))
    x, y = find(ax, "band").get_paths()[0].vertices.T
    expected = np.quantile([tail(G, [2]) for G in trees], [0.1, 0.9])
    assert [y[x == 2].min(), y[x == 2].max()] == pytest.approx(expected)


def test_trees_of_different_models_get_no_law():
    ax = nxc.plot_degree_law([mean_tree(50), mean_tree(50, eta=2)])
    assert gids(ax) == ["data"]
    assert "models differ" in legend_labels(ax)[0]


def test_theory_can_be_left_out_or_given():
    ax = nxc.plot_degree_law(mean_tree(50), theory=False)
    assert gids(ax) == ["data"]
    assert "law" not in legend_labels(ax)[0]
    law = nxc.degree_law(nxc.cluster_free_tree, beta=3, mass_mode="mean")
    nxc.plot_degree_law(nx.barabasi_albert_graph(50, 1, seed=1), theory=law)
    assert find(ax, "law").get_ydata()[0] == pytest.approx(3 / 7)
    assert ax.lines[0].get_color() != ax.lines[1].get_color()


@pytest.mark.parametrize(
    ("options", "remark"),
    [({"eta": 0}, "no power tail"), ({"fitness": stats.beta(1, 5)}, "condensation")],
)
def test_a_law_without_a_plain_power_says_so(options, remark):
    label = legend_labels(nxc.plot_degree_law(mean_tree(200, **options)))[1]
    assert label.startswith(r"$n \to \infty$")
    assert label.endswith(remark)


@pytest.mark.parametrize(
    ("label", "is_math"),
    [
        (r"$\eta = 1$", True),
        (r"$\nosuchcommand$", False),
        ("_hidden", False),
        ("$5", False),
    ],
)
def test_a_label_is_mathtext_if_it_can_be(label, is_math):
    ax = nxc.plot_degree_law(grown([-1, 0]), label=label, theory=False)
    render(ax)
    (text,) = ax.get_legend().get_texts()
    plain = ax.text(1, 1, f"{label}: 50.0% leaves", parse_math=is_math)
    plain.set_fontproperties(text.get_fontproperties())
    width = plain.get_window_extent().width
    assert text.get_window_extent().width == pytest.approx(width, abs=5)


def test_shared_axes_frame_every_panel():
    _, (left, right) = plt.subplots(1, 2, sharex=True, sharey=True)
    nxc.plot_degree_law(mean_tree(), ax=left)
    nxc.plot_degree_law(mean_tree(10), ax=right)
    assert all(left.viewLim.contains(*xy) for xy in find(left, "data").get_xydata())


@pytest.mark.parametrize("kind", ["tail", "pmf"])
def test_one_vertex(kind):
    ax = nxc.plot_degree_law(mean_tree(1), kind=kind)
    render(ax)
    assert legend_labels(ax)[0] == "n = 1: 100.0% leaves"


def drawn_tail(G, **options):
    ax = nxc.plot_degree_law(G, ax=plt.figure().gca(), **options)
    return ax.get_xlabel(), dict(find(ax, "data").get_xydata().tolist())


def naive_tail(degrees):
    degrees = list(dict(degrees).values())
    return {k: np.mean([d >= k for d in degrees]) for k in set(degrees) - {0}}


@pytest.mark.parametrize(
    "G",
    [
        nx.karate_club_graph(),
        nx.disjoint_union(nx.cycle_graph(3), nx.empty_graph(4)),
        nx.disjoint_union(nx.Graph([(0, 0), (0, 1)]), nx.empty_graph(4)),
        nx.MultiGraph([(0, 1), (0, 1), (2, 3), (4, 5)]),
        nx.grid_2d_graph(3, 4),
        nx.cycle_graph(4, nx.DiGraph),
        nx.scale_free_graph(60, seed=1),
        nx.MultiDiGraph([(1, 0), (1, 0), (2, 1)]),
        nx.gnc_graph(40, seed=1),
    ],
)
def test_any_graph_has_the_degrees_that_networkx_counts(G):
    total = "degree $k$", pytest.approx(naive_tail(G.degree))
    assert drawn_tail(G, degree="total") == total
    if G.is_directed():
        assert drawn_tail(G) == (
            "in-degree $k$",
            pytest.approx(naive_tail(G.in_degree)),
        )
    else:
        assert drawn_tail(G) == total


def test_in_degrees_point_at_the_older_end_in_any_form():
    G = nx.gnc_graph(40, seed=1)
    expected = drawn_tail(G)
    assert drawn_tail(nx.Graph(G), degree="in") == expected
    arrays = nxc.GraphArrays.from_networkx(G)
    assert drawn_tail(arrays) == expected
    assert drawn_tail(arrays, degree="total") == drawn_tail(G, degree="total")
    T = mean_tree(50)
    assert drawn_tail(nx.Graph(T.edges)) == drawn_tail(nx.DiGraph(T.edges).reverse())


def test_one_graph_with_cycles_makes_every_degree_total():
    graphs = [nx.star_graph(3), nx.star_graph(3), nx.cycle_graph(4)]
    assert drawn_tail(iter(graphs)) == ("degree $k$", {1: 1, 2: 0.25, 3: 0.25})


def test_a_fault_other_than_a_cycle_is_not_passed_over():
    G = grown([-1, 0, 0, 1], [0, 2, 1, 1])
    with pytest.raises(nxc.ParameterError, match="step"):
        nxc.plot_degree_law(G)
    with pytest.raises(nxc.ParameterError, match="degree='total'"):
        nxc.plot_degree_law(nx.MultiGraph([(0, 1), (0, 1)]), degree="in")


@pytest.mark.parametrize("kind", ["tail", "pmf"])
@pytest.mark.parametrize(
    "grow", [nxc.affine_forest, partial(nxc.cluster_free_graph, m=3)]
)
def test_the_law_of_total_degree_is_that_of_a_large_graph(grow, kind):
    G = grow(40_000, mass_mode="mean", create_using=nxc.GraphArrays, seed=1)
    ax = nxc.plot_degree_law(G, degree="total", kind=kind)
    data, law = (find(ax, gid).get_xydata()[:3] for gid in ("data", "law"))
    assert data == pytest.approx(law, rel=0.1)


def test_the_law_of_total_degree_starts_at_m():
    law = nxc.degree_law("free", m=3, beta=3, mass_mode="mean")
    ax = nxc.plot_degree_law(nx.barabasi_albert_graph(200, 3, seed=1), theory=law)
    k, share = find(ax, "law").get_data()
    assert share == pytest.approx(np.minimum(12 / (k * (k + 1)), 1))
    G = nxc.cluster_free_graph(
        200, 3, fitness=stats.beta(1, 5), mass_mode="mean", seed=1
    )
    ax = nxc.plot_degree_law(G, degree="total", ax=plt.figure().gca())
    k, share = find(ax, "law").get_data()
    assert share == pytest.approx(nxc.degree_law(G).sf(k - 4))


def test_the_graphs_may_be_called_trees_and_the_legend_left_out():
    ax = nxc.plot_degree_law(trees=mean_tree(50), legend=False)
    assert gids(ax) == ["data", "law"]
    assert ax.get_legend() is None


def test_three_curves_in_a_journal_column_are_all_named():
    ax = plt.figure(figsize=(3.4, 2.6), layout="constrained").gca()
    for eta in 0.3, 1, 4:
        nxc.plot_degree_law(mean_tree(eta=eta), label=f"η = {eta}", ax=ax)
    assert not legend_covers_something(ax)
    assert ax.get_legend().get_visible()
    assert [x.split(":")[0] for x in legend_labels(ax)[::2]] == [
        "η = 0.3",
        "η = 1",
        "η = 4",
    ]
    assert all("k^" in label for label in legend_labels(ax)[1::2])
    assert min(text.get_fontsize() for text in ax.get_legend().get_texts()) >= 7

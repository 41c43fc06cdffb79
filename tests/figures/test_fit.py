import io

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest

import nx_clustertree as nxc
from tests.figures.artists import find, legend_covers_something, legend_labels, render


def at_least(values, x):
    return pytest.approx([np.mean([value >= each for value in values]) for each in x])


def band(ax, x):
    """The low and high ends at each x."""
    outline = np.vstack([path.vertices for path in find(ax, "band").get_paths()])
    heights = [outline[outline[:, 0] == each, 1] for each in x]
    return np.array([[y.min(), y.max()] for y in heights]).T


def share_inside(ax):
    x, y = find(ax, "observed").get_data()
    low, high = band(ax, x)
    return np.mean((low <= y) & (y <= high))


def growth_values(G):
    step = dict(G.nodes(data="step"))
    depth = {}
    for v in sorted(G, key=step.get):
        depth[v] = max((depth[w] + 1 for w in G[v]), default=0)
    ages = [step[v] - step[w] for v, w in G.edges]
    return [k for _, k in G.in_degree], list(depth.values()), ages


def check_growth_panels(fit, graphs):
    figure, rng = nxc.plot_fit(fit, replicates=9, seed=1), np.random.default_rng(1)
    simulated = [fit.simulate(rng) for _ in range(9)]

    def values(each, i):
        listed = each if isinstance(each, list) else [each]
        return [x for G in listed for x in growth_values(G)[i]]

    for i, ax in enumerate(figure.axes[:3]):
        x, y = find(ax, "observed").get_data()
        assert y == at_least(values(graphs, i), x)
        assert x[y > 0].max() == max(values(graphs, i))
        x, y = find(ax, "median").get_data()
        tails = [at_least(values(each, i), x).expected for each in simulated]
        assert y == pytest.approx(np.median(tails, axis=0))
        ends = np.quantile(tails, [0.025, 0.975], axis=0)
        floor = 0.011 / len(values(graphs, i))  # a log axis has no 0
        assert band(ax, x) == pytest.approx(ends, abs=floor)
    return figure


@pytest.mark.parametrize(
    ("model", "grow"),
    [
        ("free", nxc.cluster_free_tree),
        ("leaf", nxc.cluster_leaf_tree),
        ("forest", nxc.affine_forest),
    ],
)
def test_growth_curves_are_those_of_the_data_and_the_simulations(model, grow):
    G = grow(150, rate=3, mass_mode="mean", seed=1)
    ax = check_growth_panels(nxc.fit_growth(G, model), G).axes[0]
    ax.figure.set_layout_engine("none")
    assert not legend_covers_something(ax)
    assert ax.get_legend().get_visible()
    assert legend_labels(ax)[0] == "observed"


def test_a_network_and_a_list():
    G = nxc.cluster_free_graph(100, 3, mass_mode="mean", seed=1)
    check_growth_panels(nxc.fit_growth(G), G)
    trees = [nxc.cluster_free_tree(n, mass_mode="mean", seed=n) for n in (20, 90)]
    check_growth_panels(nxc.fit_growth(trees), trees)


def test_a_list_with_an_empty_graph():
    graphs = [nx.DiGraph(), nxc.cluster_free_tree(25, mass_mode="mean", seed=1)]
    check_growth_panels(nxc.fit_growth(graphs), graphs)


def test_steps_below_one():
    G = nxc.cluster_free_tree(60, mass_mode="mean", seed=1)
    nx.set_node_attributes(G, {v: v / 128 for v in G}, "step")
    ax = check_growth_panels(nxc.fit_growth(G), G).axes[2]
    assert len(set(find(ax, "observed").get_ydata())) > 20


def test_a_steep_hump_is_drawn_relative_to_its_peak():
    G = nxc.cluster_free_tree(400, aging=nxc.Aging(-250, 2.5), mass_mode="mean", seed=1)
    fit = nxc.fit_growth(G, aging=True)
    ax = nxc.plot_fit(fit, replicates=2, seed=1).axes[-1]
    t, y = find(ax, "aging").get_data()
    logs = -fit.params["aging"].power * np.log(t) - fit.params["aging"].decay * t
    assert np.log(y) == pytest.approx(logs - logs.max())
    assert t[y.argmax()] == pytest.approx(100, abs=3)
    assert (y > ax.get_ylim()[0]).sum() > 30


def test_the_fitted_kernel_and_aging_span_the_data():
    G = nxc.cluster_free_tree(200, aging=nxc.Aging(0.5), mass_mode="mean", seed=1)
    fit = nxc.fit_growth(G, kernel=True, aging=True)
    *_, of_kernel, of_aging = nxc.plot_fit(fit, replicates=2, seed=1).axes
    degrees, _, ages = growth_values(G)
    for ax, name, seen in (of_kernel, "kernel", degrees), (of_aging, "aging", ages):
        x, y = find(ax, name).get_data()
        curve = fit.params[name](x)
        assert y == pytest.approx(curve / (curve.max() if name == "aging" else 1))
        assert (x[0], x[-1]) == (1, max(seen))


def test_wide_forks_have_a_panel():
    G = nxc.dirichlet_diffusion_tree(100, theta=2, seed=1)
    ax = nxc.plot_fit(nxc.fit_diffusion(G), replicates=2, seed=1).axes[2]
    x, y = find(ax, "observed").get_data()
    assert y == at_least([k for _, k in G.in_degree if k > 1], x)


def test_diffusion_curves_are_those_of_the_tree():
    text = "((((a:1,b:1):1,c:2):4,(d:3,e:3):3):2,f:8);"
    fit = nxc.fit_diffusion(nxc.read_newick(io.StringIO(text)))
    balance, depth, lineages = nxc.plot_fit(fit, replicates=5, seed=1).axes
    x, y = find(balance, "observed").get_data()
    assert [*x, *y] == pytest.approx([5, 6, 3 / 5, 5 / 6])
    x, y = find(depth, "observed").get_data()
    assert y == at_least([4, 4, 3, 3, 3, 1], x)
    x, y = find(lineages, "observed").get_data()
    assert y.tolist() == [1 + sum(h / 8 >= at for h in (8, 6, 3, 2, 1)) for at in x]
    assert lineages.xaxis_inverted()


@pytest.mark.parametrize("c", [0.1, 3])
def test_the_right_model_holds_the_data_in_its_bands(c):
    shares = []
    for seed in range(5):
        fit = nxc.fit_diffusion(nxc.dirichlet_diffusion_tree(100, c=c, seed=seed))
        axes = nxc.plot_fit(fit, replicates=40, seed=9).axes
        shares.append(list(map(share_inside, axes)))
    assert np.mean(shares, axis=0).min() > 0.8
    assert axes[2].get_xscale() == ("log" if c < 1 else "linear")


def test_a_wrong_model_does_not():
    rng = np.random.default_rng(1)
    recent = nx.DiGraph((v, rng.integers(max(v - 9, 0), v)) for v in range(1, 300))
    _, depth, age = nxc.plot_fit(nxc.fit_growth(recent), replicates=60, seed=2).axes
    assert max(share_inside(depth), share_inside(age)) < 0.3


def test_given_axes_and_a_fit_without_times():
    fit = nxc.fit_diffusion(nx.balanced_tree(2, 2), times=False)
    figure, axes = plt.subplots(2, 2)
    assert nxc.plot_fit(fit, replicates=2, axes=axes) is figure
    render(axes[0, 0])
    assert [ax.has_data() for ax in axes.flat] == [True, True, False, False]
    assert [ax.axison for ax in axes.flat] == [True, True, False, False]


def test_bad_input_is_refused_before_anything_is_drawn():
    G = nxc.cluster_free_tree(30, seed=1)
    with pytest.raises(nxc.ParameterError, match="result of fit_growth"):
        nxc.plot_fit(G)
    for name, bad in {"replicates": 1, "seed": "x", "axes": [1, 2, 3]}.items():
        with pytest.raises(nxc.ParameterError, match=name):
            nxc.plot_fit(nxc.fit_growth(G), **{name: bad})
    assert not plt.get_fignums()

"""Fits of networks and lists, and of kernels, aging and root weights."""

import itertools
import math
import pickle

import networkx as nx
import numpy as np
import pytest
from scipy import optimize

import nx_clustertree as nxc
from tests import evidence
from tests.fits import DROP
from tests.growth import naive_links as naive
from tests.growth.naive_likelihood import grown
from tests.growth.rules import GENERATORS, SHAPES, every_rule

PARTS = "kernel", "aging", "root_weight"
ALL = dict.fromkeys(PARTS, True)
TRUTH = {"exponent": 0.9, "at_zero": 2, "power": 0.7, "decay": 0.01, "root_weight": 1}
POSITIVE = "beta", "delta", "at_zero", "root_weight"


def truth(planting=None):
    return naive.Model(naive.power_kernel(0.9, 2), naive.aging(0.7, 0.01), 1, planting)


def numbers(fit):
    """The estimates, by the names of their intervals."""
    found = dict(fit.params)
    for part in "kernel", "aging":
        found |= vars(found[part]) if part in found else {}
    return {name: found[name] for name in fit.intervals}


def scorer(G, rule, fit):
    def f(at):
        params = fit.params | {k: at[k] for k in at.keys() & fit.params.keys()}
        if "kernel" in params:
            params["kernel"] = nxc.PowerKernel(at["exponent"], at["at_zero"])
        if "aging" in params:
            params["aging"] = nxc.Aging(at["power"], at["decay"])
        return nxc.growth_log_likelihood(G, rule, **params)

    return f


def highest(f, fit, **held):
    """An independent search, in units of each interval's width."""
    start = {name: x for name, x in numbers(fit).items() if name not in held}
    logs = np.array([name in POSITIVE for name in start])
    scale = lambda x: np.where(logs, np.log(np.where(logs, x, 1)), x)  # noqa: E731
    low, high = map(scale, np.transpose([fit.intervals[name] for name in start]))
    centre = scale(np.array(list(start.values())))

    def loss(x):
        x = centre + x * (high - low)
        at = dict(zip(start, np.where(logs, np.exp(x * logs), x), strict=True)) | held
        return -f(at | {"decay": max(at.get("decay", 0), 0)})

    least = -centre / (high - low) + 1e-9
    from_zero = ["decay", "beta"] if "delta" in fit.params else ["decay"]
    bounds = [
        (x if name in from_zero else -3, 3)
        for name, x in zip(start, least, strict=True)
    ]
    options = {"eps": 1e-6, "ftol": 1e-6}
    return -optimize.minimize(
        loss, 0 * centre, method="SLSQP", bounds=bounds, options=options
    ).fun


@pytest.mark.parametrize(
    ("m", "planting", "parts"),
    [
        (1, None, ["aging"]),
        (1, 0.3, ["kernel", "root_weight"]),
        (3, None, ["root_weight"]),
        *(
            pytest.param(m, planting, parts, marks=pytest.mark.exhaustive)
            for m, planting in [(1, None), (1, 0.3), (3, None)]
            for count in (1, 2, 3)
            for parts in itertools.combinations(PARTS, count)
            if "kernel" in parts or not planting
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:Values in x were outside bounds")  # old SLSQP
def test_estimates_and_intervals_are_those_of_the_likelihood(m, planting, parts):
    model, rule = truth(planting), "forest" if planting else "free"
    model.log_kernel = naive.power_kernel(1.0, 0.8)
    model.log_aging = model.log_aging if "aging" in parts else naive.aging()
    G = nxc.GraphArrays.from_networkx(model.grow(np.arange(1, 401) // 2, m))
    fit = nxc.fit_growth(G, rule, **dict.fromkeys(parts, True))
    f = scorer(G, rule, fit)
    assert f(numbers(fit)) == pytest.approx(fit.log_likelihood, abs=1e-7)
    assert highest(f, fit) < fit.log_likelihood + 1e-5
    assert fit.aic == pytest.approx(2 * len(fit.intervals) - 2 * fit.log_likelihood)
    for name, ends in fit.intervals.items():
        for end in filter(None, ends):
            drop = fit.log_likelihood - highest(f, fit, **{name: end})
            assert drop == pytest.approx(DROP, abs=2e-3)


def test_a_forests_shapes_have_the_same_intervals_by_either_likelihood():
    G = nxc.affine_forest(500, mass_mode="mean", seed=1)
    fit = nxc.fit_growth(G, "forest", root_weight=True)

    def profile(beta, delta, root_weight):
        return -nxc.growth_log_likelihood(
            G, "forest", beta=beta, delta=delta, root_weight=root_weight
        )

    for end in fit.intervals["beta"]:
        top = optimize.minimize(
            lambda x, end=end: profile(end, end / (1 + np.exp(x[0])), np.exp(x[1])),
            [0, 0],
        )
        assert fit.log_likelihood + top.fun == pytest.approx(DROP, abs=2e-3)
    for end in fit.intervals["delta"]:
        top = optimize.minimize(
            lambda x, end=end: profile(end * (1 + np.exp(x[0])), end, np.exp(x[1])),
            [0, 0],
        )
        assert fit.log_likelihood + top.fun == pytest.approx(DROP, abs=2e-3)


@pytest.mark.parametrize(
    ("m", "planting", "replicates"),
    [
        (1, None, 10),
        *(
            pytest.param(m, planting, 200, marks=pytest.mark.exhaustive)
            for m, planting in [(1, None), (1, 0.3), (3, None)]
        ),
    ],
)
def test_intervals_cover_the_truth_19_times_in_20(m, planting, replicates):
    model, rule = truth(planting), "forest" if planting else "free"
    graphs = (model.grow(np.arange(300), m, seed=seed) for seed in range(replicates))
    found = [nxc.fit_growth(G, rule, **ALL).intervals for G in graphs]
    for name, value in (TRUTH | ({"beta": 1.3} if planting else {})).items():
        covers = (each[name][0] <= value <= each[name][1] for each in found)
        evidence.assert_frequency(covers, 0.95)


def test_a_steep_hump_is_found():
    model = naive.Model(naive.power_kernel(0.5), naive.aging(-38, 0.38))
    fit = nxc.fit_growth(model.grow(np.arange(700)), kernel=True, aging=True)
    for name, value in ("power", -38), ("decay", 0.38), ("exponent", 0.5):
        low, high = fit.intervals[name]
        assert low - (high - low) / 2 < value < high + (high - low) / 2
        assert high - low < abs(value) * 1.5


def test_the_summary_compares_with_the_plain_model():
    G = truth().grow(np.arange(300))
    fit, plain = nxc.fit_growth(G, **ALL), nxc.fit_growth(G)
    assert list(fit.params) == [*PARTS, "mass_mode"]
    assert list(fit.intervals) == list(TRUTH)
    unweighted = nxc.fit_growth(G, kernel=True, aging=True)
    assert fit.alternatives == {
        "without root weight": (unweighted.log_likelihood, 4),
        "plain model": (plain.log_likelihood, 1),
        **plain.alternatives,
    }
    assert all(word in str(fit) for word in [*TRUTH, "plain model"])
    assert str(pickle.loads(pickle.dumps(fit))) == str(fit)


def test_a_networks_alternatives():
    G = nx.DiGraph(
        (max(edge), min(edge))
        for edge in nx.barabasi_albert_graph(300, 3, seed=1).edges
    )
    nx.set_node_attributes(G, {v: max(v - 3, 0) for v in G}, "step")
    fit = nxc.fit_growth(G)
    uniform = -sum(math.log(math.comb(v, 3)) for v in range(4, 300))
    by_degree = naive.Model(naive.linear_kernel(1, 3)).score(G)
    assert fit.alternatives == {
        "uniform attachment": (pytest.approx(uniform), 0),
        "Barabási–Albert": (pytest.approx(by_degree), 0),
    }
    assert fit.intervals["beta"][0] < 3 < fit.intervals["beta"][1] < 5


def test_what_the_data_cannot_identify_is_said():
    fit = nxc.fit_growth(nx.path_graph(30), kernel=True)
    assert fit.intervals["exponent"] == (-math.inf, math.inf)
    assert fit.intervals["at_zero"][1] == math.inf
    assert "cannot identify exponent" in fit.notes[0]
    assert "an upper limit on at_zero" in fit.notes[1]
    # Every vertex that can be picked is of one age.
    fit = nxc.fit_growth(grown([-1, 0, 0, 1, 0, 0, 1], [0] * 4 + [1] * 3), aging=True)
    assert fit.intervals["power"] == (-math.inf, math.inf)
    assert fit.intervals["decay"] == (0, math.inf)
    assert "cannot identify decay" in " ".join(fit.notes)


@pytest.mark.parametrize("G", [nx.path_graph(40), nx.star_graph(40), nx.path_graph(2)])
def test_a_graph_that_a_limit_explains_perfectly(G):
    fit = nxc.fit_growth(G, **ALL)
    assert -1e-6 < fit.log_likelihood <= 0
    assert all(any(name in note for note in fit.notes) for name in TRUTH)


@every_rule
@pytest.mark.parametrize("mass_mode", ["mean", "redrawn", "intrinsic"])
def test_a_list_shares_one_model(rule, mass_mode):
    graphs = evidence.trees(
        GENERATORS[rule], 6, 150, **SHAPES[rule], rate=30, mass_mode=mass_mode
    )
    fit = nxc.fit_growth(graphs, rule)
    total = sum(nxc.growth_log_likelihood(G, rule, **fit.params) for G in graphs)
    assert fit.log_likelihood == pytest.approx(total)
    for name, factor in itertools.product(fit.intervals, [0.99, 1.01]):
        moved = fit.params | {name: fit.params[name] * factor}
        assert nxc.growth_log_likelihood(graphs, rule, **moved) < total
    assert "900 vertices in 6 graphs" in fit.description
    simulated = fit.simulate(1, create_using=nxc.TreeArrays)
    for G, H in zip(graphs, simulated, strict=True):
        assert (G["step"] == H["step"]).all()


def test_errors_name_the_graph_of_a_list():
    path, mean = nx.path_graph(5), nxc.cluster_free_tree(9, mass_mode="mean", seed=1)
    for graphs, message in [
        ([], "a list of at least one"),
        ([path, "tree"], r"G\[1\]: "),
        ([path, grown([-1, 0, -1], [0, 1, 2])], r"G\[1\]: .*second root"),
        ([mean, nxc.cluster_free_tree(9, seed=1)], r"G\[1\]: its mass_mode is 'intr"),
    ]:
        with pytest.raises(nxc.ParameterError, match=message):
            nxc.fit_growth(graphs)
    with pytest.raises(nxc.ParameterError, match="cannot share one"):
        nxc.fit_growth([path, mean]).simulate(create_using=nx.DiGraph())


def test_the_parts_need_mean_masses():
    G = nxc.cluster_free_tree(50, seed=1)
    for keywords in {"aging": True}, {"kernel": True, "mass_mode": "redrawn"}:
        with pytest.raises(nxc.ParameterError, match="mean masses only"):
            nxc.fit_growth(G, **keywords)
    assert "power" in nxc.fit_growth(G, aging=True, mass_mode="mean").intervals
    with pytest.raises(nxc.ParameterError, match="aging must be True or False"):
        nxc.fit_growth(None, aging=nxc.Aging(1))


def test_progress_is_shown_if_asked_for(capsys):
    pytest.importorskip("tqdm")
    G = nx.barabasi_albert_graph(50, 1, seed=1)
    nxc.fit_growth(G, kernel=True)
    assert not capsys.readouterr().err
    nxc.fit_growth(G, kernel=True, progress=True)
    assert "interval" in capsys.readouterr().err


@pytest.mark.parametrize("first_step", [1, 4])
@pytest.mark.parametrize("m", [1, np.arange(120) % 4])
def test_a_simulation_keeps_the_gaps_and_the_numbers_of_links(m, first_step):
    """Without the gaps, links would cross them and be all but impossible."""
    steps = np.cumsum(np.tile([1, 1, 1000], 40)) - 50
    G = naive.Model(naive.power_kernel(0), naive.aging(0, 0.02)).grow(steps, m)
    nx.set_node_attributes(G, dict.fromkeys(range(first_step), steps[0]), "step")
    fit = nxc.fit_growth(G, aging=True)
    H = fit.simulate(1)
    assert dict(H.nodes(data="step")) == dict(G.nodes(data="step"))
    assert dict(H.out_degree) == dict(G.out_degree)
    assert set(H.edges) != set(G.edges)
    found = nxc.growth_log_likelihood(H, "free", **fit.params)
    assert found == pytest.approx(fit.log_likelihood, rel=0.4)


@pytest.mark.parametrize("generator", [nxc.cluster_free_tree, nxc.affine_forest])
def test_params_go_straight_to_the_generator(generator):
    parts = {"kernel": nxc.PowerKernel(0.9, 2), "aging": nxc.Aging(0.7, 0.01)}
    G = generator(600, **parts, root_weight=0.2, rate=0.5, mass_mode="mean", seed=1)
    fit = nxc.fit_growth(G, generator, **ALL)
    for name, value in (TRUTH | {"root_weight": 0.2}).items():
        low, high = fit.intervals[name]
        assert low - (high - low) < value < high + (high - low)
    assert generator(50, **fit.params).graph["aging"].startswith("Aging(")
    assert ["rate=0.5" in note or "rate=0.4" in note for note in fit.notes] == [True]
    notes = " ".join(nxc.fit_growth(G, generator, kernel=True).notes)
    assert "aging=Aging(0.7, 0.01), which this fit leaves out" in notes
    assert "root_weight=True" in notes
    assert "kernel=" not in notes


@pytest.mark.parametrize("scorer", [nxc.fit_growth, nxc.growth_log_likelihood])
def test_records_that_need_mean_masses_to_be_named(scorer):
    for G, rule, message in [
        (nxc.cluster_free_graph(40, 2, seed=1), "free", "mean masses only"),
        (nxc.cluster_free_tree(40, aging=nxc.Aging(1), seed=1), "free", "masses only"),
        (nxc.cluster_leaf_tree(40, leaf_choice="uniform", seed=1), "leaf", "uniform"),
    ]:
        with pytest.raises(nxc.ParameterError, match=f"{message}.*mass_mode='mean'"):
            scorer(G, rule)
        bare = nx.DiGraph(G.edges)
        nx.set_node_attributes(bare, dict(G.nodes(data="step")), "step")
        scores = scorer(G, rule, mass_mode="mean"), scorer(bare, rule)
        named, unrecorded = (getattr(x, "log_likelihood", x) for x in scores)
        assert named == pytest.approx(unrecorded)


def test_an_end_that_another_limit_would_set_is_infinite():
    """With uniform attachment, only the ratio of the root weight to beta matters."""
    G = nxc.cluster_free_tree(200, eta=0, root_weight=9, mass_mode="mean", seed=1)
    fit = nxc.fit_growth(G, root_weight=True)
    assert fit.params["eta"] == 1
    assert fit.intervals["beta"][1] == fit.intervals["root_weight"][1] == math.inf


def test_a_ledger_is_not_sent_in_a_circle():
    G = nxc.cluster_leaf_graph(60, 2, rate=3, mass_mode="mean", seed=1)
    for rule in "leaf", "forest":
        with pytest.raises(nxc.ParameterError, match=f"{rule} networks have no like"):
            nxc.fit_growth(G, rule)
    notes = " ".join(nxc.fit_growth(G).notes)
    assert "leaf networks have no likelihood" in notes
    assert "model='leaf'" not in notes


def test_given_roots_are_scored_after_the_record_is_lost(tmp_path):
    G = nxc.cluster_free_graph(60, np.sign(np.arange(60) % 5), mass_mode="mean", seed=1)
    nx.write_gexf(G, tmp_path / "G.gexf")
    H = nx.read_gexf(tmp_path / "G.gexf")
    with pytest.raises(nxc.ParameterError, match="or model='cluster_free_graph'"):
        nxc.fit_growth(H, mass_mode="mean")
    fit = nxc.fit_growth(H, "cluster_free_graph", mass_mode="mean")
    assert fit.log_likelihood == pytest.approx(nxc.fit_growth(G).log_likelihood)


def test_a_network_is_checked():
    G = nxc.cluster_free_graph(300, 3, aging=nxc.Aging(1), mass_mode="mean", seed=1)
    assert "median_parent_age" in nxc.fit_growth(G).check(40, seed=1).misses
    assert len(nxc.fit_growth(G, aging=True).check(40, seed=1).misses) < 2


def test_a_list_may_mix_networks_with_trees_and_hold_tiny_ones():
    graphs = [
        nxc.cluster_free_graph(n, 2, mass_mode="mean", seed=n) for n in (0, 1, 2, 90)
    ]
    fit = nxc.fit_growth([*graphs, grown([-1, 0, -1, 2], range(4))], aging=True)
    assert [H.number_of_edges() for H in fit.simulate(1)] == [0, 0, 1, 177, 2]
    assert "leaves" in fit.check(5, seed=1)

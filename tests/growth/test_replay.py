"""Graphs large enough for the samplers' blocks, bounds and deep sum trees.

Each wave is drawn again several times, naively, from the graph as it stood. If the real
wave has the same law, then its rank among those is uniform, by any statistic.
"""

import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests import evidence
from tests.growth.naive_growth import log, log_masses, log_scales
from tests.growth.twin import MODES, grown, in_turn, link_matrix

RIVALS = 7


class Replay:
    def __init__(
        self, A, rule, *, eta=1, beta=1, delta=None, m=1, law="gamma",
        mass_mode="intrinsic", leaf_choice="cluster", kernel=None, aging=None,
        root_weight=None, **_,
    ):  # fmt: skip
        self.rng, self.m = np.random.default_rng(1), m
        self.rule = "uniform" if leaf_choice == "uniform" else rule
        self.law = law if mass_mode == "redrawn" else "mean"
        self.step, (self.source, self.target) = A["step"], A.edges.T
        self.is_root = np.bincount(self.source, minlength=len(A)) == 0
        delta = beta if delta is None else delta
        self.parts = eta, delta, kernel, aging, root_weight

        f = A["fitness"] if "fitness" in A else np.ones(len(A))
        self.member, self.own = eta * f[self.target], delta * f
        self.planting = (beta - delta) * f
        if mass_mode == "intrinsic":
            self.member = A.edge_data.get("mass", A["mass"][self.source])
            members = np.bincount(self.target, self.member, len(A))
            self.own = (A["cluster_mass"] - members).clip(0)
            self.planting = A["planting_mass"] if rule == "forest" else self.planting

    def log_weights(self, v):
        """One row for each rival of the wave that v begins. Planting comes last."""
        old = self.source < v
        source, target = self.source[old], self.target[old]
        k, age = np.bincount(target, minlength=v), self.step[v] - self.step[:v]
        scale, aged = log_scales(k, age, self.is_root[:v], *self.parts)
        weights = scale + log(self.own[:v] + np.bincount(target, self.member[old], v))
        planting = np.logaddexp.reduce(aged + log(self.planting[:v]))
        weights = np.tile([*weights, planting], (RIVALS, 1))
        if self.law != "mean":  # a closed law, whose shapes add
            shapes = np.where(weights > -np.inf, np.exp(weights.clip(-600)), 0)
            weights = log_masses(shapes, self.law, self.rng)
        if self.rule in ("free", "forest"):
            return weights, k
        leaves = np.tile(log([*(1.0 * (k == 0)), 0]), (RIVALS, 1))
        if self.rule == "leaf" and len(source):
            leaf, cluster = source[k[source] == 0], target[k[source] == 0]
            parts = weights[:, cluster] - np.log(np.bincount(cluster)[cluster])
            leaves[:] = -np.inf
            np.logaddexp.at(leaves, (slice(None), leaf), parts)
        return leaves, k

    def counts(self, v, end, weights):
        """How often each target was picked, by the real wave and then by each rival."""
        in_wave = (self.source >= v) & (self.source < end)
        real = np.bincount(self.target[in_wave], minlength=v + 1)
        real[v] = self.is_root[v:end].sum()
        assert len(real) == v + 1
        assert (weights[0, real > 0] > -np.inf).all()

        # The first m to finish an exponential race are a successive sample.
        runners = np.flatnonzero(weights[0] > -np.inf)
        m = min(self.m, len(runners))
        assert real.sum() == m * (end - v)
        times = log(self.rng.standard_exponential((RIVALS, end - v, len(runners))))
        times -= weights[:, None, runners]
        picks = runners[times.argpartition(m - 1)[..., :m]].reshape(RIVALS, -1)
        return np.array([real, *(np.bincount(row, minlength=v + 1) for row in picks)])

    def ranks(self):
        starts = np.flatnonzero(np.diff(self.step)) + 1
        for v, end in zip(starts, [*starts[1:], len(self.step)], strict=True):
            weights, k = self.log_weights(v)
            counts = self.counts(v, end, weights)
            scores = np.array(
                [
                    counts @ np.arange(v + 1),
                    counts @ np.minimum([*k, 0], 30),
                    counts @ np.minimum(np.arange(v + 1)[::-1], 30),
                    counts @ (self.own[: v + 1] > np.median(self.own[:50])),
                    (counts > 0).sum(axis=1),
                    counts[:, v],
                ]
            )
            scores = scores + self.rng.random(scores.shape)  # to break ties
            yield (scores < scores[:, :1]).sum(axis=1)


def assert_replays(rule, n, **keywords):
    keywords = {"beta": 1, **keywords}
    [A] = grown(rule, 1, n, **keywords)
    assert link_matrix(A).sum() == len(A.edges)
    uniform = dict.fromkeys(range(RIVALS + 1), 1 / (RIVALS + 1))
    for ranks in zip(*Replay(A, rule, **keywords).ranks(), strict=True):
        evidence.assert_follows(ranks, uniform)
        assert stats.ttest_1samp(ranks, RIVALS / 2).pvalue > evidence.THRESHOLD


FIT = {"fitness": stats.lognorm(1)}
HUMP = nxc.Aging(-38, 3.8)
CASES = {
    "links": ("free", {"m": 3}),
    "links, waves": ("free", {"m": 2, "rate": 3, "eta": 2.5, **FIT}),
    "links, Lévy": ("free", {"m": 4, "rate": 2, "law": "levy"}),
    "links, one hub": ("free", {"m": 3, "fitness": stats.lognorm(12)}),
    "many links": ("free", {"m": 1000, "arrivals": [1350] + [1] * 149}),
    "ledger": ("leaf", {"m": 2, "rate": 5, "beta": 0}),
    "ledger, fitness": ("leaf", {"m": 3, "rate": 5, "law": "levy", **FIT}),
    "ledger, tiny shapes": ("leaf", {"m": 2, "rate": 4, "eta": 0.05, "beta": 0}),
    "ledger, uniform": ("leaf", {"m": 2, "rate": 5, "leaf_choice": "uniform"}),
    "more links than leaves": ("leaf", {"m": 6, "rate": 5}),
    "kernel": ("free", {"kernel": nxc.PowerKernel(0.5, 2), "rate": 2, **FIT}),
    "superlinear": ("free", {"kernel": nxc.PowerKernel(2.5), "m": 3}),
    "kernel to 0": ("free", {"kernel": lambda k: max(4 - k, 0), "m": 2}),
    "power aging": ("free", {"aging": nxc.Aging(1.2), "root_weight": 0.3, "rate": 2}),
    "rising aging": ("free", {"aging": nxc.Aging(-2), "m": 2}),
    "hump": ("free", {"aging": HUMP, "rate": 2}),
    "hump, links": ("free", {"aging": HUMP, "m": 3, **FIT}),
    "window": ("free", {"aging": lambda t: t <= 20, "m": 2, "rate": 2}),
    "ripples": ("free", {"aging": lambda t: (t % 7 == 1) + 0.1 / t, "rate": 2}),
    "forest": (
        "forest",
        {
            "delta": 0.6,
            "aging": nxc.Aging(-1, 0.05),
            "rate": 2,
            "root_weight": 4,
            **FIT,
        },
    ),
    "forest, kernel": ("forest", {"delta": 0.6, "kernel": nxc.PowerKernel(1.2)}),
}


@pytest.mark.parametrize(("name", "mode"), in_turn(CASES, MODES))
def test_every_wave_follows_the_model(name, mode):
    rule, keywords = CASES[name]
    assert_replays(rule, 1500, mass_mode=mode, **keywords)


@pytest.mark.parametrize("mode", MODES[:2])
@pytest.mark.parametrize("m", [1, 3])
def test_gaps_across_which_every_factor_underflows(m, mode):
    keywords = {"aging": nxc.Aging(decay=1), "rate": 1e-6, "mass_mode": mode}
    assert_replays("free", 600, m=m, **keywords)


DOMINATED = {
    "tiny shapes": ("free", {"eta": 1e-6, "beta": 1e-6}),
    "heavy tails": ("free", {"law": nxc.Stable(0.05)}),
    "superlinear": ("free", {"kernel": nxc.PowerKernel(1000)}),
    "heavy hump": ("free", {"aging": HUMP, "law": nxc.Stable(0.05)}),
    "tiny leaves": ("leaf", {"eta": 1e-6}),
    "long gaps": ("free", {"aging": nxc.Aging(decay=1), "rate": 1e-6}),
    "heavy leaves": ("leaf", {"law": nxc.Stable(0.05)}),
}


@pytest.mark.parametrize(("name", "mode"), in_turn(DOMINATED, MODES))
def test_a_dominant_cluster_neither_stalls_nor_costs_a_link(name, mode):
    rule, keywords = DOMINATED[name]
    [A] = grown(rule, 1, 1500, m=4, mass_mode=mode, **{"rate": 6, **keywords})
    source, target = A.edges.T
    assert link_matrix(A).sum() == len(A.edges)
    born = A["step"].searchsorted(A["step"])  # how many each vertex saw
    first_child = np.full(len(A), len(A))
    np.minimum.at(first_child, target, source)
    deep = np.sort(first_child).searchsorted(born) if rule == "leaf" else 0
    assert np.array_equal(np.bincount(source), np.minimum(born - deep, 4))

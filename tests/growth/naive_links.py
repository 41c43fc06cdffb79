"""Mean masses with a kernel, aging and a root weight, by direct sums in logarithms.

This shares no code with the package. A kernel and an aging are given as their logs.
"""

import itertools
import math

import networkx as nx
import numpy as np
from scipy.special import logsumexp


def power_kernel(exponent, at_zero=1.0):
    return lambda k: np.where(k, exponent * np.log(k + (k == 0)), math.log(at_zero))


def linear_kernel(eta, delta):
    return lambda k: np.log(eta * k + delta)


def aging(power=0.0, decay=0.0):
    return lambda age: -power * np.log(age) - decay * (age - 1)


class Model:
    def __init__(self, log_kernel, log_aging=None, root_weight=None, planting=None):
        self.log_kernel, self.log_aging = log_kernel, log_aging or aging()
        self.root_weight, self.planting = root_weight, planting

    def weigh(self, links, steps, fitness, now):
        """The log weights of the vertices born before `now`, and that of planting."""
        old = int(np.searchsorted(steps, now))
        targets = list(itertools.chain(*links[:old]))
        degree = np.bincount(np.array(targets, int), minlength=old)
        aged = self.log_aging(now - steps[:old])
        logs = self.log_kernel(degree) + aged
        if self.root_weight:
            logs[[not each for each in links[:old]]] = math.log(self.root_weight)
        scale = np.log(fitness[:old])
        if not self.planting:
            return logs + scale, -math.inf
        return logs + scale, math.log(self.planting) + logsumexp(aged + scale)

    def score(self, G, given=None):
        """G has the vertices 0 … n−1 in order of birth."""
        links = [list(G[v]) for v in range(len(G))]
        steps = np.array([G.nodes[v]["step"] for v in range(len(G))])
        fitness = np.array([G.nodes[v].get("fitness", 1.0) for v in range(len(G))])
        total = 0.0
        for v in range(given or np.count_nonzero(steps == steps[0]), len(G)):
            logs, planting = self.weigh(links, steps, fitness, steps[v])
            picks = [w for w in links[v] if w < len(logs)]
            if picks:
                total += any_order(np.append(logs, planting), picks)
            elif self.planting:
                whole = np.logaddexp(joining := logsumexp(logs), planting)
                total += (joining if links[v] else planting) - whole
        return total

    def grow(self, steps, m=1, fitness=None, seed=0):
        rng, steps, links = np.random.default_rng(seed), np.asarray(steps), [[]]
        scales = np.ones(len(steps)) if fitness is None else fitness
        for now, count in zip(
            steps[1:], np.broadcast_to(m, len(steps))[1:], strict=True
        ):
            logs = np.append(*self.weigh(links, steps, scales, now))
            order = np.argsort(-logs - rng.gumbel(size=len(logs)))[:count].tolist()
            links.append([w for w in order if w < len(logs) - 1 and logs[w] > -np.inf])
        G = nx.DiGraph()
        G.add_nodes_from((v, {"step": step}) for v, step in enumerate(steps.tolist()))
        G.add_edges_from((v, w) for v, targets in enumerate(links) for w in targets)
        if fitness is not None:
            nx.set_node_attributes(G, dict(enumerate(fitness)), "fitness")
        return G


def any_order(logs, picks):
    """The log probability that the first picks, without repeats, are these."""
    rest = np.logaddexp.reduce(np.delete(logs, picks))
    if (logs[picks] == -np.inf).any():
        return -math.inf
    orders = logs[np.array(list(itertools.permutations(picks)))]
    left = np.logaddexp(np.logaddexp.accumulate(orders, axis=1), rest)
    return np.logaddexp.reduce((orders - left).sum(axis=1))

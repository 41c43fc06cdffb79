"""The likelihood as the model defines it: slow, and sharing no code with ours."""

import itertools
import math

import networkx as nx
from scipy import stats


def grown(parents, steps):
    G = nx.DiGraph()
    G.add_nodes_from((v, {"step": step}) for v, step in enumerate(steps))
    G.add_edges_from((v, p) for v, p in enumerate(parents) if p >= 0)
    return G


def all_parents(first, steps):
    """Every way on from the first step, whether or not a rule allows it."""
    choices = [range(-1, steps.index(step)) for step in steps[len(first) :]]
    return [(*first, *rest) for rest in itertools.product(*choices)]


def growth(G, rule, eta, beta, delta, mass_mode):
    """Replay the growth, and weigh every cluster at every step."""
    step = dict(G.nodes(data="step"))
    fitness = dict(G.nodes(data="fitness", default=1.0))
    parent = {v: next(iter(G[v]), None) for v in G}
    delta = beta if delta is None else delta
    total = 0.0

    if mass_mode == "intrinsic":
        mass = dict(G.nodes(data="mass"))
        own = {
            v: G.nodes[v]["cluster_mass"] - sum(mass[w] for w in G.pred[v]) for v in G
        }
        planting = dict(G.nodes(data="planting_mass", default=0.0))
    shapes = (
        {v: eta * fitness.get(parent[v], 1.0) for v in G},
        {v: delta * fitness[v] for v in G},
        {v: (beta - delta) * fitness[v] for v in G},
    )
    if mass_mode == "intrinsic":
        for values, shape in zip((mass, own, planting), shapes, strict=True):
            present = [v for v in G if shape[v] and v >= G.graph.get("initial_size", 0)]
            total += stats.gamma.logpdf(
                [values[v] for v in present], [shape[v] for v in present]
            ).sum()
    else:
        mass, own, planting = shapes

    first = step[G.graph.get("initial_size", 1) - 1]
    for now in sorted(now for now in set(step.values()) if now > first):
        old = [v for v in G if step[v] < now]
        wave = [v for v in G if step[v] == now]
        members = {v: [w for w in G.pred[v] if step[w] < now] for v in old}
        weight = {v: own[v] + sum(mass[w] for w in members[v]) for v in old}
        picks = [parent[v] for v in wave]
        if rule == "forest":
            weight[None] = sum(planting[v] for v in old)
        if rule == "leaf" and len(old) > 1:
            leaves = {v: [w for w in members[v] if not members[w]] for v in old}
            weight = {v: weight[v] for v in old if leaves[v]}
            if any(p not in members or members[p] for p in picks):
                return -math.inf
            picks = [parent[p] for p in picks]
            total -= sum(math.log(len(leaves[v])) for v in picks)
        elif rule == "leaf":
            weight = {old[0]: 1.0}
        whole = sum(weight.values())
        if mass_mode != "redrawn":  # a parent of the same step counts as any parent
            joining = whole - weight.get(None, 0)
            weight |= dict.fromkeys(wave, joining)
        if not all(weight.get(pick) for pick in picks):
            return -math.inf
        if mass_mode == "redrawn":  # a moment of the Dirichlet distribution
            total += math.lgamma(whole) - math.lgamma(whole + len(wave))
            for v in set(picks):
                total += math.lgamma(weight[v] + picks.count(v))
                total -= math.lgamma(weight[v])
        else:
            total += sum(math.log(weight[pick] / whole) for pick in picks)
    return total

"""The likelihoods as the models define them: slow, and sharing no code with ours."""

import itertools
import math

import networkx as nx
from scipy import integrate, stats


def grown(parents, steps):
    G = nx.DiGraph()
    G.add_nodes_from((v, {"step": step}) for v, step in enumerate(steps))
    G.add_edges_from((v, p) for v, p in enumerate(parents) if p >= 0)
    return G


def all_parents(first, steps):
    """Every way on from the first step, whether or not a rule allows it."""
    choices = [range(-1, v) for v in range(len(first), len(steps))]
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
            present = [v for v in G if shape[v]]
            total += stats.gamma.logpdf(
                [values[v] for v in present], [shape[v] for v in present]
            ).sum()
    else:
        mass, own, planting = shapes

    for now in sorted(set(step.values()))[1:]:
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
        if not all(weight.get(pick) for pick in picks):
            return -math.inf
        whole = sum(weight.values())
        if mass_mode == "redrawn":  # a moment of the Dirichlet distribution
            total += math.lgamma(whole) - math.lgamma(whole + len(wave))
            for v in set(picks):
                total += math.lgamma(weight[v] + picks.count(v))
                total -= math.lgamma(weight[v])
        else:
            total += sum(math.log(weight[pick] / whole) for pick in picks)
    return total


def all_topologies(tips):
    """Every labelled binary tree, as nested pairs with the first tip on the left."""
    first, *rest = tips
    if not rest:
        yield first
    for size in range(len(rest)):
        for left in itertools.combinations(rest, size):
            right = [tip for tip in rest if tip not in left]
            yield from itertools.product(
                all_topologies([first, *left]), all_topologies(right)
            )


def from_pairs(top):
    G, waiting = nx.DiGraph(), [top]
    while waiting:
        if isinstance(pair := waiting.pop(), tuple):
            G.add_edges_from((side, pair) for side in pair)
            waiting += pair
    return G


def diffusion(G, a, rho):
    """Let the individuals walk one by one, in the order of their labels."""
    time, total = dict(G.nodes(data="time")), 0.0
    origin = next(v for v in G if not G[v])
    passed = dict.fromkeys(G, 0)
    for count, tip in enumerate(sorted(v for v in G if not G.pred[v])):
        path = nx.shortest_path(G, tip, origin)[::-1]
        for u, v in itertools.pairwise(path if count else []):
            m = passed[v]
            factor = math.prod((i + a) / (i + 1 + 2 * a) for i in range(1, m))
            if m:
                total -= factor * integrate.quad(rho, time[u], time[v])[0]
            if u != origin and 0 < m < passed[u]:
                total += math.log((m + a) / (passed[u] + 2 * a))
            if not m:
                m = passed[u]
                factor = math.prod((i + a) / (i + 1 + 2 * a) for i in range(1, m))
                total += math.log(factor * rho(time[u]))
                break
        for v in path:
            passed[v] += 1
    return total

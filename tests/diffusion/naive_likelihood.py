"""The likelihood as the model defines it: slow, and sharing no code with ours."""

import itertools
import math

import networkx as nx
from scipy import integrate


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


def diffusion(G, a, rho, theta=None):
    """Let the individuals walk one by one, in the order of their labels."""
    theta = 2 * a if theta is None else theta
    time, total = dict(G.nodes(data="time")), 0.0
    origin = next(v for v in G if not G[v])
    passed = dict.fromkeys(G, 0)
    for count, tip in enumerate(sorted(v for v in G if not G.pred[v])):
        path = nx.shortest_path(G, tip, origin)[::-1]
        for u, v in itertools.pairwise(path if count else []):
            m = passed[v]
            factor = math.prod((i + a) / (i + 1 + theta) for i in range(1, m))
            if m:
                total -= factor * integrate.quad(rho, time[u], time[v])[0]
            taken = sum(passed[w] > 0 for w in G.pred[u])
            if taken > 1:
                total += math.log(
                    (m + a if m else theta - a * taken) / (passed[u] + theta)
                )
                if not m:
                    break
            if not m:
                m = passed[u]
                factor = math.prod((i + a) / (i + 1 + theta) for i in range(1, m))
                total += math.log(factor * rho(time[u]))
                break
        for v in path:
            passed[v] += 1
    return total

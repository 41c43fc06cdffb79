"""How far does an epidemic spread on a scale-free network?

This is an ordinary networkx script. To have its graphs grown by nx_clustertree, run

    NETWORKX_BACKEND_PRIORITY_GENERATORS=clustertree python epidemic.py
"""

import random
import statistics

import networkx as nx


def outbreak(G, transmission):
    """The number ever infected. Each case has one chance to infect each neighbour."""
    infectious = random.sample(list(G), 5)
    infected = set(infectious)
    while infectious:
        for neighbour in G[infectious.pop()]:
            if neighbour not in infected and random.random() < transmission:
                infected.add(neighbour)
                infectious.append(neighbour)
    return len(infected)


def outbreaks(n, transmission, runs):
    return [outbreak(nx.barabasi_albert_graph(n, 5), transmission) for _ in range(runs)]


if __name__ == "__main__":
    random.seed(1)
    for transmission in 0.05, 0.1, 0.2:
        mean = statistics.mean(outbreaks(2000, transmission, runs=10))
        print(f"transmission {transmission:.2f}: {mean / 2000:.0%} infected")

"""Tree files and tables. The peers that read files build no networkx graph."""

import io
from functools import partial

import dendropy
import networkx as nx
import numpy as np
import treeswift
from Bio import Phylo

import nx_clustertree as nxc

from .harness import Case


def reading(read, text, **keywords):
    return lambda: read(io.StringIO(text), **keywords)


def newick_cases(tips):
    G = nxc.dirichlet_diffusion_tree(tips, c=2, seed=1)
    text = nxc.to_newick(G)
    name, ours = f"read_newick, {tips:,} tips", reading(nxc.read_newick, text)
    yield Case(name, ours, "TreeSwift", partial(treeswift.read_tree_newick, text))
    yield Case(name, ours, "Biopython", reading(Phylo.read, text, format="newick"))
    write = treeswift.read_tree_newick(text).newick
    name = f"to_newick, {tips:,} tips"
    yield Case(name, partial(nxc.to_newick, G), "TreeSwift", write)


def nexus_cases(tips, count):
    """A posterior sample as BEAST writes it, with a rate on every branch."""
    tree = nxc.to_newick(nxc.dirichlet_diffusion_tree(tips, c=2, seed=1))
    trees = f"tree t = [&R] {tree.replace(':', '[&rate=0.98765]:')}\n" * count
    table = ",".join(f"{v} species_{v}" for v in range(tips))
    text = f"#NEXUS\nbegin trees; translate {table};\n{trees}end;"
    yield Case(
        f"read_nexus, the last of {count} trees of {tips:,} tips",
        reading(nxc.read_nexus, text, index=count - 1),
        "DendroPy",
        partial(dendropy.Tree.get, data=text, schema="nexus", tree_offset=count - 1),
    )


def unchecked_graph(ids, parents, times):
    G = nx.DiGraph()
    G.add_nodes_from((v, {"time": time}) for v, time in zip(ids, times, strict=True))
    G.add_edges_from(zip(ids[1:], parents[1:], strict=True))
    return G


def table_cases(n):
    parent = nxc.cluster_free_tree(n, create_using=nxc.TreeArrays, seed=1).parent
    numbers, parents = list(range(n)), parent.tolist()
    words = [f"post_{v}" for v in numbers]
    tables = {
        "integers": (numbers, parents, numbers),
        "text ids": (words, [None] + [words[v] for v in parents[1:]], numbers),
        "datetimes": (numbers, parents, np.datetime64("2020", "s") + np.arange(n)),
    }
    for kind, columns in tables.items():
        peer = "networkx, with no checks", partial(unchecked_graph, *columns)
        name = f"from_table, {n:,}, {kind}"
        yield Case(name, partial(nxc.from_table, *columns), *peer)


def cases():
    yield from newick_cases(10**5)
    yield from nexus_cases(500, 100)
    yield from table_cases(10**3)
    yield from table_cases(10**6)

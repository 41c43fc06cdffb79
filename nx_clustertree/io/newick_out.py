"""Writing Newick text."""

import re
from typing import Any

import numpy as np

from ..core.checks import refuse
from ..trees.columns import to_values
from ..trees.rooted import AnyTree, Rooted

# The standard reads an unquoted underscore as a space, so those are quoted too.
_NEEDS_QUOTES = re.compile(r"""[\s()\[\]{}'":;,=\\_]""")


def to_newick(G: AnyTree) -> str:
    """Write a tree as Newick text, or a forest with one tree to a line.

    Parameters
    ----------
    G : networkx graph or TreeArrays
        Any tree or forest. Its vertices are written by ``name`` if any has one, and
        else by label. Each edge's ``length`` is written in full precision.

    Returns
    -------
    str
        With children in order of birth, and labels quoted as needed.

    Raises
    ------
    ParameterError
        If `G` is not a forest, or a length is not a finite number.

    See Also
    --------
    read_newick, to_linkage

    Examples
    --------
    >>> G = nx.DiGraph()
    >>> G.add_edge("emu", "birds", length=1e-12)
    >>> G.add_edge("Darwin's rhea", "birds", length=2.5)
    >>> print(nxc.to_newick(G))
    (emu:1e-12,'Darwin''s rhea':2.5)birds;
    """
    tree = Rooted(G)
    endings = _endings(tree)
    # Lists of siblings, linked in order of birth. The roots are the children of −1.
    parent = tree.parent.tolist()
    first_child, next_sibling = [-1] * (len(tree) + 1), [-1] * len(tree)
    for v in reversed(range(len(tree))):
        next_sibling[v], first_child[parent[v]] = first_child[parent[v]], v

    pieces, v = [], first_child[-1]
    while v >= 0:
        while first_child[v] >= 0:
            pieces.append("(")
            v = first_child[v]
        while next_sibling[v] < 0 and parent[v] >= 0:
            pieces += endings[v], ")"
            v = parent[v]
        pieces += endings[v], "," if parent[v] >= 0 else ";\n"
        v = next_sibling[v]
    return "".join(pieces).removesuffix("\n")


def _endings(tree: Rooted) -> list[str]:
    """Each vertex's label and length."""
    names = tree.column("name")
    labels = tree.labels if names is None else to_values(names)
    endings = [str(x) if type(x) is int else _quoted(x) for x in labels]
    if (length := tree.numbers("length", edge=True)) is not None:
        written = np.flatnonzero((tree.parent >= 0) & ~np.isnan(length))
        if (infinite := np.isinf(length[written])).any():
            v = int(written[infinite.argmax()])
            raise refuse(f"the length above {tree.name(v)}", "finite", length.item(v))
        for v, value in zip(written.tolist(), length[written].tolist(), strict=True):
            endings[v] += f":{value!r}"
    # Readers skip a bare ';', which would shift the index of every later tree.
    for v in np.flatnonzero((tree.parent < 0) & (tree.in_degree == 0)).tolist():
        endings[v] = endings[v] or "''"
    return endings


def _quoted(label: Any) -> str:
    if label is None or (isinstance(label, float) and np.isnan(label)):
        return ""
    text = str(label)
    return "'" + text.replace("'", "''") + "'" if _NEEDS_QUOTES.search(text) else text

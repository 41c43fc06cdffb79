"""Newick text. DendroPy parses it."""

import io
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import networkx as nx
import numpy as np

from ...core import checks
from ...core.checks import ParameterError, refuse
from ...trees.arrays import TreeArrays
from ...trees.columns import to_column, to_values
from ...trees.rooted import AnyTree, Rooted
from ...trees.to_graph import collector_paused
from ...trees.walks import renumber
from ..dated import heights_from_tips

# The standard reads an unquoted underscore as a space, so those are quoted too.
_NEEDS_QUOTES = re.compile(r"""[\s()\[\]{}'":;,=\\_]""")
_PITFALLS = re.compile(
    r"""
      (?<![^(),\s\]]) (?P<quoted> '(?:[^']|'')*+' )
    | \[[^]]*]  # a comment, in which nothing counts
    | (?P<last_comma> , ) (?=(?:\s|\[[^]]*])*+\))
    | (?P<two_lengths> :[-+.\w\s]*+: )
    """,
    re.VERBOSE,
)
_PADDING = "\0"
_changing_recursion_limit = threading.Lock()


def read_newick(path: str | os.PathLike[str] | TextIO, *, index: int = 0) -> nx.DiGraph:
    """Read a tree from a Newick file. This needs the extra ``phylo``.

    Parameters
    ----------
    path : path or open text file
        A file in UTF-8. For a string of Newick, pass ``io.StringIO(text)``.
    index : int, default 0
        Which of the file's trees to read.

    Returns
    -------
    networkx.DiGraph
        The tips are 0 … n−1 in the file's order, and each inner vertex is numbered
        above its children. Edges point from child to parent. Labels are kept as text
        in ``name``, and branch lengths in ``length``. If every branch has one, each
        vertex has a ``height``: its longest way down to a tip, in the file's units.
        A positive length on the root is a stem, and adds a vertex above it.

    Raises
    ------
    ParameterError
        If the file is not Newick, or has no tree at `index`.

    See Also
    --------
    to_newick, fit_diffusion

    Examples
    --------
    >>> import io
    >>> G = nxc.read_newick(io.StringIO("((emu:1,'kiwi, brown':1):2,hen:3);"))
    >>> G.nodes[1], G.nodes[4]
    ({'name': 'kiwi, brown', 'height': 0.0}, {'height': 3.0})
    >>> G.edges[3, 4]
    {'length': 2.0}
    """
    index = checks.whole("index", index)
    text = _read_text(path)
    with collector_paused():
        nodes = list(_parse(text, index).postorder_node_iter())[::-1]
    place = {id(node): v for v, node in enumerate(nodes)}
    parents = [place.get(id(node.parent_node), -1) for node in nodes]
    names = [(node.label or "").removesuffix(_PADDING) or None for node in nodes]
    lengths = [node.edge.length for node in nodes]
    for name, length in zip(names, lengths, strict=True):
        if length is not None:
            checks.number(f"the length above {name or 'an inner vertex'}", length)
    if (lengths[0] or 0) > 0:
        parents = [-1] + [v + 1 for v in parents]
        names, lengths = [None, *names], [None, *lengths]
    lengths[0] = 0.0

    parent, length = np.array(parents, np.int32), to_column(lengths)
    data = {"name": to_column(names)}
    if None not in lengths:
        data["height"] = heights_from_tips(parent, length)
    order = np.arange(len(parent))[::-1]
    order = order[np.argsort(np.isin(order, parent), kind="stable")]  # tips first
    return TreeArrays(
        renumber(parent, order),
        {name: column[order] for name, column in data.items()},
        {"length": length[order]},
    ).to_networkx()


def _read_text(path: Any) -> str:
    try:
        if hasattr(path, "read") and isinstance(text := path.read(), str):
            return text.removeprefix("\ufeff")
        is_newick = isinstance(path, str) and path.rstrip().endswith(";")
        if isinstance(path, str | os.PathLike) and not is_newick:
            return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ParameterError(f"save the Newick file as UTF-8 text: {error}") from None
    raise refuse("path", "a path or an open text file, such as io.StringIO(text)", path)


def _parse(text: str, index: int) -> Any:
    try:
        import dendropy
    except ImportError as error:
        raise ImportError(
            "read_newick needs DendroPy: pip install 'nx_clustertree[phylo]'"
        ) from error
    if not text.strip("; \t\r\n"):
        raise ParameterError("the Newick file is empty")
    if text.lstrip()[:6].upper() == "#NEXUS":
        raise ParameterError("the file is NEXUS: export its trees as Newick")
    trees = dendropy.Tree.yield_from_files(
        [io.StringIO(_PITFALLS.sub(_guarded, text))],
        "newick",
        preserve_underscores=True,
        suppress_leaf_node_taxa=True,  # plain labels, which may repeat
        extract_comment_metadata=False,
    )
    count = 0
    try:
        with _room_to_recurse(text.count("(")):
            for count, tree in enumerate(trees, 1):
                if count > index:
                    return tree
    except dendropy.utility.error.DataParseError as error:
        raise ParameterError(
            f"the file is not valid Newick at line {error.line_num}, column "
            f"{error.col_num}: {error.message[:200]} (a tree ends with ';', and a "
            "label with spaces or punctuation goes in single quotes)"
        ) from None
    if not count:
        raise ParameterError("the file holds no Newick tree, such as (a,b);")
    raise refuse("index", f"below {count}, the number of trees in the file", index)


def _guarded(match: re.Match[str]) -> str:
    """Keep from DendroPy what it would misread without a word.

    It drops the blank tip of ``(a,)``, takes the label ',' for a comma, and takes the
    support in ``a:1.5:90`` for the length.
    """
    quoted, last_comma, two_lengths = match.groups("")
    if two_lengths:
        line = match.string.count("\n", 0, match.start()) + 1
        raise ParameterError(
            f"a branch in line {line} has a second ':' in {two_lengths!r}: export the "
            "tree as plain Newick, with one length to a branch"
        )
    if last_comma:
        return f",'{_PADDING}'"
    return f"{quoted[:2]}{_PADDING}'" if len(quoted) == 3 else match[0]


@contextmanager
def _room_to_recurse(depth: int) -> Iterator[None]:
    """DendroPy calls itself at each bracket, which from Python 3.11 uses no C stack."""
    with _changing_recursion_limit:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + depth)
        try:
            yield
        finally:
            sys.setrecursionlimit(limit)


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
    endings = list(map(_quoted, tree.labels if names is None else to_values(names)))
    if (length := tree.numbers("length", edge=True)) is not None:
        written = np.flatnonzero((tree.parent >= 0) & ~np.isnan(length))
        for v, value in zip(written.tolist(), length[written].tolist(), strict=True):
            if abs(value) == np.inf:
                raise refuse(f"the length above {tree.name(v)}", "finite", value)
            endings[v] += f":{value!r}"
    return endings


def _quoted(label: Any) -> str:
    text = "" if label is None else str(label)
    return "'" + text.replace("'", "''") + "'" if _NEEDS_QUOTES.search(text) else text

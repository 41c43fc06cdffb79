"""Reading Newick text. DendroPy parses it."""

import io
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TextIO

import networkx as nx
import numpy as np

from ..core import checks
from ..core.checks import ParameterError, refuse
from ..core.runtime import collector_paused, optional_module
from ..trees.arrays import TreeArrays
from ..trees.columns import to_column
from ..trees.dated import heights_from_tips
from ..trees.walks import renumber

_PITFALLS = re.compile(
    r"""
      (?<![^(),\s\]]) (?P<quoted> '(?:[^']|'')*+' )
    | \[[^]]*+]?  # a comment, in which nothing counts
    | (?P<last_comma> , ) (?=(?:\s|\[[^][]*+])*+\))
    | (?P<two_lengths> :(?:[-+.\w\s]|\[[^][]*+])*+: )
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
    OSError, UnicodeDecodeError
        If it cannot be read as UTF-8 text.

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
    if isinstance(path, str | os.PathLike):
        return Path(path).read_text(encoding="utf-8-sig")
    if hasattr(path, "read") and isinstance(text := path.read(), str):
        return text.removeprefix("\ufeff")
    raise refuse("path", "a path or an open text file, such as io.StringIO(text)", path)


def _parse(text: str, index: int) -> Any:
    dendropy = optional_module("dendropy", "phylo")
    if not text.strip("; \t\r\n"):
        raise ParameterError("the Newick file is empty")
    if text.lstrip()[:6].upper() == "#NEXUS":
        raise ParameterError("the file is NEXUS: export its trees as Newick")
    trees = _tree_class(dendropy).yield_from_files(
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
            f"the file is not valid Newick at line {error.line_num}: "
            f"{error.message[:200]} (a tree ends with ';', and a "
            "label with spaces or punctuation goes in single quotes)"
        ) from None
    if not count:
        raise ParameterError("the file holds no Newick tree, such as (a,b);")
    raise refuse("index", f"below {count}, the number of trees in the file", index)


@cache
def _tree_class(dendropy: Any) -> Any:
    """DendroPy seeks each new child among its siblings: quadratic in a star."""

    def add_child(node: Any, child: Any) -> Any:
        child._parent_node = node
        node._child_nodes.append(child)
        return child

    node = type("Node", (dendropy.Node,), {"add_child": add_child})
    return type("Tree", (dendropy.Tree,), {"node_factory": staticmethod(node)})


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

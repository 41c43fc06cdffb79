"""Newick and NEXUS files as graphs."""

import math
import os
from typing import IO, Any, TypeAlias

import networkx as nx
import numpy as np

from ..core import checks
from ..core.checks import refuse
from ..core.runtime import collector_paused
from ..trees.arrays import reordered
from ..trees.columns import to_column
from ..trees.dated import heights_from_tips, without_negative_noise
from .parsing import parse_tree

Source: TypeAlias = str | os.PathLike[str] | IO[Any]


def read_newick(path: Source, *, index: int = 0) -> nx.DiGraph:
    """Read a tree from a Newick file. This needs the extra ``phylo``.

    Parameters
    ----------
    path : path or open file
        A file in UTF-8, which is decompressed if its name ends in ``.gz`` or ``.bz2``.
        For a string of Newick, pass ``io.StringIO(text)``.
    index : int, default 0
        Which of the file's trees to read.

    Returns
    -------
    networkx.DiGraph
        The tips are 0 … n−1 in the file's order, and each inner vertex is numbered
        above its children. Edges point from child to parent, and ``G.graph["root"]``
        is the root. Labels are kept as text in ``name``, and branch lengths in
        ``length``. If every branch has one, each vertex has a ``height``: its longest
        way down to a tip, in the file's units. A positive length on the root is a
        stem, and adds a vertex above it.

    Raises
    ------
    ParameterError
        If the file is not Newick, or has no whole tree at `index`.
    OSError, EOFError, UnicodeDecodeError
        If it cannot be opened, decompressed or read as UTF-8.

    See Also
    --------
    read_nexus, to_newick, fit_diffusion

    Examples
    --------
    >>> import io
    >>> G = nxc.read_newick(io.StringIO("((emu:1,'kiwi, brown':1):2,hen:3);"))
    >>> G.nodes[1], G.nodes[4]
    ({'name': 'kiwi, brown', 'height': 0.0}, {'height': 3.0})
    >>> G.edges[3, 4]
    {'length': 2.0}
    """
    return _read(path, "Newick", index)


def read_nexus(path: Source, *, index: int = 0) -> nx.DiGraph:
    """Read a tree from a NEXUS file. This needs the extra ``phylo``.

    BEAST, MrBayes and FigTree write such files. Tips get their names from the
    ``TRANSLATE`` table, if there is one. Comments and annotations are skipped.

    Parameters
    ----------
    path : path or open file
        A file in UTF-8, which is decompressed if its name ends in ``.gz`` or ``.bz2``.
    index : int, default 0
        Which tree to read, counting through all of the file's ``TREES`` blocks.

    Returns
    -------
    networkx.DiGraph
        With the numbering and attributes that `read_newick` gives.

    Raises
    ------
    ParameterError
        If the file is not NEXUS, or has no whole tree at `index`.
    OSError, EOFError, UnicodeDecodeError
        If it cannot be opened, decompressed or read as UTF-8.

    See Also
    --------
    read_newick, fit_diffusion

    Examples
    --------
    >>> import io
    >>> text = '''#NEXUS
    ... begin trees;
    ...     translate 1 emu, 2 hen;
    ...     tree STATE_0 = [&R] (2[&rate=0.9]:3,1[&rate=1.1]:3);
    ... end;'''
    >>> nxc.to_newick(nxc.read_nexus(io.StringIO(text)))
    '(hen:3.0,emu:3.0);'
    """
    return _read(path, "NEXUS", index)


def _read(path: Source, schema: str, index: int) -> nx.DiGraph:
    index = checks.whole("index", index)
    text = _text(os.fspath(path) if isinstance(path, os.PathLike) else path)
    with collector_paused():
        return _graph(*parse_tree(text, schema, index))


@nx.utils.open_file(0, "rb")
def _text(file: Any) -> str:
    if not hasattr(file, "read"):
        raise refuse("path", "a path or an open file, such as io.StringIO(text)", file)
    content = file.read()
    text = content.decode() if isinstance(content, bytes) else content
    return text.removeprefix("\ufeff")


def _graph(parents: list[int], names: list[Any], lengths: list[Any]) -> nx.DiGraph:
    for name, length in zip(names, lengths, strict=True):
        if length is not None and not math.isfinite(length):
            above = name or "an inner vertex"
            raise refuse(f"the length above {above}", "a finite number", length)
    if (lengths[0] or 0) > 0:
        parents = [-1] + [v + 1 for v in parents]
        names, lengths = [None, *names], [None, *lengths]
    lengths[0] = 0.0

    parent = np.array(parents, np.int32)
    length = without_negative_noise(parent, np.array(lengths, float))
    data = {"name": to_column(names)}
    if None in lengths:
        length = np.where(np.isnan(length), np.array(None), length)
    else:
        data["height"] = heights_from_tips(parent, length)
    order = np.arange(len(parent))[::-1]
    order = order[np.argsort(np.isin(order, parent), kind="stable")]  # tips first
    G = reordered(order, parent, data, {"length": length}).to_networkx()
    G.graph["root"] = len(G) - 1
    return G

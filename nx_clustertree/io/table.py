"""A tree from the columns of a table."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import networkx as nx
import numpy as np

from ..core.checks import ParameterError, refuse, show
from ..core.types import Ints
from ..trees.arrays import TreeArrays
from ..trees.walks import parents_first, renumber
from .cells import AMBIGUOUS, ROOT, IdIndex, cells, id_cells, spelled_number

RowName = Callable[[Any], str]


def from_table(
    ids: Iterable[Any], parents: Iterable[Any], times: Iterable[Any] | None = None
) -> nx.DiGraph:
    """Build a tree or forest from a table with one row for each vertex.

    The columns are lists, arrays or pandas Series. Empty rows are skipped.

    Parameters
    ----------
    ids : column of int or str
        The vertices' labels.
    parents : column
        Each row's parent. A root has a blank (None, NaN, NA or an empty string), its
        own id, or a −1 that is no id.
    times : column of numbers or datetimes, optional
        When each vertex arrived. Equal times form a wave. Without times the rows
        arrive one by one, so each parent must come before its children.

    Returns
    -------
    networkx.DiGraph
        The vertices in order of birth, with edges from child to parent. Each has a
        ``step``, the rank of its time from 0.

    Raises
    ------
    ParameterError
        For a missing or repeated id, an unknown parent, a cycle, a child older than
        its parent, or a time that is missing, infinite or text. The message names the
        row, counting from 0 as pandas does.

    See Also
    --------
    fit_growth, read_newick

    Examples
    --------
    >>> G = nxc.from_table(["b", "a", "c"], ["a", None, "a"], times=[9.5, 2, 9.5])
    >>> list(G.edges)
    [('b', 'a'), ('c', 'a')]
    >>> dict(G.nodes(data="step"))
    {'a': 0, 'b': 1, 'c': 1}
    """
    columns = {"ids": id_cells("ids", ids), "parents": id_cells("parents", parents)}
    if times is not None:
        columns["times"] = cells("times", times)
    rows = _filled_rows(columns)
    labels, above, *timed = ([cell[row] for row in rows] for cell in columns.values())

    def name(v: Any) -> str:
        return f"row {rows[v]} (id {show(labels[v])})"

    parent = _parents(labels, above, name)
    order = _parents_first(parent, name)
    step = _ranks(timed[0], name) if timed else np.arange(len(rows))
    if (too_early := (parent >= 0) & (step < step[parent])).any():
        v = too_early.argmax()
        advice = "" if timed else ": give times, or put the rows in order of arrival"
        raise ParameterError(
            f"{name(v)} {'is older than' if timed else 'comes before'} its parent, "
            f"{name(parent[v])}{advice}"
        )
    order = order[np.argsort(step[order], kind="stable")]
    return TreeArrays(
        renumber(parent, order),
        {"step": step[order]},
        labels=[labels[v] for v in order.tolist()],
    ).to_networkx()


def _filled_rows(columns: dict[str, list[Any]]) -> list[int]:
    """The rows that are not empty, all of which must have an id."""
    ids = columns["ids"]
    for name, column in columns.items():
        if len(column) != len(ids):
            raise ParameterError(
                f"{name} must have {len(ids):,} rows, as ids does, not {len(column):,}"
            )
    for row, label in enumerate(ids):
        if label is None and any(cell[row] is not None for cell in columns.values()):
            raise ParameterError(
                f"row {row} has no id but is not empty (pandas.read_csv blanks ids "
                "such as 'NA' and 'null' unless it is given keep_default_na=False)"
            )
    return [row for row, label in enumerate(ids) if label is not None]


def _parents(labels: list[Any], above: list[Any], name: RowName) -> Ints:
    index = IdIndex(labels)
    if len(index.places) < len(labels):
        first = next(v for v, label in enumerate(labels) if index.places[label] != v)
        raise ParameterError(
            f"{name(index.places[labels[first]])} is a duplicate of {name(first)}: "
            "each id must have one row"
        )
    parent = np.fromiter(map(index.find, above), np.int32, len(above))
    if (lost := parent < ROOT).any():
        v = lost.argmax()
        why = (
            "could be more than one id: read ids and parents as text"
            if parent[v] == AMBIGUOUS
            else "is unknown: add a row with that id, or leave a root's parent blank"
        )
        raise ParameterError(f"the parent {show(above[v])} in {name(v)} {why}")
    parent[parent == np.arange(len(parent))] = ROOT
    return parent


def _parents_first(parent: Ints, name: RowName) -> Ints:
    try:
        order = parents_first(parent, range(len(parent)))
    except ParameterError:
        # After n steps up, whatever has not passed a root is on a cycle.
        ancestor = np.append(parent, np.int32(ROOT))
        for _ in range(len(parent).bit_length()):
            ancestor = ancestor[ancestor]
        raise ParameterError(
            f"{name(ancestor.max())} is its own ancestor: the parents form a cycle"
        ) from None
    return np.arange(len(parent)) if order is None else order


def _ranks(times: list[Any], name: RowName) -> Ints:
    """Times are compared as they are, since floats would merge nanoseconds."""
    for v, time in enumerate(times):
        if time is None:
            raise ParameterError(f"{name(v)} has no time: give every row one, or none")
        if isinstance(time, float) and math.isinf(time):
            raise refuse(f"the time in {name(v)}", "finite", time)
    if texts := [v for v, time in enumerate(times) if isinstance(time, str | bytes)]:
        # One stray word makes a reader leave a whole column of numbers as text.
        v = next((v for v in texts if spelled_number(times[v]) is None), texts[0])
        raise ParameterError(
            f"times must be numbers or datetimes, but {name(v)} has the text "
            f"{show(times[v])}: parse the column first, as with pandas.to_datetime or "
            "pandas.to_numeric"
        )
    try:
        ranks = {time: rank for rank, time in enumerate(sorted(dict.fromkeys(times)))}
    except TypeError as error:
        raise ParameterError(
            f"times must be all numbers or all datetimes of one kind: {error}"
        ) from None
    return np.fromiter(map(ranks.__getitem__, times), np.int64, len(times))

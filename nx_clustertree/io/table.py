"""A tree from the columns of a table."""

import re
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, Literal

import networkx as nx
import numpy as np

from ..core.checks import ParameterError, choice, show
from ..core.types import Array, Ints
from ..trees.arrays import reordered
from ..trees.walks import parents_first
from .cells import ROOT, UNKNOWN, RowName, id_cells, parent_rows, read_column, spelling
from .times import Times

_OF_ADDED_ROOTS: dict[str, Any] = {"step": -1, "time": None, "undated": True}


def from_table(
    ids: Iterable[Any],
    parents: Iterable[Any],
    times: Iterable[Any] | None = None,
    *,
    resolution: float | timedelta | np.timedelta64 | None = None,
    missing_parents: Literal["root", "blank"] | None = None,
    early: Literal["delay"] | None = None,
) -> nx.DiGraph:
    """Build a tree or forest from a table with one row for each vertex.

    The columns are lists, or come from numpy, pandas, polars or Arrow. Empty rows are
    skipped.

    Parameters
    ----------
    ids : column of int or str
        The vertices' labels.
    parents : column
        Each row's parent. A root has a blank (None, NaN, NA or an empty string), its
        own id, or a −1 that is no id.
    times : column of numbers, datetimes or timedeltas, optional
        When each vertex arrived. Equal times form a wave. Without times the rows
        arrive one by one: from the top if every parent is above its children, and
        from the bottom if every parent is below them.
    resolution : number or timedelta, optional
        The length of a step, counted from the earliest time. Whole days follow the
        clocks of the times' zone. By default each distinct time is a step.
    missing_parents : {"root", "blank"}, optional
        What to do with a parent that has no row, which by default is refused.
        ``"root"`` adds it as a root at step −1, before every row. ``"blank"`` takes
        it to mean no parent, as 0 often does.
    early : {"delay"}, optional
        What to do with a child dated before its parent, which by default is refused.
        ``"delay"`` gives it the parent's step.

    Returns
    -------
    networkx.DiGraph
        The vertices in order of birth, with edges from child to parent. Each has a
        ``step``, and its ``time`` as a number or as text that networkx can write.
        If there are no times and the rows are in no order, each has ``undated=True``
        instead. Such a tree can be drawn and measured, but not fitted.

    Raises
    ------
    ParameterError
        For a missing or repeated id, parents that are spelled unlike the ids, a cycle,
        or a time that is missing, infinite or text. The message names the row,
        counting from 0 as pandas does.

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

    An edge list has no row for its root:

    >>> G = nxc.from_table("b c".split(), "a b".split(), missing_parents="root")
    >>> dict(G.nodes(data="step"))
    {'a': -1, 'b': 0, 'c': 1}
    """
    if missing_parents is not None:
        choice("missing_parents", missing_parents, ["root", "blank"])
    if early is not None:
        choice("early", early, ["delay"])
    columns = {"ids": id_cells("ids", ids), "parents": id_cells("parents", parents)}
    if times is not None:
        columns["times"], zone = read_column("times", times)
    elif resolution is not None or early is not None:
        raise ParameterError("resolution and early apply to times: give those too")
    rows = _filled_rows(columns)
    if not rows:
        return nx.DiGraph()
    labels, above, *timed = (
        cells if len(cells) == len(rows) else [cells[row] for row in rows]
        for cells in columns.values()
    )

    def name(v: Any) -> str:
        return f"row {rows[v]} (id {show(labels[v])})"

    def cycle_error(v: int) -> ParameterError:
        message = f"{name(v)} is its own ancestor: the parents form a cycle"
        return ParameterError(message)

    parent = parent_rows(labels, above, name)
    orphans = _orphans(parent, labels, above, missing_parents, name)
    parent[parent == UNKNOWN] = ROOT
    order = parents_first(parent, range(len(rows)), error=cycle_error)
    order = np.arange(len(rows)) if order is None else order

    data: dict[str, Array]
    if timed:
        dates = Times(timed[0], zone, name)
        rank = _after_parents(dates.rank, parent, early, name)
        data = {"step": dates.steps(resolution)[rank], "time": dates.writable()}
    elif (listed := _rank_by_row(parent)) is not None:
        rank, data = listed, {"step": listed}
    else:
        rank, data = np.zeros_like(parent), {"undated": np.ones(len(rows), bool)}
    order = order[np.argsort(rank[order], kind="stable")]

    if missing_parents == "root" and orphans:
        added = np.arange(len(rows), len(rows) + len(orphans))
        for root, children in zip(added, orphans.values(), strict=True):
            parent[children] = root
            labels.append(above[children[0]])
        parent = np.append(parent, np.full(len(added), ROOT))
        order = np.append(added, order)
        data = {
            key: np.append(column, [_OF_ADDED_ROOTS[key]] * len(added))
            for key, column in data.items()
        }
    tree = reordered(order, parent, data, {})
    tree.labels = tree._checked_labels([labels[v] for v in order.tolist()])
    return tree.to_networkx()


def _filled_rows(columns: dict[str, list[Any]]) -> Sequence[int]:
    """The rows that are not empty, all of which must have an id."""
    ids = columns["ids"]
    for name, column in columns.items():
        if len(column) != len(ids):
            raise ParameterError(
                f"{name} must have {len(ids):,} rows, as ids does, not {len(column):,}"
            )
    if None not in ids:
        return range(len(ids))
    for row, label in enumerate(ids):
        if label is None and any(cell[row] is not None for cell in columns.values()):
            raise ParameterError(
                f"row {row} has no id but is not empty (pandas.read_csv blanks ids "
                "such as 'NA' and 'null' unless it is given keep_default_na=False)"
            )
    return [row for row, label in enumerate(ids) if label is not None]


def _orphans(
    parent: Ints, labels: list[Any], above: list[Any], remedy: str | None, name: RowName
) -> dict[str, list[int]]:
    """The children of each parent that has no row."""
    lost = np.flatnonzero(parent == UNKNOWN).tolist()
    orphans: dict[str, list[int]] = {}
    for v in lost:
        orphans.setdefault(spelling(above[v]), []).append(v)
    if not orphans:
        return orphans

    # Either remedy would turn misspelled parents into a wrong forest.
    ids = {spelling(label).casefold(): label for label in labels}
    lookalikes = [
        (children[0], ids[bare])
        for text, children in orphans.items()
        if (bare := re.split("[_:/]", text)[-1].casefold()) in ids
    ]
    none_found = len(orphans) > 1 and (parent < 0).all()
    if none_found or 2 * len(lookalikes) > len(orphans):
        v, label = lookalikes[0] if lookalikes else (lost[0], labels[0])
        raise ParameterError(
            f"the parents are not spelled as the ids are: compare the parent "
            f"{show(above[v])} in {name(v)} with the id {show(label)}. Check the "
            "columns and remove any prefix, or give each such parent a row of its own"
        )
    if remedy is None:
        raise ParameterError(
            f"the table has no row for {len(orphans):,} of its parents, named in "
            f"{len(lost):,} of its rows, such as {show(above[lost[0]])} in "
            f"{name(lost[0])}. Correct any that are mistyped. Then pass "
            "missing_parents='root' to add each as a root, as for an edge list or "
            "deleted posts, or missing_parents='blank' if they stand for no parent, "
            "as 0 often does"
        )
    return orphans


def _rank_by_row(parent: Ints) -> Ints | None:
    """The order of arrival, if the rows are oldest first or newest first."""
    rows = np.arange(len(parent))
    for rank in rows, rows[::-1]:
        if ((parent == ROOT) | (rank[parent] < rank)).all():
            return rank
    return None


def _after_parents(rank: Ints, parent: Ints, remedy: str | None, name: RowName) -> Ints:
    """Raise each vertex's rank to the highest among its ancestors."""
    ancestor = np.where(parent == ROOT, np.arange(len(parent)), parent)
    too_early = rank < rank[ancestor]
    if remedy is None and too_early.any():
        v = too_early.argmax()
        raise ParameterError(
            f"a child is dated before its parent in {too_early.sum():,} of the rows: "
            f"{name(v)} is older than its parent, {name(parent[v])}. Check that day "
            "and month were not swapped. If the dates are right, as dates of onset can "
            "be, pass early='delay' to give such a child its parent's step"
        )
    while (rank < rank[parent])[parent != ROOT].any():
        # Each pass looks twice as far up as the last.
        rank, ancestor = np.maximum(rank, rank[ancestor]), ancestor[ancestor]
    return rank

"""The cells of a table, as CSV readers leave them."""

import re
from collections.abc import Callable, Mapping, Set
from datetime import tzinfo
from decimal import Decimal
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np

from ..core.checks import ParameterError, refuse, show
from ..core.types import Ints
from ..trees.columns import DURATION, MOMENT, to_values

ROOT, UNKNOWN, AMBIGUOUS = -1, -2, -3

RowName = Callable[[Any], str]
"""Names a row in a message, as in ``row 3 (id 'b')``."""

_FLOAT = float | np.floating
_NUMPY_NUMBER = np.integer | np.float64
_EXACT_BELOW: dict[type, int] = {np.float16: 2**11, np.float32: 2**24}
_ROOT_MARKS = {"-1", "na", "n/a", "nan", "none", "null"}
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?")
_SAVED_AS_FLOAT = re.compile(r"-?\d+\.0")


def read_column(name: str, column: Any) -> tuple[list[Any], tzinfo | None]:
    """The cells of a list, or of a column of numpy, pandas, polars or Arrow.

    Every kind of blank becomes None. The time zone of the first value comes second,
    since numpy's datetimes cannot hold it.
    """
    if (
        isinstance(column, str | bytes | Mapping | Set)
        or not np.iterable(column)
        or len(getattr(column, "shape", [0])) != 1
    ):
        raise refuse(name, "one column: a list, an array or a Series", column)
    dtype = getattr(column, "dtype", None)
    if isinstance(base := getattr(dtype, "base", None), np.dtype) and base.kind in "mM":
        # pandas is slow to list its times, and already holds them as numpy's, in UTC.
        times = np.asanyarray(column, base)
        return [t if t == t else None for t in times], getattr(dtype, "tz", None)
    cells = [cell if type(cell) is int else _plain(cell) for cell in _listed(column)]
    first = next((cell for cell in cells if cell is not None), None)
    if isinstance(first, float | MOMENT | DURATION) and hasattr(column, "__array__"):
        # Python's values forget nanoseconds, and how few digits a float32 has.
        array = np.asarray(column)
        if array.dtype.kind in "mM" or array.dtype in (np.float16, np.float32):
            pairs = zip(cells, array, strict=True)
            cells = [None if cell is None else exact for cell, exact in pairs]
    return cells, getattr(first, "tzinfo", None)


def _listed(column: Any) -> Any:
    if isinstance(column, np.ndarray):
        return to_values(column)
    for method in "to_pylist", "tolist", "to_list":
        if hasattr(column, method):
            return getattr(column, method)()
    return column


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return str(value) if value.strip() else None
    if isinstance(value, _NUMPY_NUMBER) and not isinstance(value, DURATION):
        value = value.item()
    try:
        return value if value == value else None
    except (TypeError, ValueError):  # pandas.NA is neither true nor false
        return None


def id_cells(name: str, column: Any) -> list[Any]:
    """The cells, with the integers that a blank turned into floats turned back."""
    cells, _ = read_column(name, column)
    for row, cell in enumerate(cells):
        if type(cell) in (int, str):
            continue
        if isinstance(cell, _FLOAT):
            number = float(cell)
            if _EXACT_BELOW.get(type(cell), 2**53) <= abs(number) < np.inf:
                raise ParameterError(
                    f"row {row} of {name} is the float {number!r}, too large to have "
                    "kept all of its digits: read ids and parents as text, as with "
                    "pandas.read_csv(..., dtype={'id': str, 'parent': str})"
                )
            cells[row] = int(number) if number.is_integer() else number
        try:
            hash(cell)
        except TypeError:
            raise refuse(f"row {row} of {name}", "a number or a string", cell) from None
    return cells


def parent_rows(labels: list[Any], above: list[Any], name: RowName) -> Ints:
    """The row of each row's parent, or else `ROOT` or `UNKNOWN`."""
    rows = dict(zip(labels, range(len(labels)), strict=True))
    if len(rows) < len(labels):
        first = next(v for v, label in enumerate(labels) if rows[label] != v)
        raise ParameterError(
            f"{name(rows[labels[first]])} is a duplicate of {name(first)}: "
            "each id must have one row, with one parent. If ids start again in each "
            "thread, read one thread at a time. If a vertex has several parents, as "
            "in a list of citations, build the network with "
            "nx.DiGraph(zip(ids, parents)) and give each vertex a 'step'"
        )
    parent = np.fromiter(map(rows.get, above, repeat(UNKNOWN)), np.int32, len(above))
    find, unmatched = _finder(labels), np.flatnonzero(parent == UNKNOWN)
    parent[unmatched] = [find(above[v]) for v in unmatched.tolist()]
    if (unclear := parent == AMBIGUOUS).any():
        v = unclear.argmax()
        raise ParameterError(
            f"the parent {show(above[v])} in {name(v)} could be more than one id: "
            "read ids and parents as text"
        )
    parent[parent == np.arange(len(parent))] = ROOT
    return parent


def _finder(ids: list[Any]) -> Callable[[Any], int]:
    """A function that finds the row of a parent cell that equals no id.

    It may also give `ROOT`, `UNKNOWN` or `AMBIGUOUS`. A reader types each column on
    its own, so the id "007" may be the parent 7.
    """

    @cache
    def rows_by(key_of: Callable[[Any], Any]) -> dict[Any, int]:
        found: dict[Any, int] = {}
        for row, key in enumerate(map(key_of, ids)):
            if key is not None:
                found[key] = AMBIGUOUS if key in found else row
        return found

    def find(cell: Any) -> int:
        if cell is None:
            return ROOT
        text, is_text = spelling(cell), isinstance(cell, str)
        if is_text and text in rows_by(spelling):
            return rows_by(spelling)[text]
        row = rows_by(spelled_number).get(spelled_number(cell), UNKNOWN)
        if is_text and row >= 0 and isinstance(ids[row], str):
            row = UNKNOWN  # neither was read as a number, so "07" is not "7"
        return ROOT if row == UNKNOWN and text.lower() in _ROOT_MARKS else row

    return find


def spelling(cell: Any) -> str:
    """Without padding, or the ".0" of an integer that was saved as a float."""
    text = str(cell).strip()
    return text[:-2] if _SAVED_AS_FLOAT.fullmatch(text) else text


def spelled_number(cell: Any) -> int | Decimal | None:
    """The exact number that a cell spells, if any."""
    if type(cell) is int:
        return cell
    text = str(cell).strip()
    return Decimal(text) if _NUMBER.fullmatch(text) else None

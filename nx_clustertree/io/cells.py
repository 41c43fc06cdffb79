"""The cells of a table, as CSV readers leave them."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from datetime import tzinfo
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import ParameterError, refuse
from ..trees.columns import DURATION, MOMENT, to_values

ROOT, UNKNOWN, AMBIGUOUS = -1, -2, -3

RowName = Callable[[Any], str]
"""Names a row in a message, as in ``row 3 (id 'b')``."""

_EXACT_BELOW: dict[type, int] = {np.float16: 2**11, np.float32: 2**24}
_ROOT_MARKS = {"-1", "na", "n/a", "nan", "none", "null"}
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?")
_SAVED_AS_FLOAT = re.compile(r"-?\d+\.0")


class Column(NamedTuple):
    cells: list[Any]
    """The values, with None for every kind of blank."""
    zone: tzinfo | None
    """The time zone of the first value, which numpy's datetimes cannot hold."""


def read_column(name: str, column: Any) -> Column:
    """A list, or a column of numpy, pandas, polars or Arrow, with nothing lost."""
    if (
        isinstance(column, str | bytes | Mapping | Set)
        or not np.iterable(column)
        or len(getattr(column, "shape", [0])) != 1
    ):
        raise refuse(name, "one column: a list, an array or a Series", column)
    cells = [cell if type(cell) is int else _plain(cell) for cell in _listed(column)]
    first = next((cell for cell in cells if cell is not None), None)
    if isinstance(first, float | MOMENT | DURATION) and hasattr(column, "__array__"):
        # Python's values forget nanoseconds, and how few digits a float32 has.
        array = np.asarray(getattr(column, "values", column))  # in UTC, from pandas
        if array.dtype.kind in "mM" or array.dtype in (np.float16, np.float32):
            pairs = zip(cells, array, strict=True)
            cells = [None if cell is None else exact for cell, exact in pairs]
    return Column(cells, getattr(first, "tzinfo", None))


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
    if isinstance(value, np.integer | np.float64) and not isinstance(value, DURATION):
        value = value.item()
    try:
        return value if value == value else None
    except (TypeError, ValueError):  # pandas.NA is neither true nor false
        return None


def id_cells(name: str, column: Any) -> list[Any]:
    """The cells, with the integers that a blank turned into floats turned back."""
    cells = read_column(name, column).cells
    for row, cell in enumerate(cells):
        if type(cell) in (int, str):
            continue
        if isinstance(cell, float | np.floating):
            number = float(cell)
            if _EXACT_BELOW.get(type(cell), 2**53) <= abs(number) < np.inf:
                raise ParameterError(
                    f"row {row} of {name} is the float {number!r}, too large to have "
                    "kept all of its digits: read ids and parents as text, as with "
                    "pandas.read_csv(..., dtype={'id': str, 'parent': str})"
                )
            cells[row] = int(number) if number.is_integer() else number
        elif not _is_hashable(cell):
            raise refuse(f"row {row} of {name}", "a number or a string", cell)
    return cells


def _is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


class IdIndex:
    """Finds the id that a parent cell means.

    A reader types each column on its own, so the id "007" may be the parent 7.
    """

    def __init__(self, ids: Sequence[Any]) -> None:
        self._ids = ids
        self.places = dict(zip(ids, range(len(ids)), strict=True))

    def find(self, cell: Any) -> int:
        """The id's place, or else `ROOT`, `UNKNOWN` or `AMBIGUOUS`."""
        if cell is None:
            return ROOT
        if (place := self.places.get(cell)) is not None:
            return place
        text, is_text = spelling(cell), isinstance(cell, str)
        if is_text and text in self._by_text:
            return self._by_text[text]
        place = self._by_value.get(spelled_number(cell), UNKNOWN)
        if is_text and place >= 0 and isinstance(self._ids[place], str):
            place = UNKNOWN  # neither was read as a number, so "07" is not "7"
        return ROOT if place == UNKNOWN and text.lower() in _ROOT_MARKS else place

    @cached_property
    def _by_text(self) -> dict[Any, int]:
        return self._places_by(spelling)

    @cached_property
    def _by_value(self) -> dict[Any, int]:
        return self._places_by(spelled_number)

    def _places_by(self, key_of: Callable[[Any], Any]) -> dict[Any, int]:
        places: dict[Any, int] = {}
        for place, key in enumerate(map(key_of, self._ids)):
            if key is not None:
                places[key] = AMBIGUOUS if key in places else place
        return places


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

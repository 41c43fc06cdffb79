"""The cells of a table, as CSV readers leave them."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np

from ..core.checks import ParameterError, refuse

ROOT, UNKNOWN, AMBIGUOUS = -1, -2, -3

_ROOT_MARKS = {"-1", "na", "n/a", "nan", "none", "null"}
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,3})?")
_SAVED_AS_FLOAT = re.compile(r"-?\d+\.0")


def cells(name: str, column: Any) -> list[Any]:
    """A column as plain Python values, with None for every kind of blank."""
    if (
        isinstance(column, str | bytes | Mapping | Set)
        or not np.iterable(column)
        or getattr(column, "ndim", 1) != 1
    ):
        raise refuse(name, "one column: a list, an array or a pandas Series", column)
    values = column.tolist() if hasattr(column, "tolist") else column
    return [value if type(value) is int else _plain(value) for value in values]


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return str(value) if value.strip() else None
    if isinstance(value, np.number) and not isinstance(value, np.timedelta64):
        value = value.item()
    try:
        return value if value == value else None
    except (TypeError, ValueError):  # pandas.NA is neither true nor false
        return None


def id_cells(name: str, column: Any) -> list[Any]:
    """`cells`, with the integers that a blank turned into floats turned back."""
    values = cells(name, column)
    is_single = str(getattr(column, "dtype", "")).lower() == "float32"
    exact_below = 2**24 if is_single else 2**53
    for row, value in enumerate(values):
        if type(value) is float:
            if exact_below <= abs(value) < np.inf:
                raise ParameterError(
                    f"row {row} of {name} is the float {value!r}, too large to have "
                    "kept all of its digits: read ids and parents as text, as with "
                    "pandas.read_csv(..., dtype={'id': str, 'parent': str})"
                )
            if value.is_integer():
                values[row] = int(value)
        elif type(value) not in (int, str) and not _is_hashable(value):
            raise refuse(f"row {row} of {name}", "a number or a string", value)
    return values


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
        text, is_text = _text(cell), isinstance(cell, str)
        if is_text and text in self._by_text:
            return self._by_text[text]
        place = self._by_value.get(spelled_number(cell), UNKNOWN)
        if is_text and place >= 0 and isinstance(self._ids[place], str):
            place = UNKNOWN  # neither was read as a number, so "07" is not "7"
        return ROOT if place == UNKNOWN and text.lower() in _ROOT_MARKS else place

    @cached_property
    def _by_text(self) -> dict[Any, int]:
        return self._places_by(_text)

    @cached_property
    def _by_value(self) -> dict[Any, int]:
        return self._places_by(spelled_number)

    def _places_by(self, spelling: Callable[[Any], Any]) -> dict[Any, int]:
        places: dict[Any, int] = {}
        for place, key in enumerate(map(spelling, self._ids)):
            if key is not None:
                places[key] = AMBIGUOUS if key in places else place
        return places


def _text(cell: Any) -> str:
    """Without padding, or the ".0" of an integer that was saved as a float."""
    text = str(cell).strip()
    return text[:-2] if _SAVED_AS_FLOAT.fullmatch(text) else text


def spelled_number(cell: Any) -> int | Decimal | None:
    """The exact number that a cell spells, if any."""
    if type(cell) is int:
        return cell
    text = str(cell).strip()
    return Decimal(text) if _NUMBER.fullmatch(text) else None

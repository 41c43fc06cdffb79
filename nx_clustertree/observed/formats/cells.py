"""The cells of a table, as CSV readers leave them."""

import re
from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from typing import Any

import numpy as np

from ...core.checks import ParameterError, refuse

ROOT, UNKNOWN, AMBIGUOUS = -1, -2, -3

_ROOT_MARKS = {"-1", "na", "n/a", "nan", "none", "null"}
_INTEGER = re.compile(r"(-?\d{1,100})(\.0+)?")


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
            if abs(value) >= exact_below:
                raise ParameterError(
                    f"row {row} of {name} is the float {value!r}, too large to have "
                    "kept all of its digits: read ids and parents as text, as with "
                    "pandas.read_csv(..., dtype={'id': str, 'parent': str})"
                )
            if value.is_integer():
                values[row] = int(value)
        elif type(value).__hash__ is None:
            raise refuse(f"row {row} of {name}", "a number or a string", value)
    return values


class IdIndex:
    """Finds the id that a parent cell means.

    A reader types each column on its own, so the id "7" may be the parent 7.
    """

    def __init__(self, ids: Sequence[Any]) -> None:
        self.places = dict(zip(ids, range(len(ids)), strict=True))

    def find(self, cell: Any) -> int:
        """The id's place, or else `ROOT`, `UNKNOWN` or `AMBIGUOUS`."""
        if cell is None:
            return ROOT
        if (place := self.places.get(cell)) is not None:
            return place
        text = str(cell).strip()
        integer = _INTEGER.fullmatch(text)
        digits = integer[1] if integer else text
        for spelling in (cell,) if type(cell) is int else (text, digits):
            if spelling in self._respelled:
                return self._respelled[spelling]
        return ROOT if digits.lower() in _ROOT_MARKS else UNKNOWN

    @cached_property
    def _respelled(self) -> dict[Any, int]:
        places: dict[Any, int] = {}
        for label, place in self.places.items():
            text = str(label).strip()
            integer = _INTEGER.fullmatch(text)
            for spelling in (text, int(integer[1])) if integer else (text,):
                places[spelling] = AMBIGUOUS if spelling in places else place
        return places

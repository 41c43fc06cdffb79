"""The package's one error, and the checks that raise it."""

import math
import numbers
import reprlib
from collections.abc import Callable, Collection
from typing import Any

import networkx as nx
import numpy as np

from .types import Floats


class ParameterError(nx.NetworkXError, ValueError):
    """An argument that a function cannot accept.

    Catching either ``networkx.NetworkXError`` or ``ValueError`` catches it.

    Examples
    --------
    >>> try:
    ...     nxc.cluster_free_tree(10, eta=-1)
    ... except nxc.ParameterError as error:
    ...     print(error)
    eta must be 0 or a number from 1e-06 to 1e+06, not -1
    """


class Default(float):
    """A default value that can be told from the same number passed on purpose."""


_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60


def show(value: object) -> str:
    """Quote a user's value in a message, briefly and without numpy's wrapping."""
    if isinstance(value, int) and value.bit_length() > 1000:
        return f"an integer of {value.bit_length():,} bits"
    text = _brief.repr(value.item() if isinstance(value, np.generic) else value)
    return f"this {type(value).__name__}" if "\n" in text else text


def refuse(name: str, allowed: str, value: object) -> ParameterError:
    """The error for a bad argument: its name, what is allowed, and its value."""
    return ParameterError(f"{name} must be {allowed}, not {show(value)}")


def is_number(value: Any) -> bool:
    return isinstance(value, float | int | numbers.Real) and not isinstance(value, bool)


def number(
    name: str,
    value: Any,
    allowed: str = "a finite number",
    accepts: Callable[[float], bool] = math.isfinite,
) -> float:
    """Return `value` as a finite float that `accepts` is true of."""
    if is_number(value):
        try:
            real = float(value)
        except OverflowError:
            real = math.inf
        if math.isfinite(real) and accepts(real):
            return real
    raise refuse(name, allowed, value)


def positive(name: str, value: Any) -> float:
    return number(name, value, "a positive finite number", lambda x: x > 0)


def mass(name: str, value: Any) -> float:
    """A stored mass, which may have rounded to 0 or to infinity."""
    if isinstance(value, float) and value == math.inf:
        return value
    return number(name, value, "0 or more", lambda x: x >= 0)


def between(name: str, value: Any, low: float, high: float) -> float:
    allowed = f"a number from {low:g} to {high:g}"
    return number(name, value, allowed, lambda x: low <= x <= high)


def whole(name: str, value: Any, low: int = 0, high: int = 2**53, why: str = "") -> int:
    """Return `value` as an int. Floats such as ``1e6`` count as whole."""
    allowed = f"a whole number from {low} " + (f"to {high:,}" if high < 2**53 else "up")
    return int(
        number(name, value, allowed + why, lambda x: x % 1 == 0 and low <= x <= high)
    )


def choice(name: str, value: Any, options: Collection[str]) -> Any:
    if isinstance(value, str) and value in options:
        return str(value)
    raise refuse(name, "one of " + ", ".join(map(repr, options)), value)


def flag(name: str, value: Any) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise refuse(name, "True or False", value)


def as_floats(
    name: str, values: Any, allowed: str = "a number or an array of numbers"
) -> Floats:
    """Return a number, or an array of any shape, as a new float array."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "iufO" and values is not None and not _has_mask(values):
            return array.astype(float)
    except (TypeError, ValueError, OverflowError):
        pass
    raise refuse(name, allowed, values)


def _has_mask(values: Any) -> bool:
    return isinstance(values, np.ndarray) and bool(
        np.any(getattr(values, "mask", False))
    )


def vector(name: str, values: Any, allowed: str) -> Floats:
    """Return a flat sequence of numbers as a new float array."""
    if (array := as_floats(name, values, allowed)).ndim != 1:
        raise refuse(name, allowed, values)
    return array


def each(name: str, values: Floats, good: Any, allowed: str) -> None:
    """Refuse the first entry of `values` at which the mask `good` is false."""
    if not good.all():
        index = int(good.argmin())
        raise refuse(f"{name}[{index}]", allowed, values[index])

"""Kernels, aging and a root's weight, which scale the pull of each cluster.

With mean masses a vertex then weighs f K(k) A(age), and a root with a weight ρ weighs
f ρ. Both factors are handled as logarithms, since either can leave a float's range.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..core import checks, records
from ..core.checks import ParameterError
from ..core.types import Array, Floats
from .weights import Weights

Curve: TypeAlias = Callable[[Any], Any]
"""A function of the in-degree or of the age, for an array or for one number."""

MAX_POWER, MAX_DECAY = 1e3, 1e3
MAX_AGES = 10**7
"""The most ages at which a function is tabulated."""
LEAST_WEIGHT, MOST_WEIGHT = 1e-100, 1e100


@dataclass(frozen=True)
class PowerKernel:
    """The attachment kernel K(k) = k**exponent, with a weight of its own for k = 0.

    This is the family of Pham, Sheridan and Shimodaira [1]_, and the one that
    `fit_growth` fits. Call it with in-degrees to get their weights.

    Parameters
    ----------
    exponent : float
        From −1000 to 1000. Above 1, one vertex comes to take nearly every link.
    at_zero : float, default 1
        The weight of a vertex that nothing links to, from 1e-100 to 1e100.

    Raises
    ------
    ParameterError
        If an argument is out of range.

    References
    ----------
    .. [1] T. Pham, P. Sheridan and H. Shimodaira, "PAFit: a statistical method for
       measuring preferential attachment in temporal complex networks", PLoS ONE 10,
       e0137796, 2015.

    Examples
    --------
    >>> nxc.PowerKernel(0.5, at_zero=3)([0, 1, 4]).tolist()
    [3.0, 1.0, 2.0]
    """

    exponent: float
    at_zero: float = 1.0

    def __post_init__(self) -> None:
        _keep(self, "exponent", -MAX_POWER, MAX_POWER)
        _keep(self, "at_zero", LEAST_WEIGHT, MOST_WEIGHT)

    def __call__(self, in_degree: ArrayLike) -> Any:
        k = _from("in_degree", in_degree, 0)
        with np.errstate(over="ignore", under="ignore"):
            return np.where(k > 0, np.maximum(k, 1) ** self.exponent, self.at_zero)[()]

    def _log(self, k: Array) -> Floats:
        powers = self.exponent * np.log(np.maximum(k, 1))
        return np.where(k > 0, powers, np.log(self.at_zero))


@dataclass(frozen=True)
class Aging:
    """The factor A(t) = t**−power × exp(−decay × (t − 1)), for an age of t steps.

    This is the family that `fit_growth` fits. Call it with ages to get their factors.

    Parameters
    ----------
    power : float, default 0
        From −1000 to 1000. With a negative power and a `decay`, A is a hump that peaks
        at the age −power / decay.
    decay : float, default 0
        From 0 to 1000.

    Raises
    ------
    ParameterError
        If an argument is out of range.

    Examples
    --------
    >>> nxc.Aging(power=1)([1, 2]).tolist()
    [1.0, 0.5]
    """

    power: float = 0.0
    decay: float = 0.0

    def __post_init__(self) -> None:
        _keep(self, "power", -MAX_POWER, MAX_POWER)
        _keep(self, "decay", 0.0, MAX_DECAY)

    def __call__(self, age: ArrayLike) -> Any:
        with np.errstate(over="ignore", under="ignore"):
            return np.exp(self._log(_from("age", age, 1)))

    def _log(self, age: Any) -> Any:
        return -self.power * np.log(age) - self.decay * (age - 1)

    def _crest(self, oldest: int) -> int:
        """The whole age, up to `oldest`, at which A is highest."""
        if -self.power >= self.decay * oldest:
            return oldest if self.power else 1
        below = int(max(-self.power / self.decay, 1)) if self.decay else 1
        return max(below, min(below + 1, oldest), key=self._log)


def _keep(curve: Any, name: str, low: float, high: float) -> None:
    object.__setattr__(
        curve, name, checks.between(name, getattr(curve, name), low, high)
    )


def _from(name: str, values: ArrayLike, least: int) -> Floats:
    if ((array := checks.as_floats(name, values)) < least).any():
        raise checks.refuse(name, f"{least} or more", array.min())
    return array


class Pull(NamedTuple):
    """A model's kernel, aging and root weight, each of which may be None."""

    kernel: Curve | None = None
    aging: Curve | None = None
    root_weight: float | None = None

    @property
    def is_plain(self) -> bool:
        return all(part is None for part in self)

    def log_kernel(self, weights: Weights, in_degree: Array) -> Floats:
        """log K, where K is the plain weight ηk + δ unless there is a kernel."""
        if self.kernel is None:
            return np.log(weights.of_clusters(in_degree))
        return _logs("kernel", self.kernel, PowerKernel, in_degree)

    def log_aging(self, age: Array) -> Floats:
        if self.aging is None:
            return np.zeros(len(age))
        return _logs("aging", self.aging, Aging, age)

    def record(self) -> dict[str, Any]:
        """The entries for ``G.graph``."""
        parts = self._asdict().items()
        return {name: _as_record(part) for name, part in parts if part is not None}


_FAMILIES: dict[str, Any] = {"kernel": PowerKernel, "aging": Aging}


def checked_pull(kernel: Any, aging: Any, root_weight: Any) -> Pull:
    """Check a user's arguments."""
    for (name, family), curve in zip(_FAMILIES.items(), (kernel, aging), strict=True):
        is_other = isinstance(curve, type | PowerKernel | Aging)
        is_function = callable(curve) and not is_other
        if not (curve is None or is_function or isinstance(curve, family)):
            allowed = f"None, an nxc.{family.__name__}(...) or a function"
            raise checks.refuse(name, allowed, curve)
    if root_weight is not None:
        limits = LEAST_WEIGHT, MOST_WEIGHT
        root_weight = checks.between("root_weight", root_weight, *limits)
    if kernel is not None and _logs("kernel", kernel, PowerKernel, np.arange(1)) < -1e3:
        raise checks.refuse("kernel(0)", "positive, or nothing could be picked", 0.0)
    return Pull(kernel, aging, root_weight)


def recorded_pull(graph: Mapping[str, Any]) -> Pull:
    """The parts that a generator recorded in ``G.graph``."""
    curves = (_from_record(name, graph.get(name)) for name in _FAMILIES)
    return checked_pull(next(curves), next(curves), graph.get("root_weight"))


def _as_record(part: Any) -> Any:
    if isinstance(part, PowerKernel | Aging):
        return f"{type(part).__name__}{astuple(part)}"
    return records.CUSTOM if callable(part) else part


def _from_record(name: str, record: Any) -> Curve | None:
    if record is None:
        return None
    family = _FAMILIES[name]
    if record == records.CUSTOM:
        raise ParameterError(
            f"G was grown with a function as its {name}, which G.graph cannot keep: "
            f"only an nxc.{family.__name__} is recorded"
        )
    arguments = str(record).removeprefix(f"{family.__name__}(").removesuffix(")")
    with suppress(TypeError, json.JSONDecodeError):
        return family(*json.loads(f"[{arguments}]"))
    raise checks.refuse(f"G.graph[{name!r}]", f"like '{family.__name__}(1, 1)'", record)


def _logs(name: str, curve: Curve, family: type[Any], points: Array) -> Floats:
    """The logarithms of a curve's values, which are −inf where it is 0."""
    if isinstance(curve, family):
        return curve._log(points)
    # A function is given one Python int at a time. Arrays would be quicker, but numpy's
    # integers overflow silently, and a function such as `max` misreads an array.
    values = [value_at(name, curve, point) for point in points.tolist()]
    with np.errstate(divide="ignore"):
        return np.log(np.array(values, float))


def value_at(name: str, curve: Curve, point: int) -> Any:
    """Call a user's function, and check that it gives a weight."""
    try:
        value = curve(point)
    except OverflowError as error:
        raise ParameterError(f"{name}({point}) overflows: {error}") from error
    if not _is_weight(value):
        raise checks.refuse(f"{name}({point})", "a finite number from 0 up", value)
    return value


def _is_weight(value: Any) -> bool:
    try:
        return not isinstance(value, str) and 0 <= float(value) < np.inf
    except (TypeError, ValueError, OverflowError):
        return False

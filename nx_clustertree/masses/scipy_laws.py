"""scipy's distributions, frozen or of its newer classes, as ours and as strings."""

import ast
import inspect
import numbers
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from ..core import extended
from ..core.checks import ParameterError, refuse, show
from ..core.extended import ExtendedFloats
from ..core.records import CUSTOM
from ..core.types import Floats
from .distribution import Distribution, Values

if TYPE_CHECKING:
    from .numerics.density import Density
    from .numerics.probed import ProbedDensity

MAX_ATOMS = 10**6

_NEWER_NAMES = {"sf": "ccdf", "ppf": "icdf", "isf": "iccdf", "var": "variance"}


class DistributionLike(Protocol):
    """A distribution from `scipy.stats`, or an `nxc.Distribution`."""

    def cdf(self, x: Any, /) -> Any: ...

    def support(self) -> Any: ...


def is_distribution(value: object) -> bool:
    """Whether `as_distribution` knows this kind of thing, found without scipy."""
    is_newer = hasattr(type(value), "icdf") and hasattr(value, "sample")
    return is_newer or _is_frozen(value) or isinstance(value, Distribution)


def _is_frozen(value: object) -> bool:
    return all(hasattr(value, name) for name in ("dist", "args", "kwds", "rvs"))


def adapt(given: DistributionLike) -> Distribution:
    return given if isinstance(given, Distribution) else ScipyDistribution(given)


def as_distribution(name: str, given: Any) -> Distribution:
    """Check that a user's argument is one valid distribution on [0, ∞)."""
    if not is_distribution(given):
        allowed = "a distribution, such as the frozen scipy.stats.lognorm(1)"
        raise refuse(name, allowed, given)
    try:
        low, high = given.support()
    except TypeError:  # scipy freezes any parameters, even text
        low = high = np.nan
    if np.ndim(low) or not low >= 0:
        raise ParameterError(
            f"{name} must be one distribution on [0, ∞) with valid parameters, "
            f"not {adapt(given)}, whose support starts at {show(low)}"
        )
    if high == 0 and isinstance(given, Distribution):
        raise refuse(name, "a distribution that is not always 0", given)
    return given if isinstance(given, Distribution) else ScipyDistribution(given, name)


class ScipyDistribution(Distribution):
    """`loc` plus `scale` times a member of one of scipy's families.

    The shift is made here, since scipy would round a discrete draw after making it.
    The newer classes have their shifts and parameters inside.
    """

    rounds_draws = True

    def __init__(self, given: Any, argument: str = "law") -> None:
        self._given, self._argument = given, argument
        self._is_frozen = _is_frozen(given)
        self.family = given.dist if self._is_frozen else given
        self.shapes: dict[str, Any] = {}
        if self._is_frozen:
            names = (self.family.shapes or "").replace(",", " ").split()
            by_place = zip([*names, "loc", "scale"], given.args, strict=False)
            self.shapes = dict(by_place) | given.kwds
        self.loc, self.scale = self.shapes.pop("loc", 0), self.shapes.pop("scale", 1)
        # scipy does not export the base class of its newer discrete distributions.
        bases = {base.__name__ for base in type(self.family).__mro__}
        self.is_discrete = bool(bases & {"rv_discrete", "DiscreteDistribution"})

    def __repr__(self) -> str:
        return self.record

    @property
    def record(self) -> str:  # type: ignore[override]
        """Such as ``lognorm(1, scale=2)`` or ``Uniform(a=1, b=2)``."""
        from scipy import stats

        given, kind = self._given, type(self.family)
        if self._is_frozen:
            name, args, keywords = str(self.family.name), given.args, given.kwds
            is_public = type(getattr(stats, name, None)) is kind
        else:
            name, args = kind.__name__, ()
            keys = inspect.getfullargspec(kind).kwonlyargs
            keywords = {key: getattr(given, key, None) for key in keys}
            is_public = getattr(stats, name, None) is kind
        pairs = [("", x) for x in args] + [(f"{k}=", x) for k, x in keywords.items()]
        if not is_public or not all(isinstance(x, numbers.Real) for _, x in pairs):
            return CUSTOM
        parts = [key + repr(float(x)).removesuffix(".0") for key, x in pairs]
        return f"{name}({', '.join(parts)})"

    def support(self) -> tuple[Values, Values]:
        if hasattr(self.family, "xk"):  # scipy counts listed values of probability 0
            return tuple(self.atoms()[0][[0, -1]])
        return self._given.support()

    def draw(self, size: int, rng: np.random.Generator) -> ExtendedFloats:
        return self.draw_times(1.0, size, rng)

    def draw_times(
        self, factor: Floats | float, size: int, rng: np.random.Generator
    ) -> ExtendedFloats:
        if self._is_frozen:
            draws = self.family.rvs(size=size, random_state=rng, **self.shapes)
        else:  # with arrays for parameters, it would draw `size` for each
            shape = () if np.ndim(self.support()[0]) else size
            draws = self.family.sample(shape, rng=rng)
        draws = draws * np.float64(self.scale) + self.loc
        masses = factor * np.where(factor == 0, 0.0, draws)  # a draw may be infinite
        if not (least := masses.min(initial=0)) >= 0:
            raise refuse(f"each draw from {self._argument}", "0 or more", least)
        return extended.from_floats(masses, factor)

    @cached_property
    def density(self) -> "Density":
        return self._probed.scaled(float(self.scale), float(self.loc))

    def atoms(self) -> tuple[Floats, Floats]:
        if hasattr(self.family, "xk"):
            values, weights = self.family.xk, self.family.pk
        else:
            low, high = self._ask("support")
            values = low + np.arange(min(high - low + 1, MAX_ATOMS))
            weights = self._ask("pmf", values)
            if values[-1] < high and self._ask("sf", values[-1]) > 1e-12:
                allowed = f"continuous, or confined to its first {MAX_ATOMS:,} values"
                raise refuse(self._argument, allowed, self)
        return (values[weights > 0] + self.loc).astype(float), weights[weights > 0]

    def _ask(self, method: str, /, *x: Any, **options: Any) -> Any:
        """Call a method of the distribution as it is before `loc` and `scale`."""
        name = method if self._is_frozen else _NEWER_NAMES.get(method, method)
        return getattr(self.family, name)(*x, **self.shapes, **options)

    @cached_property
    def _probed(self) -> "ProbedDensity":
        from .numerics.probed import ProbedDensity

        logpdf, ppf = partial(self._ask, "logpdf"), partial(self._ask, "ppf")
        return ProbedDensity(logpdf, ppf, *self._ask("support"))

    @property
    def _has_one_density(self) -> bool:
        return not self.is_discrete and np.ndim(self.support()[0]) == 0

    def _moment(self, method: str, order: int) -> Values:
        """Where a moment is infinite, scipy may give NaN or even a finite number."""
        has_tail = self._has_one_density and self.support()[1] == np.inf
        if has_tail and self._probed.tail_index < order + 1e-9:
            return np.inf
        if self._has_one_density and not self._is_frozen:
            try:
                return self._ask(method, method="formula")
            except NotImplementedError:  # scipy's own quadrature can miss a peak
                return super()._mean() if order == 1 else super()._var()
        moment = self._ask(method)
        return np.where(np.isnan(moment), np.inf, moment)[()]

    def _mean(self) -> Values:
        return self.loc + self.scale * self._moment("mean", 1)

    def _var(self) -> Values:
        return self.scale * (self.scale * self._moment("var", 2))

    def _logpdf(self, x: Floats, negligible: float) -> Floats:
        if self.is_discrete:
            raise refuse(self._argument, "continuous to have a density", self)
        logs = self._ask("logpdf", (x - self.loc) / self.scale) - np.log(self.scale)
        # scipy's formulas give inf − inf at the far end of a light tail.
        return np.where(x == np.inf, -np.inf, logs)

    def _tail(self, x: Floats, upper: bool) -> Floats:
        return self._ask("sf" if upper else "cdf", (x - self.loc) / self.scale)

    def _quantile(self, q: Floats, upper: bool) -> Floats:
        x = np.array(self.loc + self.scale * self._ask("isf" if upper else "ppf", q))
        if upper and self._has_one_density and self.support()[1] == np.inf:
            # For many families, scipy's isf is only ppf(1 − q).
            lost = (q < 1e-6) & ~(abs(self._tail(x, upper) / q - 1) < 1e-7)
            if lost.any():
                x[lost] = super()._quantile(q[lost], upper)
        return x


def rebuild(name: str, text: Any) -> Distribution:
    """Undo `record`. The text may come from a file, so it is parsed, never run."""
    from scipy import stats

    try:
        call: Any = ast.parse(text, mode="eval").body
        family = getattr(stats, call.func.id)
        is_newer = hasattr(family, "icdf")
        if is_newer or isinstance(family, stats.rv_continuous | stats.rv_discrete):
            given = family(
                *[float(ast.unparse(value)) for value in call.args],
                **{item.arg: float(ast.unparse(item.value)) for item in call.keywords},
            )
            return as_distribution(name, given)
    except (AttributeError, SyntaxError, TypeError, ValueError):
        pass
    raise refuse(f"G.graph[{name!r}]", "the name and parameters of a law", text)

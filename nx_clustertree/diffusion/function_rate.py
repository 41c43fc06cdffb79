"""Any function as a divergence rate, and the choice between that and a formula."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core import checks, records
from ..core.checks import ParameterError
from ..core.types import Floats
from .divergence import Divergence, Rate


class FunctionRate(Rate):
    """Any function ρ(t), tabulated as a spline in logit(t).

    No float lies between 1 − 2⁻⁵³ and 1, so ρ cannot be asked about later times. There,
    and before t = 2⁻⁵², it is continued as the power law that it ends on.
    """

    _END = 52 * math.log(2)
    _TOLERANCE = 1e-11
    _MAX_POINTS = 200_000

    def __init__(self, function: Callable[[float], float]) -> None:
        from scipy.interpolate import CubicSpline
        from scipy.special import expit, logit

        self._function = function
        # The even grid catches narrow bumps; the other resolves both ends.
        t = np.union1d(expit(np.linspace(-1, 1, 145) * self._END), np.r_[1:512] / 512)
        values = self._tabulate(t)
        while True:
            z = logit(t)
            spline = CubicSpline(z, values)
            middle = (t[:-1] + t[1:]) / 2
            splittable = np.diff(t) > 2.0**-44 * np.minimum(t[1:], 2.0**-7)
            splittable &= (np.diff(z) > 1e-12) & (t[:-1] < middle) & (middle < t[1:])
            middle = middle[splittable]
            exact = self._tabulate(middle)
            error = abs(spline(logit(middle)) - exact) * np.diff(z)[splittable]
            so_far = np.cumsum(values[1:] * np.diff(z))[splittable]
            rough = error > self._TOLERANCE * (1 + so_far)
            if not rough.any():
                break
            if len(t) > self._MAX_POINTS:
                raise ParameterError(
                    "divergence must be piecewise smooth, but "
                    f"{self._MAX_POINTS:,} points do not resolve it"
                )
            t, order = np.unique(np.r_[t, middle[rough]], return_index=True)
            values = np.r_[values, exact[rough]][order]
        self._spline, self._area, self._ends = (
            spline,
            spline.antiderivative(),
            z[[0, -1]],
        )
        self._first, self._last = float(values[0]), float(values[-1])
        self._rise, self._growth = (
            self._exponent(t[0], 2 * t[0]),
            self._exponent(t[-1], 2 * t[-1] - 1),
        )
        if self._first and self._rise < 1e-3:
            raise ParameterError("divergence must have a finite integral near t = 0")
        self._head = self._first / self._rise if self._first else 0.0

    def _tabulate(self, times: Any) -> Floats:
        """dR/dlogit(t)."""
        values = []
        for t in np.asarray(times).tolist():
            try:
                rate = self._function(t)
            except (ArithmeticError, TypeError, ValueError) as error:
                raise ParameterError(f"divergence({t!r}) failed: {error}") from error
            if type(rate) is not float or not 0 <= rate < 1e250:
                rate = checks.between(
                    f"divergence({t!r})", np.asarray(rate)[()], 0, 1e250
                )
            values.append(rate * t * (1 - t))
        return np.array(values)

    def _exponent(self, end: float, near: float) -> float:
        """The slope of log(dR/dlogit) in logit, at one end of the table."""
        at_end, at_near = self._tabulate([end, near])
        if not (at_end and at_near):
            return 1.0 if end < near else -1.0
        exponent = math.log2(at_near / at_end) * (1 if end < near else -1)
        return exponent if abs(exponent) > 1e-9 else 0.0

    def _pieces(self, lateness: Floats) -> tuple[Floats, Floats, Floats]:
        """logit(t) within the table, and how far it lies before and after it."""
        with np.errstate(divide="ignore"):
            z = lateness + np.log(-np.expm1(-lateness))
        within = np.clip(z, *self._ends)
        return within, np.minimum(z - within, 0), np.maximum(z - within, 0)

    @property
    def total(self) -> float:
        if self._last and self._growth >= 0:
            return math.inf
        tail = self._last / -self._growth if self._last else 0.0
        return self._head + float(self._area(self._ends[1])) + tail

    def integral(self, lateness: Floats) -> Floats:
        within, before, after = self._pieces(lateness)
        tail = np.expm1(self._growth * after) / self._growth if self._growth else after
        head = self._head * np.exp(self._rise * before)
        return head + self._area(within) + self._last * tail

    def slope(self, lateness: Floats) -> Floats:
        within, before, after = self._pieces(lateness)
        beyond = np.exp(self._rise * before + self._growth * after)
        return np.maximum(self._spline(within), 0) * beyond / -np.expm1(-lateness)

    def record(self) -> dict[str, Any]:
        return {"divergence": records.CUSTOM}


def as_rate(c: Any, divergence: Any) -> Rate:
    """Check a user's ``c`` and ``divergence``, where `c` defaults to `DEFAULT_C`."""
    if divergence is None:
        return Divergence(c=checks.positive("c", c))
    if not isinstance(c, checks.Default):
        raise ParameterError(
            f"give c or divergence, not both: c={checks.show(c)} would be replaced"
        )
    if isinstance(divergence, Rate):
        return divergence
    if callable(divergence) and not isinstance(divergence, type):
        return FunctionRate(divergence)
    raise checks.refuse(
        "divergence", "an nxc.Divergence(b, c, d) or a function of t", divergence
    )

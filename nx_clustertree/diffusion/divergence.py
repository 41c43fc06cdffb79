"""Divergence rates ρ(t), their integrals R, and the times at which R is reached.

Splits crowd so near time 1 that t itself rounds to 1.0. Everything here is therefore
a function of *lateness*, −log(1 − t), which is precise at both ends of [0, 1].
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core import checks
from ..core.checks import ParameterError
from ..core.compiled import chunks
from ..core.types import Floats

MAX_LATENESS = 690.0
"""Beyond this a height, or the branch that ends there, is too small for a float."""


DEFAULT_C = checks.Default(1.0)


class Rate(ABC):
    """A divergence rate."""

    @property
    @abstractmethod
    def total(self) -> float:
        """R(1). If it is finite, some individuals never diverge."""

    @abstractmethod
    def integral(self, lateness: Floats) -> Floats:
        """R, at a finite lateness."""

    @abstractmethod
    def slope(self, lateness: Floats) -> Floats:
        """The derivative of R in lateness, which is ρ(t) × (1 − t)."""

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """The rate's entries in ``G.graph``."""

    def lateness(self, integral: Floats) -> Floats:
        """Invert R: infinite past R(1), and at least `MAX_LATENESS` where too late."""
        grid = np.concatenate(
            [[0.0], np.geomspace(1e-300, 1e-3, 300), np.geomspace(1.01e-3, 700, 1300)]
        )
        with np.errstate(over="ignore"):
            table = np.maximum.accumulate(self.integral(grid))
        result = np.where(integral >= self.total, np.inf, grid[-1])
        inside = np.flatnonzero(integral < min(table[-1], self.total))
        for start, stop in chunks(0, len(inside)):
            target = integral[inside[start:stop]]
            above = table.searchsorted(target, side="right")
            result[inside[start:stop]] = self._solve(
                target, grid[above - 1], grid[above]
            )
        return result

    def _solve(self, target: Floats, low: Floats, high: Floats) -> Floats:
        """Newton's method, which bisects whenever it would leave its bracket."""
        result = (low + high) / 2
        active = np.arange(len(target))
        for _ in range(100):
            x = result[active]
            with np.errstate(all="ignore"):
                excess = self.integral(x) - target
                newton = x - excess / self.slope(x)
            low, high = np.where(excess < 0, x, low), np.where(excess < 0, high, x)
            inside = (low <= newton) & (newton <= high)
            result[active] = np.where(inside, newton, (low + high) / 2)
            # Newton's error after a step is about the square of that step.
            going = np.where(inside, abs(newton - x) > 1e-9 * x, high - low > 1e-15 * x)
            if not going.any():
                break
            active, target = active[going], target[going]
            low, high = low[going], high[going]
        return result


@dataclass(frozen=True)
class Divergence(Rate):
    """The divergence rate ρ(t) = b + c/(1 − t) + d/(1 − t)² of a diffusion tree.

    Parameters
    ----------
    b, c, d : float, default 0
        Finite, not negative and not all 0. With `b` alone some individuals never
        diverge, and their splits sit at height 0.

    Raises
    ------
    ParameterError
        If a coefficient is out of range.

    Examples
    --------
    >>> rho = nxc.Divergence(b=1, d=0.5)
    >>> rho(0.5)
    3.0
    >>> len(nxc.dirichlet_diffusion_tree(10, divergence=rho, seed=1))
    20
    """

    b: float = 0.0
    c: float = 0.0
    d: float = 0.0

    def __post_init__(self) -> None:
        for name in "bcd":
            value = checks.number(
                name, getattr(self, name), "a finite number from 0 up", lambda x: x >= 0
            )
            object.__setattr__(self, name, value)
        if self.b == self.c == self.d == 0:
            raise ParameterError("b, c and d are all 0; one must be positive")

    def __call__(self, t: Any) -> Any:
        return self.b + self.c / (1 - t) + self.d / (1 - t) ** 2

    @property
    def is_scale_free(self) -> bool:
        """Whether this is c/(1 − t), under which only ratios of heights matter."""
        return self.b == self.d == 0

    @property
    def total(self) -> float:
        return self.b if self.c == self.d == 0 else math.inf

    def integral(self, lateness: Floats) -> Floats:
        result = self.c * lateness - self.b * np.expm1(-lateness)
        return result + self.d * np.expm1(lateness) if self.d else result

    def slope(self, lateness: Floats) -> Floats:
        height = np.exp(-lateness)
        return self.b * height + self.c + self.d / height

    def lateness(self, integral: Floats) -> Floats:
        if self.is_scale_free:
            with np.errstate(over="ignore"):
                return np.minimum(integral / self.c, 2 * MAX_LATENESS)
        return super().lateness(integral)

    def record(self) -> dict[str, Any]:
        if self.is_scale_free:
            return {"c": self.c}
        return {"divergence": repr(self)}

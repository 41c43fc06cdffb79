"""What a mass law is. To add one, subclass `MassLaw` and export it from the package."""

import json
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ..core.compiled import chunks
from ..core.extended import ExtendedFloats
from ..core.types import Floats
from .scipy_laws import DistributionLike, adapt

MIN_SHAPE, MAX_SHAPE = 1e-6, 1e6
ALLOWED_SHAPE = f"0 or a number from {MIN_SHAPE:g} to {MAX_SHAPE:g}"


def is_shape(x: Any) -> Any:
    return (x == 0) | ((x >= MIN_SHAPE) & (x <= MAX_SHAPE))


class MassLaw(ABC):
    """A family of masses, indexed by shape.

    A law needs only `standard`, and overrides the rest where it knows better. Its
    attributes must be its arguments, in order, as a dataclass's are.
    """

    rounds_draws = True
    """Whether `_draw` loses masses that are outside the range of a float."""

    @property
    def name(self) -> str:
        """The law's record in ``G.graph``, such as ``Stable(0.3)``."""
        arguments = ", ".join(map(json.dumps, vars(self).values()))
        return f"{type(self).__name__}({arguments})"

    @abstractmethod
    def standard(self, shape: Floats) -> DistributionLike:
        """The distribution of mass / shape**power, for an array of positive shapes.

        Import scipy inside it, since growing a tree should not wait for scipy to load.
        """

    @property
    def power(self) -> float:
        """Multiplying the shape by f multiplies the mass by f**power.

        It is 0 if masses do not scale. `member_mass` can redraw those only for gamma.
        """
        return 0.0

    @property
    def restaurant(self) -> tuple[float, float] | None:
        """How a wave that shares one draw of the masses is seated, if that is known.

        The Pitman–Yor discount, and its strength per unit of total shape. Only laws
        that are closed under convolution have one.
        """
        return None

    @property
    def is_closed(self) -> bool:
        """Whether shapes add when masses do."""
        return self.restaurant is not None

    def draw(
        self, shape: Floats | float, size: int, rng: np.random.Generator
    ) -> ExtendedFloats:
        """Draw `size` masses, for one shape from 0 up or an array of `size` of them."""
        if not isinstance(shape, np.ndarray) and shape == 0:
            return np.zeros(size)
        masses = np.empty(size)
        with np.errstate(all="ignore"):
            for low, high in chunks(0, size):
                part = shape[low:high] if isinstance(shape, np.ndarray) else shape
                masses[low:high] = self._draw(part, high - low, rng)
        return masses

    def _draw(self, shape: Any, size: int, rng: np.random.Generator) -> ExtendedFloats:
        standard = adapt(self.standard(np.where(shape > 0, shape, 1.0)))
        return standard.draw_times((shape > 0) * shape**self.power, size, rng)

    def laplace_transform(self, shape: Floats, s: Floats) -> Floats:
        """E exp(−sX), for positive shapes and s from 0 to ∞."""
        if self.power:
            return adapt(self.standard(shape))._laplace(s * shape**self.power)
        shape, s = np.broadcast_arrays(shape, s)
        transform = np.empty(s.shape)
        for one in np.unique(shape):
            same = shape == one
            transform[same] = adapt(self.standard(np.array(one)))._laplace(s[same])
        return transform

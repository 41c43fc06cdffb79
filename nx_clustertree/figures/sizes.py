"""Sizes of dots that stand for a quantity."""

import numpy as np

from ..core.types import Floats


class SizeScale:
    """Diameters from `smallest` to 1 for values that may be 0, infinite or missing.

    Area is in proportion to the value, unless the largest is more than `spread` times
    the median. In that case the diameter follows the logarithm, from the lower
    quartile up.
    """

    def __init__(self, values: Floats, spread: float) -> None:
        known = values[(values > 0) & (values < np.inf)]
        known = known if known.size else np.ones(1)
        self._uniform = len(np.unique(values[~np.isnan(values)])) <= 1
        self._high = float(known.max())
        self._log = self._high / spread > np.median(known)
        # Masses of small shape trail off for decades, and would use up the scale.
        self._low = float(np.quantile(known, 0.25 if self._log else 0))

    def __call__(self, values: Floats, smallest: float) -> Floats:
        if self._uniform:
            return np.full(len(values), 0.75)
        values = np.nan_to_num(values, posinf=self._high)
        if not self._log:
            return np.sqrt(values / self._high).clip(smallest)
        ends = np.log([self._low, self._high])
        return np.interp(np.log(values.clip(self._low)), ends, [smallest, 1])

    def round_values(self) -> list[float]:
        """A few that span the scale, for a legend."""
        if self._uniform:
            return []
        if self._log:
            ends = np.ceil(np.log10(self._low)), np.floor(np.log10(self._high))
            return (10 ** np.unique(np.linspace(*ends, 3).round())).tolist()
        low = max(self._low, self._high / 16)
        return sorted({float(f"{x:.1g}") for x in np.geomspace(low, self._high, 3)})


def short(value: float) -> str:
    """A value that has one significant figure."""
    if 1e-3 <= value < 1e4:
        return f"{value:g}"
    digit, power = f"{value:.0e}".split("e")
    factor = "" if digit == "1" else rf"{digit} \times "
    return f"${factor}10^{{{int(power)}}}$"

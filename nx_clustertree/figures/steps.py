"""Steps as the user knows them, which may be numbers, dates or durations."""

from datetime import UTC, datetime, tzinfo
from typing import Any

import numpy as np
from matplotlib.dates import date2num

from ..core import checks
from ..core.types import Array, Floats
from ..trees.columns import to_clock, to_column, to_steps
from ..trees.network import Network


class Steps:
    """Those of one graph. `born` has each vertex's, as a number or numpy's time."""

    def __init__(self, net: Network) -> None:
        column, self.born = net.column("step"), net.arrival
        self.zone: tzinfo | None = None
        if column is not None and (clock := to_clock("the steps", column)) is not None:
            self.born, self._first = clock, column[0]
            if clock.dtype.kind == "M":
                self.zone = getattr(self._first, "tzinfo", None) or UTC

    def on_axis(self) -> tuple[Floats, str]:
        """Each vertex's x, and the name of the axis."""
        born = self.born
        if self.zone is not None:
            return date2num(born), ""
        x = born.astype(float)
        if born.dtype.kind == "m":
            return x, f"step, in {str(born[0]).split()[-1]}"
        if ((np.diff(x) == 0) & (np.diff(born) > 0)).any():  # too long for a float
            return (born - born[0]).astype(float), f"steps after {born[0]}"
        return x, "step"

    def spread(self, count: int) -> Array:
        """Up to `count`, spread evenly over the waves and ending with the last."""
        waves = np.unique(self.born)
        if len(waves) <= count:
            return waves
        return waves[np.arange(1, count + 1) * (len(waves) - 1) // count]

    def checked(self, steps: Any, most: int) -> Array:
        """The user's choice, in a form that compares with `born`."""
        born, allowed = self.born, f"a sequence of 1 to {most:,} steps"
        if np.ndim(np.array(steps, object)) != 1 or not 1 <= len(steps) <= most:
            raise checks.refuse("steps", allowed, steps)
        listed = list(steps)
        shown: Any
        if born.dtype.kind in "mM":
            shown = self._checked_times(listed)
        else:
            checks.vector("steps", steps, "numbers, as the steps of G are")
            shown = to_steps(to_column(listed), listed)  # which keeps every digit
        if not (within := (born[0] <= shown) & (shown <= born[-1])).all():
            i, (first, last) = within.argmin(), self._names(born[[0, -1]])
            raise checks.refuse(f"steps[{i}]", f"from {first} to {last}", listed[i])
        return shown

    def titles(self, shown: Array) -> list[str]:
        names = self._names(shown)
        return names if shown.dtype.kind in "mM" else [f"step {x}" for x in names]

    def _checked_times(self, times: list[Any]) -> Any:
        clock = to_clock("steps and the steps of G", to_column([self._first, *times]))
        if clock is None:
            kind = "dates" if self.zone else "timedeltas"
            raise checks.refuse("steps", f"{kind}, as the steps of G are", times)
        return clock[1:]

    def _names(self, steps: Array) -> list[str]:
        if self.zone is not None:
            local: Any = to_clock(
                "steps", steps + np.array([*map(self._offset, steps)])
            )
            unit: Any = "m" if local.dtype == "M8[h]" else None  # "12" is not a time
            return [x.replace("T", " ") for x in np.datetime_as_string(local, unit)]
        if steps.dtype.kind != "f":
            return list(map(str, steps))
        # Enough decimals to tell these steps apart, and from the first and the last.
        gaps = np.diff(np.union1d(steps, self.born[[0, -1]]))
        decimals = 2 - int(np.floor(np.log10(gaps.min(initial=1))))
        return [f"{round(step, decimals):.15g}" for step in steps.tolist()]

    def _offset(self, time: np.datetime64) -> Any:
        """How far the graph's time zone was ahead of UTC."""
        moment: datetime = time.astype("M8[s]").item().replace(tzinfo=UTC)
        return np.timedelta64(moment.astimezone(self.zone).utcoffset(), "s")

"""The attachment rules: given the masses, choose each newcomer's parent.

A rule is a function of a `Growth`, listed in `RULES`.
"""

from collections.abc import Callable

from . import batch, leaf, running_sum
from .growth import Growth, Masses

__all__ = ["RULES", "Growth", "Masses"]


def _attach_freely(growth: Growth) -> None:
    if batch.applies(growth):
        batch.attach(growth)
    else:
        running_sum.attach(growth)


RULES: dict[str, Callable[[Growth], None]] = {
    "leaf": leaf.attach,
    "free": _attach_freely,
    "forest": _attach_freely,
}

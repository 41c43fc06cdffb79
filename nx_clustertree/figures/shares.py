"""What the plots of normalised masses share."""

from __future__ import annotations

from typing import Any

from ..core import checks
from ..core.types import Floats
from ..masses.shares import NormalizedMass


def typical_shares(P: Any) -> Floats:
    """Rows of shares that show where P lies, so that no grid misses a narrow peak.

    They are the same at every call, and leave numpy's global state alone.
    """
    if not isinstance(P, NormalizedMass):
        raise checks.refuse("P", "a result of normalized_mass", P)
    return P.rvs(500, random_state=0)


def share_name(i: int) -> str:
    """Shares are numbered from 0, as in ``P.marginal(i)``."""
    return f"$p_{{{i}}}$"

"""The probability of a set of picks whose order is unknown.

A newcomer picks distinct vertices one after another, by weight. Let r be a picked
weight over the total of those that it did not pick. The whole set has the probability
∫ exp(−u) Π (1 − exp(−u r)) du over u > 0, which for one pick is r / (1 + r).
"""

import math

import numpy as np
from scipy.special import expit

from ...core.compiled import CHUNK, chunks
from ...core.types import Floats

_SATURATED = 50.0
"""Beyond this log r a pick is certain, and below minus this its chance is ∝ r."""


def log_chances(log_odds: Floats) -> tuple[Floats, Floats]:
    """Each set's log probability, and its derivative in each log r.

    A column of `log_odds` holds the log r of one set.
    """
    if len(log_odds) == 1:
        return -np.logaddexp(0, -log_odds[0]), expit(-log_odds)
    odds = np.exp(log_odds.clip(-_SATURATED, _SATURATED))
    logs, slopes, bend = _by_series(odds)
    rough = np.flatnonzero(bend > 1e-3)  # the series is off by about its cube
    for start, stop in chunks(0, len(rough), 1 + CHUNK // (32 * len(odds))):
        sets = rough[start:stop]
        logs[sets], slopes[:, sets] = _by_quadrature(odds[:, sets])
    return logs + np.minimum(log_odds + _SATURATED, 0).sum(axis=0), slopes


def _by_series(odds: Floats) -> tuple[Floats, Floats, Floats]:
    """From 1 − exp(−x) ≈ x exp(−x/2 + x²/24 − x⁴/2880). Also gives the x² term."""
    m, rate = len(odds), 1 + odds.sum(axis=0) / 2
    shares = odds / rate
    bends = shares**2 * ((m + 1) * (m + 2) / 24)
    bend = bends.sum(axis=0)
    fourths = bends * (bend / 2 - bends / 5) * ((m + 3) * (m + 4) / (m + 1) / (m + 2))
    series = 1 + bend + fourths.sum(axis=0)
    logs = math.lgamma(m + 1) + np.log(shares).sum(axis=0) + np.log(series / rate)
    on_shares = 1 + (2 * bends + 4 * fourths) / series
    return logs, on_shares - shares * (1 + on_shares.sum(axis=0)) / 2, bend


def _by_quadrature(odds: Floats) -> tuple[Floats, Floats]:
    """The trapezoid rule in log u, where the integrand is one smooth hump."""
    m = len(odds)
    # The hump is at u ≥ 1, and each r < 1 steepens its left side.
    steepness = 1 + 0.58 * (odds < 1).sum(axis=0).min()
    spacing, last = 0.6 / math.sqrt(m + 2), math.log(m + 7 * math.sqrt(m) + 22)
    log_u = np.arange(-30 / steepness, last, spacing)[:, None]
    x = np.exp(log_u) * odds[:, None]
    picked = -np.expm1(-x)
    logs = log_u - np.exp(log_u) + np.log(picked).sum(axis=0)
    top = logs.max(axis=0)
    area = (heights := np.exp(logs - top)).sum(axis=0)
    slopes = np.einsum("inj,nj->ij", x * (1 - picked) / picked, heights) / area
    return top + np.log(area * spacing), slopes

"""Checks of a fit against the truth, and against an independent search."""

from functools import partial

import numpy as np
import pytest
from scipy import optimize, stats

DROP = stats.chi2.ppf(0.95, 1) / 2


def assert_recovers(fit, truth):
    """Within 2.5 times the interval's reach, which is about five standard errors."""
    for name, (low, high) in fit.intervals.items():
        value = fit.params[name]
        assert value - 2.5 * (value - low) < truth[name] < value + 2.5 * (high - value)
        assert high - low < truth[name]


def highest(f, start):
    """An independent search, over the logarithms of positive parameters."""
    if not start:
        return f()
    return -optimize.minimize(
        lambda logs: -f(**dict(zip(start, np.exp(logs), strict=True))),
        np.log(list(start.values())),
        method="Nelder-Mead",
        options={"xatol": 1e-3, "fatol": 1e-5},
    ).fun


def assert_is_the_top_and_its_profile(f, fit):
    best = {name: fit.params[name] for name in fit.intervals}
    assert f(**best) == pytest.approx(fit.log_likelihood, abs=1e-8)
    assert highest(f, best) < fit.log_likelihood + 1e-5
    assert fit.aic == pytest.approx(2 * len(best) - 2 * fit.log_likelihood)
    for name, ends in fit.intervals.items():
        for end in ends:
            others = {k: v * end / best[name] for k, v in best.items() if k != name}
            profile = highest(partial(f, **{name: end}), others)
            assert fit.log_likelihood - profile == pytest.approx(DROP, abs=2e-3)

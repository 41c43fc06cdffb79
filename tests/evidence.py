"""Seeded statistical checks. Each fails by chance once in 10,000 seeds."""

from collections import Counter

import numpy as np
from scipy import stats

import nx_clustertree as nxc

THRESHOLD = 1e-4


def trees(generator, size, *args, seed=0, **kwargs):
    rng = np.random.default_rng(seed)
    return [
        generator(*args, create_using=nxc.TreeArrays, seed=rng, **kwargs)
        for _ in range(size)
    ]


def assert_frequency(events, probability):
    events = list(events)
    assert (
        stats.binomtest(int(sum(events)), len(events), probability).pvalue > THRESHOLD
    )


def assert_follows(outcomes, probabilities):
    """Chi-square test of outcomes against a dict of exact probabilities."""
    counts = Counter(outcomes)
    assert all(probabilities.get(outcome, 0) > 0 for outcome in counts)
    observed = np.array([counts[outcome] for outcome in probabilities])
    expected = np.array(list(probabilities.values())) * counts.total()
    observed, expected = _pool(np.array([observed, expected]), expected < 5)
    assert stats.chisquare(observed, expected).pvalue > THRESHOLD


def assert_same_law(first, second):
    """Chi-square test of two samples of outcomes."""
    counts = Counter(first), Counter(second)
    table = np.array(
        [[count[key] for key in counts[0] + counts[1]] for count in counts]
    )
    smaller_share = table.sum(axis=1).min() / table.sum()
    table = _pool(table, table.sum(axis=0) * smaller_share < 5)
    assert table.shape[1] > 1, "a single outcome tests nothing"
    assert stats.chi2_contingency(table).pvalue > THRESHOLD


def assert_distributed(sample, reference):
    """Kolmogorov–Smirnov test against a cdf or a second sample."""
    assert stats.kstest(sample, reference, method="asymp").pvalue > THRESHOLD


def _pool(table, rare):
    """Merge the rare columns into one."""
    merged = table[:, rare].sum(axis=1, keepdims=True)
    return np.hstack([table[:, ~rare], merged]) if merged.any() else table[:, ~rare]

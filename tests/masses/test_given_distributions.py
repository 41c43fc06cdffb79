"""Every kind of distribution that users may pass, wherever they may pass one."""

import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from tests.evidence import assert_follows


def grow(n, **model):
    return nxc.cluster_free_tree(n, create_using=nxc.TreeArrays, seed=1, **model)


@pytest.mark.parametrize(
    "draw",
    [
        lambda X: grow(3000, law=X)["mass"],
        lambda X: grow(3000, fitness=X)["fitness"],
        lambda X: nxc.mass_distribution(1, X).rvs(3000, random_state=1),
    ],
    ids=["law", "fitness", "rvs"],
)
def test_a_shifted_discrete_distribution_keeps_its_shift(draw):
    k = np.arange(30)
    expected = dict(zip(k + 0.5, stats.poisson(3).pmf(k), strict=True))
    assert_follows(draw(stats.poisson(3, loc=0.5)), expected)

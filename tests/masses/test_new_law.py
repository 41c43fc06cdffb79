"""A new mass law is one class and one export."""

from dataclasses import dataclass

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_clustertree as nxc
from nx_clustertree.masses.laws import law_from_record
from nx_clustertree.masses.mass_law import MassLaw
from tests.evidence import assert_distributed, assert_frequency, trees
from tests.masses.references import assert_close


class Wald(MassLaw):
    """Inverse Gaussian masses. Their shapes add, though the law does not say so."""

    def standard(self, shape):
        return stats.invgauss(1 / shape, scale=shape**2)


@dataclass(frozen=True)
class Square(MassLaw):
    top: float = 1.0
    power = 2.0

    def standard(self, shape):
        return stats.Uniform(a=0, b=self.top)


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    for law in Wald, Square:
        monkeypatch.setattr(nxc, law.__name__, law, raising=False)


def test_its_record_rebuilds_it():
    G = nxc.cluster_free_tree(20, law=Square(1e-5), seed=1)
    assert law_from_record(G.graph["law"]) == Square(1e-5)
    assert_close(sum(nxc.attachment_probabilities(G).values()), 1)


@pytest.mark.parametrize("text", ["Square(1, 2)", "Stable(x)", "ensemble()", "Fit()"])
def test_a_record_that_is_no_law_is_refused(text):
    with pytest.raises(nxc.ParameterError, match="name and parameters of a law"):
        law_from_record(text)


@pytest.mark.parametrize("mode", ["intrinsic", "redrawn", "mean"])
@pytest.mark.parametrize(
    "generator", [nxc.cluster_free_tree, nxc.cluster_leaf_tree, nxc.affine_forest]
)
def test_every_generator_takes_it(generator, mode):
    G = generator(20, law=Wald(), mass_mode=mode, seed=1)
    assert nx.is_forest(G)
    assert G.graph["law"] == "Wald()"


def test_it_steers_the_growth():
    """Vertex 2 joins the root if it picks one of two masses among three alike."""
    sample = trees(nxc.cluster_free_tree, 400, 3, law=Wald())
    assert_frequency([T.parent[2] == 0 for T in sample], 2 / 3)
    (T,) = trees(nxc.cluster_free_tree, 1, 3000, eta=2, law=Wald())
    assert_distributed(T["mass"], stats.invgauss(0.5, scale=4).cdf)


def test_fitness_needs_masses_that_scale():
    (T,) = trees(nxc.cluster_free_tree, 1, 3000, law=Square(), fitness=[3] * 3000)
    assert_distributed(T["mass"][1:], stats.uniform(0, 9).cdf)
    with pytest.raises(nxc.ParameterError, match="fitness must be None"):
        nxc.cluster_free_tree(3, law=Wald(), fitness=[1, 2, 3])


def test_the_theory_takes_it():
    shapes, s = np.array([0, 1, 2]), np.array([[0.1], [3]])
    X = nxc.mass_distribution(shapes, Wald())
    expected = np.exp(shapes * (1 - np.sqrt(1 + 2 * s)))
    assert_close(nxc.laplace_transform(X, s), expected)
    assert_close([X.mean(), X.var()], [shapes, shapes])
    assert not X.rvs((5, 3), random_state=1)[:, 0].any()
    total = nxc.convolve([nxc.mass_distribution(a, Wald()) for a in (1, 2)])
    assert_close(total.pdf([1, 5]), stats.invgauss(1 / 3, scale=9).pdf([1, 5]))
    assert_close(nxc.normalized_mass([1, 3], Wald()).mean(), [0.25, 0.75])
    square = nxc.mass_distribution(3, Square())
    assert_close(nxc.laplace_transform(square, s), -np.expm1(-9 * s) / (9 * s))

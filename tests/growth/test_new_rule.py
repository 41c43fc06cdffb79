"""A rule that knows only how to pick by mass is right, or refuses."""

import numpy as np
import pytest

import nx_clustertree as nxc
from nx_clustertree.core import extended
from nx_clustertree.growth.grow import grow
from nx_clustertree.growth.model import growth_model
from nx_clustertree.growth.rule import Rule
from tests import evidence


def plain_tree(n, *, mass_mode="intrinsic", **keywords):
    return grow(
        growth_model(Plain(), eta=1, beta=1, mass_mode=mass_mode), n, **keywords
    )


class Plain(Rule):
    name = title = "plain"
    generator = staticmethod(plain_tree)
    chances = None

    def attach(self, growth):
        parent, step = growth.parent, growth.step
        member, own, _ = map(extended.to_floats, growth.masses)
        for v in range(growth.given, len(parent)):
            seen = step.searchsorted(step[v])
            mass = own[:seen] + np.bincount(parent[1:seen], member[1:seen], seen)
            parent[v] = growth.rng.choice(seen, p=mass / mass.sum())


def test_redrawn_waves_share_their_draw():
    trees = evidence.trees(plain_tree, 3000, 4, mass_mode="redrawn", arrivals=[1, 2])
    evidence.assert_frequency((not T.parent[2:].any() for T in trees), 1 / 2)


def test_fitness_is_refused():
    with pytest.raises(nxc.ParameterError, match="fitness must be None"):
        plain_tree(3, fitness=[1, 2, 3])

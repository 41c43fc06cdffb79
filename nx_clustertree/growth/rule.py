"""What an attachment rule must know. The rules themselves are in `rules/`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from ..core.extended import ExtendedFloats
from ..core.types import Array, Ints
from ..trees.links import Links
from ..trees.network import Network
from .history import History
from .samplers.state import Growth
from .waves import Waves, seen_by


class Rule(ABC):
    """Who a newcomer may attach to."""

    name: str
    """As the ``model`` argument of likelihoods and fits has it."""
    title: str
    """For the summary of a fit."""
    generator: Callable[..., Any]
    """The public function, as a staticmethod. ``G.graph["model"]`` is its name."""
    network_generator: Callable[..., Any] | None = None
    """Its counterpart with several links, if `attach` can make those."""

    history_class: type[History] | None = None
    """How the rule would have grown a given tree. With None it has no likelihood."""
    all_are_eligible = False
    """Whether every cluster can be picked, as kernels, aging and root weights need."""
    scores_networks = False
    """Whether its likelihood covers the graphs of its `network_generator`."""
    default_beta = 1.0
    plants = False
    """Whether a newcomer may pick planting mass, and so become a root."""
    allows_later_roots = False
    """Whether a newcomer may ask for no link."""
    follows_masses = True
    """If not, `attach` is given none, and they are drawn for the finished graph."""
    has_degree_law = False
    """Whether `degrees/` holds for it, which needs every cluster to be eligible."""
    siblings_share_a_step = False
    """If so, layouts put each vertex at its step and not at its depth."""
    takes_shortcuts = False
    """Whether `attach` follows ``growth.rescaling()`` and ``growth.wave_urn()``. If
    not, fitness is refused, and redrawn masses are drawn in full at every step."""

    @abstractmethod
    def attach(self, growth: Growth) -> None:
        """Choose the target of each newcomer's links, in ``growth.parent``.

        The masses are extended floats: add and compare them with `core/extended.py`.
        """

    @abstractmethod
    def chances(self, tree: Network, masses: ExtendedFloats) -> dict[Any, float]:
        """The probability of each parent for the next vertex, by label.

        `masses` are those of the clusters, followed by any planting masses.
        """

    def allows_zero_beta(self, parent: Ints) -> bool:
        """Whether growth can start from these parents if clusters have no own mass."""
        return False

    @property
    def generators(self) -> list[Callable[..., Any]]:
        return list(filter(None, [self.generator, self.network_generator]))

    @property
    def network_name(self) -> str | None:
        return getattr(self.network_generator, "__name__", None)

    def picks_clusters_once(self, growth: Growth) -> bool:
        """Whether a newcomer's links all go through different clusters.

        If so, and it is alone in its wave, redrawn masses act as their shapes do.
        """
        return True

    def most_choice(self, given: Links, step: Ints, wanted: Ints) -> Ints:
        """At most how many vertices each newcomer can choose among."""
        return seen_by(step, given.n, len(step))

    def typical_choice(self, given: int, waves: Waves) -> float:
        """About the mean of `most_choice`, for newcomers that would take them all."""
        return given + waves.count / 2

    def history(self, tree: Network, step: Array, given: int) -> History:
        return (self.history_class or History)(tree, step, given, self.plants)

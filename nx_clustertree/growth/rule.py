"""What an attachment rule must know. The rules themselves are in `rules/`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from ..core.extended import ExtendedFloats
from ..core.types import Array, Ints
from ..trees.rooted import Rooted
from .history import History
from .samplers.state import Growth


class Rule(ABC):
    """Who a newcomer may attach to."""

    name: str
    """As the ``model`` argument of likelihoods and fits has it."""
    title: str
    """For the summary of a fit."""
    generator: Callable[..., Any]
    """The public function, as a staticmethod. ``G.graph["model"]`` is its name."""

    history_class: type[History] | None = None
    """How the rule would have grown a given tree. With None it has no likelihood."""
    default_beta = 1.0
    plants = False
    """Whether a newcomer may pick planting mass, and so become a root."""
    has_degree_law = False
    """Whether `degrees/` holds for it, which needs every cluster to be eligible."""
    siblings_share_a_step = False
    """If so, layouts put each vertex at its step and not at its depth."""
    takes_shortcuts = False
    """Whether `attach` follows ``growth.rescaling()`` and ``growth.wave_urn()``. If
    not, fitness is refused, and redrawn masses are drawn in full at every step."""

    @abstractmethod
    def attach(self, growth: Growth) -> None:
        """Choose each newcomer's parent, and write it in ``growth.parent``.

        The masses are extended floats: add and compare them with `core/extended.py`.
        """

    @abstractmethod
    def chances(self, tree: Rooted, masses: ExtendedFloats) -> dict[Any, float]:
        """The probability of each parent for the next vertex, by label.

        `masses` are those of the clusters, followed by any planting masses.
        """

    def allows_zero_beta(self, parent: Ints) -> bool:
        """Whether growth can start from these parents if clusters have no own mass."""
        return False

    def history(self, tree: Rooted, step: Array, given: int) -> History:
        return (self.history_class or History)(tree, step, given, self.plants)

"""Simulating graphs like those that were fitted."""

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core import checks
from ...core.seeds import Seed, as_generator
from ...core.types import Array, Floats, Ints
from ...trees.arrays import TreeArrays
from ...trees.graph_arrays import GraphArrays
from ...trees.network import Network
from ...trees.output import check_size, deliver
from ..history import History
from ..rule import Rule
from ..waves import Steps


def snapshot(tree: Network, step: Array | None, n: int) -> TreeArrays | GraphArrays:
    """A copy of the first n vertices, with their links and steps."""
    links = slice(tree.first[n])
    source, target = tree.source[links], tree.target[links]
    data = {} if step is None else {"step": step[:n].copy()}
    if len(target) == n:
        return TreeArrays(target.copy(), data)
    return GraphArrays(n, np.column_stack([source, target])[target >= 0], data)


@dataclass(frozen=True)
class Template:
    """What the likelihood took as given of one graph, and a simulation keeps."""

    rule: Rule
    start: TreeArrays | GraphArrays
    step: Array
    sizes: Ints
    fitness: Floats | None
    out_degree: Ints | None
    """For a network only."""

    @classmethod
    def of(
        cls, rule: Rule, history: History, fitness: Floats | None, is_network: bool
    ) -> "Template":
        tree = history.tree
        return cls(
            rule,
            snapshot(tree, None, history.given),
            history.step.copy(),
            history.sizes[1:],
            None if fitness is None else fitness.copy(),
            tree.out_degree if is_network else None,
        )

    def __call__(self, *, create_using: Any, seed: Seed, **params: Any) -> Any:
        n, given = check_size(len(self.step), create_using), len(self.start)
        start = self.start if given > 1 else None
        if "aging" in params:  # the gaps matter, and a lone root is born at step 0
            since = self.step - self.step[:1]
            params["arrivals"] = Steps(since[given:])
            if start is not None:
                start = copy(start)
                start.vertex_data = {"step": since[:given]}
        elif (self.sizes == 1).all():
            params["rate"] = None
        else:
            params["arrivals"] = self.sizes
        generator: Any
        arrays: Any
        generator, arrays = self.rule.generator, TreeArrays
        if self.out_degree is not None:
            generator, arrays = self.rule.network_generator, GraphArrays
            params["m"] = self.out_degree
        grown = generator(
            n, **params, fitness=self.fitness, initial_graph=start,
            create_using=arrays, seed=seed,
        )  # fmt: skip
        # The observed steps may start elsewhere, and skip waves that change nothing.
        grown.vertex_data["step"] = self.step.copy()
        return deliver(grown, create_using)


def regrow_each(
    templates: list[Template], *, create_using: Any, seed: Seed, **params: Any
) -> list[Any]:
    if not (create_using is None or isinstance(create_using, type)):
        allowed = "a class, since the graphs of a list cannot share one"
        raise checks.refuse("create_using", allowed, create_using)
    rng = as_generator(seed)
    return [each(create_using=create_using, seed=rng, **params) for each in templates]

"""The likelihood of links under mean masses, with a kernel, aging and a root weight.

Each newcomer is scored by the odds of what it picked against all that it did not. The
latter are summed apart from the former, as a difference would be lost beside a hub.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from ...core.checks import ParameterError
from ...core.types import Array, Floats, Ints
from ...fitting.search import Point
from ..history import History
from ..pull import MAX_AGES, Aging, Pull
from ..weights import Weights
from .totals import Factor, Spells
from .unordered import log_chances

Totals: TypeAlias = Callable[[Spells, Floats], Floats]


class _Stints(NamedTuple):
    """Runs of newcomers, from `first` until `stop`, who see a vertex at one degree."""

    vertex: Ints
    degree: Ints
    first: Ints
    stop: Ints


class Attachments:
    """The links of some graphs under one rule, with their vertices in one list."""

    def __init__(
        self, histories: Sequence[History], fitness: Sequence[Floats | None]
    ) -> None:
        sizes = [len(history.tree) for history in histories]
        links = [len(history.tree.target) for history in histories]
        offset = np.cumsum(sizes) - sizes
        join = np.concatenate
        source = join([h.tree.source for h in histories]) + offset.repeat(links)
        target = join([h.tree.target for h in histories])
        is_stub, target = target < 0, target + offset.repeat(links)
        is_new = join([h.is_new for h in histories])[source]
        is_tied = join([h.is_tied_link for h in histories])

        self._plants = histories[0].plants
        self._time = join([h.step - h.step[:1] for h in histories])
        self._next_wave = join([h.seen + h.sizes[h.wave] for h in histories])
        self._next_wave += offset.repeat(sizes)
        self._end = (offset + sizes).repeat(sizes)
        self._is_root = np.bincount(source[is_stub], minlength=sum(sizes)) > 0
        each = zip(fitness, sizes, strict=True)
        self._log_fitness = join(
            [np.zeros(n) if f is None else np.log(f) for f, n in each]
        )

        real = ~is_stub
        self._picked, self._passed = self._stints(
            source[real], target[real], (is_new & ~is_tied)[real]
        )
        self._sets = _by_count(self._picked.first)
        # In a forest, these say only whether a newcomer planted (1) or joined (−1).
        sides = is_new & (is_stub | is_tied) & self._plants
        self._sider, self._side = source[sides], np.where(is_stub[sides], 1.0, -1.0)

    def _stints(
        self, source: Ints, target: Ints, is_scored: Array
    ) -> tuple[_Stints, _Stints]:
        """Those in which a vertex was picked, by source, and in which it was not."""
        order, n = target.argsort(kind="stable"), len(self._time)
        u, v, scored = source[order], target[order], is_scored[order]
        place, later = np.arange(len(u)), self._next_wave[u]
        is_first = np.diff(v, prepend=-1) != 0
        opens_wave = is_first | (np.diff(later, prepend=-1) != 0)
        rank = place - np.maximum.accumulate(place * is_first)
        degree = rank[np.maximum.accumulate(place * opens_wave)]
        next_link = np.where(np.roll(is_first, -1), self._end[v], np.roll(u, -1))
        first_link = self._end.copy()
        first_link[v[is_first]] = u[is_first]
        stints = (
            (np.arange(n), np.zeros(n, int), self._next_wave, first_link),
            (v, degree, u + 1, np.minimum(next_link, later) * scored),
            (v, rank + 1, later, next_link),
        )
        passed = np.concatenate(stints, axis=1)
        picked = np.empty((4, len(u)), int)
        picked[:, order] = v, degree, u, u + 1
        return _Stints(*picked[:, is_scored]), _Stints(
            *passed[:, passed[2] < passed[3]]
        )

    @cached_property
    def _ages(self) -> Array:
        return self._time[self._picked.first] - self._time[self._picked.vertex]

    @cached_property
    def typical_age(self) -> float:
        return float(self._ages.mean()) if len(self._ages) else 1.0

    @cached_property
    def _spells(self) -> Spells:
        vertex, _, first, stop = self._passed
        return Spells(first, stop, self._time[vertex], self._time)

    @cached_property
    def _lives(self) -> Spells:
        return Spells(self._next_wave, self._end, self._time, self._time)

    @cached_property
    def _log_root_fitness(self) -> Floats:
        """The log total fitness of the roots that each newcomer passed over."""
        vertex = self._passed.vertex
        logs = np.where(self._is_root[vertex], self._log_fitness[vertex], -np.inf)
        return self._spells.ageless_totals(logs[None])[0]

    def score(
        self, weights: Weights, pull: Pull, exact: bool = True, unit_age: float = 1.0
    ) -> tuple[float, Point]:
        """The log-likelihood, and its derivatives in the parameters of the families.

        Those are in the logarithms of the shapes, `at_zero` and `root_weight`. The
        derivatives are meaningless if the kernel or the aging is a plain function.
        An `Aging` is scaled to be 1 at `unit_age`, which matters only beside a root
        weight.
        """
        picked = self._picked
        largest = max(x.degree.max(initial=0) for x in (picked, self._passed))
        names, kernel = _kernel_table(weights, pull, np.arange(largest + 1))
        factor, totals = self._aging(pull, exact, unit_age)

        def sloped_logs(stints: _Stints) -> Floats:
            logs = kernel[:, stints.degree]
            logs[0] += self._log_fitness[stints.vertex]
            return logs

        chosen, passed = sloped_logs(picked), sloped_logs(self._passed)
        if factor is not None:
            aging, *slopes = factor(self._ages)
            chosen = np.array([chosen[0] + aging, *chosen[1:], *slopes])
        is_root, roots = self._is_root[picked.vertex], np.array(-np.inf)
        if pull.root_weight is not None:
            log_weight = math.log(pull.root_weight)
            chosen[:, is_root] = 0.0
            chosen[0, is_root] = self._log_fitness[picked.vertex[is_root]] + log_weight
            passed[0, self._is_root[self._passed.vertex]] = -np.inf
            roots = self._log_root_fitness + log_weight
        others = totals(self._spells, passed)
        planting = np.full((1, len(self._time)), -np.inf)
        if weights.planting:
            logs = self._log_fitness + math.log(weights.planting)
            planting = totals(self._lives, logs[None])

        joining = np.logaddexp(others[0], roots)
        value, on_link, on_joining, on_planting = self._log_chance(
            chosen[0], joining, planting[0]
        )
        on_others = on_joining * _share(others[0], joining)
        sums = chosen[1:] @ on_link + others[1:] @ on_others
        sums[2 : len(planting) + 1] += planting[1:] @ on_planting
        return value, dict(zip((*names, "power", "decay"), sums, strict=False)) | {
            "planting": on_planting.sum(),
            "root_weight": on_link[is_root].sum() + on_joining @ _share(roots, joining),
        }

    def _log_chance(
        self, chosen: Floats, joining: Floats, planting: Floats
    ) -> tuple[float, Floats, Floats, Floats]:
        """That of all the choices, and its derivatives in these log weights.

        `chosen` is by link. The others are the totals that each newcomer passed over.
        """
        chooser, on_link = self._picked.first, np.zeros(len(chosen))
        rest = np.logaddexp(joining, planting)
        with np.errstate(invalid="ignore"):  # where every weight is 0
            odds = chosen - rest[chooser]
            sides = self._side * (planting[self._sider] - joining[self._sider])
        if not ((odds > -np.inf).all() and (sides > -np.inf).all()):
            return -math.inf, on_link, np.zeros(len(rest)), np.zeros(len(rest))
        logs, on_side = log_chances(sides[None])
        value = logs.sum()
        for links in self._sets:
            logs, on_link[links] = log_chances(odds[links])
            value += logs.sum()
        on_rest = -np.bincount(chooser, on_link, len(rest))
        tilt = np.bincount(self._sider, on_side[0] * self._side, len(rest))
        on_joining = on_rest * _share(joining, rest) - tilt
        return float(value), on_link, on_joining, on_rest - on_joining

    def _aging(
        self, pull: Pull, exact: bool, unit_age: float
    ) -> tuple[Factor | None, Totals]:
        """The aging's factor, and the way to sum weights under it."""
        if pull.aging is None:
            return None, Spells.ageless_totals
        if isinstance(pull.aging, Aging):
            factor = partial(_aging_factor, pull.aging, unit_age)
            return factor, partial(Spells.smooth_totals, factor=factor, exact=exact)
        if (span := int(self._time.max())) > MAX_AGES:
            raise ParameterError(
                f"a function as aging is tabulated at up to {MAX_AGES:,} ages, "
                f"and G spans {span:,} steps: use nxc.Aging, or coarser steps"
            )
        table = np.append(-np.inf, pull.log_aging(np.arange(1, span + 1)))
        oldest = int(np.flatnonzero(table > -np.inf).max(initial=0))

        def tabulated(age: Array) -> list[Floats]:
            return [table[age]]

        return tabulated, partial(Spells.direct_totals, factor=tabulated, oldest=oldest)


def _kernel_table(
    weights: Weights, pull: Pull, degree: Ints
) -> tuple[tuple[str, str], Floats]:
    """The kernel's two parameters, and its sloped logs."""
    with np.errstate(divide="ignore"):
        logs = pull.log_kernel(weights, degree)
    if pull.kernel is not None:
        slopes = degree == 0, np.log(np.maximum(degree, 1))
        return ("at_zero", "exponent"), np.array([logs, *slopes])
    own = weights.own / np.maximum(weights.of_clusters(degree), 1e-300)
    return ("member", "own"), np.array([logs, 1 - own, own])


def _aging_factor(aging: Aging, unit_age: float, age: Array) -> list[Floats]:
    by_power, by_decay = math.log(unit_age) - np.log(age), unit_age - age
    return [aging.power * by_power + aging.decay * by_decay, by_power, by_decay]


def _share(log_part: Floats, log_whole: Floats) -> Floats:
    return np.exp(log_part - np.where(log_whole > -np.inf, log_whole, 0.0))


def _by_count(source: Ints) -> list[Ints]:
    """For each number of links, an index with a column for each such newcomer's."""
    first = np.flatnonzero(np.diff(source, prepend=-1))
    counts = np.diff(first, append=len(source))
    return [first[counts == m] + np.arange(m)[:, None] for m in np.unique(counts)]

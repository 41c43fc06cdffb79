"""Fitting a growth model."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...core import checks
from ...core.checks import ParameterError
from ...core.seeds import Seed
from ...core.types import Array, Floats, Ints
from ...fitting.result import Fit, Score, limit_note
from ...fitting.search import estimate, ties
from ...trees.arrays import TreeArrays
from ...trees.output import check_size, deliver
from ...trees.rooted import AnyTree, Rooted
from .. import generators
from ..model import GENERATORS
from ..provenance import fitness_of
from . import estimates
from .estimates import Estimate
from .history import TOO_COARSE, Fault, History
from .leaf import TITLES, history_of
from .likelihood import checked_mode
from .masses import MassLikelihood
from .shapes import ShapeLikelihood

_ONLY_RATIOS = "Only the ratios of the shapes matter, so {} is fixed at 1."
_NO_WAVES = (
    "No two vertices chose in one wave, so the scale of redrawn masses cannot be found."
)
_NO_CLUMPING = (
    "Waves clump no more than mean masses make them, so the best scale for redrawn "
    "masses is infinite. That limit is mass_mode='mean', which is fitted here."
)
_CENSORED = (
    "{:,} of the masses were too small to survive rounding. Each counts by the "
    "probability of being that small."
)
_NOT_COMPARABLE = (
    "This likelihood includes the density of the masses, so its AIC compares with no "
    "other mode's. To compare with uniform attachment and Barabási–Albert, fit with "
    "mass_mode='mean'."
)


def fit_growth(G: AnyTree, model: str = "free", *, mass_mode: str | None = None) -> Fit:
    """Fit a growth model to a tree by maximum likelihood.

    Only what the tree can identify is fitted. Mean masses have no scale, so `eta` is
    1; where the best fit is uniform attachment, `eta` is 0 and `beta` is 1.

    Parameters
    ----------
    G, model, mass_mode
        As in `growth_log_likelihood`. The default `model` is "free".

    Returns
    -------
    Fit
        With ``params`` for the generator, 95% profile ``intervals``,
        ``log_likelihood``, ``aic`` and ``simulate()``. Printed, it is a summary that
        compares the fit with uniform attachment and Barabási–Albert.

    Raises
    ------
    ParameterError
        If the model cannot have grown `G`, naming the first vertex that breaks its
        rule; if `G` says nothing about the parameters; and wherever
        `growth_log_likelihood` does, except that a lost mass on which no choice
        depends is treated as censored.

    See Also
    --------
    from_table, growth_log_likelihood

    Examples
    --------
    >>> G = nxc.cluster_free_tree(20_000, eta=1, beta=3, seed=1)
    >>> fit = nxc.fit_growth(G)
    >>> round(fit.params["eta"], 1), round(fit.params["beta"]), fit.params["mass_mode"]
    (1.0, 3, 'intrinsic')
    >>> len(nxc.cluster_free_tree(10, **fit.params))
    10
    """
    rule = checks.choice("model", model, TITLES)
    history = history_of(Rooted(G), rule)
    mode = checked_mode(history, mass_mode)
    _check_possible(history, history.fault)
    _check_has_newcomers(history)
    tree, fitness = history.tree, fitness_of(history.tree)

    if mode == "intrinsic":
        (best, notes), alternatives = _fit_masses(history, fitness), {}
    else:
        mean = ShapeLikelihood(history, fitness, redrawn=False)
        best, mode, notes = _fit_shapes(history, fitness, mode, mean)
        if rule == "leaf" or fitness is not None:
            plain = History(tree, "forest" if rule == "forest" else "free")
            mean = ShapeLikelihood(plain, None, redrawn=False)
        alternatives = _alternatives(mean, rule)

    masses = "mean" if mode == "mean" else f"{mode} gamma"
    return Fit(
        f"{TITLES[rule]}, {masses} masses{'' if fitness is None else ', fitness'}: "
        f"{len(tree):,} vertices in {len(history.sizes):,} steps",
        best.params | {"mass_mode": mode},
        best.intervals(),
        alternatives,
        (*_remarks(best, history, fitness, mode), *notes),
        Score(best.log_likelihood(), len(best.ranges)),
        partial(
            _regrow,
            rule,
            tree.parent[: history.born].copy(),
            history.step.copy(),
            history.sizes[1:],
            None if fitness is None else fitness.copy(),
        ),
    )


def _check_possible(history: History, fault: Fault | None) -> None:
    if fault is None:
        return
    tree, remedy = history.tree, fault.remedy
    if not remedy:
        others = (rule for rule in TITLES if rule != history.rule)
        fitting = [rule for rule in others if not history_of(tree, rule).fault]
        remedy = f"use model={fitting[0]!r}" if fitting else f"besides, {TOO_COARSE}"
        if not fitting and history.rule != "forest":
            remedy = f"use model='forest'; {remedy}"
    raise ParameterError(
        f"model={history.rule!r} cannot have grown G, since {tree.name(fault.vertex)} "
        f"{fault.what}: {remedy}"
    )


def _check_has_newcomers(history: History) -> None:
    if len(history.sizes) < 2:
        tree = history.tree
        why = f"G has {len(tree)} vertices"
        if (tree.parent >= 0).any():
            child = tree.name((tree.parent >= 0).argmax())
            why = f"{child} has the same time as its parent: {TOO_COARSE}"
        raise ParameterError(f"nothing arrives after the first step to fit, and {why}")


def _fit_masses(history: History, fitness: Floats | None) -> tuple[Estimate, list[str]]:
    likelihood = MassLikelihood(history, fitness)
    _check_possible(history, likelihood.fault)
    if likelihood.own.is_absent and (
        history.rule == "forest" or likelihood.member.is_absent
    ):
        raise ParameterError(
            "no cluster of G has a mass of its own, which the model needs: use "
            "model='free' or mass_mode='mean'"
        )
    notes = [_NOT_COMPARABLE]
    if likelihood.lost_count:
        notes.append(_CENSORED.format(likelihood.lost_count))
    return estimates.from_masses(likelihood, history), notes


def _fit_shapes(
    history: History, fitness: Floats | None, mode: str, mean: ShapeLikelihood
) -> tuple[Estimate, str, list[str]]:
    """The estimate, the mass mode that it belongs to, and notes on its scale."""
    best, notes = estimates.ratios(mean, history), []
    if mode == "redrawn" and history.has_waves:
        redrawn = ShapeLikelihood(history, fitness, redrawn=True)
        scaled = estimates.ratios_and_scale(redrawn, history)
        if not ties(best.log_likelihood(), scaled.log_likelihood()):
            return scaled, mode, []
        mode, notes = "mean", [_NO_CLUMPING]
    elif mode == "redrawn":
        notes = [_NO_WAVES]
    values = [mean(eta, 1.0, 0.0, exact=False) for eta in (0.0, 1.0, 100.0)]
    if history.rule != "forest" and ties(min(values), max(values)):
        raise ParameterError(
            f"G is equally likely under model={history.rule!r} whatever eta and beta "
            "are, so there is nothing to fit: no vertex had clusters of different "
            "sizes to choose from"
        )
    unit = "beta" if "eta" in best.ranges else "eta"
    return best, mode, [*notes, _ONLY_RATIOS.format(unit)]


def _alternatives(plain: ShapeLikelihood, rule: str) -> dict[str, Score]:
    """In a forest, each has its planting fitted."""

    def score(eta: float) -> Score:
        if rule != "forest":
            return Score(plain(eta, 1.0, 0.0), 0)
        f = partial(plain, eta, 1.0)
        best = estimate(partial(f, exact=False), {"planting": estimates.ODDS})
        return Score(f(best["planting"]), 1)

    return {"uniform attachment": score(0.0), "Barabási–Albert": score(1.0)}


def _remarks(
    best: Estimate, history: History, fitness: Floats | None, mode: str
) -> Iterator[str]:
    if best.params["eta"] == 0:
        among = " among the eligible clusters" if history.rule == "leaf" else ""
        weights = "" if fitness is None else ", but for fitness"
        if mode == "redrawn":
            weights += ", on average over the masses"
        yield (
            f"The best fit is uniform attachment{among}{weights} (eta = 0): having "
            "children does not attract more."
        )
    for name in best.at_limits():
        yield limit_note(name, best.params[name])
    tree = history.tree
    if history.rule == "forest" and best.params["delta"] == best.params["beta"]:
        yield "No planting is seen, so delta is at its limit, beta: a free tree."
    if (
        "mass_mode" not in tree.graph
        and mode != "intrinsic"
        and "cluster_mass" in tree.vertex_data
    ):
        yield (
            "G carries masses but no record of its model, so they were not used. If "
            "they are the ones that grew it, pass mass_mode='intrinsic'."
        )
    if (given := tree.parent[: history.born] >= 0).any():
        yield (
            f"The first step is taken as given, and in it {tree.name(given.argmax())} "
            "has the same time as its parent. Unless growth began from that graph, "
            f"{TOO_COARSE}."
        )
    recorded = tree.graph.get("model")
    for rule, generator in GENERATORS.items():
        if recorded == generator and rule != history.rule:
            yield f"G records that {generator} grew it, which is model={rule!r}."


def _regrow(
    rule: str,
    first_parents: Ints,
    step: Array,
    arrivals: Ints,
    fitness: Floats | None,
    *,
    create_using: Any,
    seed: Seed,
    **params: Any,
) -> Any:
    tree = getattr(generators, GENERATORS[rule])(
        check_size(len(step), create_using),
        **params,
        **{"rate": None} if (arrivals == 1).all() else {"arrivals": arrivals},
        fitness=fitness,
        initial_graph=TreeArrays(first_parents) if len(first_parents) > 1 else None,
        create_using=TreeArrays,
        seed=seed,
    )
    # The observed steps may skip empty waves, which change nothing else.
    tree.vertex_data["step"] = step.copy()
    return deliver(tree, create_using)

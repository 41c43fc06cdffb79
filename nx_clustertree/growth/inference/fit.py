"""Fitting a growth model."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...core.checks import ParameterError
from ...core.records import is_ours
from ...core.runtime import allows_underflow
from ...core.seeds import Seed
from ...core.types import Array, Floats, Ints
from ...fitting.likelihood import Likelihood
from ...fitting.result import Fit, Score, limit_note
from ...fitting.search import estimate, ties
from ...trees.arrays import TreeArrays
from ...trees.output import check_size, deliver
from ...trees.rooted import AnyTree
from ..history import Fault, History
from ..model import MassMode
from ..rule import Rule
from ..rules import RULES, recorded_rule
from ..weights import Weights
from .choices import by_shapes, uniformly
from .estimates import ODDS, Estimate, from_choices, from_masses
from .likelihood import Model
from .masses import CarriedMasses
from .observation import Observation, observe
from .statistics import growth_statistics, snapshot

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


@allows_underflow
def fit_growth(
    G: AnyTree, model: Model = "free", *, mass_mode: MassMode | None = None
) -> Fit:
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
    seen = observe(G, model, mass_mode)
    rule, history, mode, fitness = seen
    tree = history.tree
    seen.check_times()
    _check_possible(seen, history.fault)
    if not history.is_new.any():
        raise ParameterError(
            f"nothing arrives after the first step to fit: G has {len(tree)} vertices"
        )

    if mode == "intrinsic":
        (best, notes), alternatives = _fit_masses(seen), {}
    else:
        mean = by_shapes(history, fitness, redrawn=False)
        best, mode, notes = _fit_shapes(seen, mean)
        alternatives = _alternatives(seen, mean)

    masses = "mean" if mode == "mean" else f"{mode} gamma"
    return Fit(
        f"{rule.title}, {masses} masses{'' if fitness is None else ', fitness'}: "
        f"{len(tree):,} vertices in {len(history.sizes):,} steps",
        best.params | {"mass_mode": mode},
        best.intervals(),
        alternatives,
        (*_remarks(best, seen, mode), *notes),
        Score(best.log_likelihood(), len(best.ranges)),
        partial(
            _regrow,
            rule,
            tree.parent[: history.given].copy(),
            history.step.copy(),
            history.sizes[1:],
            None if fitness is None else fitness.copy(),
        ),
        snapshot(tree, history.step),
        partial(growth_statistics, plants=rule.plants),
    )


def _check_possible(seen: Observation, fault: Fault | None) -> None:
    if fault is None:
        return
    tree, step, given = seen.history.tree, seen.history.step, seen.history.given
    recorded = recorded_rule(tree.graph)
    others = (rule for rule in RULES if rule is not seen.rule and rule.history_class)
    fitting = [rule for rule in others if not rule.history(tree, step, given).fault]
    remedy = "mass_mode='mean'"
    if recorded in fitting or (fitting and seen.history.fault):
        remedy = f"model={min(fitting, key=lambda rule: rule is not recorded).name!r}"
    raise ParameterError(
        f"model={seen.rule.name!r} cannot have grown G, since "
        f"{tree.name(fault.vertex)} {fault.what}: use {remedy}"
    )


def _fit_masses(seen: Observation) -> tuple[Estimate, list[str]]:
    masses = CarriedMasses(seen.history, seen.fitness)
    _check_possible(seen, masses.fault)
    if "own" in masses.absent and (seen.rule.plants or "member" in masses.absent):
        raise ParameterError(
            "no cluster of G has a mass of its own, which the model needs: use "
            "model='free' or mass_mode='mean'"
        )
    notes = [_NOT_COMPARABLE]
    if masses.lost:
        notes.append(_CENSORED.format(sum(len(lost) for _, lost in masses.lost)))
    return from_masses(masses, seen.rule.plants), notes


def _fit_shapes(seen: Observation, mean: Likelihood) -> tuple[Estimate, str, list[str]]:
    """The estimate, the mass mode that it belongs to, and notes on its scale."""
    rule, history, mode, fitness = seen
    best, notes = from_choices(mean, seen, has_scale=False), []
    if mode == "redrawn" and history.has_waves:
        redrawn = by_shapes(history, fitness, redrawn=True)
        scaled = from_choices(redrawn, seen, has_scale=True)
        if not ties(best.log_likelihood(), scaled.log_likelihood()):
            return scaled, mode, []
        mode, notes = "mean", [_NO_CLUMPING]
    elif mode == "redrawn":
        notes = [_NO_WAVES]
    values = [mean.approximate(Weights(eta, 1.0)) for eta in (0.0, 1.0, 100.0)]
    if not rule.plants and ties(min(values), max(values)):
        raise ParameterError(
            f"G is equally likely under model={rule.name!r} whatever eta and beta "
            "are, so there is nothing to fit: no vertex had clusters of different "
            "sizes to choose from"
        )
    unit = "beta" if "eta" in best.ranges else "eta"
    return best, mode, [*notes, _ONLY_RATIOS.format(unit)]


def _alternatives(seen: Observation, mean: Likelihood) -> dict[str, Score]:
    """Neither has fitness. In a forest, each has its planting fitted."""
    history, fitted = seen.history, int(seen.rule.plants)
    if type(history) is not History or seen.fitness is not None:
        freely = History(history.tree, history.step, history.given, history.plants)
        mean = by_shapes(freely, None, redrawn=False)
    best = estimate(
        lambda planting=0.0: mean.approximate(Weights(1, 1, planting)),
        {"planting": ODDS} if fitted else {},
    )
    return {
        "uniform attachment": Score(uniformly(history), fitted),
        "Barabási–Albert": Score(mean(Weights(1, 1, best.get("planting", 0))), fitted),
    }


def _remarks(best: Estimate, seen: Observation, mode: str) -> Iterator[str]:
    rule, history, _, fitness = seen
    if best.params["eta"] == 0:
        among = "" if type(history) is History else " among the eligible clusters"
        weights = "" if fitness is None else ", but for fitness"
        if mode == "redrawn":
            weights += ", on average over the masses"
        yield (
            f"The best fit is uniform attachment{among}{weights} (eta = 0): having "
            "children does not attract more."
        )
    for name in best.at_limits():
        yield limit_note(name, best.params[name])
    if rule.plants and best.params["delta"] == best.params["beta"]:
        yield "No planting is seen, so delta is at its limit, beta: a free tree."
    if "initial_graph" in history.tree.graph and history.given > 1:
        yield f"The first {history.given:,} vertices are taken as given."
    if is_ours(graph := history.tree.graph) and graph["n"] != len(history.tree):
        yield (
            f"G was grown with {graph['n']} vertices, and is fitted as it now stands. "
            "Unless only the newest were removed, that is not how it grew."
        )
    tied, links = seen.ties
    if tied:
        yield (
            f"{tied:,} of the {links:,} links join two vertices of one step. They "
            "count towards later degrees, but their targets are not scored."
        )
    if (recorded := recorded_rule(history.tree.graph)) and recorded is not rule:
        name = recorded.generator.__name__
        yield f"G records that {name} grew it, which is model={recorded.name!r}."


def _regrow(
    rule: Rule,
    first_parents: Ints,
    step: Array,
    arrivals: Ints,
    fitness: Floats | None,
    *,
    create_using: Any,
    seed: Seed,
    **params: Any,
) -> Any:
    tree = rule.generator(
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

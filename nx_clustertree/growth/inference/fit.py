"""Fitting a growth model."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...core import checks
from ...core.checks import ParameterError
from ...core.runtime import allows_underflow, with_progress
from ...fitting.likelihood import Likelihood
from ...fitting.result import Fit, Score
from ...fitting.search import estimate, ties
from ..history import Fault, History
from ..model import MassMode
from ..rules import RULES, as_rule, recorded_rule
from .choices import uniformly
from .estimates import ODDS, Estimate, from_choices, from_masses, with_parts
from .likelihood import Model
from .objective import Plain, Pulled
from .observation import Graphs, Observation, check_request, observe
from .regrow import Template, regrow_each, snapshot
from .remarks import description, on_data, on_estimates
from .statistics import growth_statistics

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
    G: Graphs,
    model: Model = "free",
    *,
    mass_mode: MassMode | None = None,
    kernel: bool = False,
    aging: bool = False,
    root_weight: bool = False,
    progress: bool = False,
) -> Fit:
    """Fit a growth model to a tree, a network or a list of them by maximum likelihood.

    Only what the data can identify is fitted. Mean masses have no scale, so `eta` is
    1; where the best fit is uniform attachment, `eta` is 0 and `beta` is 1.

    Parameters
    ----------
    G, model, mass_mode
        As in `growth_log_likelihood`. The default `model` is "free".
    kernel : bool, default False
        Fit a `PowerKernel` in place of `eta` and `beta`. A forest keeps `beta` for its
        planting, and has ``delta=1``.
    aging : bool, default False
        Fit an `Aging`. Ages are differences of ``step``, which must be whole numbers
        or times. The summary says in which unit times were counted.
    root_weight : bool, default False
        Fit one weight for the roots, which then neither gain nor age.
    progress : bool, default False
        Show progress bars, which need the extra ``parallel``.

    Returns
    -------
    Fit
        With ``params`` for the generator, 95% profile ``intervals``,
        ``log_likelihood``, ``aic``, ``simulate()`` and ``check()``. Printed, it is a
        summary that compares the fit with uniform attachment and Barabási–Albert, and
        with the plain model if parts were added. A root weight beside other parts is
        also compared with those alone.

    Raises
    ------
    ParameterError
        If the model cannot have grown `G`, naming the first vertex that breaks its
        rule; if `G` says nothing about the parameters; if the steps are so fine that
        the best root weight is beyond 1e±100; and wherever `growth_log_likelihood`
        does, except that a lost mass on which no choice depends is treated as censored.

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

    A network with a sublinear kernel:

    >>> kernel = nxc.PowerKernel(0.5)
    >>> G = nxc.cluster_free_graph(2000, 3, kernel=kernel, mass_mode="mean", seed=1)
    >>> round(nxc.fit_growth(G, kernel=True).params["kernel"].exponent, 1)
    0.5
    """
    wanted = {"kernel": kernel, "aging": aging, "root_weight": root_weight}
    parts = [name for name, value in wanted.items() if _is_wanted(name, value)]
    rule, progress = as_rule("model", model), checks.flag("progress", progress)
    check_request(rule, mass_mode, parts)
    seen = observe(G, rule, model, mass_mode, parts)
    seen.check_times()
    for index, history in enumerate([] if seen.is_possible else seen.histories):
        _check_possible(seen, index, history.fault)
    if not any(history.is_new.any() for history in seen.histories):
        size = sum(len(history.tree) for history in seen.histories)
        raise ParameterError(
            f"nothing arrives after the first step to fit: G has {size:,} vertices"
        )

    if (mode := seen.mass_mode) == "intrinsic":
        (best, notes), alternatives = _fit_masses(seen), {}
    else:
        mean = _with_mean_masses(seen)
        models = _simpler_models(parts)
        best, *simpler = (
            with_parts(seen, some) if some else from_choices(mean, seen)
            for some in with_progress([parts, *models.values()], progress, unit="model")
        )
        best, mode, notes = _with_scale(seen, best)
        alternatives = {name: x.score for name, x in zip(models, simpler, strict=True)}
        alternatives |= _alternatives(seen, mean)

    intervals = best.intervals(progress)
    templates = [
        Template.of(rule, history, fitness, seen.is_network)
        for history, fitness in zip(seen.histories, seen.fitness, strict=True)
    ]
    observed = [snapshot(h.tree, h.step, len(h.tree)) for h in seen.histories]
    return Fit(
        description(seen, mode, parts),
        best.params | {"mass_mode": mode},
        intervals,
        alternatives,
        (*on_estimates(best, intervals, seen, mode), *on_data(seen, parts), *notes),
        best.score,
        partial(regrow_each, templates) if seen.is_list else templates[0],
        observed if seen.is_list else observed[0],
        partial(growth_statistics, plants=rule.plants),
    )


def _is_wanted(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        allowed = "True or False (growth_log_likelihood scores a given one)"
        raise checks.refuse(name, allowed, value)
    return bool(value)


def _simpler_models(parts: list[str]) -> dict[str, list[str]]:
    """A root weight stops roots from gaining and aging, so it can make a fit worse."""
    others = [part for part in parts if part != "root_weight"]
    models = {"without root weight": others} if 0 < len(others) < len(parts) else {}
    return models | ({"plain model": []} if parts else {})


def _check_possible(seen: Observation, index: int, fault: Fault | None) -> None:
    if fault is None:
        return
    history = seen.histories[index]
    tree, step, given = history.tree, history.step, history.given
    recorded = recorded_rule(tree.graph)
    others = (rule for rule in RULES if rule is not seen.rule and rule.history_class)
    fitting = [rule for rule in others if not rule.history(tree, step, given).fault]
    remedy = "mass_mode='mean'"
    if recorded in fitting or (fitting and history.fault):
        remedy = f"model={min(fitting, key=lambda rule: rule is not recorded).name!r}"
    if seen.rule.scores_networks and history.fault:
        remedy += (
            f", or model={seen.rule.network_name!r} to take its roots as given, as "
            "where m was 0"
        )
    with seen.about(index):
        raise ParameterError(
            f"model={seen.rule.name!r} cannot have grown G, since "
            f"{tree.name(fault.vertex)} {fault.what}: use {remedy}"
        )


def _fit_masses(seen: Observation) -> tuple[Estimate, list[str]]:
    carried = dict(seen.carried_masses())
    for index, masses in carried.items():
        _check_possible(seen, index, masses.fault)
    absent = masses.absent
    if any(each.absent != absent for each in carried.values()):
        raise ParameterError(
            "a kind of mass is 0 throughout some graphs of G and not in others, so "
            "they cannot share one model: fit them apart, or use mass_mode='mean'"
        )
    if "own" in absent and (seen.rule.plants or "member" in absent):
        raise ParameterError(
            "no cluster of G has a mass of its own, which the model needs: use "
            "model='free' or mass_mode='mean'"
        )
    notes = [_NOT_COMPARABLE]
    if lost := sum(len(lost) for each in carried.values() for _, lost in each.lost):
        notes.append(_CENSORED.format(lost))
    likelihood = Likelihood.pooled([each.likelihood for each in carried.values()])
    return from_masses(likelihood, absent, seen.rule.plants), notes


def _with_mean_masses(seen: Observation) -> Plain:
    if seen.is_network:
        return Pulled(seen.attachments)
    return Plain(seen.by_shapes(redrawn=False))


def _with_scale(seen: Observation, best: Estimate) -> tuple[Estimate, str, list[str]]:
    """From the best mean masses to the estimate, its mode and notes on its scale."""
    mode, notes = seen.mass_mode, []
    if mode == "redrawn" and any(history.has_waves for history in seen.histories):
        scaled = from_choices(Plain(seen.by_shapes(redrawn=True)), seen, has_scale=True)
        if not ties(best.score.log_likelihood, scaled.score.log_likelihood):
            return scaled, mode, []
        mode, notes = "mean", [_NO_CLUMPING]
    elif mode == "redrawn":
        notes = [_NO_WAVES]
    if best.has_kernel:
        return best, mode, notes
    if not (seen.rule.plants or best.objective.ranges):
        values = [best.objective(eta=eta, beta=1.0, odds=0.0) for eta in (0, 1, 100)]
        if ties(min(values), max(values)):
            raise ParameterError(
                f"G is equally likely under model={seen.rule.name!r} whatever eta and "
                "beta are, so there is nothing to fit: no vertex had clusters of "
                "different sizes to choose from"
            )
    unit = "beta" if "eta" in best.ranges else "eta"
    return best, mode, [*notes, _ONLY_RATIOS.format(unit)]


def _alternatives(seen: Observation, mean: Plain) -> dict[str, Score]:
    """Neither has fitness. In a forest, each has its planting fitted."""
    histories, fitted = seen.histories, int(seen.rule.plants)
    if not seen.rule.all_are_eligible or seen.has_fitness:
        freely = [History(h.tree, h.step, h.given, h.plants) for h in histories]
        bare = replace(seen, histories=freely, fitness=[None] * len(freely))
        mean = _with_mean_masses(bare)
    # The total degree is the in-degree plus a newcomer's usual number of links.
    fixed = {"eta": 1.0, "delta": 1.0} | ({} if fitted else {"odds": 0.0})
    if seen.is_network:
        links = np.concatenate([h.tree.out_degree[h.given :] for h in histories])
        fixed["delta"] = float(links.mean())
    by_degree = mean.exact(estimate(mean, {"odds": ODDS}, **fixed))
    return {
        "uniform attachment": Score(uniformly(histories), fitted),
        "Barabási–Albert": Score(by_degree, fitted),
    }

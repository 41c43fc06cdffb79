"""What a growth fit says in words about its model, its estimates and its data."""

import math
from collections.abc import Iterator, Mapping

from ...core.records import is_ours
from ...fitting.result import limit_note
from ..history import History
from ..rules import recorded_rule
from ..waves import MIN_RATE
from .estimates import Estimate
from .observation import Observation, recorded_parts
from .timing import UNIT_NAMES, follows_node_order, matching_rate


def description(seen: Observation, mode: str, parts: list[str]) -> str:
    histories = seen.histories
    model = [seen.rule.title, f"{mode}{'' if mode == 'mean' else ' gamma'} masses"]
    model += ["fitness"] * seen.has_fitness + [part.replace("_", " ") for part in parts]
    size = f"{sum(len(history.tree) for history in histories):,} vertices"
    if seen.is_network:
        links = sum(int(history.tree.out_degree.sum()) for history in histories)
        size += f" and {links:,} links"
    count, unit = (
        (len(histories), "graph") if seen.is_list else (len(histories[0].sizes), "step")
    )
    return f"{', '.join(model)}: {size} in {count:,} {unit}{'s' * (count != 1)}"


def on_estimates(
    best: Estimate,
    intervals: Mapping[str, tuple[float, float]],
    seen: Observation,
    mode: str,
) -> Iterator[str]:
    params = best.params
    if params.get("eta") == 0:
        how = "" if seen.rule.all_are_eligible else " among the eligible clusters"
        others = ["fitness"] * seen.has_fitness
        others += [name for name in ("aging", "root_weight") if name in params]
        if others:
            how += f", but for {' and '.join(others)}"
        if mode == "redrawn":
            how += ", on average over the masses"
        yield (
            f"The best fit is uniform attachment{how} (eta = 0): having children does "
            "not attract more."
        )
    for name in best.at_limits():
        yield limit_note(name, params[name])
    if best.plants and params["delta"] == params["beta"]:
        yield "No planting is seen, so delta is at its limit, beta: a free tree."
    for name, span in best.objective.ranges.items():
        low, high = intervals[name]
        no_low, no_high = (
            low == best.objective.value(name, span.beyond[0]),
            high == math.inf,
        )
        if no_low and no_high:
            yield f"The data cannot identify {name}, so its estimate is arbitrary."
        elif no_high or (no_low and span.low):
            side = "an upper" if no_high else "a lower"
            yield f"The data do not put {side} limit on {name}: go by the interval."
        if best.point[name] and best.point[name] in span:
            yield limit_note(name, best.objective.values_at(best.point)[name])


def on_data(seen: Observation, parts: list[str]) -> Iterator[str]:
    """A remark that holds for several graphs of a list is made once."""
    firsts: dict[str, str] = {}
    for index, history in enumerate(seen.histories):
        name = f"G[{index}]" if seen.is_list else "G"
        for kind, remark in _on_graph(seen, history, parts, name):
            firsts.setdefault(kind, remark)
    yield from firsts.values()
    tied, links = seen.ties
    if tied:
        yield (
            f"{tied:,} of the {links:,} links join two vertices of one step. They "
            "count towards later degrees, but their targets are not scored."
        )
    yield from _on_timing(seen, "aging" in parts)


def _on_timing(seen: Observation, ages: bool) -> Iterator[str]:
    if ages and seen.unit:
        unit = UNIT_NAMES.get(seen.unit, seen.unit)
        yield f"A step is one {unit}, so ages are in {unit}s and decay is per {unit}."
    if (rate := matching_rate(seen.histories, ages)) is not None:
        advice = f"and a generator comes closest with rate={rate:.3g}"
        if rate < MIN_RATE:
            advice = "but a generator needs a fit with coarser steps to match it"
        yield (
            "params leave out when the vertices arrived. simulate() keeps that, "
            f"{advice}."
        )


def _on_graph(
    seen: Observation, history: History, parts: list[str], G: str
) -> Iterator[tuple[str, str]]:
    """Remarks, each after a name for its kind."""
    graph = history.tree.graph
    if "initial_graph" in graph and history.given > 1:
        whose = f" of {G}" * seen.is_list
        yield (
            "given",
            f"The first {history.given:,} vertices{whose} are taken as given.",
        )
    if follows_node_order(history.tree):
        remark = (
            f"{G} has no 'step', so its order of birth was taken from the order of its "
            "nodes, with parents first. The estimates depend on that order: if it is "
            "not the true one, give each vertex a 'step'."
        )
        yield "order", remark
    if is_ours(graph) and graph["n"] != len(history.tree):
        remark = (
            f"{G} was grown with {graph['n']} vertices, and is fitted as it now "
            "stands. Unless only the newest were removed, that is not how it grew."
        )
        yield "edited", remark
    if (rule := recorded_rule(graph)) and rule is not seen.rule:
        which = f"which is model={rule.name!r}"
        if not (history.tree.is_forest or rule.scores_networks):
            which = (
                f"but {rule.name} networks have no likelihood here, so this is the fit "
                "of another model"
            )
        yield "rule", f"{G} records that {graph['model']} grew it, {which}."
    for part in recorded_parts(graph):
        if part not in parts:
            remark = (
                f"{G} was grown with {part}={graph[part]}, which this fit leaves out: "
                f"pass {part}=True."
            )
            yield part, remark

"""The attachment rules. Each module here defines one, as `RULE`, and its generator."""

from collections.abc import Mapping
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from ...core import checks
from ..rule import Rule

RULES: list[Rule] = sorted(
    (import_module(f"{__name__}.{each.name}").RULE for each in iter_modules(__path__)),
    key=lambda rule: rule.plants,  # errors suggest the first that fits, so trees first
)


def as_rule(name: str, model: Any) -> Rule:
    """The rule that a user has named, or whose generator they have passed or named."""
    for rule in RULES:
        names = [rule.name, *(generator.__name__ for generator in rule.generators)]
        if str(model) in names or any(model is each for each in rule.generators):
            return rule
    known = ", ".join(repr(rule.name) for rule in RULES)
    raise checks.refuse(name, f"one of {known}, or the generator of such a rule", model)


def recorded_rule(graph: Mapping[str, Any]) -> Rule | None:
    """The rule whose generator ``G.graph`` names, if any."""
    by_generator = {each.__name__: rule for rule in RULES for each in rule.generators}
    return by_generator.get(str(graph.get("model")))

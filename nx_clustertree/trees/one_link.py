"""Telling those who pass `m` to a tree generator what to use."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from ..core.checks import ParameterError

Generator = TypeVar("Generator", bound=Callable[..., Any])


def refuses_m(instead: str) -> Callable[[Generator], Generator]:
    """Let a tree generator answer an `m`, by name or as networkx takes it."""

    def decorate(generator: Generator) -> Generator:
        @wraps(generator)
        def checked(*args: Any, **keywords: Any) -> Any:
            if len(args) > 1 or "m" in keywords:
                raise _MisplacedM(
                    f"{generator.__name__} gives each vertex one link, and takes only "
                    f"n by position. For m links, use {instead}"
                )
            return generator(*args, **keywords)

        return cast(Generator, checked)

    return decorate


class _MisplacedM(ParameterError, TypeError):
    """A TypeError too, as for any argument that a function does not have."""

"""Many independent trees or networks, in one process or in several."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from .core import checks
from .core.runtime import optional_module, with_progress
from .core.seeds import Seed, as_generator

MAX_REPLICATES = 10**8


def ensemble(
    generator: Callable[..., Any],
    replicates: int,
    *,
    statistic: Callable[[Any], Any] | None = None,
    seed: Seed = None,
    n_jobs: int = 1,
    progress: bool = False,
    **parameters: Any,
) -> list[Any]:
    """Grow many independent trees or networks, or measure each of them.

    Each replicate has its own random stream, spawned from `seed`. The results do not
    depend on `n_jobs` or on joblib's backend, and asking for more replicates leaves
    the first ones as they were.

    Parameters
    ----------
    generator : callable
        Called as ``generator(seed=rng, **parameters)`` with a numpy Generator.
    replicates : int
        How many trees, at most 10⁸.
    statistic : callable, optional
        Applied to each tree in the process that grew it, so that only the result
        travels back. A lambda will do.
    seed : int, Generator, RandomState, SeedSequence or random.Random, optional
        None draws from numpy's global state.
    n_jobs : int, default 1
        The number of joblib workers; −1 is one for each core. Any value but 1 needs
        the extra ``parallel``.
    progress : bool, default False
        Show a progress bar, which also needs the extra ``parallel``.
    **parameters
        The generator's arguments, such as `n`.

    Returns
    -------
    list
        The trees, or their statistics, in replicate order.

    Raises
    ------
    ParameterError
        If an argument is out of range. An error within a replicate keeps its type and
        names the replicate.

    Examples
    --------
    >>> leaves = nxc.ensemble(
    ...     nxc.cluster_free_tree,
    ...     20,
    ...     n=1000,
    ...     statistic=lambda G: nxc.tree_statistics(G)["leaves"] / len(G),
    ...     seed=1,
    ... )
    >>> round(sum(leaves) / len(leaves), 2)
    0.72
    """
    if not callable(generator):
        allowed = "a function, such as nxc.affine_forest"
        raise checks.refuse("generator", allowed, generator)
    if not (statistic is None or callable(statistic)):
        raise checks.refuse("statistic", "None or a function of a tree", statistic)
    count = checks.whole("replicates", replicates, 0, MAX_REPLICATES)
    allowed = "a whole number other than 0"
    checks.number("n_jobs", n_jobs, allowed, lambda x: x != 0 and x % 1 == 0)
    progress = checks.flag("progress", progress)
    create_using = parameters.get("create_using")
    if not (create_using is None or isinstance(create_using, type)):
        allowed = "a class, since replicates cannot share one graph"
        raise checks.refuse("create_using", allowed, create_using)

    entropy = as_generator(seed).integers(2**63, size=2).tolist()
    replicate = partial(_replicate, generator, parameters, statistic, entropy)
    results: Iterable[Any]
    if n_jobs == 1:
        results = (replicate(index) for index in range(count))
    else:
        joblib = optional_module("joblib", "parallel")
        # Only backends that can hand results over one by one can drive the bar.
        backend, _ = joblib.parallel.get_active_backend()
        return_as = "generator" if backend.supports_return_generator else "list"
        parallel = joblib.Parallel(n_jobs=int(n_jobs), return_as=return_as)
        results = parallel(map(joblib.delayed(replicate), range(count)))
    return list(with_progress(results, progress, count))


def _replicate(
    generator: Callable[..., Any],
    parameters: dict[str, Any],
    statistic: Callable[[Any], Any] | None,
    entropy: list[int],
    index: int,
) -> Any:
    rng = np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=(index,)))
    try:
        tree = generator(seed=rng, **parameters)
        return tree if statistic is None else statistic(tree)
    except Exception as error:
        if len(error.args) == 1 and str(error) == error.args[0]:
            error.args = (f"replicate {index}: {error}",)
        else:  # its arguments are data, such as a missing key
            error.add_note(f"in replicate {index}")
        raise

"""Time every public function, and print the results as Markdown tables."""

import argparse
import os
import re
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context

from .harness import measure

GROUPS = (
    *("generators", "interpreted", "cliffs", "scaling", "ensemble"),
    *("theory", "figures", "observed"),
)


def duration(seconds):
    for unit, size in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):  # noqa: B007
        if seconds >= 0.9995 * size:
            break
    return f"{seconds / size:.3g} {unit}"


def row(case, rounds):
    ours, *peer = measure(case, rounds)
    cells = [case.name, duration(ours), "", "", ""]
    if peer:
        ratio = peer[0] / ours
        cells[2:4] = f"{duration(peer[0])}, {case.peer_name}", f"{ratio:,.2f}"
        if case.target:
            cells[4] = f"{case.target:.2g}" + (
                " **missed**" if ratio < case.target else ""
            )
    return "| " + " | ".join(cells) + " |"


def run(group, pattern, rounds):
    print(f"\n### {group.capitalize()}\n")
    print("| case | ours | peer | peer ÷ ours | target |\n|---|---|---|---|---|")
    for case in import_module(f"benchmarks.{group}").cases():
        if re.search(pattern, case.name):
            print(row(case, rounds), flush=True)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--match", default="", help="a pattern for the cases' names")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MPLBACKEND="agg")
    for group in options.groups:
        # A new process, so that no group inherits another's heap or compiled code.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(run, group, options.match, options.rounds).result()


if __name__ == "__main__":
    main()

"""Time every public function, and print the results as Markdown tables."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from .table import print_table

GROUPS = (
    "scripts",
    "structure",
    *("graphs", "arrays", "networks", "interpreted", "cliffs", "scaling", "ensemble"),
    *("theory", "figures", "drawings", "plots", "observed", "fits", "files", "forks"),
)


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
            process.submit(print_table, group, options.match, options.rounds).result()


if __name__ == "__main__":
    main()

"""One group of cases, as a Markdown table."""

import re
from importlib import import_module

from .harness import measure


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


def print_table(group, pattern, rounds):
    print(f"\n### {group.capitalize()}\n")
    print("| case | ours | peer | peer ÷ ours | target |\n|---|---|---|---|---|")
    for case in import_module(f"benchmarks.{group}").cases():
        if re.search(pattern, case.name):
            print(row(case, rounds), flush=True)

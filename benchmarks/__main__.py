"""Runs benchmarks, each in a process of its own, and prints one table: `make bench ARGS="NAME..."`.

A benchmark is a module with `figures()`, which yields each `Figure`. Its docstring is its method, in Markdown.
"""

import argparse
import multiprocessing
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor

from beacon.core.console import note, say, say_table
from benchmarks import page
from benchmarks.figures import Figure
from benchmarks.hardware import hardware
from benchmarks.runner import run

USUAL = (
    *("server", "scale", "reader", "backtest", "routes", "files", "dashboard", "grounding", "library", "voice"),
    *("mesh", "links", "memory", "ship", "air", "arena"),
)
LONG = ("model", "kills", "soak", "mesh_long", "memory_long")
"""These take many minutes each, and run only by name or with `all`."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(USUAL)}; long: {', '.join(LONG)}; all")
    parser.add_argument("--page", action="store_true", help="also put the results in docs/benchmarks.md")
    options = parser.parse_args()
    names = (*USUAL, *LONG) if options.names == ["all"] else options.names or USUAL
    if unknown := [name for name in names if name not in (*USUAL, *LONG)]:
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    rows, failed = [("Benchmark", "Figure", "Measured", "Target")], []
    for name in names:
        note(f"running {name}")
        try:
            method, figures = _in_new_process(name)
        except Exception:  # noqa: BLE001 - printed, and the others still run
            traceback.print_exc()
            failed.append(name)
            continue
        rows += [(name, *figure.cells()) for figure in figures]
        if options.page:
            page.update(name, method, figures, order=(*USUAL, *LONG))
    say(f"{hardware()}\n")
    say_table(rows)
    if failed:
        sys.exit(f"these benchmarks could not run: {', '.join(failed)}")


def _in_new_process(name: str) -> tuple[str, list[Figure]]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(run, name).result()


if __name__ == "__main__":
    main()

"""How commands print."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer
from pydantic_core import to_jsonable_python

from beacon.core.text import printable

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def say(text: str = "") -> None:
    """Print a result. Users' text in it cannot steer the terminal."""
    print(printable(text), flush=True)


def note(text: str) -> None:
    """Print a remark on stderr, where it does not mix with results."""
    print(printable(text), file=sys.stderr, flush=True)


def say_json(result: object) -> None:
    """Print models and plain values as one line of JSON."""
    print(json.dumps(to_jsonable_python(result)), flush=True)


def say_table(rows: Sequence[Sequence[object]], indent: str = "") -> None:
    """Print rows in aligned columns. Nothing is cut off, so the output also suits a pipe."""
    for line in table_lines(rows):
        say(indent + line)


def table_lines(rows: Sequence[Sequence[object]]) -> list[str]:
    """Rows as lines with aligned columns."""
    cells = [["" if cell is None else " ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in cells]


@contextmanager
def progress(label: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal's stderr. Call what this yields with the amount done so far."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(escape(printable(label)), total=total)
        yield lambda done: bar.update(task, completed=done)

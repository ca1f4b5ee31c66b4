"""How fast files go in and out: `python -m benchmarks.files [--rows N] [--messages N]`."""

import argparse
import io
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from openpyxl import Workbook

from beacon.core.console import say_table
from beacon.field import Node
from beacon.field.files.export import export

START = datetime(2026, 1, 1, tzinfo=UTC)
ITEMS = ("diesel", "water", "JP-8", "engine oil")


def sheet_rows(count: int) -> list[tuple[object, ...]]:
    """A header, and rows of two amounts each."""
    rows = [
        (f"Team {n % 25}", ITEMS[n % 4], 9000 - n % 8000, 10 + n % 7, "gal", f"{START + timedelta(minutes=n):%F %R}")
        for n in range(count)
    ]
    return [("unit", "item", "on hand", "used", "uom", "time"), *rows]


def as_xlsx(rows: list[tuple[object, ...]]) -> bytes:
    """The rows as a workbook."""
    workbook, file = Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet()
    for row in rows:
        sheet.append(row)
    workbook.save(file)
    return file.getvalue()


def chat_log(count: int) -> bytes:
    """Supply reports with their times and senders."""
    line = "{:%F %R} Viper {}: we have {} gal of diesel on hand"
    return "\n".join(line.format(START + timedelta(minutes=n), n % 9, 9000 - n) for n in range(count)).encode()


def timed(label: str, count: int, work: Callable[[], object]) -> tuple[str, str, str, str]:
    """One row of the table."""
    started, used = time.perf_counter(), time.process_time()
    work()
    seconds, processor = time.perf_counter() - started, time.process_time() - used
    return label, f"{count:,}", f"{seconds:.2f}", f"{processor:.2f}"


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--messages", type=int, default=100)
    arguments = parser.parse_args()
    rows, records = sheet_rows(arguments.rows), 2 * arguments.rows
    csv = "\n".join(",".join(map(str, row)) for row in rows).encode()
    with tempfile.TemporaryDirectory() as home, Node(Path(home) / "field.db", home=home) as node:
        add = node.importer.add
        node.desk.read("Load the reader first")
        table = [
            ("Work", "Entries", "Seconds", "Processor seconds"),
            timed("Import a CSV sheet", records, partial(add, csv, "a.csv")),
            timed("The same again as xlsx, adding nothing", records, partial(add, as_xlsx(rows), "a.xlsx")),
            timed("Export CSV", records, lambda: list(export(node.catalogue, "csv", exercise=False))),
            timed("Retract the sheet", records, partial(node.importer.retract, "a.csv")),
            timed("Import a chat log", arguments.messages, partial(add, chat_log(arguments.messages), "a.txt")),
        ]
    say_table(table)


if __name__ == "__main__":
    main()

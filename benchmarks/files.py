"""A LOGSTAT sheet of 5,000 amounts is imported as CSV, imported again as xlsx, exported and retracted, and a chat log
of 200 messages is imported. While the sheet is written, a second connection to the database reports a MEDEVAC five
times a second.
"""

import io
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from openpyxl import Workbook

from beacon.field import Node
from beacon.field.files.export import export
from benchmarks.figures import Figure, milliseconds, percentile, seconds
from tests.support import REPORT

ROWS = 2500
MESSAGES = 200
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


def figures() -> Iterator[Figure]:
    rows, amounts = sheet_rows(ROWS), f"{2 * ROWS:,} amounts"
    csv, xlsx = "\n".join(",".join(map(str, row)) for row in rows).encode(), as_xlsx(rows)
    with Node() as node, Node() as live, ThreadPoolExecutor(1) as pool:
        add, waits = node.importer.add, []
        for one in (node, live):
            one.desk.read("Load the reader first")
        importing = pool.submit(seconds, lambda: add(csv, "a.csv"))
        while not importing.done():
            waits.append(milliseconds(lambda: live.ask(REPORT)))
            time.sleep(0.2)
        yield Figure(f"import a CSV sheet of {amounts}", importing.result(), "s")
        yield Figure("a MEDEVAC reported meanwhile, median", percentile(waits, 50), "ms")
        yield Figure("a MEDEVAC reported meanwhile, slowest", max(waits), "ms")
        yield Figure("the same sheet as xlsx, adding nothing", seconds(lambda: add(xlsx, "a.xlsx")), "s")
        yield Figure("export it as CSV", seconds(lambda: list(export(node.catalogue, "csv", exercise=False))), "s")
        yield Figure("retract it", seconds(lambda: node.importer.retract("a.csv")), "s")
        yield Figure(
            f"import a chat log of {MESSAGES} messages", seconds(lambda: add(chat_log(MESSAGES), "a.txt")), "s"
        )

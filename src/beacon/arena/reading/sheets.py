"""A table with an observation, or a whole entry, to each row."""

import csv
import io
import re
from collections.abc import Iterator

from beacon.arena.observations import MAX_BYTES, label_of, tidied
from beacon.arena.reading.dates import Calendar, Order
from beacon.arena.reading.prose import Passage
from beacon.core.errors import TooLarge, UnusableFile
from beacon.core.text import listed

# Of two headings for one thing, the earlier counts.
HEADINGS = {
    "text": ("content", "observation", "observations", "text", "fact", "statement", "entry", "note", "notes"),
    "date": ("timestamp", "date", "datetime", "day", "when", "created at", "time"),
    "context": ("context", "area", "domain"),
    "label": ("tendency", "label", "drive"),
    "position": ("position", "stance"),
    "source": ("source id", "source"),
}
SEPARATORS = ",;\t|"
# How far down a title and its notes may have pushed the headings.
_HEAD_ROWS = 20
_NOTHING = re.compile(r"[-–—?.]*|#?n/?a|nan|null|none", re.IGNORECASE)

Row = tuple[int, list[str]]


def passages_in_table(text: str, source: str, column: str | None = None, order: Order | None = None) -> list[Passage]:
    """The rows under the headings. A file of one column needs none."""
    headings = HEADINGS | {"text": (_heading(column),)} if column else HEADINGS
    text = re.sub(r"\Asep=.\n", "\n", text)
    for separator in sorted(SEPARATORS, key=lambda each: -text[:2000].count(each)):
        rows = _rows(text, separator, source, strict=False)
        for (number, cells), _ in zip(rows, range(_HEAD_ROWS), strict=False):
            if "text" in _columns(cells, headings):
                body = [row for row in _rows(text, separator, source) if row[0] > number]
                return list(_passages(cells, body, headings, source, order, separator))
    body = list(_rows(text, ",", source))
    if column or not body or all(len(cells) > 1 for _, cells in body) or re.search("[;\t]", body[0][1][0]):
        wanted = f"no column {column!r}" if column else f"no column headed {listed(HEADINGS['text'][:4], 'or')}"
        raise UnusableFile(f"{source} has {wanted}: name the one with the observations in --column")
    return list(_passages(["text"], body, HEADINGS, source, order, ","))


def _passages(
    head: list[str],
    body: list[Row],
    headings: dict[str, tuple[str, ...]],
    source: str,
    order: Order | None,
    separator: str,
) -> Iterator[Passage]:
    columns = _columns(head, headings)
    records = []
    for number, cells in body:
        if any(cells[len(head) :]):
            if columns["text"] != len(head) - 1:
                raise UnusableFile(f"{source}, row {number} has more cells than headings: put its text in quotes")
            cells = [*cells[: len(head) - 1], f"{separator} ".join(filter(None, cells[len(head) - 1 :]))]
        if cells != head:
            given = {name: cells[place] for name, place in columns.items() if place < len(cells)}
            records.append((number, {name: cell for name, cell in given.items() if not _NOTHING.fullmatch(cell)}))
    calendar = Calendar((record.get("date", "") for _, record in records), source, order)
    for number, record in records:
        if "text" not in record:
            continue
        date = calendar.whole(record["date"]) if "date" in record else None
        if "date" in record and date is None:
            raise UnusableFile(f"{source}, row {number}: {record['date']!r} is not a date, such as 2025-03-31")
        label = label_of(record.get("label"), record.get("position"))
        short = len(record["text"].encode()) <= MAX_BYTES
        yield Passage(record["text"], date, record.get("context"), label, record.get("source"), fact=short)


def _rows(text: str, separator: str, source: str, strict: bool = True) -> Iterator[Row]:
    """The rows that are not empty, with their numbers. Unless `strict`, a broken one ends the table."""
    number = 0
    # A space after a closing quote is harmless, but a strict reader would refuse it.
    text = re.sub(rf'(?<!")" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    try:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
        for number, cells in enumerate(reader, 1):
            if any(cells := [tidied(cell) for cell in cells]):
                yield number, cells
    except csv.Error as error:
        if strict and "field limit" in str(error):
            limit = f"the limit of {csv.field_size_limit():,} characters"
            raise TooLarge(
                f"{source}, row {number + 1}: a cell is over {limit}, or its quotes are not closed"
            ) from None
        if strict:
            raise UnusableFile(f"{source}, row {number + 1}: a quotation mark is misplaced or never closed") from None


def _columns(cells: list[str], headings: dict[str, tuple[str, ...]]) -> dict[str, int]:
    found = [_heading(cell) for cell in cells]
    places = {name: [found.index(word) for word in words if word in found] for name, words in headings.items()}
    return {name: each[0] for name, each in places.items() if each}


def _heading(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\([^()]*\)", "", cell).casefold()))

"""Rows of cells, and reading them from delimited text."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from beacon.field.files.contents import Job, tidied

SEPARATORS = ",;\t|"
MAX_ROWS = 100_000
MAX_COLUMNS = 200
MAX_CELLS = 4_000_000
MAX_CELL_CHARACTERS = 32_767
"""As in Excel."""
DITTO = "〃"
"""A cell that repeats the one above: a ditto mark, or the lower part of merged cells."""

Cell = str | float
"""Text, or a number that a spreadsheet held as one."""

_DITTO_MARKS = ('"', "''", "”", "ditto", "-do-")
_NOTHING = re.compile(r"[-–—:_?.]*|n/?a|#n/a|nan|null|tb[cd]|unk(nown)?|not reported", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    """One row, with its place as the user's program shows it."""

    where: str
    cells: list[Cell]

    def cell(self, index: int) -> Cell:
        """A cell; a short row's last ones are empty."""
        return self.cells[index] if index < len(self.cells) else ""

    @cached_property
    def texts(self) -> list[str]:
        """The cells that say something."""
        return [str(cell) for cell in self.cells if cell not in ("", DITTO) and not says_nothing(cell)]


@dataclass(frozen=True)
class Table:
    """The rows of one sheet that are not empty."""

    rows: list[Row]
    name: str | None = None
    separator: str | None = None


def says_nothing(cell: Cell) -> bool:
    """Whether a cell is empty, or a way to say so."""
    return isinstance(cell, str) and _NOTHING.fullmatch(cell) is not None


def text_cell(text: str, job: Job) -> str:
    """A cell's text without its padding."""
    job.limit(len(text), "characters in a cell", MAX_CELL_CHARACTERS)
    text = tidied(text).strip()
    return DITTO if text.casefold() in _DITTO_MARKS else text


def number_cell(value: float) -> Cell:
    """What is no amount and no time, such as NaN or 400 digits, stays a text, which is refused where it is read."""
    return value if abs(value) < 1e15 else f"#{value}"[:100]


def delimited_rows(text: str, separator: str, job: Job, strict: bool = True) -> Iterator[Row]:
    """The rows of CSV and its relatives. Unless `strict`, stray quotes pass and a broken row ends the table."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    number = size = 0
    try:
        for number, cells in enumerate(reader, 1):
            if not any(cells):
                continue
            size += len(cells[:MAX_COLUMNS])
            if strict:
                job.limit(number, "rows", MAX_ROWS)
                job.limit(size, "cells", MAX_CELLS)
                job.limit(len(cells) if any(cells[MAX_COLUMNS:]) else 0, "columns", MAX_COLUMNS)
            texts = (cell if strict else cell[:MAX_CELL_CHARACTERS] for cell in cells[:MAX_COLUMNS])
            row = Row(f"row {number}", [text and text_cell(text, job) for text in texts])
            if row.texts:
                yield row
    except csv.Error as error:
        if strict:
            cause = "a cell is far too long, or " * ("limit" in str(error))
            raise job.refusal(f"row {number + 1}: {cause}a quotation mark is misplaced or never closed") from None

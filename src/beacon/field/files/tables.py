"""Rows of cells, and reading them from delimited text."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from beacon.field.files.contents import Job, tidied

SEPARATORS = ",;\t|"
MAX_ROWS = 100_000
MAX_COLUMNS = 200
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

    def texts(self) -> list[str]:
        """The cells that say something."""
        return [str(cell) for cell in self.cells if not says_nothing(cell) and cell != DITTO]


@dataclass(frozen=True)
class Table:
    """The rows of one sheet that are not empty."""

    rows: list[Row]
    name: str | None = None
    separator: str | None = None


def says_nothing(cell: Cell) -> bool:
    """Whether a cell is empty, or a way to say so."""
    return isinstance(cell, str) and _NOTHING.fullmatch(cell) is not None


def text_cell(text: str) -> str:
    """A cell's text without its padding."""
    text = tidied(text).strip()
    return DITTO if text.casefold() in _DITTO_MARKS else text


def delimited_rows(text: str, separator: str, job: Job, strict: bool = True) -> Iterator[Row]:
    """The rows of CSV and its relatives. Unless `strict`, stray quotes pass and a broken row ends the table."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            job.limit(number, "rows", MAX_ROWS)
            row = Row(f"row {number}", [text_cell(cell) for cell in cells[:MAX_COLUMNS]])
            if row.texts():
                yield row
    except csv.Error:
        if strict:
            raise job.refusal(f"row {number + 1}: a quotation mark is misplaced or never closed") from None

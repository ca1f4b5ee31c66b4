"""Dividing a sheet into runs of rows that share a header and the titles above them."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from beacon.field.files.columns import class_named
from beacon.field.files.contents import Job
from beacon.field.files.headers import Header, header_at
from beacon.field.files.stamps import Stamp, date_within, leading_stamp
from beacon.field.files.tables import Row, Table, says_nothing

MAX_TITLE_ROWS = 40
MAX_HEADER_CELLS = 20_000
"""In one sheet. Working out what a name means is the slowest step."""

_TOTAL = re.compile(r"(grand |sub[- ]?)?(totals?|sum|average)\b.*|.* (sub[- ]?)?totals?:?", re.IGNORECASE | re.DOTALL)
_UNIT_LABEL = re.compile(r"(?:reporting )?(?:unit|from|call ?sign) ?[:\t][ \t]*([^\t]+)", re.IGNORECASE)
_TIME_LABEL = re.compile(r"\b(?:time|as of|as at) ?[:\t]?[ \t]*([^\t]+)", re.IGNORECASE)
_NOT_THE_REPORTS = re.compile(r"export|print|generat|creat|download|saved|revis|version|next|due", re.IGNORECASE)


@dataclass
class Section:
    """Rows under one header, with the unit and the date that their titles give."""

    header: Header
    unit: str | None
    date: Stamp | None
    separator: str | None
    rows: list[Row] = field(default_factory=list)

    @cached_property
    def narrowest(self) -> int:
        """The length of the shortest row, once all are there."""
        return min(len(row.cells) for row in self.rows)

    @cached_property
    def is_timed(self) -> bool:
        """Whether any row has a date or a time, once all are there."""
        columns = [column for column in self.header.columns if column.role in ("date", "time")]
        return any(not says_nothing(row.cell(column.index)) for row in self.rows for column in columns)


@dataclass
class _Titles:
    unit: str | None = None
    date: Stamp | None = None

    def read(self, texts: list[str], job: Job) -> bool:
        """Take what a row that holds no data says; false if that is nothing."""
        before, line = replace(self), "\t".join(texts)
        if labelled := _UNIT_LABEL.search(line):
            self.unit = labelled[1].strip()
        elif len(texts) == 1:
            name = re.sub(r"\blogstat\b", "", line, flags=re.IGNORECASE)
            self.unit = next(filter(job.is_unit, map(str.strip, re.split(r"[,:–—]| - ", name))), self.unit)
        dates = (date_within(text) for text in texts if not _NOT_THE_REPORTS.search(line))
        self.date = next(filter(None, dates), self.date)
        time = (label := _TIME_LABEL.search(line)) and leading_stamp(label[1])
        if self.date and time and not time[0].has_day:
            self.date = self.date.at(time[0])
        return self != before


def first_header(rows: list[Row], job: Job) -> Header | None:
    """The header near the top of a sheet, if there is one."""
    headers = (header_at(rows, index, job.vocabulary) for index in range(min(len(rows), MAX_TITLE_ROWS)))
    return next(filter(None, headers), None)


def sections(table: Table, job: Job) -> list[Section]:
    """A header may be repeated, and a title between rows may name another unit or day."""
    found: list[Section] = []
    section: Section | None = None
    titles, index, names = _Titles(), 0, 0
    titles.read([table.name or ""], job)
    while index < len(table.rows) and (section or index < MAX_TITLE_ROWS):
        row = table.rows[index]
        in_log = section is not None and section.header.of_messages
        header = None if in_log else header_at(table.rows, index, job.vocabulary)
        index += header.height if header else 1
        names += len(header.columns) + len(header.ignored) if header else 0
        job.limit(names, "cells in headers", MAX_HEADER_CELLS)
        if header is None and section and _is_title(row, section.header) and titles.read(row.texts, job):
            header = section.header
        if header:
            section = Section(header, titles.unit, titles.date, table.separator)
            found.append(section)
        elif section is None:
            titles.read(row.texts, job)
        elif _holds_data(row, section.header, job):
            section.rows.append(row)
    return found


def _is_title(row: Row, header: Header) -> bool:
    texts = row.texts
    if header.of_messages:
        return len(texts) == 1 and not _filled(row, header) and date_within(texts[0]) is not None
    return not _filled(row, header) or (len(texts) == 1 and not texts[0][0].isdigit()) or texts[0].endswith(":")


def _filled(row: Row, header: Header) -> bool:
    columns = [c for c in header.columns if c.is_amount or c.role in ("colour", "text")]
    return bool(Row(row.where, [row.cell(column.index) for column in columns]).texts)


def _holds_data(row: Row, header: Header, job: Job) -> bool:
    texts = row.texts
    labels = [str(row.cell(column.index)) for column in header.columns if column.role in ("unit", "item", "class")]
    if not _filled(row, header):
        if not (len(texts) == 1 and class_named(texts[0])):
            job.note(f"Passed over, with no {'message' if header.of_messages else 'amount'}", row.where)
    elif not header.of_messages and any(_TOTAL.fullmatch(text) for text in [*labels, *_margin(row, header)]):
        job.note("Passed over as totals", row.where)
    else:
        return True
    return False


def _margin(row: Row, header: Header) -> list[str]:
    """The cell where a totals row has its label, if that is not a column for free text."""
    remarks = header.first("remarks")
    return [text for text in row.texts[:1] if not remarks or row.cell(remarks.index) != text]

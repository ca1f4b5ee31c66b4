"""From the rows of a LOGSTAT sheet to filled forms, and from those of a log sheet to messages."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC
from itertools import pairwise

from beacon.core.text import listed
from beacon.field.files.amounts import Amounts
from beacon.field.files.columns import Role
from beacon.field.files.contents import Contents, Entry, FilledForm, Job, Message, Unreadable, quoted
from beacon.field.files.logstat import Labels, forms_in
from beacon.field.files.sections import Section, sections
from beacon.field.files.stamps import whole_stamp
from beacon.field.files.tables import DITTO, Row, Table, says_nothing
from beacon.field.files.timeline import Mark, place

_GROUPED: tuple[Role, ...] = ("unit", "item", "date", "time")
_SPLIT_NUMBER = re.compile(r"(^|,)\d{1,3},\d+(\.\d+)?(,|$)")


def read_sheets(tables: list[Table], job: Job) -> Contents:
    """Every entry of a file's tables."""
    found = _sections(tables, job)
    cells = (row.cell(column.index) for part in found for column in part.header.amounts for row in part.rows)
    amounts = Amounts(cells, job.vocabulary, job.options.decimal, comma_separated=found[0].separator == ",")
    marks: list[Mark] = []
    entries: list[Entry] = []
    for section in found:
        for row, labels, gaps in _labelled(section, job):
            with job.at(row.where):
                _require_alignment(row, section)
                mark, unit = _mark(row, labels, "date" in gaps, section, job), _unit(labels, section, job)
                if section.header.of_messages:
                    entries.append(Message.checked(row.where, str(labels.get("text", "")), unit))
                    marks.append(mark)
                    continue
                warnings = tuple(f"the sheet left the {role} empty, so it is that of the row above" for role in gaps)
                for form in forms_in(row, section.header, labels, unit, amounts, job):
                    entries.append(FilledForm(row.where, form, warnings))
                    marks.append(replace(mark, series=(form.unit, form.supply(), form.measure)))
            job.limit(len(marks), "entries")
    return list(zip(place(marks, job), entries, strict=True))


def _sections(tables: list[Table], job: Job) -> list[Section]:
    found: list[Section] = []
    for table in tables:
        parts = sections(table, job)
        if table.rows and not parts:
            job.note("Sheets with no header that is understood are passed over", quoted(table.name))
        found += parts
    if not found:
        first = next((table.rows[0] for table in tables if table.rows), None)
        raise job.refusal(
            "no header was found. A sheet needs a column for the item and one of on hand, used, received or requested"
            + (f", but {first.where} has {listed([quoted(text) for text in first.texts[:8]])}" if first else "")
        )
    for header in {id(section.header): section.header for section in found}.values():
        for name in header.ignored:
            job.note("Columns that are not understood are passed over", quoted(name))
        kinds = Counter(replace(column, name="", index=0) for column in header.amounts)
        if twins := [quoted(c.name) for c in header.amounts if kinds[replace(c, name="", index=0)] > 1]:
            raise job.refusal(f"{header.where}: the columns {listed(twins)} mean the same: keep one")
    return found


def _labelled(section: Section, job: Job) -> Iterator[tuple[Row, Labels, list[Role]]]:
    """Each row with its labels, and which of them it only has from the row above."""
    columns = [column for column in section.header.columns if not column.is_amount]
    # Merged cells leave such a column when saved as CSV. Where a value is written twice running, a gap is a gap.
    written_once = {
        column.role
        for column in columns
        if column.role in _GROUPED
        and not any(a.cell(column.index) == b.cell(column.index) != "" for a, b in pairwise(section.rows))
    }
    above: Labels = {}
    for row in section.rows:
        cells = {column.role: row.cell(column.index) for column in columns}
        labels = {role: above.get(role, "") if cell == DITTO else cell for role, cell in cells.items()}
        gaps = [role for role in _inheritable(labels, job) if role in written_once and role in above]
        for role in gaps:
            labels[role] = above[role]
            job.note(f"An empty {role} is taken from the row above", row.where)
        above = {role: cell for role, cell in labels.items() if not says_nothing(cell)}
        yield row, above, gaps


def _inheritable(labels: Labels, job: Job) -> list[Role]:
    """The empty labels that the row above could supply. A row that names nothing may be one of totals."""
    if not any(labels.get(role) for role in ("unit", "item", "class", "text")):
        return []
    barred = {"unit": job.options.unit, "item": labels.get("class"), "time": labels.get("date")}
    return [role for role in _GROUPED if labels.get(role) == "" and not barred.get(role)]


def _require_alignment(row: Row, section: Section) -> None:
    """An unquoted comma in a number moves every later cell one column on."""
    if section.separator != "," or len(row.cells) <= section.header.cells:
        return
    spills = any(row.cells[section.header.cells :])
    if spills or (len(row.cells) > section.narrowest and _SPLIT_NUMBER.search(",".join(map(str, row.cells)))):
        raise Unreadable("it has more cells than the header: put quotes around a value that has a comma in it")


def _unit(labels: Labels, section: Section, job: Job) -> str | None:
    roles: tuple[Role, ...] = ("sender", "unit") if section.header.of_messages else ("unit", "sender")
    named = next((" ".join(str(labels[role]).split()) for role in roles if role in labels), None)
    if section.unit and not named:
        job.note(f"The unit is taken from a title, {quoted(section.unit)}")
    return named or section.unit or job.options.unit


def _mark(row: Row, labels: Labels, date_from_above: bool, section: Section, job: Job) -> Mark:
    """The date and the time may stand in one column or two. Below a date written once, the times can pass midnight."""
    columns = [column for column in section.header.columns if column.role in ("date", "time")]
    stamps = [whole_stamp(labels[column.role], job.zone) for column in columns if column.role in labels]
    if any(column.utc for column in columns):
        stamps = [replace(stamp, zone=stamp.zone or UTC) for stamp in stamps]
    if not stamps and section.is_timed and not (section.date or job.options.date):
        raise Unreadable("it has no time, though other rows do: fill it in, or give --date")
    day = next((stamp for stamp in stamps if stamp.has_day), None)
    time = next((stamp for stamp in stamps if not stamp.has_day), None)
    if day and time:
        return Mark(row.where, time if date_from_above else day.at(time), heading=day)
    return Mark(row.where, max(stamps, key=lambda stamp: stamp.clock is not None, default=None), section.date)

"""Reading back the records that `beacon export` wrote, as JSON Lines or as a sheet."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, get_args

from beacon.core.text import without_surrogates
from beacon.field.files.amounts import Amounts, whole
from beacon.field.files.columns import words_of
from beacon.field.files.contents import Contents, Entry, FilledForm, Job, Unreadable
from beacon.field.files.export import BETWEEN_VALUES, COLUMN_OF_FIELD, coordinates, field_names, unguarded
from beacon.field.files.sections import MAX_TITLE_ROWS
from beacon.field.files.stamps import whole_stamp
from beacon.field.files.tables import Cell, Row, Table
from beacon.field.files.timeline import Mark, place
from beacon.field.forms import FORMS, LIST_FIELDS, Fields, Kind, fill
from beacon.field.grids import GridError, parse_grid

_NUMBERS = ("lat", "lon", "frequency", "percent", "hours")


def is_export(table: Table) -> bool:
    """Whether a sheet has the header that `beacon export` writes."""
    return _header_index(table) is not None


def read_export(table: Table, job: Job) -> Contents:
    """The records of such a sheet, which may have been through a spreadsheet program."""
    return read_records(_records(table, job), job)


def read_records(records: Iterable[tuple[str, dict[str, Any]]], job: Job) -> Contents:
    """Records as the API gives them, each with its place in the file."""
    entries: list[Entry] = []
    marks = []
    for where, record in records:
        if record.get("status") in ("rejected", "retracted"):
            job.note("Rejected and retracted records are passed over", where)
            continue
        if record.get("exercise"):
            job.note("The records come from an exercise, and are fictional")
        with job.at(where):
            at = record.get("reported_at")
            mark = Mark(where, whole_stamp(at, job.zone) if at else None)
            entries.append(_form(where, record))
            marks.append(mark)
        job.limit(len(entries), "records")
    return list(zip(place(marks, job), entries, strict=True))


def _form(where: str, record: dict[str, Any]) -> FilledForm:
    kind, fields = record.get("kind"), record.get("fields")
    if kind not in get_args(Kind) or not isinstance(fields, dict):
        raise Unreadable(f'a record needs its "fields", and a "kind" among {", ".join(get_args(Kind))}')
    uuid = without_surrogates(str(record.get("event_uuid", "")))
    return FilledForm(where, fill(str(kind), fields), exported_as=uuid)


def _header_index(table: Table) -> int | None:
    rows = enumerate(table.rows[:MAX_TITLE_ROWS])
    return next((index for index, row in rows if {"event_uuid", "kind", "reported_at"} <= set(_names(row))), None)


def _names(header: Row) -> list[str]:
    return [words_of(str(cell)[:100]).replace(" ", "_") for cell in header.cells]


def _records(table: Table, job: Job) -> Iterator[tuple[str, dict[str, Any]]]:
    header, *rows = table.rows[_header_index(table) :]
    names, commas = _names(header), table.separator == ","
    numbers = (row.cell(names.index(name)) for name in ("quantity", *_NUMBERS) if name in names for row in rows)
    amounts = Amounts(numbers, job.vocabulary, job.options.decimal or ("point" if commas else None), commas)
    for row in rows:
        cells = {name: cell for name, cell in zip(names, row.cells, strict=False) if cell != ""}
        known = field_names(str(cells["kind"])) if cells.get("kind") in FORMS else ()
        columns = {name: COLUMN_OF_FIELD.get(name, name) for name in known}
        fields = {name: _value(name, cells[column], table) for name, column in columns.items() if column in cells}
        with job.at(row.where):
            if "quantity" in fields and (amount := amounts.read(cells["quantity"])).value is not None:
                fields["quantity"] = fields["quantity"] if amount.measure else whole(amount.value)
        yield row.where, cells | {"fields": _without_derived_point(fields)}


def _value(name: str, cell: Cell, table: Table) -> object:
    text = unguarded(str(cell))
    if name in LIST_FIELDS:
        return text if name == "avoid" and BETWEEN_VALUES not in text else text.split(BETWEEN_VALUES)
    if name in _NUMBERS and table.separator != ",":
        return text.replace(",", ".")
    return text.zfill(4) if name == "time" else text  # A spreadsheet turns 0600 into 600.


def _without_derived_point(fields: Fields) -> Fields:
    """The middle of a grid's cell, if taken as reported, would make the place seem exact."""
    with suppress(KeyError, ValueError, GridError):
        if coordinates(parse_grid(fields["grid"]).point) == (float(fields["lat"]), float(fields["lon"])):
            return {name: value for name, value in fields.items() if name not in ("lat", "lon")}
    return fields

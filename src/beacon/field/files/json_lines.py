"""JSON Lines: messages, rows of a sheet, or records as `beacon export` writes them."""

import json
from collections.abc import Iterator
from typing import Any

from beacon.field.files.columns import column_named
from beacon.field.files.contents import Contents, Entry, Job, Message, Unreadable, quoted, tidied
from beacon.field.files.exported import read_records
from beacon.field.files.sheets import read_sheets
from beacon.field.files.stamps import whole_stamp
from beacon.field.files.tables import MAX_CELLS, MAX_COLUMNS, Cell, Row, Table, number_cell, text_cell
from beacon.field.files.timeline import Mark, place

MAX_BRACKETS = 1_000_000


def read_json_lines(text: str, job: Job) -> Contents:
    """One object to a line, or one array of them."""
    job.limit(text.count("[") + text.count("{"), "lists and objects", MAX_BRACKETS)
    objects = list(_objects(text, job))
    job.check()
    records = [(where, value) for where, value in objects if "fields" in value]
    others = [(where, value) for where, value in objects if "fields" not in value]
    return read_records(records, job) + (_rows_or_messages(others, job) if others else [])


def _rows_or_messages(objects: list[tuple[str, dict[str, Any]]], job: Job) -> Contents:
    names = list(dict.fromkeys(name for _, value in objects for name in value))
    job.limit(len(names), "different keys", MAX_COLUMNS)
    columns = {name: column for name in names if (column := column_named(name, job.vocabulary))}
    if all(column.role != "text" for column in columns.values()):
        job.limit(len(objects) * len(names), "cells", MAX_CELLS)
        header = Row("the first object", [text_cell(name, job) for name in names])
        rows = [Row(where, [_cell(value.get(name), job) for name in names]) for where, value in objects]
        return read_sheets([Table([header, *rows])], job)
    entries: list[Entry] = []
    marks = []
    for where, value in objects:
        said = {columns[name].role: part for name, part in value.items() if name in columns and part not in (None, "")}
        with job.at(where):
            written = " ".join(str(said[role]) for role in ("date", "time") if role in said)
            mark = Mark(where, whole_stamp(written, job.zone) if written else None)
            sender = said.get("sender") or said.get("unit") or job.options.unit
            entries.append(_message(where, said.get("text"), sender))
            marks.append(mark)
    return list(zip(place(marks, job), entries, strict=True))


def _objects(text: str, job: Job) -> Iterator[tuple[str, dict[str, Any]]]:
    values: list[tuple[str, Any]] = []
    try:
        whole = json.loads(text, strict=False)
        items = whole if isinstance(whole, list) else [whole]
        job.limit(len(items), "entries")
        values = [(f"item {number}", item) for number, item in enumerate(items, 1)]
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith("["):
            raise job.refusal(_cause(error)) from None
        numbered = enumerate(map(str.strip, text.split("\n")), 1)
        lines = [(number, line) for number, line in numbered if line and not line.startswith(("//", "#"))]
        job.limit(len(lines), "entries")
        for number, line in lines:
            with job.at(f"line {number}"):
                values.append((f"line {number}", _parsed(line)))
    for where, value in values:
        with job.at(where):
            if not isinstance(value, dict | str):
                raise Unreadable('it is not an object, such as {"text": "..."}')
            if isinstance(value, dict) and value.get("type") == "FeatureCollection":
                raise Unreadable("this is GeoJSON: load a road network with `beacon roads import`")
            yield where, value if isinstance(value, dict) else {"text": value}


def _parsed(line: str) -> Any:
    try:
        return json.loads(line.removesuffix(","), strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(_cause(error)) from None


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        line = f"line {error.lineno}, " if error.lineno > 1 else ""
        return f"it is not valid JSON: {error.msg} at {line}character {error.colno}"
    return "it is nested too deeply, or has a number that is too long"


def _cell(value: Any, job: Job) -> Cell:
    return number_cell(value) if type(value) in (int, float) else text_cell("" if value is None else str(value), job)


def _message(where: str, text: object, sender: object) -> Message:
    if not isinstance(text, str):
        raise Unreadable('it has no "text"')
    if not isinstance(sender, str | int | None):
        raise Unreadable(f"its sender, {quoted(sender)}, is not a name")
    return Message.checked(where, tidied(text).strip(), None if sender is None else tidied(str(sender)))

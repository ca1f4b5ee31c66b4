"""JSON Lines: messages, rows of a sheet, or records as `beacon export` writes them."""

import json
from collections.abc import Iterator
from typing import Any, get_args

from beacon.field.files.columns import column_named
from beacon.field.files.contents import Contents, Entry, FilledForm, Job, Message, Unreadable, quoted, tidied
from beacon.field.files.sheets import read_sheets
from beacon.field.files.stamps import whole_stamp
from beacon.field.files.tables import MAX_COLUMNS, Cell, Row, Table, text_cell
from beacon.field.files.timeline import Mark, place
from beacon.field.forms import Kind, fill


def read_json_lines(text: str, job: Job) -> Contents:
    """One object to a line, or one array of them."""
    objects = list(_objects(text, job))
    job.check()
    job.limit(len(objects), "entries")
    names = list(dict.fromkeys(name for _, value in objects for name in value))
    job.limit(len(names), "different keys", MAX_COLUMNS)
    columns = {name: column for name in names if (column := column_named(name, job.vocabulary))}
    if "fields" not in names and all(column.role != "text" for column in columns.values()):
        rows = [Row(where, [_cell(value.get(name)) for name in names]) for where, value in objects]
        return read_sheets([Table([Row("the first object", list(names)), *rows])], job) if rows else []
    entries: list[Entry] = []
    marks = []
    for where, value in objects:
        if value.get("status") in ("rejected", "retracted") and "fields" in value:
            job.note("Rejected and retracted records are passed over", where)
            continue
        said = {columns[name].role: part for name, part in value.items() if name in columns and part not in (None, "")}
        with job.at(where):
            written = " ".join(str(said[role]) for role in ("date", "time") if role in said)
            mark = Mark(where, whole_stamp(written, job.zone) if written else None)
            sender = said.get("sender") or said.get("unit") or job.options.unit
            entries.append(_form(where, value) if "fields" in value else _message(where, said.get("text"), sender))
            marks.append(mark)
    return list(zip(place(marks, job), entries, strict=True))


def _objects(text: str, job: Job) -> Iterator[tuple[str, dict[str, Any]]]:
    values: list[tuple[str, Any]] = []
    try:
        whole = json.loads(text, strict=False)
        items = whole if isinstance(whole, list) else [whole]
        values = [(f"item {number}", item) for number, item in enumerate(items, 1)]
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith("["):
            raise job.refusal(f"it is not valid JSON: {error}") from None
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip() and not line.lstrip().startswith(("//", "#")):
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
        return json.loads(line.strip().removesuffix(","), strict=False)
    except json.JSONDecodeError as error:
        raise Unreadable(f"it is not valid JSON: {error.msg} at character {error.colno}") from None
    except (ValueError, RecursionError):
        raise Unreadable("it is nested too deeply, or has a number that is too long") from None


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return "" if value is None else text_cell(str(value))


def _message(where: str, text: object, sender: object) -> Message:
    if not isinstance(text, str):
        raise Unreadable('it has no "text"')
    if not isinstance(sender, str | int | None):
        raise Unreadable(f"its sender, {quoted(sender)}, is not a name")
    return Message.checked(where, tidied(text).strip(), None if sender is None else tidied(str(sender)))


def _form(where: str, value: dict[str, Any]) -> FilledForm:
    kind, fields = value.get("kind"), value["fields"]
    if kind not in get_args(Kind) or not isinstance(fields, dict) or not fields:
        raise Unreadable(f'a record needs its "fields", and a "kind" among {", ".join(get_args(Kind))}')
    return FilledForm(where, fill(str(kind), fields), exported_as=str(value.get("event_uuid", "")))

"""Records as CSV, JSON Lines and GeoJSON, written a piece at a time."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, get_args

from beacon.field.forms import FORMS, Kind
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import LIVE, Record, Status

Format = Literal["csv", "jsonl", "geojson"]

MEDIA_TYPES: Mapping[Format, str] = {
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/x-ndjson",
    "geojson": "application/geo+json",
}
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads a CSV file in the machine's old code page."""
BETWEEN_VALUES = " / "
COLUMN_OF_FIELD = {"status": "colour"}

_LEADING = ("reported_at", "event_uuid", "kind", "status", "unit", "summary")
_TRAILING = ("stage", "due_at", "missing", "warnings", "decided_by", "decided_at", "sender", "engine", "report_uuid")
# `occurred_at` holds the first four, and `summary` the gist of a recommendation, whose geometry would overflow a cell.
_LEFT_OUT = ("time_zone", "day", "month", "year", "recommendation")
# A spreadsheet set to split at semicolons or tabs starts a new cell there, quoted or not.
_FORMULA_AHEAD = r"(?=[\s\"]{0,100}+[\s\"=+\-@＝＋－＠])"
_FORMULA = re.compile(rf"(^|[;\t\r\n]){_FORMULA_AHEAD}|^(?=[\t\r])")
_GUARDED = re.compile(rf"(^|[;\t\r\n])'{_FORMULA_AHEAD}")


def export(
    catalogue: Catalogue,
    format: Format,
    *,
    exercise: bool,
    kind: Kind | None = None,
    status: Status | Literal["any"] | None = None,
    **filters: Any,
) -> Iterator[str]:
    """The records that pass the catalogue's filters, newest first. With no `status`, those that still count."""
    records = catalogue.each(kind=kind, status=None if status == "any" else status or LIVE, **filters)
    marks = {"exercise": True} if exercise else {}
    if format == "csv":
        return _csv(records, [kind] if kind else get_args(Kind), marks)
    if format == "geojson":
        return _geojson(records, marks)
    return (json.dumps(record.model_dump(mode="json") | marks) + "\n" for record in records)


def field_names(kind: str) -> list[str]:
    """The fields of a kind that a sheet holds."""
    names = (field.alias or name for name, field in FORMS[kind].model_fields.items())
    return [name for name in names if name not in _LEFT_OUT]


def coordinates(point: tuple[float, float]) -> tuple[float, float]:
    """Latitude and longitude, to a tenth of a metre."""
    return round(point[0], 6), round(point[1], 6)


def unguarded(cell: str) -> str:
    """A cell's text without the marks that kept it from being taken for a formula."""
    return _GUARDED.sub(r"\1", cell)


def _csv(records: Iterable[Record], kinds: Iterable[str], marks: Mapping[str, bool]) -> Iterator[str]:
    fields = (COLUMN_OF_FIELD.get(name, name) for kind in kinds for name in field_names(kind))
    columns = list(dict.fromkeys([*_LEADING, *fields, *_TRAILING, *marks]))
    yield _csv_line(columns)
    for record in records:
        values = _flat(record) | dict(marks)
        yield _csv_line(_cell(values.get(column)) for column in columns)


def _csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = BETWEEN_VALUES.join(value)
    elif isinstance(value, list | dict | bool):
        value = json.dumps(value)
    # A NUL would make the whole file binary to most programs.
    return _FORMULA.sub(r"\1'", value.replace("\0", "\ufffd")) if isinstance(value, str) else value


def _geojson(records: Iterable[Record], marks: Mapping[str, bool]) -> Iterator[str]:
    yield '{"type": "FeatureCollection", "features": ['
    separator = "\n"
    for record in records:
        if record.point:
            properties = _flat(record) | dict(marks)
            geometry = {"type": "Point", "coordinates": [properties["lon"], properties["lat"]]}
            feature = {"type": "Feature", "id": record.event_uuid, "geometry": geometry, "properties": properties}
            yield separator + json.dumps(feature)
            separator = ",\n"
    yield "\n]}\n"


def _flat(record: Record) -> dict[str, Any]:
    """The fields that stand, beside what is known about the record. A proposed amendment is not among them."""
    values = {COLUMN_OF_FIELD.get(name, name): value for name, value in record.fields.items()}
    if record.point:
        values["lat"], values["lon"] = coordinates(record.point)
    return values | record.model_dump(mode="json", include={*_LEADING, *_TRAILING}, exclude_none=True)

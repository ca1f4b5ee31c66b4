"""`beacon export`."""

import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

import typer

from beacon.core.console import say, say_json
from beacon.core.errors import InvalidInput, NotFound
from beacon.core.files import replacing
from beacon.core.text import printable
from beacon.field.cli.options import DbOption, open_node
from beacon.field.files.export import BYTE_ORDER_MARK, Format
from beacon.field.files.export import export as export_records
from beacon.field.files.handover import DEFAULT_HOURS, MAX_HOURS
from beacon.field.files.printing import as_html, as_text
from beacon.field.forms import Kind
from beacon.field.log.records import Status
from beacon.field.settings import Settings
from beacon.field.times import to_instant

Output = Literal[Format, "html", "text"]

_BY_SUFFIX: dict[str, Output] = {
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".geojson": "geojson",
    ".html": "html",
    ".txt": "text",
}


def export(
    file: Annotated[Path | None, typer.Argument(help="Where to write. Default: standard output.")] = None,
    format: Annotated[
        Output | None, typer.Option(help="html and text are the handover summary. Default: by FILE's ending, else csv.")
    ] = None,
    kind: Annotated[Kind | None, typer.Option(help="Only records of this kind.")] = None,
    status: Annotated[
        Literal[Status, "any"] | None, typer.Option(help="Default: all but the rejected and retracted.")
    ] = None,
    unit: Annotated[str | None, typer.Option(help="Only this unit's records.")] = None,
    since: Annotated[str | None, typer.Option(metavar="TIME", help="Only those reported from this ISO time.")] = None,
    hours: Annotated[float, typer.Option(min=0, max=MAX_HOURS, help="The length of the shift.")] = DEFAULT_HOURS,
    db: DbOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="With FILE, say what was written as JSON; else JSON Lines.")
    ] = False,
) -> None:
    """Write records as CSV, JSON Lines or GeoJSON, or the shift-handover summary as HTML or text."""
    file = None if str(file) == "-" else file
    format = format or (_format_of(file) if file else "jsonl" if as_json else "csv")
    if format in ("html", "text") and (kind or status or unit or since):
        raise InvalidInput(
            "the handover summary covers everything: --kind, --status, --unit and --since are for records"
        )
    database = Settings.load(db_path=db).database
    if not database.exists():
        raise NotFound(f"there is no database at {database}")
    if file and file.resolve() == database.resolve():
        raise InvalidInput(f"{file} is the database itself: name another file")
    with open_node(db) as node:
        pieces: Iterable[str]
        if format == "html" or format == "text":
            pieces = [(as_html if format == "html" else as_text)(node.handovers.summary(hours))]
        else:
            start = to_instant(since, node.settings.zone) if since else None
            pieces = export_records(
                node.catalogue, format, exercise=node.log.exercise, kind=kind, status=status, unit=unit, since=start
            )
        if file is None:
            return _print(pieces)
        _write(file, chain([BYTE_ORDER_MARK] if format == "csv" else [], pieces))
    size = file.stat().st_size
    return (
        say_json({"file": file, "format": format, "bytes": size}) if as_json else say(f"Wrote {file} ({size:,} bytes).")
    )


def _format_of(file: Path) -> Output:
    if file.suffix.lower() not in _BY_SUFFIX:
        raise InvalidInput(f"the name {file.name} tells no format: end it in {', '.join(_BY_SUFFIX)}, or give --format")
    return _BY_SUFFIX[file.suffix.lower()]


def _print(pieces: Iterable[str]) -> None:
    """A pipe gets the same bytes as a file, whatever the console's code page."""
    shown = map(printable, pieces) if sys.stdout.isatty() else pieces
    sys.stdout.buffer.writelines(piece.encode() for piece in shown)
    sys.stdout.buffer.flush()


def _write(file: Path, pieces: Iterable[str]) -> None:
    """An export that fails half way leaves the earlier one in place."""
    if file.exists() and not file.is_file():
        raise InvalidInput(f"{file} is not an ordinary file: name one, or leave it out for standard output")
    with replacing(file) as target:
        target.writelines(piece.encode() for piece in pieces)

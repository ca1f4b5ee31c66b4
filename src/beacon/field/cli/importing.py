"""`beacon import`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from beacon.core.console import JsonFlag, note, progress, say, say_json, say_table
from beacon.core.errors import InvalidInput
from beacon.core.files import read_input
from beacon.core.text import counted
from beacon.field.cli.options import AutoConfirmFlag, DbOption, open_node, operator
from beacon.field.files.contents import MAX_FILE_BYTES, DateOrder, DecimalMark, ImportOptions, Split
from beacon.field.files.importer import Importer, ImportResult, Retraction
from beacon.field.files.imports import Import
from beacon.field.forms.base import phrase
from beacon.field.settings import Settings
from beacon.field.times import shown


def import_file(
    file: Annotated[Path | None, typer.Argument(help="A log or a sheet, or - for standard input.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    date_order: Annotated[DateOrder | None, typer.Option(help="How to read a date such as 03/04/2026.")] = None,
    decimal: Annotated[DecimalMark | None, typer.Option(help="The decimal mark, for a number such as 1.400.")] = None,
    unit: Annotated[str | None, typer.Option(help="The unit or sender of whatever names none.")] = None,
    date: Annotated[str | None, typer.Option(help="The day, or day and time, of whatever has none.")] = None,
    split: Annotated[Split | None, typer.Option(help="What one message of a text log is.")] = None,
    replace: Annotated[str | None, typer.Option(metavar="ID", help="Retract this import in the same step.")] = None,
    retract: Annotated[str | None, typer.Option(metavar="ID", help="Retract all that an import added.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the imports.")] = False,
    auto_confirm: AutoConfirmFlag = False,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Import a radio or chat log (text, JSON Lines) or a LOGSTAT sheet (CSV, TSV, xlsx).

    Importing twice adds nothing, and neither does a file with a fault in it. An import that was cut short is finished
    by running it again.
    """
    if [file is not None, retract is not None, listing].count(True) != 1 or (replace and file is None):
        raise InvalidInput("give one of FILE (with --replace ID if it corrects an import), --retract ID and --list")
    data, name = read_input(file, MAX_FILE_BYTES) if file else (b"", "")
    with open_node(db, auto_confirm, create=file is not None) as node:
        if retract is not None:
            retraction = node.importer.retract(retract, operator(node), dry_run)
            return say_json(retraction) if as_json else _say_retraction(retraction, dry_run)
        if file is None:
            imports = node.importer.imports.all()
            return say_json(imports) if as_json else _say_imports(imports, node.settings)
        with _owning_up(node.importer), progress(f"Importing {name}", 1) as advance:
            result = node.importer.add(
                data,
                name,
                ImportOptions(date_order=date_order, decimal=decimal, unit=unit, date=date, split=split),
                replace=replace,
                dry_run=dry_run,
                auto_confirm=auto_confirm,
                by=operator(node),
                progress=advance,
            )
    return say_json(result) if as_json else _say_result(result, node.settings)


@contextmanager
def _owning_up(importer: Importer) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        for known in importer.imports.all():
            if known.unfinished and not known.retracted_at:
                note(f"{known.name} is imported in part: import it again to finish, or --retract {known.short_id}")
        raise


def _say_result(result: ImportResult, settings: Settings) -> None:
    if result.dry_run:
        _say_entries(result, settings)
    for text in result.notes:
        say(f"Note: {text}.")
    if result.replaced:
        _say_retraction(result.replaced, result.dry_run)
    if result.id is None:
        return say(f"Nothing is new in {result.name}: all of it has been imported before.")
    added = phrase(
        counted(result.records, "record") + (f" from {counted(result.messages, 'message')}" if result.messages else ""),
        result.pending and f"{result.pending:,} to decide",
        result.unread and f"{counted(result.unread, 'message')} to the inbox",
        result.known and f"{result.known:,} passed over as imported before",
        separator="; ",
    )
    if result.dry_run:
        return say(f"Would add {added}. Nothing was stored.")
    return say(f"Added {added}. Undo with: beacon import --retract {result.id[:8]}")


def _say_entries(result: ImportResult, settings: Settings) -> None:
    rows: list[tuple[object, ...]] = []
    for entry in result.entries:
        start = entry.where, entry.reported_at.astimezone(settings.zone).strftime("%d %b %Y %H:%M %Z")
        rows += [(*start, record.kind, record.fields.get("unit"), record.latest.summary) for record in entry.records]
        if entry.unread or not entry.records:
            rows.append((*start, "inbox" if entry.unread else "question", None, (entry.text or "")[:80]))
    say_table(rows)
    if (result.messages or result.records) > len(result.entries):
        say(f"Only the first {len(result.entries)} are shown.")


def _say_retraction(retraction: Retraction, dry_run: bool) -> None:
    verb = "Would retract" if dry_run else "Retracted"
    say(f"{verb} {counted(retraction.records, 'record')} of {retraction.name}.")
    for text in retraction.notes:
        say(f"Note: {text}.")


def _fate(known: Import) -> str | None:
    if known.retracted_at:
        return f"replaced by {known.replaced_by[:8]}" if known.replaced_by else "retracted"
    return known.unfinished and "unfinished: import it again, or retract it"


def _say_imports(imports: list[Import], settings: Settings) -> None:
    if not imports:
        say("Nothing has been imported.")
    say_table(
        [
            (
                known.short_id,
                shown(known.imported_at, settings.zone),
                known.by,
                known.name,
                None if known.unfinished else counted(known.records, "record"),
                _fate(known),
            )
            for known in imports
        ]
    )

"""`beacon read`. It opens no database, so that it starts quickly."""

import json
from pathlib import Path
from typing import Annotated

import typer

from beacon.core.console import JsonFlag, say, say_json
from beacon.core.errors import BeaconError, InvalidInput
from beacon.core.files import decode_text, read_input
from beacon.field.forms import fill
from beacon.field.intake.messages import as_message
from beacon.field.intake.preview import Preview, preview
from beacon.field.lettering import Lettering
from beacon.field.reader.reader import Reader
from beacon.field.reader.vocabulary import Vocabulary
from beacon.field.settings import Settings


def read(
    text: Annotated[str | None, typer.Argument(help="The message, or - for standard input.")] = None,
    jsonl: Annotated[
        Path | None, typer.Option(metavar="FILE", help='Read a {"id", "text"} object per line; - for standard input.')
    ] = None,
    lettering: Annotated[Lettering | None, typer.Option(help="What a bare letter on a 9-line means.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Read a report. Nothing is stored, and no stored context is used."""
    if (text is None) == (jsonl is None):
        raise InvalidInput("give a message, or --jsonl FILE, and not both")
    settings = Settings.load(lettering=lettering)
    reader = Reader(settings.lettering, Vocabulary.load(*settings.vocabulary_files))
    if jsonl:
        _read_lines(reader, decode_text(*read_input(jsonl)))
        return
    message = message_from(text or "")
    result = preview(reader, message)
    if as_json:
        say_json(result)
    else:
        _say(result, message, settings.lettering)


def message_from(argument: str) -> str:
    """The message that an argument gives."""
    return as_message(decode_text(*read_input(Path("-"))) if argument == "-" else argument)


def _read_lines(reader: Reader, lines: str) -> None:
    """A bad line gets a result that says why, so that it costs no other line."""
    faults = []
    for number, line in enumerate(lines.split("\n"), 1):
        if not line.strip():
            continue
        entry: dict[str, object] = {}
        try:
            entry = _entry(line)
            text = entry.get("text")
            if not isinstance(text, str):
                raise InvalidInput('it has no "text" string')
            say_json(preview(reader, text, entry.get("id")))
        except BeaconError as error:
            faults.append(f"line {number}: {error}")
            say_json({"id": entry.get("id"), "error": faults[-1], "records": []})
    if faults:
        raise InvalidInput(faults[0] + (f" (and {len(faults) - 1} more lines were not read)" if faults[1:] else ""))


def _entry(line: str) -> dict[str, object]:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"it is not JSON ({error})") from None
    if not isinstance(entry, dict):
        raise InvalidInput("it is not a JSON object")
    return entry


def _say(result: Preview, message: str, lettering: Lettering) -> None:
    for record in result.records:
        say(fill(record.kind, record.fields).printed(lettering))
        if record.missing:
            say(f"Missing: {', '.join(record.missing)}")
        for warning in record.warnings:
            say(f"Warning: {warning}")
        say()
    if not result.records:
        say("This message gives no record.")
    for start, end in result.unread:
        say(f"Unread: {message[start:end]}")

"""From a user's file to observations."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from beacon.arena.observations import Observation, require_room
from beacon.arena.reading.dates import Order
from beacon.arena.reading.facts import Facts, facts_in
from beacon.arena.reading.prose import passages_in
from beacon.arena.reading.sheets import passages_in_table
from beacon.arena.settings import ArenaSettings
from beacon.arena.world import WorldModel
from beacon.core.errors import TooLarge, UnusableFile, describe
from beacon.core.files import MAX_BYTES, read_text
from beacon.core.parsing import parse_json

MAX_TEXT_BYTES = 16 << 20
MAX_LINES = 200_000


@dataclass(frozen=True)
class Reading(Facts):
    """What a file held. `model` is there if it was a whole world model."""

    model: WorldModel | None = None


def read_file(path: Path, settings: ArenaSettings, column: str | None = None, dates: Order | None = None) -> Reading:
    """Read JSON or a table by the file's suffix, and anything else as text or Markdown."""
    suffix = path.suffix.lower()
    text = read_text(path, MAX_BYTES if suffix == ".json" else MAX_TEXT_BYTES)
    if suffix != ".json" and text.count("\n") > MAX_LINES:
        raise TooLarge(f"{path} has more than the limit of {MAX_LINES:,} lines: split it")
    if not text.strip():
        raise UnusableFile(f"{path} is empty")
    if text.startswith(("%PDF-", "{\\rtf")):
        raise UnusableFile(f"{path} is not plain text: save it as text or Markdown")
    if suffix in (".json", ".jsonl"):
        reading = _json(text, path)
    else:
        if suffix in (".csv", ".tsv"):
            passages = passages_in_table(text, str(path), column, dates)
        else:
            passages = passages_in(text, str(path), dates, markdown=suffix in (".md", ".markdown"))
        reading = Reading(**vars(facts_in(passages, path.name, settings)))
    if not reading.observations and not reading.model:
        raise UnusableFile(f"{path} holds no observations: it needs statements, not only headings or questions")
    return reading


def _json(text: str, path: Path) -> Reading:
    if path.suffix.lower() == ".jsonl":
        lines = enumerate(text.split("\n"), 1)
        data = [parse_json(line, f"{path}, line {number},") for number, line in lines if line.strip()]
    else:
        data = parse_json(text, str(path))
    source, entries = (data.get("source"), data.get("observations")) if isinstance(data, dict) else (None, data)
    if isinstance(entries, dict):
        model = WorldModel.from_json(text, str(path))
        return Reading(model.observations.all(), "json", model=model)
    if not isinstance(entries, list):
        raise UnusableFile(f'{path} should be a list of observations, or {{"observations": [{{"content": ...}}]}}')
    require_room(len(entries), str(path))
    observations, defaults = [], {"source_id": str(source or path.name)}
    for number, entry in enumerate(entries, 1):
        given = entry if isinstance(entry, dict) else {"content": entry}
        given = {name: value for name, value in given.items() if value is not None}
        if isinstance(given.get("id"), int):
            given["id"] = str(given["id"])
        try:
            observations.append(Observation.model_validate(defaults | given))
        except ValidationError as error:
            raise UnusableFile(f"{path}, observation {number}: {describe(error.errors())}") from None
    return Reading(observations, "json")

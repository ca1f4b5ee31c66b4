"""The JSON files in `.beacon/`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import to_json

from beacon.core.console import note
from beacon.core.errors import StorageError, TooLarge, UnusableFile
from beacon.core.files import decode_text, read_bytes, write_private
from beacon.core.parsing import parse_json
from beacon.ship.shapes import shaped

T = TypeVar("T")

VERSION = 1


class _LaterVersion(Exception):
    """Not a `ValueError`, so that it is never taken for damage."""


class Stored(BaseModel):
    """Part of a file that shell scripts write too: unknown keys are kept, and an empty value is no value."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: Any) -> Any:
        return {key: value for key, value in data.items() if value not in (None, "")} if type(data) is dict else data


class Versioned(Stored):
    """A whole file, or an entry of one that is only a list or a mapping."""

    version: int = VERSION

    @model_validator(mode="before")
    @classmethod
    def _not_later(cls, data: Any) -> Any:
        if is_later(data):
            raise _LaterVersion
        return data


def is_later(data: object) -> bool:
    """Whether a JSON object says that a later release wrote it."""
    return isinstance(data, dict) and isinstance(version := data.get("version"), int) and version > VERSION


def from_later(path: Path) -> StorageError:
    """The refusal of such a file."""
    return StorageError(f"{path} has a format above {VERSION}, from a later Beacon: upgrade this one")


def load(path: Path, shape: type[T], *, repair: bool = False) -> T | None:
    """A file's content, or `None` if it is missing or damaged. `repair` moves a damaged one aside."""
    if not path.exists():
        return None
    data = read_bytes(path)
    try:
        return shaped(parse_json(decode_text(data, str(path)), str(path)), shape)
    except _LaterVersion:
        raise from_later(path) from None
    except (ValidationError, UnusableFile, TooLarge):
        if repair:
            note(f"{path} is damaged: it is kept as {path.replace(f'{path}.damaged').name}, and begun again.")
        return None


def save(path: Path, content: object) -> None:
    """Replace a file in one step."""
    write_private(path, to_json(content, indent=2) + b"\n")


def now() -> datetime:
    """The time, as it is stored."""
    return datetime.now(UTC)

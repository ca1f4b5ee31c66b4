"""What every reader of a file is given, and what it gives back."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from beacon.core.errors import InvalidInput, TooLarge, UnusableFile
from beacon.core.text import composed, counted, listed, without_surrogates
from beacon.field.forms import Form
from beacon.field.intake.desk import MAX_NAME
from beacon.field.intake.messages import as_message
from beacon.field.log.roster import Units
from beacon.field.names import name_key
from beacon.field.reader.vocabulary import Vocabulary

MAX_FILE_BYTES = 16 << 20
MAX_ENTRIES = 50_000
MAX_NAMED = 5

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]
Split = Literal["lines", "paragraphs"]

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_ODD_SPACE = re.compile("[\u00a0\u2007\u2009\u202f]")
_FORMATION = re.compile(r"(\w+ ){1,3}(co|plt|bn|sqd|sqn|trp|btry|tm|sect)")


class ImportOptions(BaseModel):
    """What a file leaves open."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    date_order: DateOrder | None = None
    """How to read a date such as 03/04/2026."""
    decimal: DecimalMark | None = None
    """The decimal mark, which settles a number such as 1.400."""
    unit: str | None = None
    """The unit of rows, or the sender of messages, that name none."""
    date: str | None = None
    """The day, or day and time, of what has none. A log of clock times starts on it."""
    split: Split | None = None
    """What one message of a text log is. Default: judged from the layout."""


@dataclass(frozen=True)
class Moment:
    """When an entry was reported."""

    at: datetime
    stated: str
    """The time as far as the file fixes it, which is the same whenever the file is read."""
    dated: bool
    """False if the day was assumed."""


@dataclass(frozen=True)
class Message:
    """A message from a log, still to be read."""

    where: str
    text: str
    sender: str | None

    @classmethod
    def checked(cls, where: str, text: str, sender: str | None) -> Self:
        """A message as the desk will store it, or the reason why it will not."""
        if sender and len(sender) > MAX_NAME:
            raise Unreadable(f"its sender, {quoted(sender)}, is too long for a name")
        return cls(where, as_message(text), " ".join((sender or "").split()) or None)


@dataclass(frozen=True)
class FilledForm:
    """One record from a row of a sheet."""

    where: str
    form: Form
    warnings: tuple[str, ...] = ()
    exported_as: str = ""
    """Its id in the database that it was exported from."""


Entry = Message | FilledForm
Contents = list[tuple[Moment, Entry]]


class Unreadable(ValueError):
    """A value that cannot be read, or could be read in two ways. The message says why."""


@dataclass
class Job:
    """The reading of one file: what is known beforehand, and what there is to tell the user."""

    name: str
    options: ImportOptions
    zone: tzinfo
    now: datetime
    vocabulary: Vocabulary
    units: Units
    _notes: dict[str, dict[str, None]] = field(default_factory=dict)
    _faults: dict[str, None] = field(default_factory=dict)

    def note(self, text: str, where: str | None = None) -> None:
        """Own up to something assumed or passed over."""
        places = self._notes.setdefault(text, {})
        if where:
            places[where] = None

    def notes(self) -> list[str]:
        """Each note once, with the first few places that it is about."""
        return [f"{text}: {_some(list(places))}" if places else text for text, places in self._notes.items()]

    @contextmanager
    def at(self, where: str) -> Iterator[None]:
        """Put down what goes wrong here and carry on, so that one refusal can name several faults."""
        try:
            yield
        except (Unreadable, InvalidInput, TooLarge) as error:
            self._faults[f"{where}: {error}"] = None

    def check(self) -> None:
        """Refuse the file if anything has gone wrong."""
        if self._faults:
            more = len(self._faults) - MAX_NAMED
            faults = [*list(self._faults)[:MAX_NAMED], *([f"and {counted(more, 'more fault')}"] if more > 0 else [])]
            raise self.refusal("; ".join(faults))

    def refusal(self, cause: str) -> UnusableFile:
        """The error for a file that cannot be used."""
        return UnusableFile(f"nothing was imported from {self.name}: {cause}")

    def limit(self, count: int, noun: str, most: int = MAX_ENTRIES) -> None:
        """Refuse a file that has too many of something."""
        if count > most:
            raise TooLarge(f"{self.name} has more than the limit of {most:,} {noun}")

    def is_unit(self, name: str) -> bool:
        """Whether a text is a name on the roster, or that of a formation such as "2nd Platoon"."""
        return bool(self.units.find(name) or _FORMATION.fullmatch(name_key(name)))


def tidied(text: str) -> str:
    """Text without what an editor, a terminal or a phone adds unseen."""
    if text.isascii() and "\x1b" not in text:
        return text
    return composed(_ODD_SPACE.sub(" ", _INVISIBLE.sub("", without_surrogates(text))))


def quoted(value: object) -> str:
    """A file's value as an error shows it."""
    text = str(value)
    return repr(text if len(text) <= 40 else f"{text[:40]}...")


def _some(places: list[str]) -> str:
    more = len(places) - MAX_NAMED
    return listed([*places[:MAX_NAMED], f"{more:,} more"] if more > 0 else places)

"""Reading a message into checked forms, with nothing stored and no stored context."""

import re
import time
from typing import Any

from pydantic import BaseModel

from beacon.core.errors import InvalidInput, TooLarge
from beacon.core.text import without_surrogates
from beacon.field.forms import Fields, Form, Span, salvage, with_derived
from beacon.field.reader.reader import Reader
from beacon.field.reader.result import Draft
from beacon.field.reader.vocabulary import Vocabulary
from beacon.field.settings import Settings

ENGINE = "builtin"
MAX_CHARACTERS = 20_000

_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\x7f\ufffd]")


class Proposed(BaseModel):
    """A record as the message states it."""

    kind: str
    fields: Fields
    evidence: dict[str, list[Span]]
    missing: list[str]
    warnings: list[str]


class Preview(BaseModel):
    """What a message would give."""

    id: Any = None
    engine: str
    ms: float
    unread: list[Span]
    records: list[Proposed]


def load_vocabulary(settings: Settings) -> Vocabulary:
    """The shipped words, with the unit's own if it has any."""
    own = settings.vocabulary or settings.home / "vocabulary.toml"
    return Vocabulary.load(own) if settings.vocabulary or own.exists() else Vocabulary.load()


def within_limit(text: str) -> str:
    """The text as it is read and stored, if it is not too long."""
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"the message has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}: split it")
    return without_surrogates(text)


def as_message(text: str) -> str:
    """As `within_limit`, and refuse what is empty or binary. A few garbled characters cost no report."""
    text = within_limit(text)
    if not text.strip():
        raise InvalidInput("the message is empty")
    if len(_NOT_TEXT.findall(text)) > len(text) / 10:
        raise InvalidInput("the message is binary data, not text")
    return text


def checked(draft: Draft) -> tuple[Form, list[str]]:
    """A draft's form, and the warnings that reading gave or that leaving out a bad value calls for."""
    form, left_out = salvage(draft.kind, draft.fields)
    return form, [*draft.warnings, *left_out]


def preview(reader: Reader, text: str, id: Any = None) -> Preview:
    """Read one message."""
    started = time.perf_counter()
    reading = reader.read(within_limit(text))
    records = []
    for draft in reading.records:
        form, warnings = checked(draft)
        fields = form.stated()
        records.append(
            Proposed(
                kind=draft.kind,
                fields=fields,
                evidence=with_derived(draft.evidence, fields),
                missing=form.missing(),
                warnings=[*warnings, *form.warnings()],
            )
        )
    ms = round((time.perf_counter() - started) * 1000, 2)
    return Preview(id=id, engine=ENGINE, ms=ms, unread=reading.unread, records=records)

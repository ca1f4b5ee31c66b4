"""Reading a message into checked forms, with nothing stored and no stored context."""

import time
from typing import Any

from pydantic import BaseModel

from beacon.field.forms import Fields, Form, Span, salvage, with_derived
from beacon.field.intake.messages import within_limit
from beacon.field.reader.reader import Reader
from beacon.field.reader.result import Draft

ENGINE = "builtin"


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

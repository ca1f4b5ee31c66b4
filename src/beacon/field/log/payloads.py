"""What each type of event carries. This is the stored format: add to it, and change nothing."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from beacon.field.forms import Fields, Kind, Span
from beacon.field.log.events import Content
from beacon.field.times import Instant

Evidence = dict[str, list[Span]]
Stage = Literal["requested", "dispatched", "picked_up", "delivered", "cancelled"]
Flag = Literal["check_fire", "cancelled_by_sender"]


class Payload(BaseModel):
    """The `data` of an event. Keys that a later release adds are passed over."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    type: ClassVar[str]


class Created(Payload):
    """A record appears. Nodes that got the same message each write one, under the same subject."""

    type = "record.created"

    kind: Kind
    fields: Fields
    reported_at: Instant
    engine: str
    evidence: Evidence = {}
    warnings: list[str] = []
    report_uuid: str | None = None
    sender: str | None = None
    batch: str | None = None
    """The import that it came in."""


class Amended(Payload):
    """Fields change; on a confirmed request, only once that is confirmed too."""

    type = "record.amended"

    fields: Fields = {}
    """Every field of each group that changes; null clears one."""
    evidence: Evidence = {}
    warnings: list[str] = []
    """These replace the warnings from reading."""
    report_uuid: str | None = None
    cancels: bool = False
    """The sender withdraws a confirmed request."""
    reinstates: bool = False
    """The sender takes back the cancellations that came before this, if no person has agreed to them."""


class Decided(Payload):
    """A person confirms or rejects a request, or the amendments proposed to a confirmed one."""

    type = "record.decided"

    verdict: Literal["confirmed", "rejected"]
    of: Literal["request", "amendment"]
    covers: list[str] = []
    """The ids of the undecided amendments that the person saw."""
    auto: bool = False
    """No person decided: `--auto-confirm` did."""
    reason: str | None = None


class Staged(Payload):
    """A confirmed MEDEVAC moves on."""

    type = "record.staged"

    stage: Stage


class Retracted(Payload):
    """A record stops counting."""

    type = "record.retracted"

    reason: str | None = None
    merged_into: str | None = None


class Flagged(Payload):
    """The sender said something that whoever looks at the request must see at once."""

    type = "record.flagged"

    flag: Flag
    report_uuid: str | None = None


class Reviewed(Payload):
    """A person has seen the record's conflicts, and holds that it is no duplicate."""

    type = "record.reviewed"

    distinct_from: str | None = None


class Received(Payload):
    """A message is stored, before anything reads it."""

    type = "report.received"

    text: str
    reported_at: Instant
    sender: str | None = None
    client_id: str | None = None
    source: str = "text"
    batch: str | None = None


class Statement(BaseModel):
    """Fields that a message gave and that made no record: a question, or a change whose request is in doubt."""

    kind: str
    fields: Fields = {}
    evidence: Evidence = {}
    uncounted: Evidence = {}


class Doubt(BaseModel):
    """A change that could mean several requests, held until the sender says which."""

    act: Literal["amends", "cancels"]
    change: Statement
    candidates: list[str]


class Read(Payload):
    """What an engine made of a message."""

    type = "report.read"

    engine: str
    created: list[str] = []
    changed: list[str] = []
    questions: list[Statement] = []
    doubts: list[Doubt] = []
    unread: list[Span] = []
    warnings: list[str] = []
    sender: str | None = None
    """Who the text says it is from."""
    answer: str | None = None
    """A model's own words on a question, once code has checked them."""


class Handled(Payload):
    """Someone has dealt with a message in the inbox."""

    type = "report.handled"

    note: str | None = None


class RegisterSet(Payload):
    """A shared value, such as a roster entry, is set; null removes it."""

    type = "register.set"

    value: Any = None


_KNOWN: Mapping[str, type[Payload]] = {
    payload.type: payload
    for payload in (
        Created,
        Amended,
        Decided,
        Staged,
        Retracted,
        Flagged,
        Reviewed,
        Received,
        Read,
        Handled,
        RegisterSet,
    )
}


def payload_of(content: Content) -> Payload | None:
    """An event's data; `None` for a type or shape that this release does not know, which is kept but not applied."""
    known = _KNOWN.get(content.type)
    try:
        return known.model_validate(content.data) if known else None
    except ValidationError:
        return None

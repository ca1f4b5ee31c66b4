"""A record as everyone sees it: the fold of its events."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict

from beacon.field.forms import Fields, Form, Kind, salvage
from beacon.field.log.payloads import Evidence, Flag, Stage
from beacon.field.times import Instant

Status = Literal["pending", "confirmed", "rejected", "retracted", "recorded"]
LIVE: tuple[Status, ...] = ("pending", "confirmed", "recorded")
"""The statuses of a record that still counts."""


class View(BaseModel):
    """The base of what is handed out. Every key is always there, so generated types need no `undefined`."""

    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, json_schema_serialization_defaults_required=True
    )


class Values(View):
    """A form's fields, where each came from, and what its checks say."""

    fields: Fields
    evidence: Evidence
    """For each field that was read, its `[start, end)` spans in code points. A field that was typed in has none."""
    sources: dict[str, str] = {}
    """For each field read from a later message than the record's own, that message's `report_uuid`."""
    missing: list[str]
    warnings: list[str]
    summary: str
    obstacle: str | None = None
    """Why it cannot be confirmed yet."""


class Proposal(Values):
    """A confirmed request as it would be if its amendments were confirmed."""

    changed: list[str]
    cancels: bool
    """The sender has withdrawn the request; confirming this cancels it."""


class Record(Values):
    """One checked record."""

    event_uuid: str
    version: int
    """Grows with every event about the record. Decisions and edits send it back."""
    kind: Kind
    status: Status
    report_uuid: str | None
    engine: str
    origin: str
    created_at: Instant
    reported_at: Instant
    sender: str | None = None
    batch: str | None = None
    point: tuple[float, float] | None = None
    """Latitude and longitude."""
    due_at: datetime | None = None
    stage: Stage | None = None
    decided_by: str | None = None
    decided_at: Instant | None = None
    auto_confirmed: bool = False
    proposal: Proposal | None = None
    urgency: int | None = None
    """Set while a decision is awaited; 0 is the most urgent."""
    flags: list[Flag] = []
    conflicts: list[str] = []
    """What different nodes did at the same time, and which stands. Kept until a person reviews the record."""
    duplicate_of: str | None = None
    """An earlier record that this one probably repeats."""
    distinct_from: list[str] = []
    merged_into: str | None = None

    @property
    def stands(self) -> bool:
        """Whether it is part of the picture: confirmed, or of a kind that needs no confirming."""
        return self.status in ("confirmed", "recorded")

    @property
    def is_open(self) -> bool:
        """Whether it still counts and, if it is a MEDEVAC, is still under way."""
        return self.status in LIVE and self.stage not in ("delivered", "cancelled")

    @property
    def is_withdrawn(self) -> bool:
        """Whether its sender's cancellation awaits a person."""
        flagged = self.status == "pending" and "cancelled_by_sender" in self.flags
        return flagged or bool(self.proposal and self.proposal.cancels)

    @property
    def short_id(self) -> str:
        """The start of its id, which is enough to name it in a command."""
        return self.event_uuid[:8]

    @property
    def latest(self) -> Values:
        """The values with any proposed amendment applied."""
        return self.proposal or self

    def form(self) -> Form:
        """The fields that stand, as their form."""
        return salvage(self.kind, self.fields)[0]

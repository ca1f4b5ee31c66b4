"""Finding, entering, changing and deciding on records."""

from datetime import datetime
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Query
from fastapi import Body as InBody

from beacon.field.api.context import Body, MayDecide, Operator, ThisNode
from beacon.field.forms import FORMS, Fields, Kind
from beacon.field.forms.base import Text
from beacon.field.log.catalogue import Page
from beacon.field.log.detail import RecordDetail
from beacon.field.log.payloads import Stage
from beacon.field.log.records import Record, Status

router = APIRouter(tags=["records"])


class Seen(Body):
    """What the person saw."""

    version: int | None = None
    """The record's version as it was shown. If it has changed since, the answer is 409."""


class Refusal(Seen):
    """A rejection or retraction."""

    reason: Text | None = None


class Entry(Body):
    """A form that a person filled in."""

    kind: Kind
    fields: Fields
    at: datetime | None = None
    """When it was reported."""


class Edit(Seen):
    """Fields to change; null clears one."""

    fields: Fields


class StageChange(Seen):
    """A MEDEVAC's next stage."""

    stage: Stage
    correction: bool = False
    """Allows going back, to undo a mistake."""


class Merge(Seen):
    """Which record this one repeats."""

    other: str | None = None
    """Default: its `duplicate_of`."""


@router.post("/agent/confirm/{uuid}")
def confirm(uuid: str, node: ThisNode, by: Operator, seen: Annotated[Seen, InBody(default_factory=Seen)]) -> Record:
    """Confirm a pending request, or the amendment proposed to a confirmed one."""
    return node.confirm(uuid, seen.version, by)


@router.post("/agent/reject/{uuid}")
def reject(
    uuid: str, node: ThisNode, by: Operator, refusal: Annotated[Refusal, InBody(default_factory=Refusal)]
) -> Record:
    """Reject a pending request, or the amendment proposed to a confirmed one."""
    return node.reject(uuid, refusal.version, by, refusal.reason)


@router.get("/records")
def list_records(
    node: ThisNode,
    kind: Kind | None = None,
    status: Status | None = None,
    unit: str | None = None,
    q: Annotated[str | None, Query(max_length=500, description="Words in the fields or the message.")] = None,
    after: Annotated[str | None, Query(description="The `next` of the page before.")] = None,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
) -> Page:
    """Records of any status, newest first. Any name of a unit on the roster finds it."""
    return node.catalogue.page(kind=kind, status=status, unit=unit, q=q, after=after, limit=limit)


@router.post("/records")
def enter_record(entry: Entry, node: ThisNode, by: Operator, may_decide: MayDecide) -> Record:
    """Write a filled-in form. A request is then pending, like any other."""
    return node.enter(entry.kind, entry.fields, at=entry.at, by=by, may_decide=may_decide)


@router.get("/records/{uuid}")
def get_record(uuid: str, node: ThisNode) -> RecordDetail:
    """A record with its message, history and printed form."""
    return node.record(uuid)


@router.patch("/records/{uuid}")
def edit_record(uuid: str, edit: Edit, node: ThisNode, by: Operator) -> Record:
    """Change fields. On a confirmed request this is a proposal, and the confirmed values stand meanwhile."""
    return node.amend(uuid, edit.fields, edit.version, by)


@router.post("/records/{uuid}/stage")
def stage_record(uuid: str, move: StageChange, node: ThisNode, by: Operator) -> Record:
    """Move a confirmed MEDEVAC on."""
    return node.tools.decisions.stage(uuid, move.stage, move.version, by, move.correction)


@router.post("/records/{uuid}/retract")
def retract_record(
    uuid: str, node: ThisNode, by: Operator, refusal: Annotated[Refusal, InBody(default_factory=Refusal)]
) -> Record:
    """Take a record out of the picture. Its history stays."""
    return node.retract(uuid, refusal.version, by, refusal.reason)


@router.post("/records/{uuid}/merge")
def merge_record(
    uuid: str, node: ThisNode, by: Operator, merge: Annotated[Merge, InBody(default_factory=Merge)]
) -> Record:
    """Count two records of the same thing once. The confirmed one is kept, else the earlier."""
    return node.tools.decisions.merge(uuid, merge.other, merge.version, by)


@router.post("/records/{uuid}/review")
def review_record(
    uuid: str, node: ThisNode, by: Operator, seen: Annotated[Seen, InBody(default_factory=Seen)]
) -> Record:
    """Note that a person has seen the record's conflicts, and holds that it is no duplicate."""
    return node.tools.decisions.review(uuid, seen.version, by)


@router.get("/forms")
def get_forms() -> dict[str, dict[str, Any]]:
    """The JSON Schema of each kind's fields, for building a blank form."""
    return {kind: FORMS[kind].model_json_schema() for kind in get_args(Kind)}

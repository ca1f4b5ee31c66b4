"""Messages in, and the inbox."""

from datetime import datetime

from fastapi import APIRouter

from beacon.field.api.context import Body, Limit, MayDecide, Operator, ThisNode
from beacon.field.forms.base import Text
from beacon.field.intake.desk import Reply
from beacon.field.intake.preview import Preview, preview
from beacon.field.log.catalogue import Inbox
from beacon.field.log.reports import Report

router = APIRouter(tags=["reports"])


class Draft(Body):
    """A message that is still being typed."""

    text: str


class Message(Draft):
    """A message of at most 20,000 characters."""

    id: str | None = None
    """The client's own id for it. The same id, sender and text again give the same records, and no new ones."""
    sender: str | None = None
    at: datetime | None = None
    """When it was reported. Without an offset it is in the node's time zone."""


class Handling(Body):
    """What was done about a message."""

    note: Text | None = None


class Meaning(Body):
    """Which request a correction or cancellation meant."""

    record: str


@router.post("/agent/run")
def run(message: Message, node: ThisNode, by: Operator, may_decide: MayDecide) -> Reply:
    """Store a message, read it and write its records. The reply comes once all of that is on disk."""
    return node.ask(message.text, id=message.id, sender=message.sender, at=message.at, by=by, may_decide=may_decide)


@router.post("/agent/read")
def read(draft: Draft, node: ThisNode) -> Preview:
    """Read a message with the built-in reader, and store nothing."""
    return preview(node.desk.reader(), draft.text)


@router.get("/reports/{uuid}")
def get_report(uuid: str, node: ThisNode) -> Report:
    """A stored message, and what became of it."""
    return node.catalogue.report(uuid)


@router.get("/inbox")
def get_inbox(node: ThisNode, limit: Limit = 200) -> Inbox:
    """The messages that went, whole or in part, into no record."""
    return node.catalogue.inbox(limit)


@router.post("/inbox/{uuid}/done")
def inbox_done(uuid: str, node: ThisNode, by: Operator, handling: Handling | None = None) -> Report:
    """Take a message out of the inbox."""
    return node.desk.inbox.done(uuid, handling.note if handling else None, by)


@router.post("/inbox/{uuid}/apply")
def inbox_apply(uuid: str, meaning: Meaning, node: ThisNode, by: Operator) -> Report:
    """Apply a correction or cancellation that could have meant several requests to one of them."""
    return node.desk.inbox.apply(uuid, meaning.record, by)

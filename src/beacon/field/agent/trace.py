"""What was done with each message, step by step.

The steps are read off the log, so they cost a message nothing and show the work of every process.
Only what no event tells, such as a model's thinking, is written down besides.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal, NamedTuple

from beacon.core.text import counted, without_surrogates
from beacon.field.agent.tools import PUBLICATIONS
from beacon.field.forms import salvage
from beacon.field.forms.base import phrase, words
from beacon.field.log import payloads
from beacon.field.log.events import Content, Event
from beacon.field.log.records import View
from beacon.field.log.store import Log
from beacon.field.tools.recorder import TOOL_OF_KIND

KEPT = 500
MAX_CHARACTERS = 2000

StepKind = Literal["OBSERVE", "TOOL", "PROPOSE", "DECIDE", "QUERY", "REASONING", "SURFACE"]

_TOLD = (
    payloads.Received,
    payloads.Created,
    payloads.Amended,
    payloads.Flagged,
    payloads.Decided,
    payloads.Staged,
    payloads.Retracted,
    payloads.Read,
)


class Step(View):
    """One line of the trace."""

    id: str = ""
    kind: StepKind
    text: str
    at: datetime
    by: str
    tool: str | None = None
    citation: str | None = None
    """The publication that the tool follows."""
    report_uuid: str | None = None
    record_uuid: str | None = None


class Place(NamedTuple):
    """Where a step stands: at an event, then among the notes after that event, then among the event's own steps."""

    seq: int = 0
    note: int = 0
    part: int = 0

    @classmethod
    def of(cls, id: str) -> "Place":
        """The place of a step's id; the start, for anything else."""
        parts = id.split(".")
        usable = len(parts) == 3 and all(part.isdecimal() and len(part) < 19 for part in parts)
        return cls(*map(int, parts)) if usable else cls()


class Trace:
    """The last steps of all processes on one database."""

    def __init__(self, log: Log) -> None:
        self._log = log

    def note(self, kind: StepKind, text: str, report_uuid: str | None = None, tool: str | None = None) -> None:
        """Add a step that no event tells."""
        step = _step(kind, text, tool, at=self._log.clock(), by=self._log.name, report_uuid=report_uuid)
        with self._log.write() as db:
            row = db.execute("INSERT INTO steps VALUES (NULL, ?, ?)", (self._log.head(), step.model_dump_json()))
            db.execute("DELETE FROM steps WHERE id <= ? - ?", (row.lastrowid, KEPT))

    def steps(self, limit: int = KEPT, after: str = "") -> list[Step]:
        """The last steps, oldest first; with `after`, only those that follow the step of that id."""
        start, limit = Place.of(after), min(limit, KEPT)
        with self._log.database.read() as db:
            start = start if start.seq <= self._log.head() else Place()  # An id from another database.
            events = db.execute(
                f"SELECT seq, body, signature FROM events WHERE seq >= ? AND type IN ({', '.join('?' * len(_TOLD))})"
                " ORDER BY seq DESC LIMIT ?",
                (start.seq, *(payload.type for payload in _TOLD), limit),
            ).fetchall()
            notes = db.execute("SELECT * FROM steps WHERE after_seq >= ? ORDER BY id DESC LIMIT ?", (start.seq, limit))
            placed = {Place(row["after_seq"], row["id"]): Step.model_validate_json(row["json"]) for row in notes}
        for seq, body, signature in events:
            if content := Event.decode(body, signature).content:
                placed |= {Place(seq, 0, part): step for part, step in enumerate(_steps_of(content))}
        last = sorted((place for place in placed if place > start), reverse=True)[:limit]
        return [placed[place].model_copy(update={"id": ".".join(map(str, place))}) for place in reversed(last)]


def arguments_said(fields: dict[str, Any]) -> str:
    """A call's arguments as a step shows them."""
    return ", ".join(f"{name}={value}" for name, value in fields.items())


def _step(kind: StepKind, text: str, tool: str | None = None, **more: Any) -> Step:
    text = without_surrogates(text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}...")
    return Step(kind=kind, text=text, tool=tool, citation=PUBLICATIONS.get(tool or ""), **more)


def _steps_of(event: Content) -> Iterator[Step]:
    payload = payloads.payload_of(event)
    ids: dict[str, str | None]
    if isinstance(payload, payloads.Received | payloads.Read):
        ids, told = {"report_uuid": event.subject}, _of_message(payload)
    else:
        ids = {"record_uuid": event.subject, "report_uuid": getattr(payload, "report_uuid", None)}
        told = _of_record(payload, event.subject[:8], event.by)
    return (_step(kind, text, tool, at=event.at, by=event.by, **ids) for kind, text, tool in told)


_Told = Iterator[tuple[StepKind, str, str | None]]


def _of_message(payload: payloads.Received | payloads.Read) -> _Told:
    if isinstance(payload, payloads.Received):
        yield "OBSERVE", phrase(payload.sender, payload.text, separator=": "), None
        return
    for question in payload.questions:
        tool = TOOL_OF_KIND.get(question.kind, question.kind)
        yield "QUERY", f"{tool}({arguments_said(question.fields)})", tool
    outcome = phrase(
        payload.created and f"{counted(len(payload.created), 'record')} made",
        payload.changed and f"{counted(len(payload.changed), 'record')} changed",
        payload.questions and f"{counted(len(payload.questions), 'question')} answered",
        payload.doubts and "asked which request is meant",
        payload.unread and f"{counted(len(payload.unread), 'part')} left for the inbox",
        separator=", ",
    )
    headline = f"{payload.engine}: {outcome or 'no new record'}"
    yield "SURFACE", phrase(headline, payload.answer, *payload.warnings, separator="\n"), None


def _of_record(payload: payloads.Payload | None, record: str, by: str) -> _Told:
    match payload:
        case payloads.Created():
            form, tool = salvage(payload.kind, payload.fields)[0], TOOL_OF_KIND[payload.kind]
            yield "TOOL", phrase(f"{payload.engine}: {tool}", form.unit, form.summary(), separator=", "), tool
            if form.needs_confirmation:
                yield "PROPOSE", f"{form.heading} {record} awaits a decision", tool
        case payloads.Amended(cancels=True):
            yield "PROPOSE", f"the sender cancels {record}", None
        case payloads.Amended(reinstates=True):
            yield "TOOL", f"the sender takes back the cancellation of {record}", None
        case payloads.Amended():
            given = {name: value for name, value in payload.fields.items() if value is not None}
            yield "TOOL", f"{record} amended: {arguments_said(given) or 'fields cleared'}", None
        case payloads.Flagged():
            yield "PROPOSE", f"{record} flagged: {words(payload.flag)}", None
        case payloads.Decided():
            who = "--auto-confirm" if payload.auto else by
            yield (
                "DECIDE",
                phrase(f"{payload.of} {record} {payload.verdict} by {who}", payload.reason, separator=": "),
                None,
            )
        case payloads.Staged():
            yield "DECIDE", f"{record} marked {words(payload.stage)} by {by}", None
        case payloads.Retracted():
            yield "DECIDE", phrase(f"{record} retracted by {by}", payload.reason, separator=": "), None

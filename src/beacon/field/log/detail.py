"""A record with everything behind it: its messages, its history and its printed form."""

from typing import Any

from beacon.field.forms import salvage
from beacon.field.forms.base import phrase, words
from beacon.field.lettering import Lettering
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.payloads import Amended, Created, Decided, Flagged, Payload, Retracted, Reviewed, Staged
from beacon.field.log.records import Record, View
from beacon.field.log.reports import Report
from beacon.field.log.store import Log
from beacon.field.times import Instant


class HistoryEntry(View):
    """One event about a record."""

    id: str
    type: str
    summary: str
    at: Instant
    by: str
    origin: str
    seen: int
    """The record's version as the author saw it."""
    data: dict[str, Any]


class RecordDetail(Record):
    """A record as `GET /records/{uuid}` gives it."""

    message: str | None
    """The text that it was read from."""
    reports: list[Report]
    """That message and each later one about it."""
    history: list[HistoryEntry]
    printed: str
    printed_proposal: str | None


def detail(log: Log, catalogue: Catalogue, uuid: str, lettering: Lettering) -> RecordDetail:
    """Gather all that is known of one record."""
    with log.database.read():
        record = catalogue.record(uuid)
        steps = log.history(record.event_uuid).steps
        cited = [step.payload for step in steps if isinstance(step.payload, Created | Amended | Flagged)]
        reports = catalogue.reports(dict.fromkeys(payload.report_uuid for payload in cited if payload.report_uuid))
    return RecordDetail(
        **dict(record),
        message=next((report.text for report in reports if report.report_uuid == record.report_uuid), None),
        reports=reports,
        history=[
            HistoryEntry(
                id=step.id,
                summary=_summary(step.payload) or step.content.type,
                **step.content.model_dump(include={"type", "at", "by", "origin", "seen", "data"}),
            )
            for step in steps
        ],
        printed=record.form().printed(lettering),
        printed_proposal=salvage(record.kind, record.proposal.fields)[0].printed(lettering)
        if record.proposal
        else None,
    )


def _summary(payload: Payload | None) -> str | None:
    match payload:
        case Created():
            return f"created ({payload.engine})"
        case Amended(cancels=True):
            return "cancellation proposed"
        case Amended(reinstates=True):
            return "cancellation taken back"
        case Amended():
            plain = {name: value for name, value in payload.fields.items() if not isinstance(value, dict | None)}
            values = (f"{words(name)} {value}" for name, value in plain.items())
            return phrase("amended", ", ".join(values), separator=": ")
        case Decided():
            verdict = phrase(
                payload.of == "amendment" and "amendment", payload.verdict, payload.auto and "automatically"
            )
            return phrase(verdict, payload.reason, separator=": ")
        case Staged():
            return words(payload.stage)
        case Retracted():
            return phrase("retracted", payload.reason, separator=": ")
        case Flagged():
            return words(payload.flag)
        case Reviewed():
            return "reviewed"
    return None

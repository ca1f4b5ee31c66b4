"""CASEVACs from TAK into the log. Nothing that comes this way is ever confirmed without a person."""

from collections.abc import Iterator
from datetime import timedelta

from pydantic import BaseModel

from beacon.field.forms import Fields, salvage
from beacon.field.forms.base import phrase, words
from beacon.field.intake.desk import MAX_NAME, Desk
from beacon.field.intake.messages import MAX_CHARACTERS
from beacon.field.links.tak import casevac
from beacon.field.links.tak.cot import WRONG_CLOCK, Cot
from beacon.field.links.tak.identity import digest, record_of
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.payloads import Evidence, Read
from beacon.field.log.registers import Registers
from beacon.field.log.reports import Report
from beacon.field.log.store import Log
from beacon.field.times import Instant, utc_now
from beacon.field.tools.recorder import Provenance
from beacon.field.tools.toolbox import Toolbox

ENGINE = "tak"
# The desk refuses a text with many of these as binary, and a casualty must not be lost to a client's wrong encoding.
_GARBLED = str.maketrans("\x7f\ufffd", "??")


class Heard(BaseModel):
    """A CASEVAC as its sender last stated it."""

    uid: str
    time: Instant
    fields: Fields


class Intake:
    """Ids derive from the event, so a repeat adds nothing, nor does a second gateway that hears the same."""

    def __init__(self, log: Log, catalogue: Catalogue, desk: Desk, tools: Toolbox) -> None:
        self._log = log
        self._catalogue = catalogue
        self._desk = desk
        self._tools = tools
        self._heard = Registers(log, "tak", Heard)
        """For each record that came from TAK, its CASEVAC as last heard by any gateway."""

    def source_of(self, record_uuid: str) -> str | None:
        """The uid of the CASEVAC that a record was made from."""
        heard = self._heard.get(record_uuid)
        return heard.uid if heard else None

    def casevac(self, event: Cot) -> None:
        """Make a pending request. Later, change only what the sender has changed, so an operator's edits stand."""
        uuid, fields, sent = record_of(event.uid), casevac.as_fields(event), (event.time("time") or utc_now())
        by = author(sender := fields.get("unit") or fields.get("callsign"))
        with self._log.write():
            earlier = self._heard.get(uuid)
            if earlier and earlier.fields == fields:
                return
            text, evidence = _as_message(event.get("_medevac_", "title") or event.uid, fields)
            report = self.receive(event, text, sender, sent.isoformat())
            if report.state != "stored":  # An old version that a server has replayed.
                return
            form, warnings = salvage("medevac", fields)
            warnings += self._cautions(event)
            record = next(iter(self._catalogue.records([uuid])), None)
            is_older = earlier is not None and timedelta() < earlier.time - sent < WRONG_CLOCK
            if record is None:
                provenance = Provenance(ENGINE, report.reported_at, report.report_uuid, report.sender, by=by)
                self._tools.recorder.write(form, provenance, evidence, warnings, uuid)
                read = Read(engine=ENGINE, created=[uuid])
            elif record.is_open and not is_older:
                changes = _changes(earlier.fields if earlier else {}, fields)
                self._tools.editor.amend(
                    uuid, changes, by=by, report_uuid=report.report_uuid, evidence=evidence, warnings=warnings
                )
                read = Read(engine=ENGINE, changed=[uuid])
            else:
                why = "has a later version" if is_older else f"is {words(record.stage or record.status)}"
                warning = f"this would change {record.short_id}, which {why}"
                read = Read(engine=ENGINE, unread=[(0, len(text))], warnings=[warning])
            self._log.append(report.report_uuid, read, by)
            if not is_older:
                self._heard.set(uuid, Heard(uid=event.uid, time=sent, fields=fields), by)

    def receive(self, event: Cot, text: str, sender: str | None, instance: str) -> Report:
        """Store what an event says as a message. `instance` tells it from other sendings under the same uid."""
        id, sender = f"tak-{digest(event.uid, instance, text)}", sender and sender[:MAX_NAME]
        at = self._log.clock() - event.age(utc_now())
        text = text[:MAX_CHARACTERS].translate(_GARBLED)
        return self._desk.receive(text, id=id, sender=sender, at=at, source=ENGINE, by=author(sender))

    def _cautions(self, event: Cot) -> Iterator[str]:
        if event.element.get("opex", "o")[:1] in ("e", "s") and not self._log.exercise:
            yield "its sender marked this as an exercise"
        if event.wrong_clock(utc_now()):
            yield f"it is dated {event.time('time'):%Y-%m-%d}, so a clock is wrong: its time counts from its arrival"


def author(sender: str | None) -> str:
    """Whom the log names for what came from TAK."""
    return phrase(sender and sender[:MAX_NAME], "tak", separator="@")


def _changes(before: Fields, after: Fields) -> Fields:
    old, new = (salvage("medevac", fields)[0].stated() for fields in (before, after))
    names = {name for name in old | new if old.get(name) != new.get(name)}
    # The editor takes a point whole, and derives the grid from it.
    names = names - {"grid"} | ({"lat", "lon"} if names & {"lat", "lon"} else set())
    return {name: new.get(name) for name in names if name in new or name not in ("lat", "lon")}


def _as_message(title: str, fields: Fields) -> tuple[str, Evidence]:
    """The CASEVAC as a text that a person can check the record against, and where each field stands in it."""
    text, evidence = f"CASEVAC {title[:MAX_NAME]} from TAK", {}
    for name, value in fields.items():
        text += f"\n{words(name)}: "
        start, text = len(text), text + (", ".join(value) if isinstance(value, list) else str(value))
        if len(text) <= MAX_CHARACTERS:
            evidence[name] = [(start, len(text))]
    return text[:MAX_CHARACTERS], evidence

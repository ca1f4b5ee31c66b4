"""What a person does to a record. Each is an event; repeating one changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, get_args

from beacon.core.errors import Conflict
from beacon.field.forms.base import words
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.fold import undecided_amendments
from beacon.field.log.payloads import Decided, Payload, Retracted, Reviewed, Stage, Staged
from beacon.field.log.records import LIVE, Record
from beacon.field.log.store import Log

_STAGES: tuple[Stage, ...] = get_args(Stage)


def require_version(record: Record, version: int | None) -> None:
    """A person decides on what they saw."""
    if version is not None and version != record.version:
        raise Conflict(f"{record.short_id} has changed: you saw version {version}, and it is now at {record.version}")


class Decisions:
    """Each method takes a record's id, or a prefix that no other has, and returns the record as it then is."""

    def __init__(self, log: Log, catalogue: Catalogue) -> None:
        self._log = log
        self._catalogue = catalogue

    def confirm(self, uuid: str, version: int | None = None, by: str | None = None) -> Record:
        """Make a pending request, or the amendment proposed to a confirmed one, canonical."""
        return self._decide(uuid, "confirmed", version, by)

    def reject(self, uuid: str, version: int | None = None, by: str | None = None, reason: str | None = None) -> Record:
        """Turn down a pending request, or the amendment proposed to a confirmed one."""
        return self._decide(uuid, "rejected", version, by, reason)

    def auto_confirm(self, record: Record, by: str | None = None) -> Record:
        """Confirm with no person, and log that. What lacks something, or was called off, still waits for one."""
        if record.urgency is None or record.latest.obstacle or record.flags:
            return record
        return self._decide(record.event_uuid, "confirmed", record.version, by, auto=True)

    def stage(
        self, uuid: str, stage: Stage, version: int | None = None, by: str | None = None, correction: bool = False
    ) -> Record:
        """Move a confirmed MEDEVAC on. Only a `correction` moves it back."""
        with self._locked(uuid) as record:
            if record.stage is None:
                raise Conflict(f"only a confirmed MEDEVAC has stages, and {record.short_id} is a {_state(record)}")
            if record.stage == stage:
                return record
            require_version(record, version)
            if not correction and (not record.is_open or _STAGES.index(stage) < _STAGES.index(record.stage)):
                raise Conflict(f"{record.short_id} is already {words(record.stage)}: only a correction changes that")
            return self._append(record, Staged(stage=stage), by)

    def retract(
        self, uuid: str, version: int | None = None, by: str | None = None, reason: str | None = None
    ) -> Record:
        """Take a record out of the picture. Its history stays."""
        with self._locked(uuid) as record:
            if record.status == "retracted":
                return record
            if record.status == "rejected":
                raise Conflict(f"{record.short_id} was rejected, so there is nothing to retract")
            require_version(record, version)
            return self._append(record, Retracted(reason=reason), by)

    def merge(self, uuid: str, other: str | None = None, version: int | None = None, by: str | None = None) -> Record:
        """Count two records of the same thing once. `other` defaults to the one that this is flagged as repeating."""
        with self._locked(uuid) as record:
            if record.merged_into:
                return record
            require_version(record, version)
            other = other or record.duplicate_of
            if other is None:
                raise Conflict(f"{record.short_id} is not flagged as a duplicate: name the record that it repeats")
            # Every node picks the same one to keep, so that two merges at once never retract both.
            pair = sorted(
                (record, self._catalogue.record(other)), key=lambda r: (not r.stands, r.reported_at, r.event_uuid)
            )
            kept, dropped = pair
            both_count = all(r.status in LIVE for r in pair)
            if kept.kind != dropped.kind or kept.event_uuid == dropped.event_uuid or not both_count:
                raise Conflict("only two different records of one kind, neither rejected nor retracted, can be merged")
            self._append(dropped, Retracted(reason=f"duplicate of {kept.short_id}", merged_into=kept.event_uuid), by)
            return self._catalogue.record(record.event_uuid)

    def review(self, uuid: str, version: int | None = None, by: str | None = None) -> Record:
        """Note that a person has seen the record's conflicts, and holds that it is no duplicate."""
        with self._locked(uuid) as record:
            if not (record.conflicts or record.duplicate_of):
                return record
            require_version(record, version)
            return self._append(record, Reviewed(distinct_from=record.duplicate_of), by)

    def _decide(
        self,
        uuid: str,
        verdict: Literal["confirmed", "rejected"],
        version: int | None,
        by: str | None,
        reason: str | None = None,
        auto: bool = False,
    ) -> Record:
        with self._locked(uuid) as record:
            history = self._log.history(record.event_uuid)
            if record.urgency is None:
                earlier = history.of(Decided)
                same = [step.content.seen for step in earlier if step.payload.verdict == verdict]
                about_amendment = record.stands and bool(earlier) and earlier[-1].payload.of == "amendment"
                if not (record.status == verdict or (about_amendment and earlier[-1].payload.verdict == verdict)):
                    raise Conflict(_not_awaiting(record))
                if version not in same:
                    require_version(record, version)
                return record
            require_version(record, version)
            cancels = record.proposal is not None and record.proposal.cancels
            if verdict == "confirmed" and record.latest.obstacle and not cancels:
                raise Conflict(f"{record.short_id} cannot be confirmed yet: {record.latest.obstacle}")
            decided = Decided(
                verdict=verdict,
                of="amendment" if record.proposal else "request",
                covers=[step.id for step in undecided_amendments(history)],
                auto=auto,
                reason=reason,
            )
            record = self._append(record, decided, by)
            if verdict == "confirmed" and cancels:
                ending = Staged(stage="cancelled") if record.stage else Retracted(reason="cancelled by the sender")
                record = self._append(record, ending, by)
            return record

    @contextmanager
    def _locked(self, uuid: str) -> Iterator[Record]:
        with self._log.write():
            yield self._catalogue.record(uuid)

    def _append(self, record: Record, payload: Payload, by: str | None) -> Record:
        self._log.append(record.event_uuid, payload, by)
        return self._catalogue.record(record.event_uuid)


def _state(record: Record) -> str:
    return f"{record.status} {record.kind} record"


def _not_awaiting(record: Record) -> str:
    if record.status == "recorded":
        return f"{record.short_id} needs no decision: retract it if it is wrong"
    remedy = ": retract it instead" if record.stands else ""
    return f"{record.short_id} is already {record.status}{remedy}"

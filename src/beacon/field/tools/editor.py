"""Changing a record's fields, by hand or from a later message."""

from collections.abc import Mapping
from typing import Any

from beacon.core.errors import Conflict, InvalidInput
from beacon.field.forms import FORMS, Fields, fill, salvage, with_derived
from beacon.field.forms.base import LOCATION, TIME
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.fold import reading_warnings
from beacon.field.log.payloads import Amended, Evidence, Flag, Flagged
from beacon.field.log.records import LIVE, Record
from beacon.field.log.store import Log
from beacon.field.tools.context import Context
from beacon.field.tools.decisions import require_version

# A new value of one field outdates these others, unless they are given with it.
_OUTDATES = {
    "grid": LOCATION,
    "partial_grid": LOCATION,
    "lat": ("grid", "partial_grid", "completed_from"),
    "lon": ("grid", "partial_grid", "completed_from"),
} | dict.fromkeys(TIME, ("occurred_at",))


class Editor:
    """On a confirmed request each change is a proposal: the confirmed values stand until a person confirms it."""

    def __init__(self, log: Log, catalogue: Catalogue, context: Context) -> None:
        self._log = log
        self._catalogue = catalogue
        self._context = context

    def amend(
        self,
        uuid: str,
        changes: Mapping[str, Any],
        version: int | None = None,
        by: str | None = None,
        *,
        report_uuid: str | None = None,
        evidence: Evidence | None = None,
        warnings: list[str] | None = None,
    ) -> Record:
        """Set fields; `None` clears one. The keywords say which later message the values were read from."""
        with self._log.write():
            record = self._catalogue.record(uuid)
            if record.status not in LIVE:
                raise Conflict(f"{record.short_id} is {record.status}, so it cannot be changed")
            require_version(record, version)
            before = salvage(record.kind, record.latest.fields)[0].stated()
            after = self._changed(record, before, changes)
            changed = {name for name in before | after if before.get(name) != after.get(name)}
            if not changed:
                return record
            # An edit carries whole groups, so that of two concurrent edits one stands whole.
            touched = changed.union(*(group for group in FORMS[record.kind].groups if changed & set(group)))
            earlier = reading_warnings(self._log.history(record.event_uuid))
            unsettled = [text for text in earlier if not any(name in text for name in changed)]
            amended = Amended(
                fields={name: after.get(name) for name in sorted(touched)},
                evidence=with_derived(evidence or {}, {name: after[name] for name in changed & after.keys()}),
                warnings=list(dict.fromkeys([*unsettled, *(warnings or [])])),
                report_uuid=report_uuid,
            )
            self._log.append(record.event_uuid, amended, by)
            return self._catalogue.record(record.event_uuid)

    def propose_cancelling(self, record: Record, report_uuid: str, by: str | None = None) -> None:
        """Put the sender's cancellation before a person."""
        if record.status == "pending":
            self.flag(record, "cancelled_by_sender", report_uuid, by)
        elif not (record.proposal and record.proposal.cancels):
            warnings = reading_warnings(self._log.history(record.event_uuid))
            self._log.append(record.event_uuid, Amended(cancels=True, warnings=warnings, report_uuid=report_uuid), by)

    def reinstate(self, record: Record, report_uuid: str, by: str | None = None) -> None:
        """Take back the sender's cancellation, to which no person has agreed yet."""
        warnings = reading_warnings(self._log.history(record.event_uuid))
        self._log.append(record.event_uuid, Amended(reinstates=True, warnings=warnings, report_uuid=report_uuid), by)

    def flag(self, record: Record, flag: Flag, report_uuid: str, by: str | None = None) -> None:
        """Mark a request at once, with no decision."""
        if flag not in record.flags:
            self._log.append(record.event_uuid, Flagged(flag=flag, report_uuid=report_uuid), by)

    def _changed(self, record: Record, before: Fields, changes: Mapping[str, Any]) -> Fields:
        known = {field.alias or name for name, field in FORMS[record.kind].model_fields.items()}
        if unknown := changes.keys() - known:
            raise InvalidInput(f"a {record.kind} record has no field {', '.join(map(repr, sorted(unknown)))}")
        new = {name: value for name, value in changes.items() if before.get(name) != value}
        outdated = {other for name in new for other in _OUTDATES.get(name, ())}
        kept = {name: value for name, value in before.items() if name not in outdated}
        form = fill(record.kind, {name: value for name, value in (kept | new).items() if value is not None})
        return self._context.complete(form, record.reported_at, before=before)

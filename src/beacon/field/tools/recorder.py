"""The five tools that write."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast
from uuid import uuid4

from beacon.core.errors import InvalidInput
from beacon.field.forms import Form, Kind, fill, with_derived
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.payloads import Created, Evidence
from beacon.field.log.records import Record
from beacon.field.log.store import Log
from beacon.field.tools.context import Context
from beacon.field.tools.decisions import Decisions

TOOL_OF_KIND: Mapping[str, str] = {
    "medevac": "request_medevac",
    "fires": "request_fires",
    "reroute": "recommend_reroute",
    "consumption": "report_consumption",
    "event": "report_event",
    "forecast": "forecast_burndown",
    "query": "query_state",
}


@dataclass(frozen=True)
class Provenance:
    """Where a record comes from."""

    engine: str
    reported_at: datetime
    report_uuid: str | None = None
    sender: str | None = None
    batch: str | None = None
    by: str | None = None
    auto_confirm: bool = False


class Recorder:
    """Checks a form, completes it from context and writes it. Requests then wait for a person."""

    def __init__(self, log: Log, catalogue: Catalogue, context: Context, decisions: Decisions) -> None:
        self._log = log
        self._catalogue = catalogue
        self._context = context
        self._decisions = decisions

    def enter(self, kind: Kind, fields: Mapping[str, Any], provenance: Provenance) -> Record:
        """Write a form that someone filled in, refusing any bad value."""
        form = fill(kind, fields)
        if not form.stated():
            raise InvalidInput("fields: the form is empty")
        return self.write(form, provenance)

    def write(
        self,
        form: Form,
        provenance: Provenance,
        evidence: Evidence | None = None,
        warnings: list[str] | None = None,
        uuid: str | None = None,
    ) -> Record:
        """Write one record. Given the `uuid` of one that exists, change nothing and return that one."""
        uuid = uuid or str(uuid4())
        with self._log.write():
            if self._catalogue.has_record(uuid):
                return self._catalogue.record(uuid)
            fields = self._context.complete(form, provenance.reported_at, provenance.sender)
            created = Created(
                kind=cast(Kind, form.kind),
                fields=fields,
                evidence=with_derived(evidence or {}, fields),
                warnings=warnings or [],
                engine=provenance.engine,
                reported_at=provenance.reported_at,
                report_uuid=provenance.report_uuid,
                sender=provenance.sender,
                batch=provenance.batch,
            )
            self._log.append(uuid, created, provenance.by)
            record = self._catalogue.record(uuid)
            return self._decisions.auto_confirm(record, provenance.by) if provenance.auto_confirm else record

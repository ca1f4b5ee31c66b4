"""Which earlier records a message could be about."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta

from beacon.field.forms import Fields, Kind, Located, salvage
from beacon.field.grids import spaced
from beacon.field.intake.changes import WHERE
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import Record
from beacon.field.log.reports import Report
from beacon.field.log.roster import Units
from beacon.field.reader.vocabulary import Vocabulary

REQUESTS: tuple[Kind, ...] = ("medevac", "fires", "reroute")
REQUEST_STAYS_OPEN = timedelta(hours=24)
REPORT_STAYS_OPEN = timedelta(hours=2)
ANSWER_COMES_WITHIN = timedelta(minutes=30)

_BY_ORDER = {r"\b(first|1st|earlier|older) (one|request)\b": 0, r"\b(second|2nd) (one|request)\b": 1}
_BY_ORDER |= {r"\b(third|3rd) (one|request)\b": 2, r"\b(latest|later|newer|last) (one|request)\b": -1}


class Referents:
    """The open records of whoever sent one message."""

    def __init__(
        self, catalogue: Catalogue, units: Units, vocabulary: Vocabulary, report: Report, speaker: str | None
    ) -> None:
        self._catalogue = catalogue
        self._units = units
        self._vocabulary = vocabulary
        self._report = report
        self._speaker = speaker

    def requests(self, kinds: Sequence[Kind], unit: str | None) -> list[Record]:
        """The open requests of the speaker and of the unit named, oldest first; everyone's if neither is known."""
        return self._open(kinds, unit, REQUEST_STAYS_OPEN)

    def just_requested(self, unit: str | None) -> list[Record]:
        """The MEDEVACs whose read-back a signed message could answer."""
        requests = self._open(["medevac"], unit, ANSWER_COMES_WITHIN) if self._report.sender or unit else []
        return [record for record in requests if record.reported_at - self._report.reported_at <= ANSWER_COMES_WITHIN]

    def awaiting_pickup(self, unit: str | None, fields: Fields) -> list[Record]:
        """The MEDEVACs whose patients are still with a known speaker, and at the place of these fields if any."""
        requests = self.requests(["medevac"], unit) if self._speaker else []
        located = not WHERE.isdisjoint(fields)
        return [
            record
            for record in requests
            if record.stage != "picked_up"
            and not record.is_withdrawn
            and (not unit or self._may_be_of(record, unit))
            and (not located or _spot("medevac", fields) == _spot_of(record))
        ]

    def last_reported(self, kind: Kind, fields: Fields) -> list[Record]:
        """The supply reports or events of the speaker's last such message that these fields could correct."""
        alike = [r for r in self._open([kind], fields.get("unit"), REPORT_STAYS_OPEN) if self._same_matter(r, fields)]
        last = [record for record in alike if record.report_uuid == alike[-1].report_uuid]
        return _narrowed(last, lambda record: record.fields.get("measure") == fields.get("measure"))

    def just_reported(self, unit: str | None) -> list[Record]:
        """The supply reports and events of the speaker's last message, unless that made a request."""
        records = self._open([*REQUESTS, "consumption", "event"], unit, REQUEST_STAYS_OPEN)
        last = [record for record in records if record.report_uuid == records[-1].report_uuid]
        return [] if any(record.kind in REQUESTS for record in last) else last

    def meant(self, candidates: list[Record], unit: str | None, fields: Fields) -> Record | None:
        """The one candidate that the message can only mean."""
        if unit:
            candidates = [record for record in candidates if self._may_be_of(record, unit)]
        elif not self._speaker and any(self._has_given_sender(record) for record in candidates):
            return self.named_in_text(candidates)  # An unsigned message does not speak for a known sender.
        candidates = _narrowed(candidates, lambda record: _spot(record.kind, fields) == _spot_of(record) is not None)
        return candidates[0] if len(candidates) == 1 else self.named_in_text(candidates)

    def named_in_text(self, candidates: list[Record]) -> Record | None:
        """The one candidate that the text names by its id, its grid, its place or its order."""
        text = self._report.text.casefold()
        squeezed = "".join(text.split())
        named = [record for record in candidates if any(mark in squeezed for mark in _marks(record))]
        if len(named) == 1:
            return named[0]
        index = next((index for pattern, index in _BY_ORDER.items() if re.search(pattern, text)), None)
        return candidates[index] if index is not None and -len(candidates) <= index < len(candidates) else None

    def _open(self, kinds: Iterable[Kind], unit: str | None, window: timedelta) -> list[Record]:
        at = self._report.reported_at
        names = {name for name in (self._speaker, unit) if name}
        searches = [{role: name} for name in names for role in ("sender", "unit")] or [{}]
        found = {
            record.event_uuid: record
            for kind in kinds
            for search in searches
            for record in self._catalogue.recent(kind, since=at - window, **search)
            if record.is_open and record.report_uuid != self._report.report_uuid
        }
        return sorted(found.values(), key=lambda record: (record.reported_at, record.created_at, record.event_uuid))

    def _may_be_of(self, record: Record, unit: str) -> bool:
        names = (record.sender, record.fields.get("unit"), record.fields.get("callsign"))
        unit_was_not_said = "unit" not in record.evidence and record.report_uuid is not None
        return unit_was_not_said or self._units.key(unit) in {self._units.key(name) for name in names if name}

    def _has_given_sender(self, record: Record) -> bool:
        return any(report.sender for report in self._catalogue.reports(filter(None, [record.report_uuid])))

    def _same_matter(self, record: Record, fields: Fields) -> bool:
        item, key = fields.get("item"), self._vocabulary.item_key
        if item and "item" in record.fields and key(item) != key(record.fields["item"]):
            return False
        return all(fields.get(name) in (None, record.fields.get(name)) for name in ("supply_class", "type"))


def _narrowed(records: list[Record], fits: Callable[[Record], bool]) -> list[Record]:
    return [record for record in records if fits(record)] or records


def _spot(kind: str, fields: Fields) -> str | None:
    form, _ = salvage(kind, fields)
    return form.spot() if isinstance(form, Located) else None


def _spot_of(record: Record) -> str | None:
    return _spot(record.kind, record.latest.fields)


def _marks(record: Record) -> list[str]:
    fields = record.latest.fields
    grid = fields.get("grid") or fields.get("partial_grid")
    marks = (record.short_id, grid and "".join(spaced(grid).split()[-2:]), fields.get("place"))
    return ["".join(mark.casefold().split()) for mark in marks if mark]

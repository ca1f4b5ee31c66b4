"""Something that happened or was seen, printed as a SALUTE report."""

from collections.abc import Iterator
from typing import Literal

from beacon.field.forms.base import LOCATION, TIME, Count, Located, Name, Rows, Text, Timed, given, phrase, words
from beacon.field.lettering import Lettering
from beacon.field.names import name_key

EventType = Literal[
    "contact",
    "indirect_fire",
    "ied",
    "drone",
    "sighting",
    "route_blocked",
    "route_open",
    "position",
    "equipment",
    "killed",
    "cbrn",
    "other",
]
_SAID = {"ied": "IED", "cbrn": "CBRN", "equipment": "equipment down", "other": "event"}


class Event(Located, Timed):
    """An incident, a sighting, a position or the state of a route."""

    kind = "event"
    heading = "SALUTE report"
    groups = ((*LOCATION, "place"), TIME)

    type: EventType | None = None
    """What happened. Contact is direct fire; ied covers mines and unexploded ordnance; killed is own dead."""
    route: Name | None = None
    """The name of the route or bridge."""
    count: Count | None = None
    """How many were seen, flew or died."""
    activity: Text | None = None
    """What they were doing."""
    uniform: Text | None = None
    """Their unit or dress."""
    equipment_seen: Text | None = None
    """What they carried or drove."""
    description: Text | None = None
    """The event in the reporter's words."""
    remarks: Text | None = None
    """Anything else."""

    def missing(self) -> list[str]:
        located = self.point() or (self.route and self.type in ("route_blocked", "route_open"))
        return [name for name, value in {"type": self.type, "unit": self.unit, "grid": located}.items() if not value]

    def warnings(self) -> Iterator[str]:
        yield from super().warnings()
        if self.partial_grid and not self.point():
            yield "the grid lacks its zone, so this is not on the map"

    def likeness(self) -> tuple[object, ...] | None:
        where = self.spot() or (self.route and name_key(self.route))
        # Two units can stand at one spot, but two units that see the same thing there report one event.
        whose = self._unit_key() if self.type in ("position", "equipment", "killed") or not where else None
        return (self.type, where, whose, self.count) if where or whose else None

    def summary(self) -> str:
        return phrase(
            self._what(),
            self.count and f"({self.count})",
            self.route and f"on {self.route}",
            self.where() and f"at {self.where()}",
            self.time and f"time {self.when()}",
        )

    def rows(self, lettering: Lettering) -> Rows:
        return [
            ("From", self.unit),
            *given(("S Size", str(self.count) if self.count else None)),
            ("A Activity", phrase(self._what(), self.activity or self.description, separator=": ")),
            ("L Location", phrase(self.where(), self.route, separator=", on ") or None),
            *given(
                ("U Unit, uniform", self.uniform),
                ("T Time", self.when()),
                ("E Equipment", self.equipment_seen),
                ("Remarks", self.remarks),
            ),
        ]

    def _what(self) -> str:
        return _SAID.get(self.type or "other") or words(self.type or "other")

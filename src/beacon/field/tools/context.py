"""What this node knows and a message leaves out: the unit's name, a grid's zone, the date of a clock time."""

from datetime import datetime, timedelta

from beacon.field.analysis.routes.planner import Planner
from beacon.field.forms import Fields, Fires, Form, Located, Reroute, Timed
from beacon.field.grids import Grid, complete_grid, parse_grid
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import LIVE
from beacon.field.log.roster import Roster
from beacon.field.settings import Settings
from beacon.field.times import EARLIEST, stated_instant

POSITION_KEEPS = timedelta(days=3)


class Context:
    """Adds only what follows from stored facts, and marks it."""

    def __init__(self, catalogue: Catalogue, roster: Roster, planner: Planner, settings: Settings) -> None:
        self._catalogue = catalogue
        self._roster = roster
        self._planner = planner
        self._settings = settings

    def complete(
        self, form: Form, reported_at: datetime, sender: str | None = None, before: Fields | None = None
    ) -> Fields:
        """The form's fields, with what context adds. `before` holds those of a record that is being edited."""
        fields = form.stated()
        if unit := form.unit or sender:
            fields["unit"] = self._roster.current().name(unit)
        # A call for fire is only ever written down as sent.
        if isinstance(form, Located) and not isinstance(form, Fires) and form.partial_grid and not form.grid:
            fields |= self._completed_grid(form.partial_grid, fields.get("unit"), reported_at)
        if isinstance(form, Timed) and form.time and not form.occurred_at:
            zone = self._settings.zone
            instant = stated_instant(form.time, reported_at, zone, form.time_zone, form.day, form.month, form.year)
            if instant and instant >= EARLIEST:
                fields["occurred_at"] = instant.isoformat().replace("+00:00", "Z")
        if isinstance(form, Reroute):
            fields = self._with_start(fields, reported_at, before or {})
            fields = self._with_recommendation(form, fields, before or {})
        return fields

    def last_position(self, unit: str, at: datetime) -> Grid | None:
        """Where the unit last said it was, else the last grid of anything else that it reported."""
        recent = self._catalogue.page(unit=unit, status=LIVE, since=at - POSITION_KEEPS, limit=200)
        located = [
            r for r in recent.items if r.kind != "fires" and r.reported_at <= at and r.point and "grid" in r.fields
        ]
        best = next(
            (record for record in located if record.fields.get("type") == "position"), next(iter(located), None)
        )
        return parse_grid(best.fields["grid"]) if best else None

    def _with_start(self, fields: Fields, at: datetime, before: Fields) -> Fields:
        """A request with no start begins at its unit's last position, and begins anew if it is given another unit."""
        fields = {name: value for name, value in fields.items() if name != "from_source"}
        if "from_source" in before and fields.get("from") == before.get("from"):
            if fields.get("unit") == before.get("unit"):
                return fields | {"from_source": before["from_source"]}
            del fields["from"]
        if "from" not in fields and "unit" in fields and (position := self.last_position(fields["unit"], at)):
            return fields | {"from": position.text, "from_source": _last_position_of(fields["unit"])}
        return fields

    def _with_recommendation(self, form: Reroute, fields: Fields, before: Fields) -> Fields:
        """A recommendation is never taken from outside. Clearing it has it worked out again."""
        fields = {name: value for name, value in fields.items() if name != "recommendation"}
        if "from" not in fields or "to" not in fields:
            return fields
        unchanged = all(fields.get(name) == before.get(name) for name in ("from", "to", "avoid"))
        if unchanged and form.recommendation and "recommendation" in before:
            return fields | {"recommendation": before["recommendation"]}
        plan = self._planner.recommend(fields["from"], fields["to"], form.avoided())
        return fields | {"recommendation": plan.model_dump(mode="json")}

    def _completed_grid(self, partial: str, unit: str | None, at: datetime) -> Fields:
        area = self._settings.area
        anchors = {
            _last_position_of(unit): self.last_position(unit, at) if unit else None,
            "the configured area": parse_grid(area) if area else None,
        }
        for source, anchor in anchors.items():
            if anchor and (grid := complete_grid(partial, anchor)):
                return {"grid": grid.text, "completed_from": source}
        return {}


def _last_position_of(unit: str | None) -> str:
    return f"the last position of {unit}"[:200]

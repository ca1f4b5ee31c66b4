"""What this node knows and a message leaves out: the unit's name, a grid's zone, the date of a clock time."""

from datetime import datetime, timedelta

from beacon.field.forms import Fields, Fires, Form, Located, Timed
from beacon.field.grids import Grid, complete_grid, parse_grid
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import LIVE
from beacon.field.log.roster import Roster
from beacon.field.settings import Settings
from beacon.field.times import stated_instant

POSITION_KEEPS = timedelta(days=3)


class Context:
    """Adds only what follows from stored facts, and marks it."""

    def __init__(self, catalogue: Catalogue, roster: Roster, settings: Settings) -> None:
        self._catalogue = catalogue
        self._roster = roster
        self._settings = settings

    def complete(self, form: Form, reported_at: datetime, sender: str | None = None) -> Fields:
        """The form's fields, with what context adds."""
        fields = form.stated()
        if unit := form.unit or sender:
            fields["unit"] = self._roster.current().name(unit)
        # A call for fire is only ever written down as sent.
        if isinstance(form, Located) and not isinstance(form, Fires) and form.partial_grid and not form.grid:
            fields |= self._completed_grid(form.partial_grid, fields.get("unit"), reported_at)
        if isinstance(form, Timed) and form.time and not form.occurred_at:
            zone = self._settings.zone
            instant = stated_instant(form.time, reported_at, zone, form.time_zone, form.day, form.month, form.year)
            if instant and instant.year >= 1000:
                fields["occurred_at"] = instant.isoformat().replace("+00:00", "Z")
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

    def _completed_grid(self, partial: str, unit: str | None, at: datetime) -> Fields:
        area = self._settings.area
        anchors = {
            f"the last position of {unit}"[:200]: self.last_position(unit, at) if unit else None,
            "the configured area": parse_grid(area) if area else None,
        }
        for source, anchor in anchors.items():
            if anchor and (grid := complete_grid(partial, anchor)):
                return {"grid": grid.text, "completed_from": source}
        return {}

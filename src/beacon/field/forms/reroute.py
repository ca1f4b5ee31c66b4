"""A request for a route."""

from typing import Annotated

from pydantic import Field

from beacon.core.text import listed
from beacon.field.forms.base import Form, Name, Rows, Text, given, phrase
from beacon.field.names import name_key
from beacon.field.settings import Lettering


class Reroute(Form):
    """A unit's request for a route, or for another one."""

    kind = "reroute"
    heading = "Route request"
    needs_confirmation = True

    from_: Name | None = Field(None, alias="from", title="From")
    """Where the move starts: a name or a grid."""
    to: Name | None = None
    """Where it ends: a name or a grid."""
    avoid: Name | Annotated[list[Name], Field(min_length=1, max_length=50)] | None = None
    """Routes, places or grids to keep clear of."""
    remarks: Text | None = None
    """Anything else."""

    def avoided(self) -> list[str]:
        """`avoid` as a list, whether one name was given or several."""
        return [self.avoid] if isinstance(self.avoid, str) else self.avoid or []

    def missing(self) -> list[str]:
        return [name for name, value in {"unit": self.unit, "from": self.from_, "to": self.to}.items() if not value]

    def obstacle(self) -> str | None:
        ends = [name for name in self.missing() if name != "unit"]
        return f"a route needs both its ends: add {listed(ends)}" if ends else None

    def likeness(self) -> tuple[object, ...] | None:
        return (self._unit_key(), name_key(self.to)) if self.unit and self.to else None

    def summary(self) -> str:
        return phrase(
            "route",
            self.from_ and f"from {self.from_}",
            self.to and f"to {self.to}",
            self.avoid and f"avoiding {listed(self.avoided())}",
        )

    def rows(self, lettering: Lettering) -> Rows:
        return [
            ("Unit", self.unit),
            ("From", self.from_),
            ("To", self.to),
            *given(("Avoid", listed(self.avoided())), ("Remarks", self.remarks)),
        ]

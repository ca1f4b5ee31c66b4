"""A request for a route, and the recommendation that a person decides on."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from beacon.core.text import listed
from beacon.field.forms.base import Form, Name, Rows, Text, given, phrase
from beacon.field.lettering import Lettering
from beacon.field.names import name_key

ROADS_SAID = 6


class _Part(BaseModel):
    model_config = ConfigDict(
        frozen=True, use_attribute_docstrings=True, json_schema_serialization_defaults_required=True
    )


class LineString(_Part):
    """GeoJSON: each position is longitude, latitude."""

    type: Literal["LineString"] = "LineString"
    coordinates: list[tuple[float, float]] = Field(min_length=2)


class Route(_Part):
    """One way to go."""

    roads: list[str]
    """The named roads, in the order in which they are driven."""
    km: float
    minutes: float
    geometry: LineString

    def said(self) -> str:
        """`Route Iron, Mill Lane: 12.4 km, 19 min`."""
        roads = self.roads if len(self.roads) <= ROADS_SAID else [*self.roads[: ROADS_SAID - 1], "...", self.roads[-1]]
        return f"{', '.join(roads) or 'unnamed roads'}: {self.km:.1f} km, {self.minutes:.0f} min"


class Avoided(_Part):
    """Something that the routes keep clear of."""

    what: str
    why: str
    sources: list[str]
    """The records that say so; none if it was asked for."""


class Plan(_Part):
    """The quickest open route, then its alternatives. With no route, `reason` says why."""

    routes: list[Route] = []
    avoided: list[Avoided] = []
    reason: str | None = None
    warnings: list[str] = []

    def rows(self) -> Rows:
        """The plan as lines of a printed form."""
        return given(
            ("Recommended", self.routes[0].said() if self.routes else f"none: {self.reason}"),
            *(("Alternative", route.said()) for route in self.routes[1:]),
            *(("Avoided", f"{avoided.what}: {avoided.why}") for avoided in self.avoided),
        )


class Reroute(Form):
    """A unit's request for a route, or for another one."""

    kind = "reroute"
    heading = "Route request"
    needs_confirmation = True
    groups = (("from", "from_source", "to", "avoid", "recommendation"),)

    from_: Name | None = Field(None, alias="from", title="From")
    """Where the move starts: a name or a grid."""
    to: Name | None = None
    """Where it ends: a name or a grid."""
    avoid: Name | Annotated[list[Name], Field(min_length=1, max_length=50)] | None = None
    """Routes, places or grids to keep clear of."""
    remarks: Text | None = None
    """Anything else."""
    from_source: Name | None = Field(None, json_schema_extra={"readOnly": True})
    """What supplied the start, where the request gave none."""
    recommendation: Plan | None = Field(None, json_schema_extra={"readOnly": True})
    """Worked out when the request is written, and again when its ends or what to avoid are changed."""

    def avoided(self) -> list[str]:
        """`avoid` as a list, whether one name was given or several."""
        return [self.avoid] if isinstance(self.avoid, str) else self.avoid or []

    def best(self) -> Route | None:
        """The recommended route, if there is one."""
        return next(iter(self.recommendation.routes), None) if self.recommendation else None

    def missing(self) -> list[str]:
        return [name for name, value in {"unit": self.unit, "from": self.from_, "to": self.to}.items() if not value]

    def warnings(self) -> Iterator[str]:
        if self.from_source:
            yield f"the start is {self.from_source}: the request gave none"
        if self.recommendation:
            yield from filter(None, (self.recommendation.reason, *self.recommendation.warnings))

    def obstacle(self) -> str | None:
        ends = [name for name in self.missing() if name != "unit"]
        return f"a route needs both its ends: add {listed(ends)}" if ends else None

    def likeness(self) -> tuple[object, ...] | None:
        return (self._unit_key(), name_key(self.to)) if self.unit and self.to else None

    def summary(self) -> str:
        best = self.best()
        return phrase(
            "route",
            self.from_ and f"from {self.from_}",
            self.to and f"to {self.to}",
            self.avoid and f"avoiding {listed(self.avoided())}",
            best and f"(by {best.said()})",
            self.recommendation and not best and f"({(self.recommendation.reason or '').partition(':')[0]})",
        )

    def rows(self, lettering: Lettering) -> Rows:
        return [
            ("Unit", self.unit),
            ("From", self.from_),
            ("To", self.to),
            *given(("Avoid", listed(self.avoided())), ("Remarks", self.remarks)),
            *(self.recommendation.rows() if self.recommendation else ()),
        ]

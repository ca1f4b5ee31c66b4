"""What all forms share: field types, and the questions that every form answers about itself."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator

from beacon.core.text import without_surrogates
from beacon.field.grids import distance_m, grid_at, parse_grid, parse_partial_grid, spaced
from beacon.field.lettering import Lettering
from beacon.field.names import unit_key
from beacon.field.times import Instant

Fields = dict[str, Any]
Rows = list[tuple[str, str | None]]
"""A printed form: each label with its value, or `None` where a needed value is missing."""

MAX_DISAGREEMENT_M = 1500


def _clean(value: object) -> object:
    return without_surrogates(value) if isinstance(value, str) else value


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _measurable(amount: float) -> float:
    # Forecasts divide by amounts, and by their ratios.
    if 0 < amount < 1e-6:
        raise ValueError("should be 0, or at least 0.000001")
    return amount


_SHORT = StringConstraints(max_length=200)
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), BeforeValidator(_clean)]
Text = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000), BeforeValidator(_clean)
]
Count = Annotated[int, Field(ge=0, le=100_000), BeforeValidator(_not_a_switch)]
Amount = Annotated[int | float, Field(ge=0, le=1e12), BeforeValidator(_not_a_switch), AfterValidator(_measurable)]
SupplyClass = Literal["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"]

LOCATION = ("grid", "partial_grid", "lat", "lon", "completed_from")
TIME = ("time", "time_zone", "day", "month", "year", "occurred_at")


class Form(BaseModel):
    """The fields of one kind of record. Each is optional: an incomplete request is kept, and says what it lacks."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        validate_by_name=True,
        serialize_by_alias=True,
    )

    kind: ClassVar[str]
    heading: ClassVar[str]
    needs_confirmation: ClassVar[bool] = False
    groups: ClassVar[tuple[tuple[str, ...], ...]] = ()
    """Fields that only make sense together, so that concurrent edits never mix within a group."""

    unit: Name | None = None
    """The unit name or call sign that the record is about."""

    def stated(self) -> Fields:
        """The fields that have a value, as JSON holds them."""
        return self.model_dump(mode="json", exclude_none=True)

    def missing(self) -> list[str]:
        """What the form still needs, so that the operator can ask."""
        return []

    def warnings(self) -> Iterator[str]:
        """What is doubtful or inconsistent. Disagreement is shown, never mended."""
        yield from ()

    def obstacle(self) -> str | None:
        """Why this cannot be confirmed yet, if it cannot."""
        return None

    def point(self) -> tuple[float, float] | None:
        """Latitude and longitude, where known."""
        return None

    def likeness(self) -> tuple[object, ...] | None:
        """What two reports of the same thing have in common; `None` if too little is known to tell."""
        return None

    def summary(self) -> str:
        """The gist, without the unit, for a list or a read-back."""
        return self.heading

    def rows(self, lettering: Lettering) -> Rows:
        """The printed form, line by line."""
        return [(name.replace("_", " ").capitalize(), str(value)) for name, value in self.stated().items()]

    def printed(self, lettering: Lettering = "us") -> str:
        """The form as plain text."""
        rows = self.rows(lettering)
        width = max((len(label) for label, _ in rows), default=0)
        lines = (f"{label:<{width}}  {' '.join(value.splitlines()) if value else '(missing)'}" for label, value in rows)
        return "\n".join([self.heading.upper(), *lines])

    def _unit_key(self) -> str | None:
        return unit_key(self.unit) if self.unit else None


class Located(Form):
    """A form about a place."""

    grid: Annotated[str, _SHORT, AfterValidator(lambda text: parse_grid(text).text)] | None = None
    """A full MGRS reference, such as 38SMB12345678."""
    partial_grid: Annotated[str, _SHORT, AfterValidator(parse_partial_grid)] | None = None
    """A reference without its zone, such as MB12345678 or 123456."""
    lat: float | None = Field(None, ge=-90, le=90, title="Latitude")
    """Signed decimal degrees."""
    lon: float | None = Field(None, ge=-180, le=180, title="Longitude")
    """Signed decimal degrees."""
    place: Name | None = None
    """The place by name."""
    completed_from: Name | None = Field(None, json_schema_extra={"readOnly": True})
    """What supplied the zone, where `grid` was completed from `partial_grid`."""

    @model_validator(mode="before")
    @classmethod
    def _derive_grid(cls, fields: Any) -> Any:
        if not isinstance(fields, dict) or fields.get("grid"):
            return fields
        lat, lon = fields.get("lat"), fields.get("lon")
        if isinstance(lat, int | float) and isinstance(lon, int | float) and abs(lon) <= 180:
            return fields | {"grid": grid_at(lat, lon)}
        return fields

    def point(self) -> tuple[float, float] | None:
        if self.lat is not None and self.lon is not None:
            return self.lat, self.lon
        return parse_grid(self.grid).point if self.grid else None

    def where(self) -> str | None:
        """The location as it is read out."""
        reference = self.grid or self.partial_grid
        if reference:
            return f"{spaced(reference)} ({self.place})" if self.place else spaced(reference)
        point = self.point()
        return f"{point[0]:.5f}, {point[1]:.5f}" if point else self.place

    def spot(self) -> str | None:
        """The six figures that reports of one spot share, with or without their zone; else the place's name."""
        reference = self.grid or self.partial_grid
        if not reference:
            return self.place.casefold() if self.place else None
        easting, northing = spaced(reference).split()[-2:]
        return easting[:3] + northing[:3]

    def warnings(self) -> Iterator[str]:
        yield from super().warnings()
        if (self.lat is None) != (self.lon is None):
            yield "only one of latitude and longitude is given"
        if not self.grid:
            return
        grid, point = parse_grid(self.grid), self.point()
        if grid.warning:
            yield grid.warning
        if point and (apart := distance_m(grid.point, point)) > MAX_DISAGREEMENT_M:
            yield f"the grid and the latitude and longitude lie {apart / 1000:.1f} km apart"
        if self.completed_from:
            yield f"grid completed from {self.completed_from}: the message gave only {self.partial_grid}"


class Timed(Form):
    """A form that can state when it happened."""

    time: Annotated[str, StringConstraints(pattern=r"^(([01][0-9]|2[0-3])[0-5][0-9]|2400)$")] | None = None
    """The stated clock time as HHMM."""
    time_zone: Annotated[str, StringConstraints(pattern="^[A-Z]$")] | None = None
    """The stated zone letter; J is local time."""
    day: int | None = Field(None, ge=1, le=31)
    """The stated day of the month."""
    month: int | None = Field(None, ge=1, le=12)
    """The stated month."""
    year: int | None = Field(None, ge=0, le=8999)
    """The stated year."""
    occurred_at: Instant | None = Field(None, json_schema_extra={"readOnly": True})
    """The stated time as an instant."""

    def when(self) -> str | None:
        """The time as it was stated."""
        return self.time and self.time + (self.time_zone or "")


def words(value: str) -> str:
    """A stored choice as it is said: `fire for effect`."""
    return value.replace("_", " ")


def given(*rows: tuple[str, str | None]) -> Rows:
    """The rows that have a value: for lines that a form can do without."""
    return [(label, value) for label, value in rows if value]


def phrase(*parts: object, separator: str = " ") -> str:
    """Join the parts that are there."""
    return separator.join(str(part) for part in parts if part)

"""The REST contract that front ends rely on, and the optional fields that Beacon adds to it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, field_validator

from beacon.air.scales import Level, Pollutant, UsLevel
from beacon.core.models.turns import Fault

MAX_CITY, MAX_MESSAGE = 80, 400
CREDIT = (
    "Modelled values, not sensor readings. Data by Open-Meteo (https://open-meteo.com, CC BY 4.0); "
    "air from CAMS, places from GeoNames."
)

# JSON Schema's `date-time` would promise an offset.
WallClock = Annotated[datetime, WithJsonSchema({"type": "string", "examples": ["2026-03-09T14:00:00"]})]


class Shape(BaseModel):
    """A body or a reply."""

    model_config = ConfigDict(use_attribute_docstrings=True, allow_inf_nan=False)


class RunRequest(Shape):
    city: str = Field(min_length=1, max_length=MAX_CITY)

    @field_validator("city")
    @classmethod
    def _not_blank(cls, city: str) -> str:
        if not city.strip():
            raise ValueError("is blank: name a town")
        return city.strip()


class ChatRequest(Shape):
    message: str = Field(min_length=1, max_length=MAX_MESSAGE)


class Coords(Shape):
    lat: float
    lon: float
    country: str


class Located(Coords):
    city: str


class Weather(Shape):
    """Null is unknown."""

    temp_c: float | None
    feels_like_c: float | None
    humidity_pct: float | None
    wind_kmh: float | None
    precip_mm: float | None
    """Over the last 15 minutes."""


class Pollution(Shape):
    """Pollutants are in µg/m³. Null is unknown."""

    european_aqi: float | None
    pm2_5: float | None
    pm10: float | None
    no2: float | None
    o3: float | None
    co: float | None


class BareReport(Shape):
    """What every backend answers for a city."""

    city: str
    coords: Coords | None
    weather: Weather
    pollution: Pollution
    aqi_level: Level
    meme: str
    kind: Literal["chat", "safety", "error"] = "chat"


class BareChat(Shape):
    """What every backend answers to a message."""

    message: str
    kind: Literal["chat", "casual", "safety", "settings", "error"]
    intent_source: str | None = None
    city: str | None = None
    coords: Coords | None = None
    weather: Weather | None = None
    pollution: Pollution | None = None
    aqi_level: Level | None = None


class Health(Shape):
    status: Literal["ok"]
    llm: str | None
    provider: str | None
    source: str | None = None
    """What chose the model: `settings`, or the name of a variable."""


class Skipped(Shape):
    skipped: Literal[True]
    reason: str


class Personality(Shape):
    id: str
    name: str
    preview: str


class ModelWorks(Shape):
    ok: Literal[True]
    reply: str


class ModelFails(Shape):
    ok: Literal[False]
    category: Fault
    error: str


class Hour(Shape):
    time: WallClock
    """The place's own clock, with no offset."""
    european_aqi: float | None
    temp_c: float | None
    feels_like_c: float | None
    rain_pct: float | None


class Span(Shape):
    """Some hours, by the worst of them."""

    start: WallClock
    end: WallClock
    european_aqi: float | None
    temp_c: float | None
    feels_like_c: float | None
    rain_pct: float | None


class Details(Shape):
    """What Beacon knows of a place beyond the contract."""

    us_aqi: float | None
    us_level: UsLevel | None
    driver: Pollutant | None
    """The pollutant that sets the European index."""
    hours: list[Hour]
    """The next 48."""
    best_window: Span | None
    advice: str | None
    """The fixed health advice, which the reply holds too."""
    age_s: int
    """How long ago the oldest of these values was fetched."""
    stale: bool
    """Whether old values stand in for ones that could not be fetched."""
    outage: str | None
    """What could not be fetched, and why."""
    credit: str = CREDIT


class Written(Shape):
    engine: Literal["template", "model", "fixed"] = "template"
    """What wrote the reply."""
    engine_note: str | None = None
    """The model's name, or why the template took its place."""
    details: Details | None = None


class Report(Written, BareReport):
    """Beacon's answer for a city."""


class Nudge(Report):
    notify: bool
    """Whether the index has reached the user's threshold."""


class ChatReply(Written, BareChat):
    """Beacon's answer to a message."""

    choices: list[str] = []
    """Messages that would settle which place is meant."""

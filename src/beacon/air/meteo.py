"""Open-Meteo's three endpoints, behind a cache."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

import httpx2
from pydantic import AfterValidator, BaseModel, Field, HttpUrl, ValidationError
from pydantic_core import from_json

from beacon.air.cache import DAY_S, KEPT_S, Cache, Kept
from beacon.air.settings import Settings
from beacon.core.errors import BeaconError, TooLarge
from beacon.core.network import bounded

STALE_LIMIT_S = 6 * 3600
PLACES_FRESH_S = 7 * DAY_S
FORECAST_DAYS = 7
"""The most that the air quality service gives, and enough for each day of the week."""
MAX_REPLY_BYTES = 1 << 20
MOST_CALLERS = 100

Body = TypeVar("Body", bound=BaseModel)


def _between(least: float, most: float) -> AfterValidator:
    """A value that no weather has, such as NaN or -999, is unknown."""
    return AfterValidator(lambda value: value if value is not None and least <= value <= most else None)


def _local(moment: datetime) -> datetime:
    if not 1970 <= moment.year <= 9000:
        raise ValueError("is no time of a forecast")
    return moment.replace(tzinfo=None)


Degrees = Annotated[float | None, _between(-120, 100)]
Amount = Annotated[float | None, _between(0, 999_999)]
LocalTime = Annotated[datetime, AfterValidator(_local)]
Name = Annotated[str, Field(max_length=200)]


class Outage(BeaconError):
    """Open-Meteo gave no usable reply. The contract's status for a failed run is 500."""


class Hit(BaseModel):
    """A place, as the geocoder gives it: without the fields that are empty."""

    name: Name
    latitude: float = Field(ge=-90, le=90)
    longitude: float = Field(ge=-180, le=180)
    feature_code: Name | None = None
    country_code: Name | None = None
    country: Name | None = None
    admin1: Name | None = None
    admin2: Name | None = None
    population: int | None = Field(None, ge=0, le=10**11)


class _Hits(BaseModel):
    error: Literal[False] = False
    results: list[Hit] | None = Field(None, max_length=100)


class _Now(BaseModel):
    time: LocalTime | None = None


class _Hours(BaseModel):
    time: list[LocalTime] = []


# Each field is a variable to ask for. More than ten in a request would count as more than one call.
class WeatherNow(_Now):
    temperature_2m: Degrees = None
    apparent_temperature: Degrees = None
    relative_humidity_2m: Amount = None
    wind_speed_10m: Amount = None
    precipitation: Amount = None


class WeatherHours(_Hours):
    temperature_2m: list[Degrees] = []
    apparent_temperature: list[Degrees] = []
    precipitation_probability: list[Amount] = []


class AirNow(_Now):
    european_aqi: Amount = None
    us_aqi: Amount = None
    pm2_5: Amount = None
    pm10: Amount = None
    nitrogen_dioxide: Amount = None
    ozone: Amount = None
    carbon_monoxide: Amount = None
    sulphur_dioxide: Amount = None


class AirHours(_Hours):
    european_aqi: list[Amount] = []


class Forecast(BaseModel):
    current: WeatherNow
    hourly: WeatherHours = WeatherHours()


class Air(BaseModel):
    current: AirNow
    hourly: AirHours = AirHours()


@dataclass(frozen=True)
class Fetched(Generic[Body]):
    """A reply. With an `outage` it is an old one, or there is none."""

    body: Body | None
    age_s: float = 0
    outage: str | None = None


class _Reply(NamedTuple, Generic[Body]):
    at: float
    body: Body


class OpenMeteo:
    """Any thread may call. Those that want the same thing at the same time share one request."""

    def __init__(self, settings: Settings, http: httpx2.Client, clock: Callable[[], float]) -> None:
        self._settings = settings
        self._http = http
        self._clock = clock
        self._cache = Cache(settings.home / "air-cache.db")
        self._workers = ThreadPoolExecutor(2 * MOST_CALLERS, "open-meteo")
        self._lock = threading.Lock()
        self._under_way: dict[str, Future[_Reply[Any]]] = {}

    def search(self, name: str) -> list[Hit]:
        """The places that the geocoder offers for a name, which may have little to do with it."""
        url = _with(self._settings.air_geocoding_url, {"name": name, "count": 20, "language": "en"})

        def fresh_s(hits: _Hits) -> float:
            # A geocoder that is failing can look like one that has found nothing.
            return PLACES_FRESH_S if hits.results else self._settings.air_cache_s

        fetched = self._start("geocoding", url, _Hits, fresh_s, KEPT_S)()
        if fetched.body is None or (fetched.outage and not fetched.body.results):
            raise _outage(fetched.outage)
        return fetched.body.results or []

    def conditions(self, lat: float, lon: float) -> tuple[Fetched[Forecast], Fetched[Air]]:
        """Weather and air, fetched together. One of them may be missing."""
        settings = self._settings
        where = {"latitude": lat, "longitude": lon, "timezone": "auto", "forecast_days": FORECAST_DAYS}
        ages = lambda _: settings.air_cache_s, STALE_LIMIT_S
        weather_url = _with(settings.air_forecast_url, where | _variables(WeatherNow, WeatherHours))
        air_url = _with(settings.air_quality_url, where | _variables(AirNow, AirHours))
        get_weather = self._start("forecast", weather_url, Forecast, *ages)
        get_air = self._start("air quality", air_url, Air, *ages)
        weather, air = get_weather(), get_air()
        if weather.body is None and air.body is None:
            raise _outage(f"{weather.outage}, and {air.outage}")
        return weather, air

    def close(self) -> None:
        """Wait for the requests under way, and close the cache."""
        self._workers.shutdown()
        self._cache.close()

    def _start(
        self, service: str, url: str, shape: type[Body], fresh_s: Callable[[Body], float], usable_s: float
    ) -> Callable[[], Fetched[Body]]:
        """Send the request unless its reply is at hand, and return what waits for the result."""
        with self._lock:
            request, kept = self._under_way.get(url), _read(self._cache.get(url), shape)
            if not request and not (kept and 0 <= self._clock() - kept.at < fresh_s(kept.body)):
                request = self._under_way[url] = self._workers.submit(self._fetch, url, shape)

        def result() -> Fetched[Body]:
            reply, outage = kept, None
            try:
                reply = request.result() if request else kept
            except Outage as error:
                outage = f"its {service} service {error}"
            age_s = max(0, self._clock() - reply.at) if reply else 0
            if reply is None or (outage and age_s > usable_s):
                return Fetched(None, outage=outage)
            return Fetched(reply.body, age_s, outage)

        return result

    def _fetch(self, url: str, shape: type[Body]) -> _Reply[Body]:
        try:
            if period := self._cache.spend(self._clock()):
                raise Outage(f"was not asked, since the free calls for this {period} are spent")
            body = self._get(url)
            if (reply := _read(kept := Kept(self._clock(), body), shape)) is None:
                raise Outage("gave a reply that cannot be read")
            self._cache.put(url, kept)
            return reply
        finally:
            with self._lock:
                del self._under_way[url]

    def _get(self, url: str) -> bytes:
        limit_s = self._settings.air_timeout_s
        deadline = time.monotonic() + limit_s
        try:
            with self._http.stream("GET", url, timeout=limit_s) as reply:
                body = b"".join(bounded(reply.iter_bytes(), "the reply", MAX_REPLY_BYTES, deadline))
        except TooLarge:
            raise Outage(f"gave a reply of over {MAX_REPLY_BYTES >> 20} MiB") from None
        except (httpx2.TimeoutException, TimeoutError):
            raise Outage(f"did not answer in {limit_s:g} s") from None
        except httpx2.HTTPError:
            raise Outage("could not be reached") from None
        if not reply.is_success:
            raise Outage(f"answered {reply.status_code} ({_reason(body) or reply.reason_phrase})")
        return body


def _read(kept: Kept | None, shape: type[Body]) -> _Reply[Body] | None:
    try:
        return _Reply(kept.at, shape.model_validate_json(kept.body)) if kept else None
    except ValidationError:
        return None


def _outage(cause: str | None) -> Outage:
    return Outage(f"Open-Meteo is unavailable (an outage): {cause}; try again later")


def _reason(body: bytes) -> str | None:
    try:
        return " ".join(str(from_json(body)["reason"]).split())[:200]
    except (ValueError, KeyError, TypeError):
        return None


def _with(url: HttpUrl, query: Mapping[str, object]) -> str:
    return str(httpx2.URL(str(url)).copy_merge_params({name: str(value) for name, value in query.items()}))


def _variables(current: type[_Now], hourly: type[_Hours]) -> dict[str, object]:
    shapes = {"current": current.model_fields, "hourly": hourly.model_fields}
    return {part: ",".join(name for name in fields if name != "time") for part, fields in shapes.items()}

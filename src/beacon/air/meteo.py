"""Open-Meteo's three endpoints, behind a cache."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Generic, TypeVar

import httpx2
from pydantic import AfterValidator, BaseModel, Field, HttpUrl, ValidationError

from beacon.air.cache import DAY_S, KEPT_S, Cache, Kept
from beacon.air.settings import Settings
from beacon.core.errors import BeaconError

STALE_LIMIT_S = 6 * 3600
PLACES_FRESH_S = 7 * DAY_S

Body = TypeVar("Body", bound=BaseModel)
Number = Annotated[float, Field(allow_inf_nan=False)] | None
Amount = Annotated[Number, AfterValidator(lambda value: None if value is None or value < 0 else value)]
LocalTime = Annotated[datetime, AfterValidator(lambda time: time.replace(tzinfo=None))]


class Outage(BeaconError):
    """Open-Meteo gave no usable reply. The contract's status for a failed run is 500."""


class Hit(BaseModel):
    """A place, as the geocoder gives it: without the fields that are empty."""

    name: str
    latitude: float
    longitude: float
    feature_code: str | None = None
    country_code: str | None = None
    country: str | None = None
    admin1: str | None = None
    admin2: str | None = None
    population: int | None = None


class _Hits(BaseModel):
    results: list[Hit] | None = None


class _Now(BaseModel):
    time: LocalTime | None = None


class _Hours(BaseModel):
    time: list[LocalTime] = []


# Each field is a variable to ask for. More than ten in a request would count as more than one call.
class WeatherNow(_Now):
    temperature_2m: Number = None
    apparent_temperature: Number = None
    relative_humidity_2m: Amount = None
    wind_speed_10m: Amount = None
    precipitation: Amount = None


class WeatherHours(_Hours):
    temperature_2m: list[Number] = []
    apparent_temperature: list[Number] = []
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


class OpenMeteo:
    """Any thread may call. Those that want the same thing at the same time share one request."""

    def __init__(self, settings: Settings, http: httpx2.Client, clock: Callable[[], float]) -> None:
        self._settings = settings
        self._http = http
        self._clock = clock
        self._cache = Cache(settings.home / "air-cache.db")
        self._workers = ThreadPoolExecutor(64, "open-meteo")
        self._lock = threading.Lock()
        self._under_way: dict[str, Future[Kept]] = {}

    def search(self, name: str) -> list[Hit]:
        """The places that the geocoder offers for a name, which may have little to do with it."""
        url = _with(self._settings.air_geocoding_url, {"name": name, "count": 20, "language": "en"})
        fetched = self._start("geocoding", url, _Hits, PLACES_FRESH_S, KEPT_S)()
        if fetched.body is None:
            raise _outage(fetched.outage)
        return fetched.body.results or []

    def conditions(self, lat: float, lon: float) -> tuple[Fetched[Forecast], Fetched[Air]]:
        """Weather and air, fetched together. One of them may be missing."""
        settings = self._settings
        where = {"latitude": lat, "longitude": lon, "timezone": "auto", "forecast_days": 3}
        ages = settings.air_cache_s, STALE_LIMIT_S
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
        self, service: str, url: str, shape: type[Body], fresh_s: float, usable_s: float
    ) -> Callable[[], Fetched[Body]]:
        """Send the request unless its reply is at hand, and return what waits for the result."""
        with self._lock:
            request, kept = self._under_way.get(url), self._cache.get(url)
            if not request and not (kept and 0 <= self._clock() - kept.at < fresh_s):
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
            return Fetched(shape.model_validate_json(reply.body), age_s, outage)

        return result

    def _fetch(self, url: str, shape: type[BaseModel]) -> Kept:
        try:
            if period := self._cache.spend(self._clock()):
                raise Outage(f"was not asked, since the free calls for this {period} are spent")
            reply = self._get(url)
            try:
                shape.model_validate_json(reply.content)
            except ValidationError:
                raise Outage("gave a reply that cannot be read") from None
            kept = Kept(self._clock(), reply.content)
            self._cache.put(url, kept)
            return kept
        finally:
            with self._lock:
                del self._under_way[url]

    def _get(self, url: str) -> httpx2.Response:
        try:
            reply = self._http.get(url, timeout=self._settings.air_timeout_s)
        except httpx2.TimeoutException:
            raise Outage(f"did not answer in {self._settings.air_timeout_s:g} s") from None
        except httpx2.HTTPError:
            raise Outage("could not be reached") from None
        if not reply.is_success:
            raise Outage(f"answered {reply.status_code} ({_reason(reply)})")
        return reply


def _outage(cause: str | None) -> Outage:
    return Outage(f"Open-Meteo is unavailable (an outage): {cause}; try again later")


def _reason(reply: httpx2.Response) -> str:
    try:
        return str(reply.json()["reason"])[:200]
    except (ValueError, KeyError, TypeError):
        return reply.reason_phrase


def _with(url: HttpUrl, query: Mapping[str, object]) -> str:
    return str(httpx2.URL(str(url)).copy_merge_params({name: str(value) for name, value in query.items()}))


def _variables(current: type[_Now], hourly: type[_Hours]) -> dict[str, object]:
    shapes = {"current": current.model_fields, "hourly": hourly.model_fields}
    return {part: ",".join(name for name in fields if name != "time") for part, fields in shapes.items()}

"""All that is known of a place, worked out in code before anything writes a word about it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from beacon.air import outlook, scales
from beacon.air.contract import Hour, Located, Pollution, Span, Weather
from beacon.air.meteo import Air, AirNow, Fetched, Forecast, WeatherNow
from beacon.air.outlook import When
from beacon.air.scales import Pollutant


@dataclass(frozen=True)
class Facts:
    """`None` is unknown."""

    place: Located
    weather: Weather
    pollution: Pollution
    us_aqi: float | None
    driver: Pollutant | None
    concern: float | None
    """The index that advice goes by: the worse of now and the time asked about."""
    now: datetime | None
    hours: list[Hour]
    when: When | None
    asked: Span | None
    """The time asked about, if the forecast reaches it."""
    best_window: Span | None
    age_s: int
    stale: bool
    weather_outage: str | None
    air_outage: str | None

    @property
    def index(self) -> float | None:
        """The European index now."""
        return self.pollution.european_aqi


def gather(place: Located, weather: Fetched[Forecast], air: Fetched[Air], when: When | None) -> Facts:
    """The facts in two replies, either of which may be old or missing."""
    forecast, quality = weather.body or Forecast(current=WeatherNow()), air.body or Air(current=AirNow())
    sky, dirt = forecast.current, quality.current
    amounts: dict[Pollutant, float | None] = {
        "pm2_5": dirt.pm2_5,
        "pm10": dirt.pm10,
        "no2": dirt.nitrogen_dioxide,
        "o3": dirt.ozone,
        "so2": dirt.sulphur_dioxide,
    }
    clocks = ((sky.time, weather.age_s), (dirt.time, air.age_s))
    now = max((time + timedelta(seconds=age_s) for time, age_s in clocks if time), default=None)
    ahead = partial(outlook.hours_between, weather=forecast.hourly, air=quality.hourly)
    hours = ahead(outlook.start_of_hour(now), now + 2 * outlook.DAY) if now else []
    meant = ahead(*when.stretch(now)) if when and now else []
    asked = outlook.span(meant) if meant else None
    names_a_day = when and (when.days_ahead or when.weekdays)
    # With no index, one pollutant that is known to be high is still reason for advice.
    worries = scales.sub_indices(amounts).values() if dirt.european_aqi is None else [dirt.european_aqi]
    return Facts(
        place=place,
        weather=Weather(
            temp_c=sky.temperature_2m,
            feels_like_c=sky.apparent_temperature,
            humidity_pct=sky.relative_humidity_2m,
            wind_kmh=sky.wind_speed_10m,
            precip_mm=sky.precipitation,
        ),
        pollution=Pollution(
            european_aqi=dirt.european_aqi,
            pm2_5=dirt.pm2_5,
            pm10=dirt.pm10,
            no2=dirt.nitrogen_dioxide,
            o3=dirt.ozone,
            co=dirt.carbon_monoxide,
        ),
        us_aqi=dirt.us_aqi,
        driver=scales.driver(dirt.european_aqi, amounts),
        concern=max((x for x in (*worries, asked and asked.european_aqi) if isinstance(x, float)), default=None),
        now=now,
        hours=hours,
        when=when,
        asked=asked,
        best_window=outlook.best_window(meant if names_a_day and len(meant) > 1 else hours[:24]),
        age_s=int(max(weather.age_s, air.age_s)),
        stale=bool((weather.body and weather.outage) or (air.body and air.outage)),
        weather_outage=weather.outage,
        air_outage=air.outage,
    )

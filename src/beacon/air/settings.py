"""Every setting of the air app. What its user chooses on the settings page is in `preferences`."""

import re
from typing import Literal

from pydantic import Field, HttpUrl, field_validator

from beacon.core.models.settings import ModelSettings
from beacon.core.settings import CommaList


class Settings(ModelSettings):
    """Each is also a `BEACON_*` variable and a key in `beacon.toml`."""

    air_host: str = "127.0.0.1"
    """The loopback address to listen on. `API_HOST` wins."""
    air_port: int = Field(8000, ge=0, le=65535)
    """The port to listen on. `API_PORT` wins."""
    air_geocoding_url: HttpUrl = HttpUrl("https://geocoding-api.open-meteo.com/v1/search")
    """Open-Meteo's geocoding endpoint. A query in any of the three, such as a paid `apikey`, is kept."""
    air_forecast_url: HttpUrl = HttpUrl("https://api.open-meteo.com/v1/forecast")
    """Open-Meteo's forecast endpoint."""
    air_quality_url: HttpUrl = HttpUrl("https://air-quality-api.open-meteo.com/v1/air-quality")
    """Open-Meteo's air quality endpoint."""
    air_timeout_s: float = Field(6, gt=0, le=600)
    """How long Open-Meteo may take over a reply before that counts as an outage."""
    air_cache_s: float = Field(900, ge=0)
    """How long weather and air are reused before they are fetched again."""
    air_engine: Literal["auto", "template"] = "auto"
    """`auto` uses a model if one is found. `template` never looks for one."""
    air_ollama_url: HttpUrl = HttpUrl("http://127.0.0.1:11434")
    """Where Ollama is looked for when no other model is set."""
    air_model_timeout_s: float = Field(30, gt=0, le=3600)
    """How long a model may take over one role before the template answers."""
    air_origins: CommaList = []
    """Other sites whose pages may call the server, such as `https://air.example.org`, with commas between."""
    air_hosts: CommaList = []
    """Names besides loopback that the server answers to, behind a proxy that signs its users in."""

    @field_validator("air_origins")
    @classmethod
    def _whole_origins(cls, origins: list[str]) -> list[str]:
        for origin in origins:
            if not re.fullmatch(r"https?://[^/*@]+/?", origin):
                raise ValueError(f"{origin!r} is not an origin: write each as https://HOST[:PORT], with no *")
        return [origin.lower().rstrip("/") for origin in origins]

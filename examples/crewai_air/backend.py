"""A CrewAI backend for the `beacon air` contract. It shares no code with Beacon: `python backend.py [--port 8000]`.

Code fetches the numbers and gates the reply. The crew only writes, and its numbers are checked.
"""

import argparse
import os
import re
from bisect import bisect_right
from difflib import SequenceMatcher

# CrewAI reads these when it is imported.
os.environ |= dict.fromkeys(("CREWAI_DISABLE_TELEMETRY", "CREWAI_DISABLE_VERSION_CHECK", "OTEL_SDK_DISABLED"), "true")
os.environ["CREWAI_TRACING_ENABLED"] = "false"

import httpx
import uvicorn
from crewai import LLM, Agent, Crew, Task
from crewai.events.listeners.tracing.utils import mark_first_execution_done
from fastapi import FastAPI, HTTPException
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field

GEOCODING = os.getenv("BEACON_AIR_GEOCODING_URL", "https://geocoding-api.open-meteo.com/v1/search")
FORECAST = os.getenv("BEACON_AIR_FORECAST_URL", "https://api.open-meteo.com/v1/forecast")
QUALITY = os.getenv("BEACON_AIR_QUALITY_URL", "https://air-quality-api.open-meteo.com/v1/air-quality")
ORIGINS = re.findall(r"[^,\s]+", os.getenv("BEACON_AIR_ORIGINS", ""))
BASE_URL, MODEL = os.getenv("BEACON_BASE_URL"), os.getenv("BEACON_MODEL")

# The contract's names, and Open-Meteo's.
WEATHER = {
    "temp_c": "temperature_2m",
    "feels_like_c": "apparent_temperature",
    "humidity_pct": "relative_humidity_2m",
    "wind_kmh": "wind_speed_10m",
    "precip_mm": "precipitation",
}
POLLUTION = {
    "european_aqi": "european_aqi",
    "pm2_5": "pm2_5",
    "pm10": "pm10",
    "no2": "nitrogen_dioxide",
    "o3": "ozone",
    "co": "carbon_monoxide",
}
LEVELS = ("good", "fair", "moderate", "poor", "very_poor", "extremely_poor")
CREDIT = "Modelled values by Open-Meteo.com (CC BY 4.0), from CAMS and GeoNames."

app = FastAPI(docs_url=None, redoc_url=None)
app.add_middleware(CORSMiddleware, allow_origins=ORIGINS, allow_methods=["GET", "POST"])
app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])


class City(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)
    city: str = Field(min_length=1, max_length=80)


@app.exception_handler(RequestValidationError)
def bad_body(request, error):
    return JSONResponse({"detail": "the body needs a city of 1 to 80 characters"}, 400)


@app.get("/api/health")
def health():
    return {"status": "ok", "llm": MODEL, "provider": MODEL and "openai"}


@app.post("/api/geocode")
def geocode(body: City):
    return locate(body.city, unknown_status=404)


def locate(city, unknown_status):
    for hit in fetch(GEOCODING, name=city).get("results", []):
        if SequenceMatcher(None, hit["name"].lower(), city.partition(",")[0].lower()).ratio() >= 0.8:
            place = {"city": hit["name"], "lat": hit["latitude"], "lon": hit["longitude"]}
            return place | {"country": hit.get("country", "")}
    raise HTTPException(unknown_status, f"unknown city {city!r}: check the spelling")


@app.post("/api/run")
def run(body: City):
    if not (BASE_URL and MODEL):
        raise HTTPException(400, "no model: set BEACON_BASE_URL and BEACON_MODEL")
    coords = locate(body.city, unknown_status=400)
    city, weather, pollution = coords.pop("city"), now(FORECAST, coords, WEATHER), now(QUALITY, coords, POLLUTION)
    index = pollution["european_aqi"]
    level = "unknown" if index is None else LEVELS[bisect_right((20, 40, 60, 80, 100), index)]
    plain = f"{city}: the European AQI is {level if index is None else f'{index:g}, ' + level.replace('_', ' ')}."
    if index is not None and index >= 100:
        danger = "hazardous" if index >= 150 else "unhealthy"
        kind, engine, text = "safety", "fixed", f"{plain} Warning: the air is {danger}. Stay indoors."
    else:
        kind, engine, text = "chat", "crewai", write(city, weather, pollution | {"level": level})
        if not is_true(text, [*weather.values(), *pollution.values()]):
            engine, text = "template", plain
    facts = {"city": city, "coords": coords, "weather": weather, "pollution": pollution, "aqi_level": level}
    return facts | {"meme": f"{text}\n{CREDIT}", "kind": kind, "written_by": engine}


def fetch(url, **query):
    try:
        return httpx.get(url, params=query, timeout=10).raise_for_status().json()
    except (httpx.HTTPError, ValueError) as error:
        raise HTTPException(500, f"Open-Meteo has an outage ({type(error).__name__}): try again later") from None


def now(url, coords, names):
    current = fetch(url, latitude=coords["lat"], longitude=coords["lon"], current=",".join(names.values()))["current"]
    return {ours: current.get(theirs) for ours, theirs in names.items()}


def write(city, weather, pollution):
    """Three agents in a row, each at its own temperature. The last reads the other two."""

    def task(role, temperature, description, expected):
        key = os.getenv("BEACON_API_KEY", "none")
        llm = LLM(MODEL, custom_openai=True, base_url=BASE_URL, api_key=key, temperature=temperature, max_tokens=150)
        goal = "Be brief and true, and use only the numbers that you are given."
        agent = Agent(role=role, goal=goal, backstory=f"You cover {city}.", llm=llm, max_iter=2, max_retry_limit=0)
        return Task(description=description, expected_output=expected, agent=agent)

    tasks = [
        task("Weather reporter", 0.4, f"Describe this weather: {weather}", "One sentence."),
        task("Air quality analyst", 0.4, f"Describe this air: {pollution}", "One sentence that names the scale."),
        task("Meme page admin", 0.9, "Tease the reader about it.", "Two lines with a real number and a health tip."),
    ]
    try:
        return Crew(agents=[each.agent for each in tasks], tasks=tasks, tracing=False).kickoff().raw.strip()
    except Exception as error:  # noqa: BLE001 - CrewAI passes on whatever its provider's library raises.
        raise HTTPException(500, f"the crew failed with {type(error).__name__}: check the model server") from None


def is_true(text, values):
    """Whether the text has a number, only numbers of the data, and no JSON."""
    known = {round(abs(value), places) for value in values if value is not None for places in (0, 1)}
    numbers = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", re.sub(r"PM\s?(2\.5|10)|N?O[23]", "", text))}
    return bool(numbers) and numbers <= known and "{" not in text


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    mark_first_execution_done(user_consented=False)  # Or CrewAI traces its first run, and offers to upload that.
    uvicorn.run(app, host="127.0.0.1", port=parser.parse_args().port)

"""What the first release of `beacon air` stored, from the stand-in for Open-Meteo. Never remake it."""

import json
import shutil
from pathlib import Path

import pytest

from beacon.air.cache import Cache
from beacon.air.meteo import Air, Forecast
from beacon.air.preferences import PreferenceFile
from tests.promises.test_ship_data import holds

SAMPLE = Path(__file__).parent / "samples" / "air"
THEN = 1773057600
REQUESTS = (SAMPLE / "requests.txt").read_text().split()
"""The cache holds only their hashes. None is sent."""


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "home")


def test_the_preferences(folder):
    saved, written = PreferenceFile(folder / "air.json").load(), json.loads((SAMPLE / "air.json").read_bytes())
    del written["format"]
    assert holds(saved.model_dump(), written)
    assert (saved.city, saved.language, saved.api_key) == ("Chennai", "Tamil", "not-a-real-key")
    assert (saved.preferences.sensitive_groups, saved.quiet_until) == (["asthma"], THEN + 12 * 3600)


def test_the_cached_replies_and_the_count_of_calls(folder, monkeypatch):
    cache = Cache(folder / "air-cache.db")
    try:
        places, weather, air = map(cache.get, REQUESTS)
        assert {places.at, weather.at, air.at} == {THEN}
        assert json.loads(places.body)["results"][0]["name"] == "Chennai"
        assert Forecast.model_validate_json(weather.body).current.temperature_2m == 31.2
        assert len(Air.model_validate_json(air.body).hourly.european_aqi) == 7 * 24
        monkeypatch.setattr("beacon.air.cache.LIMITS", [("minute", 60, 5)])
        assert [cache.spend(THEN), cache.spend(THEN)] == [None, "minute"]
    finally:
        cache.close()

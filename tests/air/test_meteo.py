import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from beacon.air import cache
from beacon.air.meteo import MAX_REPLY_BYTES
from tests.air.open_meteo import VARIABLES
from tests.loopback import Trickle
from tests.support import eventually


def test_weather_and_air_are_fetched_together_and_each_counts_as_one_call(app, meteo):
    both = meteo.faults["forecast"] = meteo.faults["air-quality"] = threading.Barrier(2)
    assert app.run()["details"]["outage"] is None
    assert not both.broken
    for (query,) in (meteo.asked("forecast"), meteo.asked("air-quality")):
        assert len(f"{query['current']},{query['hourly']}".split(",")) <= 10


def test_replies_are_cached_across_processes_and_show_their_age(app, start, meteo, clock):
    app.run()
    clock.advance(minutes=10)
    details = start().run("Madras")["details"]
    assert (details["age_s"], details["stale"], len(meteo.requests)) == (600, False, 3)
    clock.advance(minutes=6)
    assert (app.run()["details"]["age_s"], len(meteo.requests)) == (0, 5)


def test_callers_at_one_time_share_a_request(app, meteo):
    gate = meteo.faults["forecast"] = threading.Event()
    with ThreadPoolExecutor(8) as pool:
        replies = [pool.submit(app.run) for _ in range(8)]
        eventually(lambda: meteo.asked("forecast"))
        gate.set()
    assert {reply.result()["city"] for reply in replies} == {"Chennai"}
    assert len(meteo.requests) == 3


@pytest.mark.parametrize("routes", [["search"], ["forecast", "air-quality"]])
def test_an_outage_is_called_an_outage_and_is_not_remembered(app, meteo, routes):
    causes = {400: "Cannot initialize", 429: "limit exceeded", 503: "503", b"<html>": "cannot be read"}
    causes |= {b'{"error": true}': "cannot be read", b"[" * 100_000: "cannot be read"}
    causes |= {b" " * MAX_REPLY_BYTES + b"{}": "over 1 MiB"}
    for fault, cause in causes.items():
        meteo.faults = dict.fromkeys(routes, fault)
        for detail in (app.run(status=500)["detail"], app.chat("air in Chennai", 500)["detail"]):
            assert "outage" in detail
            assert cause in detail
    meteo.faults = {}
    assert app.run()["aqi_level"] == "moderate"


def test_a_slow_service_is_an_outage(start, meteo):
    gate = meteo.faults["search"] = threading.Event()
    assert "did not answer in 0.05 s" in start(air_timeout_s=0.05).run(status=500)["detail"]
    gate.set()


def test_one_service_down_leaves_the_others_numbers(app, meteo):
    meteo.faults["air-quality"] = 503
    report = app.run()
    assert (report["aqi_level"], report["weather"]["temp_c"]) == ("unknown", 31.2)
    assert "air quality service has an outage" in report["meme"]


def test_old_values_stand_in_for_six_hours_with_their_age(app, meteo, clock):
    app.run()
    meteo.faults = dict.fromkeys(VARIABLES, 503)
    clock.advance(hours=3)
    report = app.run()
    assert "180 minutes old" in report["meme"]
    assert (report["details"]["stale"], report["details"]["hours"][0]["time"]) == (True, "2026-03-09T17:00:00")
    clock.advance(hours=4)
    app.run(status=500)


def test_null_is_unknown_and_never_zero_or_good(app, meteo):
    meteo.now = dict.fromkeys(VARIABLES["forecast"] | VARIABLES["air-quality"])
    report = app.run()
    assert {*report["weather"].values(), *report["pollution"].values(), report["details"]["best_window"]} == {None}
    assert report["aqi_level"] == "unknown"
    assert "Unknown does not mean clean" in report["meme"]
    assert not any(map(str.isdigit, report["meme"]))


def test_the_free_limits_are_kept(app, meteo, clock, monkeypatch):
    monkeypatch.setattr(cache, "LIMITS", [("minute", 60, 4)])
    app.run()
    assert "free calls for this minute" in app.run("Delhi", 500)["detail"]
    assert len(meteo.requests) == 3
    clock.advance(seconds=61)
    assert app.run("Delhi")["city"] == "Delhi"
    clock.advance(days=-30)
    assert app.run("Madurai")["city"] == "Madurai"


def test_a_paid_key_in_the_address_is_sent_and_not_stored(start, meteo, home):
    start(air_forecast_url=meteo.environment["BEACON_AIR_FORECAST_URL"] + "?apikey=paid-secret").run()
    assert meteo.asked("forecast")[0]["apikey"] == "paid-secret"
    assert not any(b"paid-secret" in path.read_bytes() for path in home.iterdir())


def test_finding_nothing_is_soon_forgotten_and_finding_a_place_is_not(app, meteo, clock):
    meteo.faults["search"] = b"{}"
    assert "unknown city" in app.run(status=400)["detail"]
    clock.advance(minutes=16)
    meteo.faults["search"] = 503
    assert "outage" in app.run(status=500)["detail"]
    meteo.faults = {}
    assert app.run()["city"] == "Chennai"
    asked = len(meteo.asked("search"))
    clock.advance(days=6)
    assert (app.run()["city"], len(meteo.asked("search"))) == ("Chennai", asked)


def test_a_reply_that_trickles_is_an_outage(start):
    with Trickle() as slow:
        app = start(air_geocoding_url=slow.url, air_timeout_s=0.2)
        assert "did not answer in 0.2 s" in app.run(status=500)["detail"]

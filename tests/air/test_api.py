import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from beacon.air import api
from tests.scripted_model import ScriptedModel, held
from tests.support import eventually

DEFAULTS = {
    "city": "",
    "coordinates": {"lat": None, "lon": None, "country": ""},
    "provider": "groq",
    "model": "llama-3.3-70b-versatile",
    "base_url": "",
    "personality": "sarcastic_meme",
    "language": "Tanglish",
    "preferences": {
        "notifications_enabled": True,
        "nudge_interval_minutes": 60,
        "notify_aqi_threshold": 100,
        "sensitive_groups": [],
        "background_mode": False,
    },
    "api_key_set": False,
}


def test_a_report_has_the_contracts_fields(app):
    report = app.run()
    assert report["coords"] == {"lat": 13.08784, "lon": 80.27847, "country": "India"}
    assert report["weather"] == {
        "temp_c": 31.2,
        "feels_like_c": 35.4,
        "humidity_pct": 68,
        "wind_kmh": 12.6,
        "precip_mm": 0,
    }
    assert report["pollution"] == {"european_aqi": 44, "pm2_5": 22.1, "pm10": 38.5, "no2": 9.3, "o3": 57, "co": 284}
    assert (report["aqi_level"], report["kind"], report["details"]["us_level"]) == ("moderate", "chat", "moderate")
    assert all(name in report["details"]["credit"] for name in ("Modelled", "open-meteo.com", "CAMS", "GeoNames"))


def test_a_bad_body_is_400_with_a_detail(app, meteo):
    for route, body in (
        *(("run", body) for body in (b"", b"{", b"[]", b"\xff", b'{"city": 5}', b'{"city": " "}', b'{"city": "?!"}')),
        ("run", rb'{"city": "\ud800"}'),
        ("chat", b'{"message": ""}'),
        ("settings", b'{"coordinates": {"lat": NaN}}'),
        ("settings", b'{"base_url": "http://me:password@127.0.0.1"}'),
        ("test-llm", b"{}"),
        ("run", json.dumps({"city": "a" * 81})),
        ("chat", json.dumps({"message": "a" * 401})),
        ("settings", json.dumps({"api_key": "a" * 501})),
        ("settings", json.dumps({"preferences": {"sensitive_groups": ["a"] * 21}})),
    ):
        response = app.http.post(f"/api/{route}", content=body, headers={"content-type": "application/json"})
        assert (response.status_code, type(response.json()["detail"])) == (400, str), body
    assert meteo.requests == []


def test_omitted_settings_reset_and_unknown_ones_drop(start):
    app = start()
    assert app.get("settings") == DEFAULTS
    assert app.save(city="Madurai", language="tamil")["preferences"]["language"] == "Tamil"
    assert "Madurai" in app.get("personalities")[5]["preview"]
    assert app.post("settings", language="Klingon", personality=None, shoe=9) == {"ok": True, "preferences": DEFAULTS}


def test_the_key_is_write_only_and_private_and_stays_with_its_provider(app, home):
    replies = [app.save(provider="openai", api_key="sk-secret"), app.get("settings"), app.get("health")]
    assert "sk-secret" not in json.dumps(replies)
    assert (home / "air.json").stat().st_mode & 0o777 == 0o600
    shown = replies[1]
    assert app.post("settings", **shown)["preferences"]["api_key_set"]
    for change in ({"api_key": ""}, {"provider": "groq"}, {"base_url": "http://127.0.0.1:9"}):
        app.save(provider="openai", api_key="sk-secret")
        assert not app.post("settings", **shown | change)["preferences"]["api_key_set"]


@pytest.mark.parametrize(("text", "remedy"), [("{broken", "mend or delete"), ('{"format": 2, "city": []}', "upgrade")])
def test_a_file_that_cannot_be_read_is_named_and_kept(app, home, text, remedy):
    (home / "air.json").write_text(text)
    assert remedy in app.post("settings", 503)["detail"]
    assert (home / "air.json").read_text() == text


def test_a_nudge_is_a_report_or_a_skip(app, meteo):
    assert app.post("nudge") == {"skipped": True, "reason": "no city is saved"}
    app.save(city="Chennai", preferences={"notifications_enabled": False})
    assert app.post("nudge")["skipped"]
    for threshold, notify in ((44, True), (45, False)):
        app.save(city="Home", coordinates={"lat": 1, "lon": 2}, preferences={"notify_aqi_threshold": threshold})
        assert app.post("nudge")["notify"] is notify
    assert app.chat("will it rain?")["city"] == "Home"
    assert meteo.asked("search") == []
    meteo.faults["search"] = 503
    app.save(city="Delhi")
    assert "outage" in app.post("nudge")["reason"]


def test_only_listed_origins_may_call(start):
    http = start(air_origins="https://air.example/, http://localhost:5173").http
    listed = {"origin": "https://air.example", "sec-fetch-site": "cross-site"}
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "content-type"}
    for response in (http.options("/api/run", headers=listed | asking), http.post("/api/nudge", headers=listed)):
        assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, "https://air.example")
    assert http.get("/api/settings", headers={"origin": "https://other.example"}).status_code == 403
    assert http.get("/api/settings", headers=listed | {"host": "other.example"}).status_code == 403


def test_a_hung_weather_service_holds_up_no_other_request(start, meteo, monkeypatch):
    waiting = 45  # More than the server has threads of its own.
    monkeypatch.setattr(api, "MOST_CALLERS", waiting + 1)
    app = start(air_timeout_s=60)
    app.run()
    gate = meteo.faults["search"] = threading.Event()
    with ThreadPoolExecutor(waiting + 1) as pool:

        def hang(count):
            before = len(meteo.asked("search"))
            for number in range(before, before + count):
                pool.submit(app.run, f"Town{number}", 400)
                eventually(lambda number=number: len(meteo.asked("search")) > number)

        try:
            hang(waiting)
            assert (app.run()["city"], app.chat("hello")["kind"]) == ("Chennai", "casual")
            hang(1)
            assert f"{waiting + 1} requests are waiting" in app.run(status=429)["detail"]
            assert (app.get("health")["status"], app.save()["ok"]) == ("ok", True)
        finally:
            gate.set()


def test_a_hung_model_holds_up_no_other_request(app):
    with ThreadPoolExecutor() as pool, ScriptedModel() as model:
        app.save(provider="other", base_url=model.url)
        model.script(held(), held())
        hung = pool.submit(app.run)
        eventually(lambda: len(model.requests) == 2, timeout=60)
        assert (app.run("Delhi")["engine"], app.get("health")["status"], hung.done()) == ("model", "ok", False)

import json
from concurrent.futures import ThreadPoolExecutor

import httpx2

from tests.scripted_model import ScriptedModel, dripping, held
from tests.support import eventually, free_port, serving


def test_a_city_is_reported_with_a_chart_and_the_credit(air):
    code, out = air("Coburg,", "Germany", "--language", "english")
    assert code == 0
    assert all(part in out for part in ("European AQI 44", "next 48 hours", "▄", "Coburg, Germany", "open-meteo.com"))
    assert json.loads(air("--json", "Madras")[1])["city"] == "Chennai"
    assert "This evening" in air("can I run in Chennai this evening?", "--language", "English")[1]


def test_failures_are_one_line(air, monkeypatch):
    assert air("Blorpville")[0].startswith("beacon: unknown city")
    assert "--personality is sarcastic_meme" in air("ask", "hi", "--personality", "pirate")[0]
    assert "cannot reach" in air("check", f"127.0.0.1:{free_port()}")[0]
    assert "is no address" in air("check", "127.0.0.1:99999")[0]
    monkeypatch.setenv("API_HOST", "0.0.0.0")
    assert "use 127.0.0.1" in air("serve")[0]


def test_the_real_server_passes_every_check(air):
    with serving(command="air serve") as server:
        code, out = air("check", server.url, "--all", "--json")
    assert (code, {finding["result"] for finding in json.loads(out)["findings"]}) == (0, {"ok"})


def test_the_check_finds_a_backends_faults(air, app):
    with ScriptedModel() as backend:
        backend.routes = {
            "/api/health": {"status": "ok", "llm": None},
            "/api/personalities": b" " * (5 << 20),
            "/api/run": app.run() | {"aqi_level": "good"},
            "/api/settings": app.get("settings") | {"api_key": "sk-secret", "api_key_set": True},
        }
        code, out = air("check", backend.root)
    assert "breaks the contract" in code
    for line in (
        "failed  GET /api/health: provider: Field required",
        "failed  POST /api/run: aqi_level is 'good' for an index of 44",
        "failed  POST /api/run: no city is 400: answered 200",
        "failed  GET /api/settings: the reply holds the API key",
        "failed  GET /api/personalities: the reply is over 4 MiB",
        "absent  POST /api/geocode: an unknown city is 404",
    ):
        assert line in out
    assert "sk-secret" not in out
    assert "/api/settings" not in dict(backend.posts)


def test_the_check_gives_up_on_a_reply_that_never_ends(air):
    with ScriptedModel() as backend:
        backend.routes = {"/api/health": dripping().body}
        _, out = air("check", backend.root, "--timeout", "0.5")
    assert "failed  GET /api/health: no reply" in out


def test_a_server_that_is_stopped_answers_whoever_waits_for_a_hung_model():
    with ThreadPoolExecutor() as pool, ScriptedModel() as model:
        model.script(held(), held())
        with serving(command="air serve", env={"BEACON_BASE_URL": model.url}) as server:
            asked = pool.submit(
                httpx2.post, f"{server.url}/api/run", json={"city": "Delhi"}, timeout=60, trust_env=False
            )
            eventually(lambda: len(model.requests) == 2, timeout=60)
        assert "Beacon stopped" in asked.result().json()["engine_note"]

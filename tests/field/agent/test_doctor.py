"""`--look-at` is always given, so that no test calls at a port that is not its own."""

import json

import pytest

from beacon.cli import main
from beacon.field.agent import checkup
from tests.field.links.tak.far_side import FarSide
from tests.scripted_model import calls, dripping, fails, says
from tests.support import eventually, free_port

GOOD = calls(("report_consumption", {"quantity": 120}), prompt_tokens=3000)
MODELS = {"/v1/models": {"data": [{"id": "qwen3:4b"}]}}
OLLAMA = MODELS | {
    "/api/version": {"version": "1"},
    "/api/ps": {"models": [{"name": "m:latest", "context_length": 4096}]},
}
LEMONADE = {"/v1/health": {"all_models_loaded": [{"model_name": "m", "recipe_options": {"ctx_size": 32768}}]}}


@pytest.fixture
def doctor(server, capsys, monkeypatch):
    def run(*arguments, **settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"BEACON_{name.upper()}", value)
        with pytest.raises(SystemExit) as ended:
            main(["doctor", "--look-at", server.url, "--json", *map(str, arguments)])
        result = json.loads(capsys.readouterr().out)
        assert result["ok"] == (not ended.value.code)
        return result["ok"], {check["name"]: check for check in result["checks"]}

    return run


def test_no_model_is_a_sound_set_up_and_nothing_is_created(doctor, home):
    ok, checks = doctor()
    assert (ok, checks["reader"]["state"], checks["model"]["state"]) == (True, "ok", "note")
    assert "start Lemonade" in checks["found"]["remedy"]
    assert not (home / "field.db").exists()


def test_speech_that_is_set_up_is_named(doctor, server):
    ok, checks = doctor(voice_backend="server", voice_url=server.url)
    assert (ok, checks["voice"]["state"], checks["voice"]["detail"]) == (True, "ok", "Whisper-Base (server)")


def test_a_server_that_is_found_comes_with_its_settings_and_gets_no_key(doctor, server):
    server.routes = OLLAMA
    _, checks = doctor(api_key="secret")
    assert f"BEACON_BASE_URL={server.url} BEACON_MODEL=qwen3:4b" in checks["found"]["remedy"]
    assert not any(headers["authorization"] for headers in server.headers)


@pytest.mark.parametrize(("routes", "state", "words"), [(OLLAMA, "warning", "4,096"), (LEMONADE, "ok", "32,768")])
def test_the_context_is_what_the_server_really_gives(doctor, server, routes, state, words):
    server.routes = routes
    server.script(GOOD)
    ok, checks = doctor(base_url=server.url, model="m")
    assert (ok, checks["model"]["state"], checks["context"]["state"]) == (True, "ok", state)
    assert words in checks["context"]["detail"]


def test_a_model_that_calls_no_tool_is_a_warning(doctor, server):
    server.script(says("Roger."))
    assert "call tools" in doctor(base_url=server.url)[1]["model"]["remedy"]


def test_a_wrong_name_fails_and_the_right_ones_are_offered(doctor, server):
    server.routes = MODELS
    server.script(fails(404))
    ok, checks = doctor(base_url=server.url)
    assert (ok, checks["name"]["remedy"]) == (False, "set BEACON_MODEL to qwen3:4b")


def test_a_server_that_is_down_fails_with_the_remedy(doctor):
    ok, checks = doctor(base_url=f"http://127.0.0.1:{free_port()}")
    assert (ok, checks["model"]["remedy"]) == (False, "start the server or correct BEACON_BASE_URL")


def test_a_broken_database_fails(doctor, tmp_path):
    (tmp_path / "bad.db").write_bytes(b"not a database" * 100)
    ok, checks = doctor("--db", tmp_path / "bad.db")
    assert (ok, checks["database"]["state"], checks["reader"]["state"]) == (False, "failed", "ok")


def test_each_link_that_is_set_up_says_how_it_stands(doctor, make_node, tmp_path):
    def tak():
        ok, checks = doctor("--db", tmp_path / "alpha.db", tak_url=far.url)
        assert "aip" not in checks
        return ok, checks["tak"]["state"], checks["tak"]["detail"].partition(":")[0]

    with FarSide() as far:
        assert tak() == (True, "note", "waiting")
        node = make_node(tak_url=far.url)
        node.start()
        eventually(lambda: node.tak.status().connected)
        assert tak() == (True, "ok", "connected")
        node.confirm(node.request_medevac(place="the old mill").event_uuid)
        eventually(lambda: node.tak.status().set_aside)
        assert tak() == (True, "warning", "connected")
    eventually(lambda: tak() == (False, "failed", "down"))


def test_a_port_that_drips_bytes_does_not_hang_the_doctor(doctor, server, monkeypatch):
    monkeypatch.setattr(checkup, "OFFER_TIMEOUT_S", 0.3)
    server.reply_to = lambda path, body: dripping()
    assert doctor()[1]["found"]["detail"] == "no model server on this machine"

import json

import pytest

from beacon.core.errors import InvalidInput, StorageError
from beacon.core.models.settings import Endpoint
from beacon.memory.settings import MemorySettings
from tests.memory.repos import write

LOCAL = "http://127.0.0.1:1/v1"


@pytest.fixture
def load(monkeypatch):
    def under(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return MemorySettings.load()

    return under


def test_live_memorys_names_work_and_win(load, home):
    assert load(BEACON_PORT="1").memory_port == 7711
    assert load(BEACON_MEMORY_PORT="2").memory_port == 2
    settings = load(LIVE_MEMORY_PORT="3", LIVE_MEMORY_ASYNC_TOOLS="yes", LIVE_MEMORY_LOG_LEVEL="debug")
    assert (settings.memory_port, settings.memory_async_tools, settings.memory_log_level) == (3, True, "DEBUG")
    assert MemorySettings.load(memory_port=4).memory_port == 4
    assert settings.data == home / "memory"
    assert load(LIVE_MEMORY_DATA_DIR=str(home / "a")).data == home / "a"
    assert load(CLAUDE_PLUGIN_DATA=str(home / "b")).data == home / "b"


def test_another_programs_key_selects_no_model(load):
    assert not load(ANTHROPIC_API_KEY="a", OPENAI_API_KEY="o").names_a_model


@pytest.mark.parametrize(
    ("variables", "endpoint"),
    [
        ({"API_KEY": "k"}, ("anthropic", "claude-haiku-4-5-20251001", "https://api.anthropic.com", "k")),
        ({"PROVIDER": "anthropic", "MODEL": "m"}, ("anthropic", "m", "https://api.anthropic.com", "a")),
        ({"PROVIDER": "openai"}, ("openai", "gpt-4o-mini", "https://api.openai.com/v1", "o")),
        (
            {"PROVIDER": "openai", "BASE_URL": "https://api.deepseek.com/v1"},
            ("openai", "gpt-4o-mini", "https://api.deepseek.com/v1", "d"),
        ),
        ({"PROVIDER": "claude-cli"}, ("claude-cli", "sonnet")),
    ],
)
def test_live_memorys_defaults_for_a_model(load, variables, endpoint):
    keys = {"ANTHROPIC_API_KEY": "a", "OPENAI_API_KEY": "o", "DEEPSEEK_API_KEY": "d"}
    settings = load(**keys, **{f"LIVE_MEMORY_{name}": value for name, value in variables.items()})
    assert settings.endpoint == Endpoint(*endpoint)


def test_beacons_model_is_used_but_its_key_goes_nowhere_else(load):
    assert load(BEACON_BASE_URL=LOCAL, BEACON_MODEL="m", BEACON_API_KEY="b").endpoint.key == "b"
    assert load(LIVE_MEMORY_MODEL="small").endpoint == Endpoint("openai", "small", LOCAL, "b")
    assert load(LIVE_MEMORY_BASE_URL="http://127.0.0.1:2/v1").endpoint.key is None
    assert load(LIVE_MEMORY_PROVIDER="anthropic", LIVE_MEMORY_BASE_URL="").endpoint.key is None


def test_the_file_comes_after_the_variables(load, home):
    saved = {"provider": "openai", "base_url": LOCAL, "model": "saved", "api_key": "f", "port": 1}
    write(home, {"memory/config.json": "\ufeff" + json.dumps(saved)})
    assert load().endpoint == Endpoint("openai", "saved", LOCAL, "f")
    assert load(LIVE_MEMORY_MODEL="m", OPENAI_API_KEY="o").endpoint == Endpoint("openai", "m", LOCAL, "o")
    write(home, {"memory/config.json": "[]"})
    with pytest.raises(InvalidInput, match=r"config\.json"):
        load()
    write(home, {"memory/config.json": '{"format": 2}'})
    with pytest.raises(StorageError, match="upgrade Beacon"):
        load()


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("COMPACTION_FLOOR", "0.85", "must be below"),
        ("PRICE_INPUT", "1", "set both"),
        ("OPENAI_EXTRA_BODY", "{", "extra_body"),
        ("PORT", "many", "port"),
        ("PROVIDER", "other", "provider"),
    ],
)
def test_bad_values_are_refused(load, name, value, cause):
    with pytest.raises(InvalidInput, match=cause):
        load(**{f"LIVE_MEMORY_{name}": value})

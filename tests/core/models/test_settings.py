import pytest

from beacon.core.errors import InvalidInput
from beacon.core.models.settings import ANTHROPIC_URL, LEMONADE_URL, LOCAL_MODEL, OPENAI_URL, Endpoint, ModelSettings


@pytest.fixture(autouse=True)
def other_programs_keys(home, monkeypatch):
    for vendor in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{vendor}_API_KEY", f"{vendor}-key")
        monkeypatch.delenv(f"{vendor}_BASE_URL", raising=False)


def test_another_programs_key_selects_nothing():
    settings = ModelSettings.load()
    assert not settings.names_a_model
    assert settings.endpoint == Endpoint("openai", LOCAL_MODEL, LEMONADE_URL, key=None)


@pytest.mark.parametrize(
    ("variable", "url", "key"),
    [("BEACON_USE_OPENAI", OPENAI_URL, "OPENAI-key"), ("BEACON_USE_CLAUDE", ANTHROPIC_URL, "ANTHROPIC-key")],
)
def test_opting_in_uses_the_service_and_its_key(monkeypatch, variable, url, key):
    monkeypatch.setenv(variable, "1")
    endpoint = ModelSettings.load().endpoint
    assert (endpoint.url, endpoint.key) == (url, key)
    assert key not in f"{endpoint} {endpoint!r}"


@pytest.mark.parametrize("choice", [{"use_openai": True}, {"provider": "anthropic"}, {"provider": "openai"}])
def test_a_vendors_key_never_goes_to_another_server(choice):
    assert ModelSettings.load(base_url="http://127.0.0.1:9", **choice).endpoint.key is None


@pytest.mark.parametrize("typed", ["", "/", "/v1", "/v1/ ", "/v1/chat/completions"])
def test_an_address_is_taken_as_people_paste_it(typed):
    assert ModelSettings.load(base_url=f"http://127.0.0.1:9{typed}").endpoint.url == "http://127.0.0.1:9/v1"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"base_url": "localhost:11434"}, "such as http"),
        ({"base_url": "http://127.0.0.1:port"}, "base_url"),
        *[({"base_url": url}, "such as http") for url in ("http://1.2.3.999", "http://127.0.0.1/\0")],
        ({"base_url": "http://me:secret@127.0.0.1"}, "BEACON_API_KEY"),
        ({"api_key": "secret\u200b"}, "copy it again"),
        ({"use_openai": True, "use_claude": True}, "set one"),
        ({"use_claude": True, "provider": "openai"}, "set one"),
    ],
)
def test_bad_settings_name_the_cause_and_no_secret(settings, cause):
    with pytest.raises(InvalidInput, match=cause) as raised:
        ModelSettings.load(**settings)
    assert "secret" not in str(raised.value)


def test_a_vendors_own_address_is_checked_only_where_it_is_used(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://[")
    assert ModelSettings.load(use_claude=True).endpoint.url == ANTHROPIC_URL
    with pytest.raises(InvalidInput, match="OPENAI_BASE_URL is not a web address"):
        ModelSettings.load(use_openai=True)

"""Which model writes, if any. The first of these wins: the settings page, Beacon's own set-up, `MODEL`, a
provider's key variable, Ollama."""

import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import httpx2
from pydantic import SecretStr, ValidationError

from beacon.air.preferences import DEFAULT_MODEL, ModelChoice, Saved
from beacon.air.settings import Settings
from beacon.core.errors import InvalidInput, describe
from beacon.core.models.model import Model
from beacon.core.models.settings import ANTHROPIC_URL, OPENAI_URL, ModelSettings

PROBE_TIMEOUT_S, PROBE_AGAIN_S = 1.0, 60.0


class _Service(NamedTuple):
    model: str
    url: str = ""
    key_variable: str = ""
    url_variable: str = ""


_SERVICES: Mapping[str, _Service] = {
    "groq": _Service(DEFAULT_MODEL, "https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    "gemini": _Service("gemini-2.5-flash", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    "openai": _Service("gpt-4o-mini", OPENAI_URL, "OPENAI_API_KEY", "OPENAI_BASE_URL"),
    "claude": _Service("claude-haiku-4-5", ANTHROPIC_URL, "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "ollama": _Service("llama3.2", url_variable="OLLAMA_BASE_URL"),
}
_OTHER_NAMES = {"anthropic": "claude", "google": "gemini", "ollama_chat": "ollama"}


class NoKey(InvalidInput):
    """A service that needs a key was chosen without one."""


@dataclass(frozen=True)
class Choice:
    """A model, and what chose it."""

    provider: str
    source: str
    settings: ModelSettings = field(repr=False)

    @property
    def name(self) -> str:
        """The model's id."""
        return self.settings.endpoint.model


class Providers:
    """Chooses anew for each reply, so that a key from the settings page holds at once."""

    def __init__(self, settings: Settings, http: httpx2.Client, clock: Callable[[], float]) -> None:
        self._settings = settings
        self._http = http
        self._clock = clock
        self._lock = threading.Lock()
        self._model: Model | None = None
        self._probe: tuple[float, bool] | None = None

    def choose(self, saved: Saved) -> Choice | None:
        """The model to use."""
        if self._settings.air_engine == "template":
            return None
        if saved.api_key or saved.base_url or saved.provider.lower() == "ollama":
            return self.named(saved, saved.api_key)
        if self._settings.names_a_model:
            return Choice(self._settings.endpoint.provider, "BEACON_*", self._settings)
        if named := os.environ.get("MODEL", "").strip():
            return self._from_environment(*_split(named), "MODEL")
        for provider in ("groq", "gemini", "openai"):
            if os.environ.get(variable := _SERVICES[provider].key_variable):
                return self._from_environment(provider, "", variable)
        if os.environ.get("OLLAMA_BASE_URL"):
            return self._from_environment("ollama", "", "OLLAMA_BASE_URL")
        return self._from_environment("ollama", "", "a running Ollama") if self._ollama_answers() else None

    def named(self, choice: ModelChoice, key: str) -> Choice:
        """The model that the settings page names."""
        provider = _OTHER_NAMES.get(choice.provider.lower(), choice.provider.lower())
        if provider not in _SERVICES and not choice.base_url:
            raise InvalidInput(
                f"no provider is called {choice.provider!r}: choose {', '.join(_SERVICES)} or give a URL"
            )
        # The contract fills an omitted model with Groq's, whichever provider is named.
        left_out = choice.model == DEFAULT_MODEL and provider in _SERVICES
        model = "" if left_out else choice.model.removeprefix(f"{provider}/")
        return self._choice(provider, model, choice.base_url, key, "settings")

    def model(self, choice: Choice) -> Model:
        """Its connection, which stays open for the next reply, until another model is chosen."""
        with self._lock:
            if not self._model or self._model.endpoint != choice.settings.endpoint:
                self.close()
                self._model = Model(choice.settings)
            return self._model

    def close(self) -> None:
        """End the requests under way."""
        if self._model:
            self._model.close()

    def _from_environment(self, provider: str, model: str, source: str) -> Choice:
        return self._choice(provider, model, "", os.environ.get(_SERVICES[provider].key_variable, ""), source)

    def _choice(self, provider: str, model: str, url: str, key: str, source: str) -> Choice:
        service = _SERVICES.get(provider, _Service("default"))
        if service.key_variable and not key and url.rstrip("/") in ("", service.url):
            raise NoKey(f"{provider} needs a key: give one in the settings, or set {service.key_variable}")
        if provider == "ollama":
            model = model or os.environ.get("OLLAMA_MODEL", "")
        try:
            # Each is given, even if empty, so that no BEACON_* variable sends its key to another service.
            settings = ModelSettings(
                home=self._settings.home,
                provider="anthropic" if provider == "claude" else "openai",
                use_openai=False,
                use_claude=False,
                model=model or service.model,
                base_url=url
                or os.environ.get(service.url_variable)
                or service.url
                or str(self._settings.air_ollama_url),
                api_key=SecretStr(key),
            )
        except ValidationError as error:
            where = "on the settings page" if source == "settings" else f"for the model that {source} chose"
            raise InvalidInput(f"bad value {where}: {describe(error.errors())}") from None
        return Choice(provider, source, settings)

    def _ollama_answers(self) -> bool:
        if self._probe is None or abs(self._clock() - self._probe[0]) > PROBE_AGAIN_S:
            url = f"{str(self._settings.air_ollama_url).rstrip('/')}/api/tags"
            try:
                with self._http.stream("GET", url, timeout=PROBE_TIMEOUT_S) as reply:
                    self._probe = self._clock(), reply.is_success
            except httpx2.HTTPError:
                self._probe = self._clock(), False
        return self._probe[1]


def _split(named: str) -> tuple[str, str]:
    """`MODEL` is `PROVIDER/NAME`, or a name that tells its provider."""
    prefix, _, name = named.partition("/")
    if name and (provider := _OTHER_NAMES.get(prefix, prefix)) in _SERVICES:
        return provider, name
    return next((provider for provider in ("claude", "gemini") if named.startswith(provider)), "openai"), named

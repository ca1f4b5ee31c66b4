"""Which model to use, and how."""

import os
from dataclasses import dataclass, field
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator, model_validator

from beacon.core.network import host_of
from beacon.core.settings import AppSettings

Provider = Literal["openai", "anthropic", "claude-cli"]

LEMONADE_URL = "http://127.0.0.1:13305/api/v1"
OPENAI_URL = "https://api.openai.com/v1"
ANTHROPIC_URL = "https://api.anthropic.com"
LOCAL_MODEL = "Qwen3-4B-Instruct-2507-GGUF"


@dataclass(frozen=True)
class Endpoint:
    """Where a model is. The `claude` program has no `url`."""

    provider: Provider
    model: str
    url: str = ""
    key: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"{self.model} at {self.url}" if self.url else f"{self.model} through the claude program"


class ModelSettings(AppSettings):
    """The settings of an app that can use a model."""

    provider: Provider | None = None
    """`openai` for any compatible server (the default), `anthropic` for the Messages API, or `claude-cli`."""
    base_url: str | None = None
    """The model server. Default, once a model is asked for: Lemonade on this machine."""
    model: str | None = None
    """The model's name on that server."""
    api_key: SecretStr | None = None
    """The server's key, if it needs one."""
    use_openai: bool = False
    """Use OpenAI's service, with `OPENAI_API_KEY`."""
    use_claude: bool = False
    """Use Anthropic's service, with `ANTHROPIC_API_KEY`."""
    ctx_size: int = Field(32768, ge=512)
    """The context size asked of Lemonade, in tokens."""
    thinking: bool = False
    """Let the model think before it answers."""
    max_output_tokens: int = Field(2048, ge=1)
    """The cap on each reply, thinking included."""
    model_retries: int = Field(2, ge=0, le=10)
    """How often a request is sent again after a lost connection, a 429 or a 5xx."""
    otel_endpoint: str | None = None
    """An OpenTelemetry collector (OTLP over HTTP) for a span per model request. Spans hold no text."""

    @property
    def names_a_model(self) -> bool:
        """Whether the user has asked for a model. Another program's key variable never does."""
        return any((self.provider, self.base_url, self.model, self.use_openai, self.use_claude))

    @property
    def endpoint(self) -> Endpoint:
        """The model that these settings come to."""
        key = self.api_key.get_secret_value() if self.api_key else None
        if self.provider == "claude-cli":
            return Endpoint("claude-cli", self.model or "sonnet")
        if self.provider == "anthropic" or self.use_claude:
            url, key = self._service("ANTHROPIC", ANTHROPIC_URL, key)
            return Endpoint("anthropic", self.model or "claude-haiku-4-5", url.removesuffix("/v1"), key)
        if self.use_openai:
            url, key = self._service("OPENAI", OPENAI_URL, key)
            return Endpoint("openai", self.model or "gpt-5.4-mini", _with_path(url), key)
        return Endpoint("openai", self.model or LOCAL_MODEL, _with_path(self.base_url or LEMONADE_URL), key)

    def _service(self, vendor: str, official_url: str, key: str | None) -> tuple[str, str | None]:
        """A vendor's own key goes only where that vendor's own tools would send it."""
        usual = (os.environ.get(f"{vendor}_BASE_URL") or official_url).rstrip("/")
        if self.base_url and self.base_url.removesuffix("/v1") != usual.removesuffix("/v1"):
            return self.base_url, key
        return usual, key or os.environ.get(f"{vendor}_API_KEY")

    @field_validator("base_url", "otel_endpoint")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url.strip())
        if not host_of(parts.geturl()):
            raise ValueError("should be an address such as http://127.0.0.1:11434/v1")
        if parts.username or parts.query:
            raise ValueError("should hold no user name, password or query: a key goes in BEACON_API_KEY")
        return parts.geturl().rstrip("/").removesuffix("/chat/completions")

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("holds a character that no key has: copy it again")
        return SecretStr(text) if text else None

    @model_validator(mode="after")
    def _one_service(self) -> Self:
        if self.use_openai and (self.use_claude or self.provider not in (None, "openai")):
            raise ValueError("BEACON_USE_OPENAI contradicts BEACON_USE_CLAUDE or BEACON_PROVIDER: set one")
        if self.use_claude and self.provider == "openai":
            raise ValueError("BEACON_USE_CLAUDE contradicts BEACON_PROVIDER=openai: set one")
        return self

    @model_validator(mode="after")
    def _vendors_address(self) -> Self:
        vendors = {"OPENAI": self.use_openai, "ANTHROPIC": self.use_claude or self.provider == "anthropic"}
        for variable in (f"{vendor}_BASE_URL" for vendor, chosen in vendors.items() if chosen and not self.base_url):
            if (url := os.environ.get(variable)) and not host_of(url):
                raise ValueError(f"{variable} is not a web address: correct it or unset it")
        return self


def _with_path(url: str) -> str:
    return url if urlsplit(url).path else f"{url}/v1"

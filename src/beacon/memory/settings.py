"""The settings of `beacon memory`: Beacon's own, under those that are written for Live Memory."""

import json
import os
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator, model_validator

from beacon.core.errors import InvalidInput, StorageError
from beacon.core.files import read_text, write_private
from beacon.core.models.settings import ANTHROPIC_URL, OPENAI_URL, ModelSettings
from beacon.core.parsing import parse_json

PREFIX = "LIVE_MEMORY_"
CONFIG_FORMAT = 1
MAX_CONFIG_BYTES = 1 << 20
MODEL_KEYS = ("provider", "base_url", "model", "api_key")


class MemorySettings(ModelSettings):
    """Each `BEACON_MEMORY_X` may also be given as `LIVE_MEMORY_X`, which wins."""

    memory_data_dir: Path | None = None
    """Where indexes and memories are kept. Default: `memory` in the home folder. `CLAUDE_PLUGIN_DATA` wins."""
    memory_host: str = "127.0.0.1"
    """The loopback address to listen on."""
    memory_port: int = Field(7711, ge=0, le=65535)
    """The port to listen on."""
    memory_token: SecretStr | None = None
    """If set, every request but `/health` needs `Authorization: Bearer` with it. For machines with several users."""
    memory_embeddings: bool = True
    """Rank by meaning as well as by words. Off, the embedding model is neither fetched nor loaded."""
    memory_openai_extra_body: dict[str, Any] = {}
    """JSON to merge into requests to an OpenAI-compatible server. A value `__auto__` becomes a fresh id."""
    memory_max_context_tokens: int = Field(128_000, ge=256)
    """The most that a request may hold, counted as four characters a token. A server's smaller context wins."""
    memory_compaction_threshold: float = Field(0.85, gt=0, le=1)
    """The share of the context at which compaction starts."""
    memory_compaction_floor: float = Field(0.6, gt=0, le=1)
    """The share of the context at which it stops."""
    memory_distill_min_interval_s: float = Field(60, ge=0)
    """So soon after observed files were summarised, further ones are dropped with no summary."""
    memory_dirtree_fraction: float = Field(0.1, ge=0, le=0.5)
    """The share of the context that the list of files may take."""
    memory_max_iterations: int = Field(25, ge=1)
    """The most model turns for one question."""
    memory_default_timeout_s: float = Field(90, gt=0)
    """The time for a question that names none."""
    memory_max_answer_tokens: int = Field(4096, ge=1)
    """The cap on an answer that names none."""
    memory_force_explore_when_cold: bool = True
    """Refuse, once, an answer that rests on nothing that the model was shown."""
    memory_async_tools: bool = False
    """Offer `ask_live_memory_submit` and `ask_live_memory_result`."""
    memory_concurrency: Literal["parallel", "serial"] = "parallel"
    """Whether a workspace answers several questions at once."""
    memory_max_parallel_queries: int = Field(4, ge=1)
    """How many, if so."""
    memory_max_queue_size: int = Field(100, ge=1)
    """The most questions of a workspace that may be running or waiting."""
    memory_passive_ingestion: bool = True
    """Show the model the files that the calling agent reads and edits."""
    memory_passive_max_file_bytes: int = Field(262_144, ge=0)
    """The largest such file."""
    memory_canonicalize_workspace: bool = True
    """Take `cwd` up to the root of its git repository."""
    memory_repo_root_mode: Literal["nearest", "outermost"] = "nearest"
    """Which root, where one repository lies in another."""
    memory_keep_warm: bool = False
    """Hold the provider's prompt cache with one-token requests between questions."""
    memory_keep_warm_interval_s: float | None = Field(None, gt=0)
    """The time between them. Default: 240, or 21600 for DeepSeek."""
    memory_keep_warm_max_idle_s: float = Field(1800, ge=0)
    """They stop this long after the last question."""
    memory_price_input: float | None = Field(None, ge=0)
    """Dollars for a million input tokens. Default: the model's list price, else 1; with no key, 0."""
    memory_price_output: float | None = Field(None, ge=0)
    """Dollars for a million output tokens. Default: the model's list price, else 5; with no key, 0."""
    memory_price_cache_read_mult: float = Field(0.1, ge=0)
    """The price of a token read from the cache, as a multiple of the input price."""
    memory_price_cache_write_mult: float = Field(1.25, ge=0)
    """The same for a token written to the cache."""
    memory_log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"] = "INFO"
    """How much the server logs, on stderr."""
    memory_log_file: Path | None = None
    """A file to log to as well."""
    memory_log_max_bytes: int = Field(10 << 20, ge=0)
    """The size at which that file is rotated."""
    memory_log_backups: int = Field(5, ge=0)
    """How many rotated files are kept."""

    @classmethod
    def load(cls, **flags: Any) -> Self:
        """A flag, then `LIVE_MEMORY_*`, then `config.json` for the model, then Beacon's usual sources."""
        given = cls._from_live_memory() | {name: value for name, value in flags.items() if value is not None}
        plain = super().load(**given)
        if given.keys() & MODEL_KEYS:
            return plain
        asked = {key: value for key in MODEL_KEYS if (value := _variable(key))}
        chosen = plain.saved_model() | asked
        if plain.names_a_model and "provider" not in chosen:
            # Beacon's key is for Beacon's server.
            chosen = {"api_key": ""} | chosen if "base_url" in chosen else chosen
        elif chosen:
            chosen = _whole_model(chosen, plain) | asked
        return super().load(**given | chosen)

    @property
    def data(self) -> Path:
        """The folder of indexes and memories."""
        return (self.memory_data_dir or self.home / "memory").expanduser()

    @property
    def keep_warm_interval_s(self) -> float:
        """DeepSeek keeps a cached prompt for hours, and the others for five minutes."""
        return self.memory_keep_warm_interval_s or (21_600 if _is_deepseek(self.base_url) else 240)

    @property
    def url(self) -> str:
        """The root of the HTTP server."""
        host = self.memory_host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.memory_port}"

    def saved_model(self) -> dict[str, str]:
        """What `config.json` says of the model. Live Memory's own file names no format, and has the first."""
        path = self.data / "config.json"
        saved = parse_json(read_text(path, MAX_CONFIG_BYTES), str(path)) if path.exists() else {}
        if not isinstance(saved, dict):
            raise InvalidInput(f"{path} does not hold a JSON object: correct it or delete it")
        if saved.get("format", CONFIG_FORMAT) != CONFIG_FORMAT:
            raise StorageError(f"{path} has a format newer than this release's {CONFIG_FORMAT}: upgrade Beacon")
        return {key: str(saved[key]).strip() for key in MODEL_KEYS if saved.get(key)}

    def save_model(self, values: dict[str, str]) -> None:
        """Change `config.json`. An empty value removes its key."""
        if unknown := values.keys() - MODEL_KEYS:
            raise InvalidInput(f"cannot set {', '.join(sorted(unknown))}: the keys are {', '.join(MODEL_KEYS)}")
        saved = {key: value for key, value in (self.saved_model() | values).items() if value}
        ModelSettings.load(use_openai=False, use_claude=False, **saved)
        write_private(self.data / "config.json", json.dumps({"format": CONFIG_FORMAT, **saved}, indent=2).encode())

    @classmethod
    def _from_live_memory(cls) -> dict[str, Any]:
        names = (name for name in cls.model_fields if name.startswith("memory_"))
        given = {name: value for name in names if (value := _variable(name.removeprefix("memory_")))}
        if folder := os.environ.get("CLAUDE_PLUGIN_DATA"):
            given["memory_data_dir"] = folder
        return given

    @field_validator("memory_openai_extra_body", mode="before")
    @classmethod
    def _from_json(cls, body: object) -> object:
        return json.loads(body) if isinstance(body, str) else body

    @field_validator("memory_log_level", mode="before")
    @classmethod
    def _in_capitals(cls, level: object) -> str:
        return str(level).upper()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.memory_compaction_floor >= self.memory_compaction_threshold:
            raise ValueError(
                "COMPACTION_FLOOR must be below COMPACTION_THRESHOLD, or every question would compact and spoil the "
                "prompt cache"
            )
        if (self.memory_price_input is None) != (self.memory_price_output is None):
            raise ValueError("set both PRICE_INPUT and PRICE_OUTPUT, or neither")
        return self


def _variable(name: str) -> str:
    return os.environ.get(PREFIX + name.upper(), "").strip()


def _is_deepseek(url: str | None) -> bool:
    return f".{urlsplit(url or '').hostname}".endswith(".deepseek.com")


def _whole_model(chosen: dict[str, Any], plain: ModelSettings) -> dict[str, Any]:
    """Fill in Live Memory's defaults, so that no address or key of Beacon's other model comes along."""
    whole: dict[str, Any] = {"provider": "anthropic", "model": "", "use_openai": False, "use_claude": False}
    variables = []
    if chosen.get("provider", "anthropic") == "anthropic":
        whole |= {"base_url": ANTHROPIC_URL, "model": "claude-haiku-4-5-20251001"}
        variables = ["ANTHROPIC_API_KEY"]
    elif chosen["provider"] == "openai":
        whole |= {"base_url": OPENAI_URL, "model": "gpt-4o-mini"}
        variables = ["DEEPSEEK_API_KEY"] * _is_deepseek(chosen.get("base_url")) + ["OPENAI_API_KEY"]
    keys = [*map(os.environ.get, variables), chosen.get("api_key"), None if plain.names_a_model else plain.api_key]
    return whole | chosen | {"api_key": next(filter(None, keys), "")}

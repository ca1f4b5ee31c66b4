"""What the routes and the commands report. In JSON the names are Live Memory's."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from beacon.memory.index.index import Status

Auth = Literal["api-key", "none"]


class Camel(BaseModel):
    """Its names are in camelCase."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


class ContextWindow(Camel):
    """How full a workspace's memory is."""

    used_tokens: int
    max_tokens: int
    fill_pct: float
    qa_messages: int
    file_contexts: int
    stale_file_contexts: int


class Totals(Camel):
    """What a workspace has done, and what that has cost."""

    last_compaction: int | None
    summaries_written: int
    questions_answered: int
    invocations: int
    keep_warms: int
    last_touch_at: float | None
    queue_depth: int
    cost_usd: float
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    context_window: ContextWindow
    index: Status | None


class _Serving(Camel):
    cwd: str
    model: str | None
    endpoint: str | None
    metered: bool
    auth: Auth
    concurrency: Literal["parallel", "serial"]
    uptime_seconds: int


class Stats(Totals, _Serving):
    """The model in use, and a workspace's totals."""


class Config(BaseModel):
    """The model in use, without its key."""

    provider: str | None
    model: str | None
    base_url: str | None
    auth: Auth
    metered: bool
    passive_ingestion: bool


class Cleared(BaseModel):
    """How many workspaces had something to forget."""

    scope: Literal["workspace", "all"]
    cwd: str | None = Field(None, exclude_if=lambda cwd: cwd is None)
    cleared: int

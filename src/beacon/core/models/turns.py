"""What goes to a model and what comes back, in terms that need no provider's library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from beacon.core.errors import BeaconError

Schema = dict[str, Any]
Fault = Literal["auth", "rate_limit", "connection", "unknown"]


class ModelError(BeaconError):
    """The model could not be reached, or gave no usable reply."""

    status = 502

    def __init__(self, message: str, kind: Fault = "unknown") -> None:
        super().__init__(message)
        self.kind = kind


@dataclass(frozen=True)
class Tool:
    """Something that a model may ask for. Whoever offers it runs it."""

    name: str
    description: str
    parameters: Schema


@dataclass(frozen=True)
class Brief:
    """What every request of one conversation has in common."""

    instructions: str
    tools: Sequence[Tool] = ()
    schema: Schema | None = None
    temperature: float | None = None
    """`None` leaves it to what suits the model."""
    earlier: Sequence[tuple[str, str]] = ()
    """Prompts and replies that come first. A provider that needs telling is told to cache them."""
    max_tokens: int | None = None
    """A cap on each reply in place of the settings' own. A reply that reaches it is `cut_off`, and is no error."""
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    """Added to each request to an OpenAI-compatible server."""


@dataclass(frozen=True)
class Call:
    """A model's request to run a tool."""

    id: str
    name: str
    arguments: dict[str, Any] | None
    """`None` if they were not a JSON object."""


@dataclass(frozen=True)
class Usage:
    """What has been spent."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    """Both kinds of cached token are among the `input_tokens`."""

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cache_read_tokens + other.cache_read_tokens,
            self.cache_write_tokens + other.cache_write_tokens,
        )


@dataclass(frozen=True)
class Turn:
    """One whole reply. It has text, calls or both, unless it was cut off."""

    text: str
    thinking: str
    calls: list[Call]
    usage: Usage
    cut_off: bool = False


def json_in(text: str) -> str:
    """A reply's JSON object, without the code fence or the words that models put around it."""
    start, end = text.find("{"), text.rfind("}")
    return text[start : end + 1] if 0 <= start < end else text

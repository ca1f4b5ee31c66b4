"""A question, and its answer with the account of how it was made."""

import math
import time
from dataclasses import dataclass, field

from pydantic import BaseModel

from beacon.core.errors import InvalidInput, TooLarge
from beacon.core.text import without_surrogates
from beacon.memory.settings import MemorySettings

MAX_QUESTION = 32_000
GRACE_S = 15.0
"""How long a model's turn may run past the timeout."""


def checked(text: str) -> str:
    """A question or a search's query, fit to use."""
    if not text.strip():
        raise InvalidInput("the question is blank: say what you want to know")
    if len(text) > MAX_QUESTION:
        raise TooLarge(f"the question is longer than {MAX_QUESTION:,} characters: name a file in place of pasting it")
    return without_surrogates(text.strip())


@dataclass(frozen=True)
class Question:
    """What was asked, with its budgets."""

    text: str
    timeout_s: float
    max_tokens: int
    asked_at: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, text: str, timeout_s: float, max_tokens: int, settings: MemorySettings) -> "Question":
        """A budget of 0 is the default, and any other is brought into range."""
        if math.isnan(timeout_s):
            raise InvalidInput("the timeout is not a number: give seconds, or 0 for the default")
        return cls(
            checked(text),
            min(max(timeout_s or settings.memory_default_timeout_s, 5), 1800),
            min(max(max_tokens or settings.memory_max_answer_tokens, 256), 32_000),
        )

    @property
    def left_s(self) -> float:
        """The time to the timeout. Waiting in the queue counts."""
        return self.asked_at + self.timeout_s - time.monotonic()


class Answer(BaseModel):
    """`str()` gives what the MCP tool returns."""

    answer: str = ""
    model: str | None = None
    """`None` if the answer is excerpts."""
    latency_s: float = 0
    input_tokens: int = 0
    output_tokens: int = 0
    tool_calls: int = 0
    files_read: int = 0
    cost_usd: float = 0
    context_tokens: int = 0
    max_context_tokens: int = 1
    qa_messages: int = 0
    file_contexts: int = 0
    timed_out: bool = False
    cut_off: bool = False
    bad_citations: list[str] = []

    def __str__(self) -> str:
        used, limit = self.context_tokens, self.max_context_tokens
        trailer = (
            f"[live-memory] model={self.model or 'none'} latency={self.latency_s:.2f}s "
            f"tokens={self.input_tokens + self.output_tokens}(in={self.input_tokens},out={self.output_tokens}) "
            f"tool_calls={self.tool_calls} files_read={self.files_read} cost=${self.cost_usd:.4f} "
            f"context={used}/{limit}({used / limit:.1%}) qa_msgs={self.qa_messages} file_ctx={self.file_contexts}"
        )
        if self.timed_out:
            return f"[partial — soft timeout reached]\n{self.answer}\n\n---\n{trailer} timed_out=true"
        return f"{self.answer}\n\n---\n{trailer}"

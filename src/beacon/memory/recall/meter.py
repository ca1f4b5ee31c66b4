"""Requests to the model, and what they cost."""

import math
import time
import uuid
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from beacon.core.models.model import Chat, Model
from beacon.core.models.turns import Tool, Usage
from beacon.memory.settings import MemorySettings

UNKNOWN_PRICES = (1.0, 5.0)
CONTEXT_KEPT_S = 60


class MeteredModel:
    """The configured model, with its prices."""

    def __init__(self, settings: MemorySettings) -> None:
        self.model = Model(settings)
        self.name = settings.endpoint.model
        self.metered = bool(settings.endpoint.key) or settings.memory_price_input is not None
        """A local server or a subscription charges nothing by the token."""
        self._settings = settings
        self._context: int | None = None
        self._context_at = -math.inf

    def context(self, timeout_s: float) -> int | None:
        """The tokens that the server gives the model, where it tells. A server can be restarted with another size."""
        if time.monotonic() - self._context_at > CONTEXT_KEPT_S:
            self._context, self._context_at = self.model.context(timeout_s), time.monotonic()
        return self._context

    def chat(
        self,
        instructions: str,
        max_tokens: int,
        timeout_s: float,
        tools: Sequence[Tool] = (),
        earlier: Sequence[tuple[str, str]] = (),
    ) -> Chat:
        """A new conversation."""
        extra = _with_ids(self._settings.memory_openai_extra_body)
        return Chat(
            self.model, instructions, tools, timeout_s, earlier=earlier, max_tokens=max_tokens, extra_body=extra
        )

    def cost(self, usage: Usage) -> float:
        """In dollars."""
        if not self.metered:
            return 0.0
        settings, (price_in, price_out) = self._settings, self._prices
        read = (
            usage.input_tokens
            + usage.cache_read_tokens * (settings.memory_price_cache_read_mult - 1)
            + usage.cache_write_tokens * (settings.memory_price_cache_write_mult - 1)
        )
        return (read * price_in + usage.output_tokens * price_out) / 1e6

    @cached_property
    def _prices(self) -> tuple[float, float]:
        """Of a million tokens in and out."""
        import genai_prices

        price_in, price_out = self._settings.memory_price_input, self._settings.memory_price_output
        if price_in is not None and price_out is not None:
            return price_in, price_out
        try:
            listed = genai_prices.calc_price(genai_prices.Usage(input_tokens=1000, output_tokens=1000), self.name)
        except LookupError:
            return UNKNOWN_PRICES
        return float(listed.input_price * 1000), float(listed.output_price * 1000)


def _with_ids(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_ids(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_ids(inner) for inner in value]
    return uuid.uuid4().hex if value == "__auto__" else value

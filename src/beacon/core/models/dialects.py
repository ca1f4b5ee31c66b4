"""The words that each OpenAI-compatible server wants for sampling and for thinking."""

from collections.abc import Mapping
from typing import Any

from beacon.core.models.servers import Kind

_SWITCHES: Mapping[Kind, tuple[str, ...]] = {
    "lemonade": ("enable_thinking", "chat_template_kwargs"),
    "ollama": ("reasoning_effort",),
    "llama-server": ("chat_template_kwargs",),
    "other": ("enable_thinking", "chat_template_kwargs", "reasoning_effort"),
}


def extra_body(kind: Kind, model: str, thinking: bool, temperature: float | None) -> dict[str, Any]:
    """What to add to each request."""
    if kind == "openai":
        return {}  # pydantic-ai knows which of OpenAI's own models take what.
    switches = {
        "enable_thinking": thinking,
        "chat_template_kwargs": {"enable_thinking": thinking},
        "reasoning_effort": "medium" if thinking else "none",
    }
    asked = {} if temperature is None else {"temperature": temperature}
    return _sampling(model, thinking) | asked | {name: switches[name] for name in _SWITCHES[kind]}


def _sampling(model: str, thinking: bool) -> dict[str, float]:
    if "qwen" not in model.lower():
        return {"temperature": 0}
    # From Qwen's model cards, which warn that greedy decoding makes these models repeat themselves.
    temperature, top_p = (0.6, 0.95) if thinking or "thinking" in model.lower() else (0.7, 0.8)
    return {"temperature": temperature, "top_p": top_p, "top_k": 20, "min_p": 0}

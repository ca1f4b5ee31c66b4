"""The labelled messages."""

import time
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel

from beacon.core.models.turns import ModelError
from beacon.field.eval.scorecard import Case
from beacon.field.eval.scoring import Label, faults
from beacon.field.forms import Fields

CORPUS = Path(__file__).parent / "corpus"

Read = Callable[[str], list[tuple[str, Fields]]]
"""Reads a message with no stored context, into each record's kind and fields."""


class Message(BaseModel):
    """A fictional, model-labelled message."""

    id: str
    category: str
    text: str
    expect: list[Label]


def load_messages() -> list[Message]:
    """The whole corpus."""
    lines = (line for path in sorted(CORPUS.glob("*.jsonl")) for line in path.read_bytes().splitlines())
    return [Message.model_validate_json(line) for line in lines if line.strip()]


def score_message(message: Message, read: Read) -> Case:
    """Read one message and compare."""
    started = time.perf_counter()
    try:
        records, failure = read(message.text), []
    except ModelError as error:
        records, failure = [], [f"the model failed: {error}"]
    ms = round((time.perf_counter() - started) * 1000, 2)
    found = faults(message.expect, records)
    critical = any(fault.critical for fault in found)
    return Case(id=message.id, category=message.category, faults=[*failure, *map(str, found)], critical=critical, ms=ms)

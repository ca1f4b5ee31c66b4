"""What reading a message gives."""

from dataclasses import dataclass, field
from typing import Any, Literal

Span = tuple[int, int]
"""`[start, end)` in code points."""


@dataclass
class Draft:
    """A record as the message states it, before the forms have checked it."""

    kind: str
    fields: dict[str, Any] = field(default_factory=dict)
    evidence: dict[str, list[Span]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    uncounted: dict[str, list[Span]] = field(default_factory=dict)
    """A precedence, patient type or status that covers all patients, where the message does not say how many."""


@dataclass(frozen=True)
class Reference:
    """Words that are about an earlier message: "correction to my last", "cancel the MEDEVAC", "check fire"."""

    act: Literal["amends", "cancels", "reinstates", "check_fire"]
    span: Span
    kind: str | None = None
    unit: str | None = None


@dataclass
class Reading:
    """Everything found in one message."""

    records: list[Draft] = field(default_factory=list)
    unread: list[Span] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    sender: str | None = None
    fragment: Draft | None = None
    """In a message with no record, what it would change in an earlier one."""
    warnings: list[str] = field(default_factory=list)
    """Which limit left part of the message unread."""

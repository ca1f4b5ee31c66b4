"""Reads marked-up messages, as MARKUP.md describes them."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from beacon.field.reader.labels import ACTS, ROLES, TOPICS

MESSAGES = Path(__file__).parent / "messages"
_SPAN = re.compile(r"\{([^{}|]+)\|(\w+)(?::(\w+))? ?([a-z]*\d*|-)\}")


@dataclass(frozen=True)
class Part:
    """A stretch of a message; `role` is empty between spans, and `records` is empty for a void span."""

    text: str
    role: str = ""
    supply_class: str = ""
    records: frozenset[int] = frozenset()
    groups: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Message:
    """The topic of each record, and the text."""

    topics: tuple[str, ...]
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    def asserted(self, *roles: str) -> list[Part]:
        return [part for part in self.parts if part.role in roles and part.records]


def parse(line: str) -> Message:
    """One line of markup. Raises ValueError where it breaks the format."""
    head, found, body = line.partition(" :: ")
    topics = () if head == "none" else tuple(head.split())
    if not found or not set(topics) <= set(TOPICS):
        raise ValueError("the line must start with its records and ' :: '")
    body = body.replace("\\n", "\n").replace("\\t", "\t")
    parts: list[Part] = []
    end = 0
    for span in _SPAN.finditer(body):
        words, role, supply_class, ids = span.groups("")
        records = frozenset(ord(letter) - ord("a") for letter in ids if letter.isalpha()) or range(len(topics))
        void = ids == "-" or not topics or role in ACTS
        if role not in ROLES or not (void or max(records) < len(topics)):
            raise ValueError(f"{span[0]} has an unknown label or record")
        groups = frozenset(filter(str.isdigit, ids))
        parts += [
            Part(body[end : span.start()]),
            Part(words, role, supply_class, frozenset(() if void else records), groups),
        ]
        end = span.end()
    return Message(topics, tuple(part for part in (*parts, Part(body[end:])) if part.text))


def load(folder: Path = MESSAGES) -> Iterator[Message]:
    """Every message in a folder."""
    for path in sorted(folder.glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
            if line.strip() and not line.startswith("#"):
                try:
                    yield parse(line)
                except ValueError as error:
                    raise ValueError(f"{path}:{number}: {error}") from None


def is_held_out(message: Message) -> bool:
    """One message in twenty, the same ones however the files grow."""
    return zlib.crc32(message.text.encode()) % 20 == 0

"""Single facts, which take no side until a claim is made."""

import hashlib
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self
from uuid import uuid4

from pydantic import BaseModel, Field, FiniteFloat, WithJsonSchema, field_validator, model_validator

from beacon.core.errors import NotFound, TooLarge
from beacon.core.text import composed, without_surrogates

MAX_BYTES = 280
MAX_OBSERVATIONS = 100_000

# OpenAPI's `date-time` needs a zone, which a diary does not give.
Time = Annotated[datetime, WithJsonSchema({"type": "string", "title": "ISO 8601, zone optional"}, "serialization")]


def now() -> datetime:
    """The present, in UTC."""
    return datetime.now(UTC)


def new_id() -> str:
    """A random UUID."""
    return str(uuid4())


def tidied(text: str) -> str:
    """One line with single spaces, so that the same words have the same digest however they were saved."""
    return " ".join(composed(without_surrogates(text).replace("\ufeff", "").replace("\u200b", "")).split())


def require_room(count: int, holder: str) -> None:
    """Refuse more observations than a profile can hold."""
    if count > MAX_OBSERVATIONS:
        raise TooLarge(f"{holder} has more than the limit of {MAX_OBSERVATIONS:,} observations: split it")


def start_of(text: str, size: int = MAX_BYTES) -> str:
    """As many whole words as fit in `size` bytes, or as many letters if the first word is longer."""
    if len(data := text.encode()) <= size:
        return text
    words = data[: size + 1].rpartition(b" ")[0]
    return (words or data[:size]).decode(errors="ignore")


def digest_of(*parts: str) -> str:
    """The SHA-256 of some texts."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()


class Observation(BaseModel):
    """One fact. Content over 280 bytes is cut at a word."""

    id: str = Field(default_factory=new_id)
    content: str
    source_id: str = ""
    timestamp: Time = Field(default_factory=now)
    context: str | None = None
    """The part of life that it belongs to, such as `work`."""
    label: str | None = None
    """The tendency that a person sees in it, or `tendency:con` if it goes against one. No judge is shown this."""
    rulings: dict[str, Literal["struck", "pro", "con"]] = {}
    """By claim, where the user has overruled the judge."""
    embedding: list[FiniteFloat] | None = None
    """Kept for whoever made it. The arena makes its own, which it caches."""
    metadata: dict[str, Any] = {}

    @property
    def digest(self) -> str:
        """What duplicates have in common."""
        return digest_of(self.content)

    @field_validator("content")
    @classmethod
    def _one_short_line(cls, content: str) -> str:
        if not (content := tidied(content)):
            raise ValueError("an observation cannot be empty")
        return content if len(content.encode()) <= MAX_BYTES else start_of(content, MAX_BYTES - 3) + "…"

    @field_validator("source_id", mode="before")
    @classmethod
    def _named_or_not(cls, source: object) -> object:
        return tidied(source[:MAX_BYTES]) if isinstance(source, str) else source or ""

    @model_validator(mode="before")
    @classmethod
    def _label_in_parts(cls, given: object) -> object:
        if isinstance(given, dict) and ("tendency" in given or "position" in given) and (label := _label_in(given)):
            return given | {"label": label}
        return given

    @model_validator(mode="after")
    def _tags(self) -> Self:
        """Files from elsewhere have no place for these two but the metadata. A label that was cleared stays so."""
        self.context = as_tag(self.context or self.metadata.get("context"))
        self.label = as_tag(self.label) if "label" in self.model_fields_set else _label_in(self.metadata)
        return self


def as_tag(value: object) -> str | None:
    """A context or a label, in one spelling."""
    text = unicodedata.normalize("NFKC", tidied(value[:MAX_BYTES])) if isinstance(value, str) else ""
    return text.casefold().rstrip(". ") or None


def label_of(tendency: object, position: object) -> str | None:
    """A label from its parts. An unknown position is kept in it, so that it is not taken for pro."""
    label, side = as_tag(tendency), as_tag(position)
    if not label or ":" in label or side in (None, "pro", "for"):
        return label
    return f"{label}:{'con' if side == 'against' else side}"


def _label_in(fields: dict[str, Any]) -> str | None:
    return label_of(fields.get("label") or fields.get("tendency"), fields.get("position"))


class ObservationStore:
    """Observations in the order of their arrival, each content once."""

    def __init__(self, observations: Iterable[Observation] = ()) -> None:
        self._by_id: dict[str, Observation] = {}
        self._by_digest: dict[str, Observation] = {}
        self.add_many(observations)

    def __len__(self) -> int:
        return len(self._by_id)

    def __iter__(self) -> Iterator[Observation]:
        return iter(self._by_id.values())

    def add(self, observation: Observation) -> bool:
        """Whether it was new. A duplicate hands its label and context to the one that is there."""
        if held := self._by_digest.get(digest := observation.digest):
            held.label = observation.label or held.label
            held.context = observation.context or held.context
            return False
        require_room(len(self) + 1, "the profile")
        if observation.id in self._by_id:  # Two files can each number their rows from 1.
            observation = observation.model_copy(update={"id": new_id()})
        self._by_id[observation.id] = self._by_digest[digest] = observation
        return True

    def add_many(self, observations: Iterable[Observation]) -> int:
        """How many were new."""
        return sum(map(self.add, observations))

    def remove(self, observation_id: str) -> None:
        """Take one out."""
        if observation_id not in self._by_id:
            raise NotFound(f"there is no observation {observation_id}")
        del self._by_digest[self._by_id.pop(observation_id).digest]

    def get(self, observation_id: str) -> Observation | None:
        """The one with this id."""
        return self._by_id.get(observation_id)

    def all(self) -> list[Observation]:
        """Every observation."""
        return list(self)

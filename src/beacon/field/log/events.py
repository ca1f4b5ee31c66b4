"""The event: immutable canonical bytes, identified by their hash, signed and numbered by their origin."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from nacl.exceptions import CryptoError
from nacl.signing import SigningKey, VerifyKey
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from beacon.core.errors import InvalidInput
from beacon.field.times import Instant

FORMAT: Literal[1] = 1
Counter = Annotated[int, Field(ge=0, lt=2**62)]


class BadEvent(InvalidInput):
    """Bytes that are not an event, or that their origin did not sign."""


class Envelope(BaseModel):
    """What every format, present or future, must carry for a node to keep and relay it."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    v: int
    origin: str = Field(pattern="^[0-9a-f]{64}$")
    """The Ed25519 public key that signed it."""
    n: Counter = Field(ge=1)


class Content(Envelope):
    """An event in this release's format."""

    v: Literal[1]
    type: str
    subject: str
    """The record, report or register that it is about."""
    at: Instant
    """By the author's clock. It is shown, and never used to order events."""
    by: str
    seen: Counter = 0
    """The subject's version as the author saw it: always more than in any event that the author had seen."""
    parents: list[str] = []
    """The ids of the subject's latest events as the author saw them."""
    data: dict[str, Any] = {}


@dataclass(frozen=True, slots=True)
class Event:
    """Signed bytes and what they say. `content` is `None` for a format that this release cannot read."""

    id: str
    origin: str
    number: int
    body: bytes
    signature: bytes
    content: Content | None

    @classmethod
    def sign(cls, key: SigningKey, content: Mapping[str, Any]) -> "Event":
        """Make an event from JSON values."""
        whole = {"v": FORMAT, **content, "origin": bytes(key.verify_key).hex()}
        body = json.dumps(whole, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False).encode()
        return cls.decode(body, key.sign(body).signature)

    @classmethod
    def decode(cls, body: bytes, signature: bytes) -> "Event":
        """Read stored bytes, without checking the signature."""
        content: Content | None
        try:
            envelope: Envelope = (content := Content.model_validate_json(body))
        except ValidationError:
            content = None
            try:
                envelope = Envelope.model_validate_json(body)
            except ValidationError:
                raise BadEvent("not an event: it lacks its format, origin or number") from None
        return cls(
            hashlib.blake2b(body, digest_size=16).hexdigest(), envelope.origin, envelope.n, body, signature, content
        )

    @classmethod
    def verified(cls, body: bytes, signature: bytes) -> "Event":
        """Read bytes from elsewhere, and check that their origin signed them."""
        event = cls.decode(body, signature)
        try:
            VerifyKey(bytes.fromhex(event.origin)).verify(body, signature)
        except CryptoError:
            raise BadEvent(f"event {event.id} was not signed by its origin") from None
        return event

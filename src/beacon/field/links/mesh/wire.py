"""What a datagram holds under its seal: a header, then frames. Each frame is its kind, its length and its fields."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from beacon.field.links.mesh import seal
from beacon.field.links.mesh.pages import PAGE_SIZE, TAG_BYTES, Bits, Page, runs, span
from beacon.field.links.mesh.seal import Dropped

MAX_DATAGRAM = 1200
ID_BYTES = 8
DIGEST_BYTES = 16
PRINT_BYTES = 8
NOBODY = bytes(ID_BYTES)
FANOUT = 64
"""A page is this many parts of this many numbers."""
ROOM = MAX_DATAGRAM - seal.OVERHEAD - (2 * ID_BYTES + 6 + 6 + 3)
"""What the largest header leaves for frames."""

_BITMAP_BYTES = PAGE_SIZE // 8


def varint(number: int) -> bytes:
    """Seven bits to a byte, lowest first."""
    out = bytearray()
    while number > 0x7F:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*out, number])


def sized(data: bytes) -> bytes:
    """Bytes behind their length."""
    return varint(len(data)) + data


def ranges(bits: Bits) -> bytes:
    """Each run as the gap before it and its length; a set so ragged that this would be longer, as a bitmap."""
    out, end = b"", 0
    for start, length in runs(bits):
        out += varint(start - end) + varint(length)
        end = start + length
        if len(out) >= _BITMAP_BYTES:
            return sized(bits.to_bytes(_BITMAP_BYTES, "little"))
    return sized(out)


class Cursor:
    """Reads fields in turn, and raises `Dropped` at any that is cut short or out of range."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def __bool__(self) -> bool:
        return self._at < len(self._data)

    def take(self, size: int) -> bytes:
        self._at += size
        if self._at > len(self._data):
            raise Dropped("malformed")
        return self._data[self._at - size : self._at]

    def rest(self) -> bytes:
        return self.take(len(self._data) - self._at)

    def varint(self, below: int = 1 << 62) -> int:
        number = 0
        for shift in range(0, 63, 7):
            (byte,) = self.take(1)
            number |= (byte & 0x7F) << shift
            if byte < 0x80 and number < below:
                return number
        raise Dropped("malformed")

    def sized(self) -> bytes:
        return self.take(self.varint())

    def page(self) -> Page:
        return Page(self.take(TAG_BYTES), self.varint((1 << 62) // PAGE_SIZE))

    def ranges(self) -> Bits:
        data = self.sized()
        if len(data) == _BITMAP_BYTES:
            return int.from_bytes(data, "little")
        inner, bits, end = Cursor(data), 0, 0
        while inner:
            start = end + inner.varint(PAGE_SIZE - end)
            end = start + inner.varint(PAGE_SIZE - start + 1)
            bits |= span(start, end - start)
        return bits


@dataclass(frozen=True, slots=True)
class Header:
    """Who sends a datagram, and what it has heard."""

    session: bytes
    """Random, and new each time the sender's link starts."""
    token: bytes
    """What the recipient offered to this session; `NOBODY` until it has."""
    counter: int
    ack: int = 0
    """The highest counter heard from the recipient."""
    held_ms: int = 0
    """How long ago that was."""


@dataclass(frozen=True, slots=True)
class Offer:
    """The token that a session must put in its headers to be listened to."""

    to: bytes
    token: bytes

    def fields(self) -> bytes:
        return self.to + self.token

    @classmethod
    def read(cls, cursor: Cursor) -> Self:
        return cls(cursor.take(ID_BYTES), cursor.take(ID_BYTES))


@dataclass(frozen=True, slots=True)
class Hello:
    """The whole log in one digest: all that idle peers exchange."""

    digest: bytes
    events: int
    knows: int
    """A checksum of the recipient's profile, as the sender has it."""
    content: bool
    """The sender believes that the two agree, and needs no answer."""

    def fields(self) -> bytes:
        return self.digest + varint(self.events) + varint(self.knows) + varint(self.content)

    @classmethod
    def read(cls, cursor: Cursor) -> Self:
        return cls(cursor.take(DIGEST_BYTES), cursor.varint(), cursor.varint(), bool(cursor.varint()))


@dataclass(frozen=True, slots=True)
class Introduction:
    """The sender's profile, as JSON."""

    profile: bytes

    def fields(self) -> bytes:
        return self.profile

    @classmethod
    def read(cls, cursor: Cursor) -> Self:
        return cls(cursor.rest())


@dataclass(frozen=True, slots=True)
class Holding:
    """What the sender holds of one page, and what it wants of it from the recipient."""

    page: Page
    fingerprint: bytes
    content: bool
    held: Bits
    wanted: Bits

    def fields(self) -> bytes:
        about = self.page.tag + varint(self.page.ordinal) + self.fingerprint + varint(self.content)
        return about + ranges(self.held) + ranges(self.wanted)

    @classmethod
    def read(cls, cursor: Cursor) -> Self:
        return cls(cursor.page(), cursor.take(PRINT_BYTES), bool(cursor.varint()), cursor.ranges(), cursor.ranges())


@dataclass(frozen=True, slots=True)
class Probe:
    """The search for a fork: a fingerprint for each part of a page, or for each number of one part."""

    page: Page
    part: int | None
    fingerprints: tuple[bytes, ...]

    def fields(self) -> bytes:
        part = FANOUT if self.part is None else self.part
        return self.page.tag + varint(self.page.ordinal) + varint(part) + b"".join(self.fingerprints)

    @classmethod
    def read(cls, cursor: Cursor) -> Self:
        page, part = cursor.page(), cursor.varint(FANOUT + 1)
        return cls(page, None if part == FANOUT else part, tuple(cursor.take(PRINT_BYTES) for _ in range(FANOUT)))


@dataclass(frozen=True, slots=True)
class Events:
    """Whole events, packed."""

    packed: bytes

    def fields(self) -> bytes:
        return self.packed

    @classmethod
    def read(cls, cursor: Cursor) -> Self:
        return cls(cursor.rest())


@dataclass(frozen=True, slots=True)
class Fragment:
    """A piece of a packed event that fits no datagram."""

    whole: bytes
    """A hash of all the pieces."""
    position: int
    total: int
    piece: bytes

    def fields(self) -> bytes:
        return self.whole + varint(self.position) + varint(self.total) + self.piece

    @classmethod
    def read(cls, cursor: Cursor) -> Self:
        return cls(cursor.take(ID_BYTES), cursor.varint(), cursor.varint(), cursor.rest())


@dataclass(frozen=True, slots=True)
class Ping:
    """Asks for an answer at once."""

    def fields(self) -> bytes:
        return b""

    @classmethod
    def read(cls, cursor: Cursor) -> Self:
        return cls()


Frame = Offer | Hello | Introduction | Holding | Probe | Events | Fragment | Ping
# A frame's kind is its place here: add to the end.
_KINDS: tuple[type[Frame], ...] = (Offer, Hello, Introduction, Holding, Probe, Events, Fragment, Ping)


def framed(frame: Frame) -> bytes:
    """One frame's bytes."""
    return varint(_KINDS.index(type(frame))) + sized(frame.fields())


def encode(header: Header, frames: Iterable[Frame]) -> bytes:
    """A datagram, ready to seal."""
    numbers = varint(header.counter) + varint(header.ack) + varint(min(header.held_ms, (1 << 21) - 1))
    return header.session + header.token + numbers + b"".join(map(framed, frames))


def decode(plain: bytes) -> tuple[Header, list[Frame]]:
    """Read an opened datagram. Kinds of frame that a later release adds are passed over."""
    cursor = Cursor(plain)
    session, token = cursor.take(ID_BYTES), cursor.take(ID_BYTES)
    header = Header(session, token, cursor.varint(1 << 42), cursor.varint(), cursor.varint())
    frames = []
    while cursor:
        kind, fields = cursor.varint(), cursor.sized()
        if kind < len(_KINDS):
            frames.append(_KINDS[kind].read(Cursor(fields)))
    return header, frames

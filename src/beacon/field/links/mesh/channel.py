"""One link's sealed datagrams: who is really there, what is a replay, and when the link is free.

No clock decides what is fresh. A stranger is offered a token that only this run of this node can make, and is
listened to once it sends that token back. From then on each of its counters is accepted once.
"""

import hashlib
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from beacon.field.links.mesh import wire
from beacon.field.links.mesh.seal import Dropped, Pool, Seal
from beacon.field.links.mesh.wire import ID_BYTES, MAX_DATAGRAM, NOBODY, Frame, Header, Offer

MAX_SESSIONS = 256
MAX_GREETINGS = 64
REPLAY_WINDOW = 4096
SILENCE_S, GONE_S = 30.0, 600.0
FIRST_KNOCK_S, LONGEST_KNOCK_S, LONGEST_CALL_S = 0.2, 4.0, 30.0
IP_OVERHEAD = 42
"""Ethernet, IPv4 and UDP headers, which count against a link's rate."""

_TIMED_DATAGRAMS = 256


class Datagram(NamedTuple):
    """Sealed bytes and the far end, whose address means something only to its link."""

    link: str
    address: str
    data: bytes


@dataclass(eq=False)
class Session:
    """One run of one other node, on one link."""

    id: bytes
    address: str
    token: bytes
    """What it must show here."""
    their_token: bytes
    heard_at: float
    highest: int
    """The highest of its counters that has arrived."""
    seen: int = (1 << REPLAY_WINDOW) - 1
    """Bit `i`: the counter `highest - i` is spent."""
    ack: int = 0
    """The highest counter that was meant for this node."""
    acked: int = 0
    """The highest of this node's counters that it has heard."""
    rtt: float | None = None
    least_rtt: float = float("inf")
    sent_at: dict[int, float] = field(default_factory=dict)

    def silent(self, now: float) -> bool:
        """Whether it seems to be out of reach."""
        return now - self.heard_at > SILENCE_S

    def gone(self, now: float) -> bool:
        """Whether it is time to stop calling it. If it comes back, it shakes hands again."""
        return now - self.heard_at > GONE_S

    def spend(self, counter: int) -> None:
        """Accept a counter once."""
        if counter > self.highest:
            self.seen = (self.seen << min(counter - self.highest, REPLAY_WINDOW)) & ((1 << REPLAY_WINDOW) - 1)
            self.highest = counter
        age = self.highest - counter
        if age >= REPLAY_WINDOW or self.seen >> age & 1:
            raise Dropped("replayed")
        self.seen |= 1 << age

    def note_ack(self, header: Header, now: float) -> None:
        """Time the round trip of the datagram that a header acknowledges."""
        self.acked = max(self.acked, header.ack)
        if (sent_at := self.sent_at.pop(header.ack, None)) is not None:
            self.rtt = max(0.0, now - sent_at - header.held_ms / 1000)
            self.least_rtt = min(self.least_rtt, self.rtt)


class Opened(NamedTuple):
    """A datagram that is authentic, fresh and meant for this node."""

    session: Session
    frames: list[Frame]
    latest: bool
    """No later one of its session came before it."""


@dataclass
class _Door:
    """An address to knock at."""

    shared: bool
    due: float = 0.0
    knocks: int = 0


class Channel:
    """`rate` is in bits a second for the whole link; 0 sends as fast as peers acknowledge."""

    def __init__(self, name: str, pool: Pool, rate: int = 0) -> None:
        self.name = name
        self.rate = rate
        self.id = os.urandom(ID_BYTES)
        self.own_ids = {self.id}
        """Those of all this node's links, which may hear each other."""
        self.sessions: dict[bytes, Session] = {}
        self.free_at = 0.0
        self._seal = Seal(pool, "datagram")
        self._token_key = os.urandom(32)
        self._counter = 0
        self._doors: dict[str, _Door] = {}
        self._greetings: dict[bytes, tuple[str, bytes]] = {}
        self._greet_at = 0.0

    def seek(self, addresses: Collection[str], groups: Collection[str] = ()) -> None:
        """Look for a node at each address, and for any number of them in each group."""
        self._doors = {door: self._doors.get(door) or _Door(door in groups) for door in (*addresses, *groups)}

    def airtime(self, size: int) -> float:
        """The seconds for which a datagram occupies the link."""
        return (size + IP_OVERHEAD) * 8 / self.rate if self.rate else 0.0

    def open(self, address: str, data: bytes, now: float) -> Opened | None:
        """Check a datagram: `None` for a step of a handshake, and `Dropped` for what must change nothing."""
        if len(data) > MAX_DATAGRAM:
            raise Dropped("malformed")
        header, frames = wire.decode(self._seal.open(data))
        if header.session in self.own_ids:
            raise Dropped("echo")
        offer = next((frame for frame in frames if isinstance(frame, Offer) and frame.to == self.id), None)
        session = self.sessions.get(header.session)
        if session:
            session.spend(header.counter)
        elif offer and header.token == self._token_for(header.session):
            session = self._admit(Session(header.session, address, header.token, offer.token, now, header.counter))
        else:
            self._greet(header.session, address, offer)
        if session and offer and offer.token != session.their_token and header.counter == session.highest:
            session.their_token, session.acked = offer.token, 0  # It has forgotten this node, and starts again.
        if session and header.token == session.token:
            latest = header.counter > session.ack
            if latest:
                session.ack, session.address, session.heard_at = header.counter, address, now
                session.note_ack(header, now)
            return Opened(session, frames, latest)
        if header.token != NOBODY and not offer:
            raise Dropped("replayed")  # It was meant for another node, or for an earlier run of this one.
        if session and session.silent(now):
            session.address = address
        return None

    def send(self, session: Session, frames: Sequence[Frame], now: float) -> tuple[int, Datagram]:
        """Seal frames for a peer. Returns the datagram's counter with it."""
        self._counter += 1
        session.sent_at[self._counter] = now
        if len(session.sent_at) > _TIMED_DATAGRAMS:
            del session.sent_at[next(iter(session.sent_at))]
        held_ms = int((now - session.heard_at) * 1000)
        header = Header(self.id, session.their_token, self._counter, session.ack, held_ms)
        return self._counter, self._sealed(session.address, header, frames, now)

    def handshake(self, now: float) -> Datagram | None:
        """The next answer to a stranger, or the next knock that is due."""
        if now < self._greet_at:
            return None
        frames: list[Frame] = []
        if self._greetings:
            stranger = next(iter(self._greetings))
            address, token = self._greetings.pop(stranger)
            frames.append(Offer(stranger, self._token_for(stranger)))
        elif door := self._due_door(now):
            address, token = door, NOBODY
        else:
            return None
        self._counter += 1
        datagram = self._sealed(address, Header(self.id, token, self._counter), frames, now)
        # Anyone can replay a knock, so handshakes never get more than a quarter of a slow link.
        self._greet_at = now + 4 * self.airtime(len(datagram.data))
        return datagram

    def next_handshake(self) -> float:
        """When `handshake` may next have something."""
        due = 0.0 if self._greetings else min((door.due for door in self._doors.values()), default=float("inf"))
        return max(due, self._greet_at)

    def forget(self, session: Session) -> None:
        """End a session. Its spent counters go with it, so its token must not be accepted again."""
        del self.sessions[session.id]
        self._token_key = os.urandom(32)

    def _sealed(self, address: str, header: Header, frames: Sequence[Frame], now: float) -> Datagram:
        data = self._seal.close(wire.encode(header, frames))
        if self.rate:
            self.free_at = max(self.free_at, now - 0.005) + self.airtime(len(data))  # Timers wake a little late.
        return Datagram(self.name, address, data)

    def _token_for(self, session_id: bytes) -> bytes:
        return hashlib.blake2b(session_id, key=self._token_key, digest_size=ID_BYTES).digest()

    def _greet(self, stranger: bytes, address: str, offer: Offer | None) -> None:
        if stranger in self._greetings or len(self._greetings) < MAX_GREETINGS:
            self._greetings[stranger] = address, offer.token if offer else NOBODY
        if (door := self._doors.get(address)) and door.knocks:
            door.due, door.knocks = 0.0, 0  # Someone is home, and the link may be lossy: try harder again.

    def _admit(self, session: Session) -> Session:
        for earlier in [other for other in self.sessions.values() if other.address == session.address]:
            self.forget(earlier)
        if len(self.sessions) >= MAX_SESSIONS:
            self.forget(min(self.sessions.values(), key=lambda other: other.heard_at))
        self._greetings.pop(session.id, None)
        self.sessions[session.id] = session
        return session

    def _due_door(self, now: float) -> str | None:
        for address, door in self._doors.items():
            if door.due > now:
                continue
            heard = {session.address for session in self.sessions.values() if not session.silent(now)}
            longest = LONGEST_CALL_S if door.shared and heard else LONGEST_KNOCK_S
            door.knocks += 1
            door.due = now + min(longest, FIRST_KNOCK_S * 1.15 ** min(door.knocks, 50))
            if address not in heard:
                return address
        return None

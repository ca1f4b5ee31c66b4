"""Reconciling with one peer: what it is known to hold, and what to tell it in the next round."""

import zlib
from collections.abc import Callable, Iterator
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from beacon.field.links.mesh import pages
from beacon.field.links.mesh.channel import Channel, Session
from beacon.field.links.mesh.feed import Feed
from beacon.field.links.mesh.forks import ForkSearch
from beacon.field.links.mesh.ledger import Ledger, News
from beacon.field.links.mesh.pages import Bits, Page
from beacon.field.links.mesh.seal import Dropped
from beacon.field.links.mesh.wire import ROOM, Frame, Hello, Holding, Introduction, Offer, Ping, Probe, framed

ROUND_S = 0.2
IDLE_ROUND_S = 5.0
EAGER_ROUNDS = 20
"""While logs differ, this many rounds without progress keep the full pace: at 50% loss most rounds bring none."""
STALL_S = 4.0
MAX_PAGES = 8192
_SLOW_LINK_ROOM = 300


class Profile(BaseModel):
    """What a node says about itself."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    node_id: str = Field(max_length=64)
    name: str = Field(max_length=64)
    point: tuple[Annotated[float, Field(ge=-90, le=90)], Annotated[float, Field(ge=-180, le=180)]] | None = None
    lettering: str | None = Field(None, max_length=16)
    roads: str | None = Field(None, max_length=64)
    """A fingerprint of its road network."""
    rate: int = Field(0, ge=0)


class Peer:
    """Every round restates what still matters, so no round depends on an earlier one having arrived."""

    def __init__(self, channel: Channel, session: Session, ledger: Ledger, now: float) -> None:
        self.channel = channel
        self.session = session
        self.feed = Feed(ledger)
        self.forks = ForkSearch(ledger)
        self.profile: Profile | None = None
        self.hello: Hello | None = None
        self.held: dict[Page, Bits] = {}
        self.asked: dict[Page, Bits] = {}
        """What this node has asked of it, and therefore asks of nobody else."""
        self.pinged: int | None = None
        """While a ping is out, the last counter that was sent before it."""
        self._ledger = ledger
        self._fingerprints: dict[Page, bytes] = {}
        self._its_checksum = 0
        self._to_tell: dict[Page, None] = {}
        self._told_in: dict[Page, int] = {}
        self._rounds = self._quiet_rounds = 0
        self._due = self._earliest = self._supplied_at = self._probe_at = self._heard_at = now

    @property
    def due(self) -> float:
        """When the next round is."""
        return max(self._due, self._earliest)

    @property
    def in_sync(self) -> bool:
        """Whether its log, as last heard, equals this node's."""
        return self.hello is not None and self.hello.digest == self._ledger.digest

    @property
    def speed(self) -> float:
        """The rate that it sends at."""
        return (self.profile and self.profile.rate) or float("inf")

    def stalled(self, now: float) -> bool:
        """Whether it has long sent nothing of what it was asked for."""
        return now - self._supplied_at > STALL_S + 2 * (self.session.rtt or 0)

    def hurry(self, now: float, within: float = 0.0) -> None:
        """Something has changed: bring the next round forward."""
        self._due, self._quiet_rounds = min(self._due, now + within), 0

    def heard(self, now: float) -> None:
        """A datagram has come from it, with its acknowledgement."""
        session = self.session
        self.feed.acknowledged(session.acked, 0 if session.rtt is None else session.rtt - session.least_rtt)
        if self.pinged is not None and session.acked > self.pinged:
            self.pinged = None
        if now - self._heard_at > IDLE_ROUND_S and not self.in_sync:
            self.hurry(now)  # It is back in reach, perhaps not for long.
        self._heard_at = now

    def supplied(self, page: Page, bits: Bits, now: float) -> None:
        """It has sent events that were new here."""
        if bits & ~self.held.get(page, 0):
            pages.add(self.held, page, bits)
            self._fingerprints.pop(page, None)  # It was of the page without them.
        self._supplied_at = now
        self.hurry(now)

    def grown(self, news: News, now: float) -> None:
        """The log has grown: push what was written here, and announce the rest."""
        if self.in_sync:
            self._agree()
        if self.session.silent(now):
            return
        for page, bits in news.local.items():
            self.feed.push(page, bits)
        for page, bits in news.changed.items():
            self._to_tell[page] = None
            unheard_casualty = bits & self._ledger.casualties.get(page, 0) & ~news.local.get(page, 0)
            self.hurry(now, 0 if unheard_casualty else ROUND_S)

    def hear(self, frame: Frame, own: Introduction, now: float) -> None:
        """Take in a frame about its state."""
        match frame:
            case Hello():
                self._hear_hello(frame, own, now)
            case Introduction():
                try:
                    self.profile = Profile.model_validate_json(frame.profile)
                except ValidationError:
                    raise Dropped("malformed") from None
                self._its_checksum = zlib.crc32(frame.profile)
                self.hurry(now)
            case Holding():
                self._hear_holding(frame, now)
            case Probe():
                self.feed.push(frame.page, self.forks.hear(frame))
            case Ping():
                self.hurry(now)

    def round(self, own: Introduction, claimed: Callable[[Page], Bits], now: float) -> list[Frame]:
        """The frames of one round. `claimed` gives what other peers have been asked for."""
        content, silent = self._content(own), self.session.silent(now)
        frames: list[Frame] = [] if self.session.acked else [Offer(self.session.id, self.session.token)]
        frames.append(Hello(self._ledger.digest, self._ledger.events, self._its_checksum, content))
        if self.pinged is not None:
            frames.append(Ping())
        if not (silent or self._knows(own)):
            frames.append(own)
        if self.hello and not (silent or self.in_sync):
            frames += self._holdings(ROOM - sum(len(framed(frame)) for frame in frames), claimed, now)
            self._look_for_forks(now)
        self._rounds, self._quiet_rounds = self._rounds + 1, self._quiet_rounds + 1
        idle_rounds = self._quiet_rounds + 2 if content and self.pinged is None else self._quiet_rounds - EAGER_ROUNDS
        pace = max(ROUND_S, self.session.rtt or 0) * 2 ** min(max(idle_rounds, 0), 5)
        self._due = now + min(pace, IDLE_ROUND_S)
        return frames

    def rest(self, until: float) -> None:
        """Hold the next round back, whatever happens."""
        self._earliest = until

    def _knows(self, own: Introduction) -> bool:
        return self.hello is not None and self.hello.knows == zlib.crc32(own.profile)

    def _content(self, own: Introduction) -> bool:
        return self.in_sync and self._knows(own) and self.profile is not None

    def _agree(self) -> None:
        self.held = dict(self._ledger.held)
        self._fingerprints = {page: self._ledger.fingerprint(page) for page in self.held}
        self.asked, self._to_tell = {}, {}
        self.feed.clear()

    def _hear_hello(self, hello: Hello, own: Introduction, now: float) -> None:
        before, self.hello = self.hello, hello
        if before is None:
            self.hurry(now)
        elif before.digest != hello.digest:
            self.hurry(now, ROUND_S)
        if self.in_sync and (before is None or before.digest != hello.digest):
            self._agree()
        # Only a node that is content answers at once, or two that are not would answer each other for ever.
        if self._content(own) and not hello.content:
            self.hurry(now)

    def _hear_holding(self, holding: Holding, now: float) -> None:
        page, mine = holding.page, self._ledger.held.get(holding.page, 0)
        if page not in self.held and len(self.held) >= MAX_PAGES + len(self._ledger.held):
            raise Dropped("overflow")
        if holding.held & ~self.held.get(page, 0) & ~mine:
            self.hurry(now)
        self.held[page], self._fingerprints[page] = holding.held, holding.fingerprint
        # At a fork it holds the numbers but not the events, so what is pushed must still go.
        self.feed.want(page, holding.wanted, 0 if self._forked(page) else holding.held)
        if not holding.content:
            self._to_tell[page] = None

    def _forked(self, page: Page) -> bool:
        return self.held.get(page, 0) == self._ledger.held.get(page, 0) and self._differs(page)

    def _look_for_forks(self, now: float) -> None:
        # Both sides take the lowest such page, so that their probes are about the same one.
        if now >= self._probe_at and (page := min(filter(self._forked, self._fingerprints), default=None)):
            self.forks.ask(page)
            self._probe_at = now + max(8 * self.channel.airtime(ROOM), 4 * (self.session.rtt or 0))

    def _differs(self, page: Page) -> bool:
        return self._fingerprints.get(page) != self._ledger.fingerprint(page)

    def _holdings(self, room: int, claimed: Callable[[Page], Bits], now: float) -> Iterator[Holding]:
        """As many pages as fit. Those with news, and those that differ and have waited longest, take turns to lead."""
        differing = [page for page in {**self.held, **self._ledger.held} if self._differs(page)][::-1]
        differing.sort(key=lambda page: self._told_in.get(page, -1))
        news = list(reversed(self._to_tell))
        enough = room - _SLOW_LINK_ROOM if 0 < self.channel.rate < 100_000 else 0
        if not self.asked:
            self._supplied_at = now
        for page in dict.fromkeys([*news, *differing] if self._rounds % 2 else [*differing, *news]):
            mine = self._ledger.held.get(page, 0)
            lacking = self.held.get(page, 0) & ~mine
            wanted = lacking and lacking & ~claimed(page)
            holding = Holding(page, self._ledger.fingerprint(page), not self._differs(page), mine, wanted)
            if room <= enough or (room := room - len(framed(holding))) < 0:
                return
            pages.remove(self.asked, page)
            pages.add(self.asked, page, wanted)
            self._to_tell.pop(page, None)
            self._told_in[page] = self._rounds
            yield holding

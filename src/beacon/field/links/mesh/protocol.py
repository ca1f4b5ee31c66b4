"""The sync protocol as a state machine: datagrams and a monotonic time go in, and datagrams come out.

It has no socket, thread or clock, so a simulation drives the same code as the links do.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from beacon.field.links.mesh import pages
from beacon.field.links.mesh.channel import Channel, Datagram, Session
from beacon.field.links.mesh.feed import Urgency
from beacon.field.links.mesh.ledger import Ledger
from beacon.field.links.mesh.packing import Reassembly, Signed, unpack
from beacon.field.links.mesh.pages import Bits, Page
from beacon.field.links.mesh.peer import Peer, Profile
from beacon.field.links.mesh.seal import Dropped
from beacon.field.links.mesh.views import Fault
from beacon.field.links.mesh.wire import Events, Fragment, Frame, Introduction

ROUND_SHARE = 1 / 6
"""The most of a paced link that rounds may take."""
MAX_UNSTORED_BYTES = 16 << 20


class Protocol:
    """A turn is `receive` for each datagram, `store`, `notice` if the log may have grown, and `send`."""

    def __init__(self, ledger: Ledger, profile: Profile, channels: Iterable[Channel], now: float) -> None:
        self.ledger = ledger
        self.channels = {channel.name: channel for channel in channels}
        self.peers: dict[Session, Peer] = {}
        self.traffic = Counter[str]()
        self.dropped = Counter[Fault]()
        self._introductions: dict[str, Introduction] = {}
        self._reassembly = Reassembly()
        self._unstored: dict[Signed, Peer] = {}
        self._unstored_bytes = 0
        for channel in self.channels.values():
            channel.own_ids = {each.id for each in self.channels.values()}
        self.introduce(profile, now)
        ledger.refresh()

    def introduce(self, profile: Profile, now: float) -> None:
        """Set what this node says about itself."""
        before, self._introductions = self._introductions, {}
        for name, channel in self.channels.items():
            on_this_link = profile.model_copy(update={"rate": channel.rate})
            self._introductions[name] = Introduction(on_this_link.model_dump_json(exclude_defaults=True).encode())
        if before != self._introductions:
            for peer in self.peers.values():
                peer.hurry(now)

    def receive(self, datagram: Datagram, now: float) -> None:
        """Take in one datagram, whatever it holds. Its events wait for `store`, to share a transaction."""
        self.traffic.update(datagrams_received=1, bytes_received=len(datagram.data))
        try:
            self._receive(datagram, now)
        except Dropped as dropped:
            self.dropped[dropped.fault] += 1

    def store(self, now: float) -> None:
        """Write the events that have arrived."""
        senders, self._unstored, self._unstored_bytes = self._unstored, {}, 0
        new = self.ledger.store(senders, self.dropped) if senders else []
        for event in new:
            page, place = pages.locate(bytes.fromhex(event.origin), event.number)
            peer = senders[Signed(event.body, event.signature)]
            peer.supplied(page, 1 << place, now)
        if new:
            self.traffic["events_received"] += len(new)
            self.notice(now)

    def notice(self, now: float) -> None:
        """Look for new events in the log."""
        news = self.ledger.refresh()
        if news.changed:
            for peer in self.peers.values():
                peer.grown(news, now)

    def ping(self, now: float) -> None:
        """Ask every peer for an answer. Its `pinged` is `None` again once that has come."""
        for peer in self.peers.values():
            peer.pinged = max(peer.session.sent_at, default=peer.session.acked)
            peer.hurry(now)

    def send(self, now: float) -> Iterator[Datagram]:
        """All that may leave now. Call `store` first: an acknowledgement says that what is not stored was lost."""
        for channel in self.channels.values():
            while channel.free_at <= now and (datagram := self._next(channel, now)):
                self.traffic.update(datagrams_sent=1, bytes_sent=len(datagram.data))
                yield datagram

    def next_due(self, now: float) -> float:
        """When `send` next has something to do if nothing arrives."""
        times = [float("inf")]
        for channel in self.channels.values():
            rounds = (peer.due for peer in self._peers_on(channel))
            times.append(channel.free_at if channel.free_at > now else min([channel.next_handshake(), *rounds]))
        return min(times)

    def _peers_on(self, channel: Channel) -> list[Peer]:
        return [peer for peer in self.peers.values() if peer.channel is channel]

    def _receive(self, datagram: Datagram, now: float) -> None:
        channel = self.channels[datagram.link]
        opened = channel.open(datagram.address, datagram.data, now)
        if opened is None:
            return
        session = opened.session
        peer = self.peers.get(session) or self._meet(channel, session, now)
        if opened.latest:
            peer.heard(now)
        for frame in opened.frames:
            if isinstance(frame, Events | Fragment):
                self._take(frame, peer, now)
            elif opened.latest:  # An overtaken datagram's events are as good as ever, but its news is old.
                peer.hear(frame, self._introductions[channel.name], now)

    def _meet(self, channel: Channel, session: Session, now: float) -> Peer:
        self.peers = {known: peer for known, peer in self.peers.items() if known.id in peer.channel.sessions}
        self.peers[session] = Peer(channel, session, self.ledger, now)
        return self.peers[session]

    def _take(self, frame: Events | Fragment, peer: Peer, now: float) -> None:
        if self._unstored_bytes > MAX_UNSTORED_BYTES:
            raise Dropped("overflow")
        packed = frame.packed if isinstance(frame, Events) else self._reassembly.add(frame)
        if packed is None:
            peer.hurry(now)  # It waits for an acknowledgement to send more.
            return
        for event in unpack(packed):
            self._unstored.setdefault(event, peer)
            self._unstored_bytes += len(event.body) + len(event.signature)

    def _next(self, channel: Channel, now: float) -> Datagram | None:
        """The one datagram that matters most on a link."""
        peers = self._peers_on(channel)
        heard = [peer for peer in peers if not peer.session.silent(now)]
        return (
            self._events(heard, [Urgency.NEW_CASUALTY], now)
            or channel.handshake(now)
            or self._round(peers, now)
            or self._events(heard, [Urgency.CASUALTY, Urgency.PRESSING, Urgency.NEW], now)
            or self._probe(heard, now)
            or self._events(heard, [Urgency.BACKLOG], now)
        )

    def _events(self, peers: list[Peer], urgencies: list[Urgency], now: float) -> Datagram | None:
        waiting = [peer for peer in peers if peer.feed]
        for urgency in urgencies:
            for peer in waiting:
                if parcel := peer.feed.take(urgency):
                    counter, datagram = self._to(peer, [parcel.frame], now)
                    peer.feed.sent(counter, parcel)
                    self.traffic["events_sent"] += parcel.events
                    return datagram
        return None

    def _round(self, peers: list[Peer], now: float) -> Datagram | None:
        peer = min(peers, key=lambda peer: peer.due, default=None)
        if peer is None or peer.due > now:
            return None
        frames = peer.round(self._introductions[peer.channel.name], partial(self._claimed, peer, now), now)
        _, datagram = self._to(peer, frames, now)
        peer.rest(now + len(peers) * peer.channel.airtime(len(datagram.data)) / ROUND_SHARE)
        self._retire(peer, now)
        return datagram

    def _probe(self, peers: list[Peer], now: float) -> Datagram | None:
        return next((self._to(peer, [probe], now)[1] for peer in peers if (probe := peer.forks.take())), None)

    def _to(self, peer: Peer, frames: list[Frame], now: float) -> tuple[int, Datagram]:
        self.peers[peer.session] = self.peers.pop(peer.session)  # To the back, so that peers take turns.
        return peer.channel.send(peer.session, frames, now)

    def _claimed(self, asker: Peer, now: float, page: Page) -> Bits:
        """What need not be asked of this peer, because one that is no slower is sending it."""
        bits = 0
        for peer in self.peers.values():
            if peer is not asker and page in peer.asked and peer.speed >= asker.speed and not peer.stalled(now):
                bits |= peer.asked[page]
        return bits

    def _retire(self, peer: Peer, now: float) -> None:
        if peer.session.gone(now):
            peer.channel.forget(peer.session)
            del self.peers[peer.session]

"""Driving the protocol from real links and the real clock, on one thread."""

import logging
import selectors
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from datetime import timedelta
from queue import SimpleQueue

from beacon.core.errors import StorageError
from beacon.field.links.board import Board
from beacon.field.links.mesh.bell import Bell
from beacon.field.links.mesh.bulletin import Bulletin, Sighting, latest
from beacon.field.links.mesh.channel import Channel, Datagram
from beacon.field.links.mesh.ledger import Ledger
from beacon.field.links.mesh.peer import Peer, Profile
from beacon.field.links.mesh.plan import Plan
from beacon.field.links.mesh.protocol import Protocol
from beacon.field.links.mesh.views import PingResult, Traffic
from beacon.field.log.store import Log

CHORES_S = 0.25
PROFILE_S = 2.0
PING_S = 4.0

logger = logging.getLogger(__name__)


class Runner:
    """One run of the mesh, from opening its links to closing them. Only `ping` is for other threads."""

    def __init__(
        self, log: Log, plan: Plan, profile: Callable[[], Profile], board: Board[Bulletin], closing: ExitStack
    ) -> None:
        self._log = log
        self._plan = plan
        self._describe = profile
        self._board = board
        self._bell = Bell()
        closing.callback(self._bell.close)
        closing.callback(log.pulse.listen(self._bell.ring))
        rates = plan.open(closing)
        self._links = {link.name: link for link in rates}
        self._selector = closing.enter_context(selectors.DefaultSelector())
        for each in (self._bell.socket, *(each for link in rates for each in link.sockets)):
            self._selector.register(each, selectors.EVENT_READ)
        self._profile, self._described_at = profile(), time.monotonic()
        channels = [Channel(link.name, plan.pool, rate) for link, rate in rates.items()]
        self._protocol = Protocol(Ledger(log), self._profile, channels, time.monotonic())
        self._posted = Bulletin(sightings=board.read().sightings)
        self._storage_error: str | None = None
        self._ping_requests = SimpleQueue[Future[list[PingResult]]]()
        self._pings: list[Future[list[PingResult]]] = []
        self._ping_ends = 0.0

    def ping(self) -> Future[list[PingResult]]:
        """Time a round trip to each peer."""
        answers = Future[list[PingResult]]()
        self._ping_requests.put(answers)
        self._bell.ring()
        return answers

    def run(self, wanted: Callable[[], bool]) -> None:
        """Sync until `wanted` says no, or the log becomes another log."""
        chores_at, ledger = 0.0, self._protocol.ledger
        while ledger.exercise == self._plan.pool.exercise:
            if time.monotonic() >= chores_at:
                if not wanted() or ledger.outdated:
                    return
                self._chores()
                chores_at = time.monotonic() + CHORES_S
            now = time.monotonic()
            self._selector.select(max(0, min(self._protocol.next_due(now), chores_at) - now))
            self._turn()

    def _turn(self) -> None:
        protocol, stored = self._protocol, self._protocol.traffic["events_received"]
        for link in self._links.values():
            for address, data in link.receive():
                protocol.receive(Datagram(link.name, address, data), time.monotonic())
        try:
            protocol.store(time.monotonic())
        except StorageError as error:  # What was not stored is asked for again, and this node can still send.
            if str(error) != self._storage_error:
                logger.warning("the mesh cannot store events: %s", error)
            self._storage_error = str(error)
        if protocol.traffic["events_received"] > stored:
            self._storage_error = None
        if self._bell.silence():
            protocol.notice(time.monotonic())
        self._serve_pings(time.monotonic())
        for datagram in protocol.send(time.monotonic()):
            self._links[datagram.link].send(datagram.address, datagram.data)

    def _serve_pings(self, now: float) -> None:
        while not self._ping_requests.empty():
            self._pings.append(self._ping_requests.get())
            self._ping_ends = now + PING_S
            self._protocol.ping(now)
        peers = self._protocol.peers.values()
        if not self._pings or (now < self._ping_ends and any(peer.pinged is not None for peer in peers)):
            return
        results: dict[str, PingResult] = {}
        for peer in sorted(peers, key=lambda peer: (peer.pinged is not None, peer.session.rtt or 0)):
            if who := peer.profile:
                rtt_ms = _rtt_ms(peer) if peer.pinged is None else None
                results.setdefault(who.node_id, PingResult(node_id=who.node_id, name=who.name, rtt_ms=rtt_ms))
            peer.pinged = None
        while self._pings:
            self._pings.pop().set_result(list(results.values()))

    def _chores(self) -> None:
        now, protocol = time.monotonic(), self._protocol
        for name, link in self._links.items():
            protocol.channels[name].seek(link.addresses, link.groups)
        if now - self._described_at > PROFILE_S:
            self._profile, self._described_at = self._describe(), now
            protocol.introduce(self._profile, now)
        problems = [problem for link in self._links.values() for problem in link.problems()]
        if not self._links:
            problems.append("it has no link: set BEACON_MESH_LISTEN, BEACON_MESH_PEERS or BEACON_MESH_DISCOVERY")
        bulletin = Bulletin(
            phase="running",
            mesh_id=self._plan.pool.mesh_id,
            profile=self._profile,
            digest=protocol.ledger.digest.hex(),
            listening=[endpoint for link in self._links.values() for endpoint in link.listening],
            problems=[*problems, *filter(None, [self._storage_error])],
            traffic=Traffic(**protocol.traffic),
            dropped=protocol.dropped,
            sightings=self._posted.sightings,
        )
        if bulletin != self._posted:  # Whatever happens to a peer also moves the traffic counts.
            heard = [sighting for peer in protocol.peers.values() if (sighting := self._sighting(peer, now))]
            ids = {sighting.profile.node_id for sighting in heard}
            earlier = [sighting for sighting in bulletin.earlier_sightings() if sighting.profile.node_id not in ids]
            self._posted = bulletin.model_copy(update={"sightings": latest(heard + earlier)})
            self._board.post(self._posted)

    def _sighting(self, peer: Peer, now: float) -> Sighting | None:
        if not (peer.profile and peer.hello):
            return None
        return Sighting(
            profile=peer.profile,
            address=peer.session.address,
            connected=not peer.session.silent(now),
            last_heard=self._log.clock() - timedelta(seconds=now - peer.session.heard_at),
            rtt_ms=_rtt_ms(peer),
            digest=peer.hello.digest.hex(),
            events=peer.hello.events,
            held=peer.held,
        )


def _rtt_ms(peer: Peer) -> float | None:
    return None if peer.session.rtt is None else round(peer.session.rtt * 1000, 1)

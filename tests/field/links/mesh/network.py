"""A network in virtual time. It carries the datagrams of the real protocol between real databases."""

import heapq
import random
from dataclasses import dataclass, field
from itertools import count

from beacon.field import Node
from beacon.field.links.mesh.channel import IP_OVERHEAD, Channel, Datagram
from beacon.field.links.mesh.ledger import Ledger
from beacon.field.links.mesh.peer import Profile
from beacon.field.links.mesh.protocol import Protocol
from beacon.field.links.mesh.seal import Pool
from beacon.field.links.mesh.wire import MAX_DATAGRAM

KEY = "5e" * 32
LINK = "air"
TICK_S = 0.01
"""What arrives within one tick is taken in together, as a socket's buffer would have it."""


@dataclass
class Station:
    name: str
    node: Node
    protocol: Protocol
    due: float = 0.0
    inbox: list = field(default_factory=list)
    line_free_at: float = 0.0


class Network:
    """`bottleneck` is a rate in bits a second that nodes have not been told of, behind an endless queue."""

    def __init__(self, seed=0, loss=0.0, duplication=0.0, delay=0.005, jitter=0.0, bottleneck=0):
        self.random = random.Random(seed)
        self.loss, self.duplication, self.delay, self.jitter = loss, duplication, delay, jitter
        self.bottleneck = bottleneck
        self.now = 0.0
        self.stations = {}
        self.cut = set()
        """The (from, to) pairs between which nothing passes."""
        self.tape = []
        """Everything that was sent, as (from, to, data)."""
        self._under_way = []
        self._order = count()

    def join(self, node, peers=(), rate=0, key=KEY, mesh_id="beacon", name=None):
        """Start a node's mesh, or start it again."""
        name = name or node.settings.node_name
        channel = Channel(LINK, Pool(mesh_id, key, node.log.exercise), rate)
        channel.seek(list(peers))
        profile = Profile(node_id=name, name=name)
        self.stations[name] = Station(name, node, Protocol(Ledger(node.log), profile, [channel], self.now))
        return self.stations[name].protocol

    def inject(self, source, target, data):
        heapq.heappush(self._under_way, (self.now, next(self._order), source, target, data))

    def converged(self):
        return len({station.protocol.ledger.digest for station in self.stations.values()}) == 1

    def run(self, seconds, until=lambda: False):
        """Let time pass, and say whether `until` came true."""
        end = self.now + seconds
        for station in self.stations.values():
            station.protocol.notice(self.now)
            station.due = self.now
        while not until():
            times = [station.due for station in self.stations.values()] + [item[0] for item in self._under_way[:1]]
            if (soonest := min(times, default=end)) >= end:
                self.now = max(self.now, end)
                return False
            self.now = max(soonest, self.now + TICK_S)
            self._tick()
        return True

    def settle(self, limit=120):
        """Run until all logs are equal, and give the seconds that it took."""
        began = self.now
        assert self.run(limit, self.converged), f"the logs still differ after {limit} s"
        return self.now - began

    def _tick(self):
        while self._under_way and self._under_way[0][0] <= self.now:
            _, _, source, target, data = heapq.heappop(self._under_way)
            if target in self.stations:
                self.stations[target].inbox.append(Datagram(LINK, source, data))
        for station in self.stations.values():
            if station.inbox or station.due <= self.now:
                for datagram in station.inbox:
                    station.protocol.receive(datagram, self.now)
                station.inbox.clear()
                station.protocol.store(self.now)
                for datagram in station.protocol.send(self.now):
                    self._carry(station, datagram.address, datagram.data)
                station.due = station.protocol.next_due(self.now)
                assert station.due > self.now, "a real link would spin"

    def _carry(self, station, target, data):
        assert len(data) <= MAX_DATAGRAM
        self.tape.append((station.name, target, data))
        leaves = self.now
        if self.bottleneck:
            airtime = (len(data) + IP_OVERHEAD) * 8 / self.bottleneck
            leaves = station.line_free_at = max(station.line_free_at, self.now) + airtime
        for _ in range(1 + (self.random.random() < self.duplication)):
            if (station.name, target) not in self.cut and self.random.random() >= self.loss:
                arrives = leaves + self.delay + self.random.random() * self.jitter
                heapq.heappush(self._under_way, (arrives, next(self._order), station.name, target, data))

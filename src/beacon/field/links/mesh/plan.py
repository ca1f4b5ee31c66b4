"""From settings to open links."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Protocol

from beacon.field.links.mesh.endpoints import Endpoint
from beacon.field.links.mesh.seal import Pool
from beacon.field.settings import Settings


class Link(Protocol):
    """Anything that carries datagrams, and may lose, repeat or reorder them."""

    name: str
    listening: list[str]
    addresses: list[str]
    """Where a node may be found."""
    groups: list[str]
    """Where any number of nodes may be found."""
    sockets: list[socket.socket]
    """One of these is readable when something has arrived."""

    def problems(self) -> list[str]: ...

    def receive(self) -> Iterator[tuple[str, bytes]]: ...

    def send(self, address: str, data: bytes) -> None: ...

    def close(self) -> None: ...


def pool_of(settings: Settings, exercise: bool) -> Pool:
    """The pool that the settings name."""
    return Pool(settings.mesh_id, settings.mesh_key.get_secret_value() if settings.mesh_key else None, exercise)


@dataclass(frozen=True)
class Plan:
    """Settings that have been checked. Making one opens nothing."""

    settings: Settings
    pool: Pool
    listen: Sequence[Endpoint]
    peers: Sequence[Endpoint]

    @classmethod
    def of(cls, settings: Settings, exercise: bool) -> "Plan":
        """Check the settings, or say which is wrong."""
        listen = [Endpoint.parse(text, "BEACON_MESH_LISTEN") for text in settings.mesh_listen]
        peers = [Endpoint.parse(text, "BEACON_MESH_PEERS") for text in settings.mesh_peers]
        return cls(settings, pool_of(settings, exercise), listen, peers)

    def open(self, closing: ExitStack) -> dict[Link, int]:
        """Each link with its rate. Zenoh is not paced, since its transports control congestion themselves."""
        from beacon.field.links.mesh.udp import UdpLink, udp_plan

        links: dict[Link, int] = {}
        discovery = self.settings.mesh_discovery
        udp_listen, udp_peers = ([e for e in each if e.scheme == "udp"] for each in (self.listen, self.peers))
        for endpoint, called in udp_plan(udp_listen, udp_peers, discovery):
            link: Link = UdpLink(endpoint, called, discovery)
            closing.callback(link.close)
            links[link] = self.settings.mesh_rate
        listen, peers = ([e for e in each if e.scheme != "udp"] for each in (self.listen, self.peers))
        if listen or peers:
            from beacon.field.links.mesh.zenoh_link import ZenohLink

            link = ZenohLink(self.pool, listen, peers, self.settings.mesh_ca)
            closing.callback(link.close)
            links[link] = 0
        return links

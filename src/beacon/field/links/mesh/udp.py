"""The link for the lossy edge: plain UDP, with optional discovery on the local network."""

import ipaddress
import socket
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import ifaddr

from beacon.core.errors import InvalidInput
from beacon.field.background import Worker
from beacon.field.links.mesh.endpoints import Endpoint
from beacon.field.links.sockets import share_port

GROUP = Endpoint("udp", "239.255.66.67", 47447)
"""Where nodes that have discovery on knock. Routers do not forward it."""
LOOK_AROUND_S = 5.0

_BUFFER_BYTES = 4 << 20
_BATCH = 512


class UdpLink:
    """One socket. Names are resolved and interfaces listed again every few seconds, since both change in the field."""

    def __init__(self, listen: Endpoint, peers: Sequence[Endpoint], discovery: bool) -> None:
        self._socket = _bound(listen)
        self.name = _written(self._socket.getsockname())
        self.listening = [self.name]
        self.addresses: list[str] = []
        self.groups: list[str] = []
        self.sockets = [self._socket]
        self._peers = peers
        self._resolved: dict[Endpoint, str] = {}
        self._unresolved: list[Endpoint] = []
        self._failures: dict[str, str] = {}
        self._interfaces: list[str] = []
        self._looker = Worker("mesh-udp", self._look_around)
        if discovery and self._socket.family == socket.AF_INET:
            try:
                self.sockets.append(_bound(Endpoint("udp", "0.0.0.0", GROUP.port), shared=True))
            except InvalidInput:
                self._socket.close()
                raise
        self._looker.start()  # A name server that does not answer must not hold up the mesh, or its shutdown.

    def problems(self) -> list[str]:
        """What an operator should mend."""
        unresolved = [f"the name in {peer} cannot be resolved" for peer in self._unresolved]
        failures = [f"cannot send to {to}: {why}" for to, why in self._failures.items()]
        return unresolved + failures

    def receive(self) -> Iterator[tuple[str, bytes]]:
        """What has arrived, with its source."""
        for source in self.sockets:
            for _ in range(_BATCH):
                try:
                    data, address = source.recvfrom(2048)
                except BlockingIOError:
                    break
                except OSError:  # Windows reports here that an earlier datagram found nobody, or was too long.
                    continue
                own_knock = address[0] in self._interfaces and address[1] == self._socket.getsockname()[1]
                if source is self._socket or not own_knock:
                    yield _written(address), data

    def send(self, address: str, data: bytes) -> None:
        """Send once. A failure counts as loss, which the protocol repairs."""
        if address in self.groups:
            for interface in self._interfaces:
                with suppress(OSError):
                    self._socket.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(interface))
                    self._socket.sendto(data, (GROUP.host, GROUP.port))
            return
        try:
            self._socket.sendto(data, _target(address))
            self._failures.pop(address, None)
        except OSError as error:
            if address in self.addresses and not isinstance(error, BlockingIOError):
                self._failures[address] = str(error.strerror)

    def close(self) -> None:
        """Give the ports back."""
        self._looker.stop(patience_s=0)
        for each in self.sockets:
            each.close()

    def _look_around(self) -> None:
        while not self._looker.stopped:
            if len(self.sockets) > 1:
                self._join_group()
            unresolved = []
            for peer in sorted(self._peers, key=lambda peer: _literal(peer.host) is None):
                if not self._resolve(peer):
                    unresolved.append(peer)
            self._unresolved = unresolved
            self._looker.pause(LOOK_AROUND_S)

    def _resolve(self, peer: Endpoint) -> bool:
        try:
            found = socket.getaddrinfo(peer.host, peer.port, self._socket.family, socket.SOCK_DGRAM)
        except OSError:
            return peer in self._resolved
        self._resolved[peer] = _written(found[0][4])
        self.addresses = list(self._resolved.values())
        return True

    def _join_group(self) -> None:
        everywhere = self.name.startswith("udp/0.0.0.0:")
        own = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
        self._interfaces = [host for host in own if everywhere or self.name.startswith(f"udp/{host}:")]
        for interface in self._interfaces:
            with suppress(OSError):  # It has joined before, or has no multicast.
                membership = socket.inet_aton(GROUP.host) + socket.inet_aton(interface)
                self.sockets[1].setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
        self.groups = [str(GROUP)]


def udp_plan(
    listen: Sequence[Endpoint], peers: Sequence[Endpoint], discovery: bool
) -> list[tuple[Endpoint, list[Endpoint]]]:
    """The sockets to open, each with the peers that it can call. Calling needs no `listen`: any port will do."""
    plan = []
    for version, anywhere, loopback in ((4, "0.0.0.0", "127.0.0.1"), (6, "::", "::1")):
        called = [peer for peer in peers if _version(peer) == version]
        own = [endpoint for endpoint in listen if _version(endpoint) == version]
        finding = discovery and version == 4
        if not own and (called or finding):
            only_here = not finding and all(peer.host in (loopback, "localhost") for peer in called)
            own = [Endpoint("udp", loopback if only_here else anywhere, 0)]
        plan += [(endpoint, called) for endpoint in own]
    return plan


def _written(address: tuple[Any, ...]) -> str:
    """A socket's address as an endpoint. A link-local IPv6 one means nothing without the number of its interface."""
    host, port, *scope = address
    return str(Endpoint("udp", f"{host.partition('%')[0]}%{scope[1]}" if scope and scope[1] else host, port))


def _target(written: str) -> tuple[Any, ...]:
    host, _, port = written.removeprefix("udp/").rpartition(":")
    host, _, scope = host.strip("[]").partition("%")
    return (host, int(port), 0, int(scope)) if scope else (host, int(port))


def _literal(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _version(endpoint: Endpoint) -> int:
    return 6 if ":" in endpoint.host else 4


def _bound(endpoint: Endpoint, shared: bool = False) -> socket.socket:
    opened = socket.socket(socket.AF_INET6 if _version(endpoint) == 6 else socket.AF_INET, socket.SOCK_DGRAM)
    try:
        if shared:
            share_port(opened)
        if opened.family == socket.AF_INET6:
            opened.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
        with suppress(OSError):  # Some systems refuse so much, where Linux gives what it can.
            opened.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
        opened.bind(socket.getaddrinfo(endpoint.host, endpoint.port, opened.family, socket.SOCK_DGRAM)[0][4])
    except OSError as error:
        opened.close()
        raise InvalidInput(f"cannot listen on {endpoint}: {error.strerror}; change BEACON_MESH_LISTEN") from None
    opened.setblocking(False)
    return opened

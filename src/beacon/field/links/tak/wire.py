"""One connection to TAK: a TCP or TLS stream, or UDP datagrams."""

import asyncio
import ipaddress
import os
import socket
import ssl
import struct
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from beacon.core.errors import InvalidInput
from beacon.core.files import read_bytes
from beacon.field.links.link import Outage, Refused
from beacon.field.links.sockets import share_port
from beacon.field.links.tak.cot import Splitter
from beacon.field.links.tak.credentials import MAX_PART_BYTES, Package, Store, read_package, tls_context
from beacon.field.settings import Settings

CONNECT_S = 10
DEAD_AFTER_S = 30
"""How long the far side may take no data before the connection counts as lost."""
MAX_DATAGRAM_BYTES = 65_000
# A burst of datagrams would overflow the receiver's buffer, and nothing would tell.
DATAGRAM_GAP_S = 0.002

_PORTS = {"tcp": 8087, "tls": 8089, "udp": 8087}
_OUT_OF_DATE = (9, 10)  # OpenSSL's "not yet valid" and "has expired".
_TCP_OPTIONS = {"TCP_USER_TIMEOUT": DEAD_AFTER_S * 1000, "TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 4}


@dataclass(frozen=True)
class Endpoint:
    """Where the far side is, and how to prove who both are."""

    scheme: str
    host: str
    port: int
    context: ssl.SSLContext | None = None
    server_name: str | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """Whatever is set beside a package wins over what the package says."""
        password = settings.tak_password.get_secret_value() if settings.tak_password else None
        package = read_package(settings.tak_package.expanduser(), password) if settings.tak_package else Package()
        scheme, host, port = _address(settings.tak_url or package.url or "")
        if scheme != "tls":
            return cls(scheme, host, port)

        def store(path: Path | None) -> Store | None:
            return Store(str(path), read_bytes(path.expanduser(), MAX_PART_BYTES), password) if path else None

        client, authority = store(settings.tak_cert) or package.client, store(settings.tak_ca) or package.authority
        context = tls_context(client, store(settings.tak_key), authority)
        # A package gives its own authority and an address, but not the name that the server's certificate bears.
        context.check_hostname = bool(settings.tak_server_name) or authority is None or authority != package.authority
        return cls(scheme, host, port, context, settings.tak_server_name)

    def __str__(self) -> str:
        return f"{self.scheme}://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"


class Stream:
    """Events back to back, with nothing between them."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._splitter = Splitter()
        connection = writer.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _TCP_OPTIONS.items():
            with suppress(AttributeError, OSError):  # Each system has only some of them.
                connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
        # Not 0, at which TLS counts even an empty buffer as full, and every second `drain` waits for the far side.
        writer.transport.set_write_buffer_limits(1)

    async def send(self, event: bytes) -> None:
        """Hand an event to the system."""
        self._writer.write(event)
        async with asyncio.timeout(DEAD_AFTER_S):
            await self._writer.drain()

    async def receive(self) -> list[bytes]:
        """Wait for data, and give the events that it completes."""
        if not (data := await self._reader.read(1 << 16)):
            raise ConnectionError("the server hung up")
        return self._splitter.feed(data)

    def close(self) -> None:
        """End the connection, without waiting for a far side that may be gone."""
        self._writer.transport.abort()


class Datagrams:
    """One event in each. What comes back is heard on the group of a multicast address, else on the sending socket.

    pytak's own UDP client has no IPv6, and queues a flood without limit where a plain socket drops it.
    """

    def __init__(self, family: int, address: tuple[Any, ...]) -> None:
        with ExitStack() as closing:
            self._out = self._in = closing.enter_context(socket.socket(family, socket.SOCK_DGRAM))
            self._out.connect(address)
            if (host := ipaddress.ip_address(address[0])).is_multicast:
                self._in = closing.enter_context(socket.socket(family, socket.SOCK_DGRAM))
                _join(self._in, host.packed, address)
            self._out.setblocking(False)
            self._in.setblocking(False)
            self._sockets = closing.pop_all()

    async def send(self, event: bytes) -> None:
        """Hand an event to the system."""
        if len(event) > MAX_DATAGRAM_BYTES:
            raise Refused(f"its {len(event):,} bytes do not fit a UDP datagram: shorten its text, or use tcp://")
        await asyncio.get_running_loop().sock_sendall(self._out, event)
        await asyncio.sleep(DATAGRAM_GAP_S)

    async def receive(self) -> list[bytes]:
        """Wait for an event."""
        data = await asyncio.get_running_loop().sock_recv(self._in, 1 << 16)
        return Splitter().feed(data) or [data]  # Some senders join events all the same.

    def close(self) -> None:
        """Close the sockets."""
        self._sockets.close()


Wire = Stream | Datagrams


@asynccontextmanager
async def connected(endpoint: Endpoint) -> AsyncIterator[Wire]:
    """A connection. A failure of the network, in making or in using it, comes out as an `Outage`."""
    try:
        async with asyncio.timeout(CONNECT_S):
            wire = await _open(endpoint)
        try:
            yield wire
        finally:
            wire.close()
    except OSError as error:
        raise Outage(f"{endpoint}: {_cause(error)}") from None


async def _open(endpoint: Endpoint) -> Wire:
    host, port = endpoint.host, endpoint.port
    if endpoint.scheme == "udp":
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_DGRAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)  # Most servers have only IPv4.
        return Datagrams(family, address)
    name = (endpoint.server_name or host) if endpoint.context else None
    return Stream(*await asyncio.open_connection(host, port, ssl=endpoint.context, server_hostname=name))


def _join(listener: socket.socket, group: bytes, address: tuple[Any, ...]) -> None:
    share_port(listener)
    listener.bind(("", address[1]) if os.name == "nt" else address)
    if listener.family == socket.AF_INET:
        listener.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group + bytes(4))
    else:
        listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, group + struct.pack("I", address[3]))


def _address(url: str) -> tuple[str, str, int]:
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        scheme = parts.scheme.removesuffix("+wo").replace("ssl", "tls")
        if scheme in _PORTS and parts.hostname and parts.hostname.encode("idna"):
            return scheme, parts.hostname, parts.port or _PORTS[scheme]
    raise InvalidInput("BEACON_TAK_URL must be tcp://HOST:PORT, tls://HOST:PORT or udp://HOST:PORT")


def _cause(error: Exception) -> str:
    match error:
        case ssl.SSLCertVerificationError() if error.verify_code in _OUT_OF_DATE:
            return f"its certificate is not trusted ({error.verify_message}): check this machine's clock"
        case ssl.SSLCertVerificationError():
            remedy = "BEACON_TAK_SERVER_NAME to the name in it" if "mismatch" in str(error) else "BEACON_TAK_CA"
            return f"its certificate is not trusted ({error.verify_message.rstrip('.')}): set {remedy}"
        case ssl.SSLError():
            return f"TLS failed ({error.reason}): check the port and BEACON_TAK_CERT"
        case TimeoutError():
            return "no answer"
        case OSError(errno=int(code)) if code > 0:
            return os.strerror(code).lower()
    return str(error) or "the connection ended"

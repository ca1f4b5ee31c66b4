"""The link between sites: the same sealed datagrams as Zenoh messages, so that routers see nothing of them."""

import base64
import json
import os
import re
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import zenoh

from beacon.core.errors import InvalidInput
from beacon.core.files import read_text
from beacon.field.links.mesh.bell import Bell
from beacon.field.links.mesh.certificates import pool_credentials
from beacon.field.links.mesh.endpoints import Endpoint
from beacon.field.links.mesh.seal import Pool
from beacon.field.links.mesh.wire import MAX_DATAGRAM

MAX_WAITING = 4096
CLOSE_S = 1.0
_EVERYONE = "zenoh/all"


class ZenohLink:
    """A node that listens is also a router for those that call it. Nothing is scouted, and no other port is opened."""

    name = "zenoh"

    def __init__(
        self, pool: Pool, listen: Sequence[Endpoint], peers: Sequence[Endpoint], authority: Path | None = None
    ) -> None:
        self.listening = [str(endpoint) for endpoint in listen]
        self.addresses: list[str] = []
        self.groups = [_EVERYONE]
        self._peers = peers
        self._own = os.urandom(6).hex()
        self._prefix = topic(pool)
        self._waiting: deque[tuple[str, bytes]] = deque(maxlen=MAX_WAITING)
        config = zenoh.Config.from_json5(json.dumps(_config(pool, listen, peers, authority)))
        try:
            self._session = zenoh.open(config)
        except zenoh.ZError as error:
            cause = re.sub(r" at /\S+", "", str(error))  # It names lines of its own source.
            raise InvalidInput(f"Zenoh cannot start: {cause}; check BEACON_MESH_LISTEN") from None
        self._bell = Bell()
        self.sockets = [self._bell.socket]
        self._subscribers = [
            self._session.declare_subscriber(
                f"{self._prefix}/{to}/*", self._arrived, allowed_origin=zenoh.Locality.REMOTE
            )
            for to in ("all", self._own)
        ]

    def problems(self) -> list[str]:
        """What an operator should mend."""
        if self._peers and not self._session.info.links():
            return [f"no connection yet to {', '.join(map(str, self._peers))}"]
        return []

    def receive(self) -> Iterator[tuple[str, bytes]]:
        """What has arrived, with its source."""
        self._bell.silence()
        for _ in range(len(self._waiting)):
            yield self._waiting.popleft()

    def send(self, address: str, data: bytes) -> None:
        """Send once. What a congested connection drops, the protocol repairs."""
        key = f"{self._prefix}/{address.removeprefix('zenoh/')}/{self._own}"
        self._session.put(key, data, congestion_control=zenoh.CongestionControl.DROP, express=True)

    def close(self) -> None:
        """End the connections. Only the end of the process waits for a router that hangs in its handshake."""
        for subscriber in self._subscribers:
            subscriber.undeclare()  # type: ignore[no-untyped-call]
        self._bell.close()
        # No daemon: Python aborts if a thread comes back from Rust while the process is ending.
        closer = threading.Thread(target=self._end_session, name="zenoh-close", daemon=False)
        closer.start()
        closer.join(CLOSE_S)

    def _end_session(self) -> None:
        with suppress(zenoh.ZError):  # It has given up on such a router.
            self._session.close()  # type: ignore[no-untyped-call]

    def _arrived(self, sample: zenoh.Sample) -> None:
        sender = str(sample.key_expr).rpartition("/")[2]
        if re.fullmatch("[0-9a-f]{12}", sender):
            self._waiting.append((f"zenoh/{sender}", sample.payload.to_bytes()[: MAX_DATAGRAM + 1]))
            self._bell.ring()


def topic(pool: Pool) -> str:
    """The start of every key under which a pool sends."""
    return f"beacon/{pool.secret('topic')[:8].hex()}"


def _config(
    pool: Pool, listen: Sequence[Endpoint], peers: Sequence[Endpoint], authority: Path | None
) -> dict[str, Any]:
    link: dict[str, Any] = {"tx": {"lease": 30_000, "keep_alive": 3}, "rx": {"max_message_size": 1 << 20}}
    if any(endpoint.scheme != "tcp" for endpoint in (*listen, *peers)):
        own = pool_credentials(pool)
        trusted = own.authority + (read_text(authority).encode() if authority else b"")
        link["tls"] = {
            "root_ca_certificate_base64": base64.b64encode(trusted).decode(),
            "listen_certificate_base64": base64.b64encode(own.certificate).decode(),
            "listen_private_key_base64": base64.b64encode(own.key).decode(),
            # A node is known by its pool, not by an address. What it carries is sealed in any case.
            "verify_name_on_connect": False,
        }
    return {
        "mode": "router",  # A client would not start until its router answers, and can keep only one.
        "listen": {"endpoints": list(map(str, listen))},
        "connect": {"endpoints": list(map(str, peers)), "timeout_ms": -1, "exit_on_failure": False},
        "open": {"return_conditions": {"connect_scouted": False, "declares": False}},
        "scouting": {"delay": 0, "multicast": {"enabled": False}, "gossip": {"enabled": False}},
        "timestamping": {"enabled": False},  # Stamps from a wrong clock would be refused.
        "transport": {"link": link, "shared_memory": {"enabled": False}},
    }

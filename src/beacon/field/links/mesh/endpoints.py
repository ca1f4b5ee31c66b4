"""Where a node listens and whom it calls: `udp/HOST:PORT` at the edge; `tcp/`, `tls/` and `quic/` on Zenoh."""

from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from beacon.core.errors import InvalidInput

SCHEMES = ("udp", "tcp", "tls", "quic")


@dataclass(frozen=True)
class Endpoint:
    """One entry of `BEACON_MESH_LISTEN` or `BEACON_MESH_PEERS`."""

    scheme: str
    host: str
    port: int

    @classmethod
    def parse(cls, text: str, setting: str) -> Self:
        """Read an entry, or say what is wrong with it."""
        scheme, _, address = text.partition("/")
        try:
            parts = urlsplit(f"//{address}")
            host, port = parts.hostname, parts.port
            (host or "").encode("idna")  # As the resolver will, which refuses an empty or overlong label.
            plain = parts.netloc == address and parts.username is None and address.isascii() and " " not in address
        except ValueError:
            host, port, plain = None, None, False
        if scheme.lower() not in SCHEMES or not host or port is None or not plain:
            raise InvalidInput(f"{setting}: {text!r} is not an endpoint: write udp/HOST:PORT, or tcp/, tls/ or quic/")
        return cls(scheme.lower(), host, port)

    def __str__(self) -> str:
        return f"{self.scheme}/{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"

"""Addresses, and reading other servers' replies within limits. Importing this loads no HTTP library."""

import ipaddress
import time
from collections.abc import AsyncIterable, Iterable, Iterator
from contextlib import suppress
from urllib.parse import urlsplit

from beacon.core.files import require_size


def is_loopback(host: str) -> bool:
    """Whether a name or address can only mean this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def host_of(url: str) -> str | None:
    """The host of a web address; `None` if no request could be sent there, as to `http://1.2.3.999`."""
    import httpx2

    with suppress(ValueError, httpx2.InvalidURL):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.port != 0 and httpx2.URL(url).host:
            return parts.hostname
    return None


def may_use_proxy(url: str) -> bool:
    """A server on plain HTTP is a local one, which the proxy of the environment must not see."""
    return url.startswith("https:")


def bounded(pieces: Iterable[bytes], name: str, limit: int, deadline: float) -> Iterator[bytes]:
    """A reply's pieces: `TooLarge` past `limit` bytes, and `TimeoutError` once `time.monotonic()` is past `deadline`.

    A client's own timeout starts again with each byte.
    """
    size = 0
    for piece in pieces:
        require_size(size := size + len(piece), name, limit)
        if time.monotonic() > deadline:
            raise TimeoutError
        yield piece


async def gathered(pieces: AsyncIterable[bytes], name: str, limit: int) -> bytes:
    """A reply's body, or `TooLarge`."""
    body = bytearray()
    async for piece in pieces:
        body += piece
        require_size(len(body), name, limit)
    return bytes(body)

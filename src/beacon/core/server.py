"""Running an application until it is told to stop."""

import asyncio
import gc
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from beacon.core.bodies import MAX_BODY_BYTES
from beacon.core.errors import InvalidInput


def bind(host: str, port: int) -> socket.socket:
    """Take the port first, so that one in use is a plain error before anything else starts."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]  # The rest repeats the address.
        raise InvalidInput(f"cannot listen on {host} port {port}: {cause}; choose another with --port") from None
    # Connections inherit this. Without it a reply's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket, secure: bool = False) -> str:
    """The address to open in a browser."""
    host, port = listener.getsockname()[:2]
    return f"{'https' if secure else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, interrupt: Callable[[], None]) -> None:
        super().__init__(config)
        self._interrupt = interrupt

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await asyncio.gather(super().shutdown(sockets), asyncio.to_thread(self._interrupt))


def serve(
    app: FastAPI,
    listener: socket.socket,
    certificate: Path | None = None,
    key: Path | None = None,
    interrupt: Callable[[], None] = lambda: None,
) -> None:
    """Serve until told to stop. `interrupt` then ends whatever requests wait for, so that each gets its answer."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        timeout_graceful_shutdown=5,
        ssl_certfile=certificate,
        ssl_keyfile=key,
        ws_max_size=MAX_BODY_BYTES,
    )
    server = app.state.server = _Server(config, interrupt)
    # What is loaded by now stays for good, and looking through it for garbage would stall a request for 50 ms.
    gc.freeze()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            # A service manager's stop then lets the caller close what it has open and exit with 0, as Ctrl+C does.
            stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))
        server.run(sockets=[listener])

"""Running an application until it is told to stop."""

import asyncio
import socket
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from starlette.requests import HTTPConnection

from beacon.core.errors import InvalidInput

Listen = Callable[[Callable[[], None]], Callable[[], None]]
"""Registers a callback, and returns what removes it."""


def bind(host: str, port: int) -> socket.socket:
    """Take the port first, so that one in use is a plain error before anything else starts."""
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InvalidInput(
            f"cannot listen on {host} port {port}: {error.strerror}; choose another with --port"
        ) from None
    # Connections inherit this. Without it a reply's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket, secure: bool = False) -> str:
    """The address to open in a browser."""
    host, port = listener.getsockname()[:2]
    return f"{'https' if secure else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"


def serve(app: FastAPI, listener: socket.socket, certificate: Path | None = None, key: Path | None = None) -> None:
    """Serve until interrupted."""
    config = uvicorn.Config(
        app, log_level="warning", timeout_graceful_shutdown=5, ssl_certfile=certificate, ssl_keyfile=key
    )
    server = app.state.server = uvicorn.Server(config)
    with suppress(KeyboardInterrupt):
        server.run(sockets=[listener])


async def wakeups(request: HTTPConnection, listen: Listen) -> AsyncGenerator[None]:
    """Yield at once, and again after each call from any thread, until the server stops: the loop of a stream.

    Calls that come while the stream is busy count as one, so a stalled client costs no memory. Where a gate has set
    `request.state.still_admitted`, the stream also ends once that says no.
    """
    loop, woken = asyncio.get_running_loop(), asyncio.Event()

    def wake() -> None:
        if not woken.is_set():
            loop.call_soon_threadsafe(woken.set)

    server = getattr(request.app.state, "server", None)
    still_admitted = getattr(request.state, "still_admitted", lambda: True)
    stop_listening = listen(wake)
    woken.set()
    try:
        while not (server and server.should_exit):
            with suppress(TimeoutError):
                await asyncio.wait_for(woken.wait(), timeout=0.5)
            if not still_admitted():
                return
            if woken.is_set():
                woken.clear()
                yield
    finally:
        stop_listening()

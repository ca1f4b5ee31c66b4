"""`beacon serve`, and what every command that serves shares."""

import logging
import socket
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any

import typer
from fastapi import FastAPI

import beacon
from beacon.core import server
from beacon.core.console import note, say
from beacon.core.errors import InvalidInput
from beacon.core.network import is_loopback
from beacon.field.access.machine import own_addresses, own_names
from beacon.field.api.app import create_app
from beacon.field.cli.options import AutoConfirmFlag, DbOption, HostOption, PortOption, open_node
from beacon.field.node import Node


def serve(
    host: HostOption = "127.0.0.1",
    port: PortOption = 8888,
    tls_cert: Annotated[
        Path | None, typer.Option("--tls-cert", "--cert", metavar="FILE", help="A PEM certificate, to serve HTTPS.")
    ] = None,
    tls_key: Annotated[
        Path | None, typer.Option("--tls-key", "--key", metavar="FILE", help="Its key, unless that file holds it.")
    ] = None,
    reload: Annotated[bool, typer.Option("--reload", help="Start again whenever Beacon's source changes.")] = False,
    auto_confirm: AutoConfirmFlag = False,
    db: DbOption = None,
) -> None:
    """Serve the API and the dashboard."""
    # A certificate given here does not go with a key from the settings.
    arguments = (host, port, auto_confirm, db, {"tls_cert": tls_cert, "tls_key": tls_key or tls_cert})
    if reload:
        import watchfiles

        source = Path(beacon.__file__).parent
        watchfiles.run_process(source, target=_serve, args=arguments, watch_filter=watchfiles.PythonFilter())
    else:
        _serve(*arguments)


def _serve(host: str, port: int, auto_confirm: bool, db: Path | None, settings: dict[str, Any]) -> None:
    with open_node(db, auto_confirm, create=True, **settings) as node:
        door = Door(node, host)
        with server.bind(host, port) as listener:
            node.start()
            door.serve(listener)


class Door:
    """How a node is reached. Making one refuses an unsafe set-up, so it comes before the port is taken."""

    def __init__(self, node: Node, host: str, *, plain: bool = False) -> None:
        """A `plain` door is HTTP under loopback names, whatever the settings say."""
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        settings = node.settings
        self._node = node
        self._outward = not is_loopback(host)
        self._names = [] if plain else list(settings.host_names)
        self._certificate = None if plain else settings.tls_cert and settings.tls_cert.expanduser()
        self._key = None if plain else settings.tls_key and settings.tls_key.expanduser()
        if (self._outward or self._names) and not node.operators.active():
            cause = f"--host {host}" if self._outward else "BEACON_HOST_NAMES"
            raise InvalidInput(
                f"{cause} would let anyone on the network in: first run `beacon operator add NAME`, or use 127.0.0.1"
            )
        if self._key and not self._certificate:
            raise InvalidInput("a TLS key needs its certificate: give --tls-cert too")
        certified: list[str] = []
        if self._certificate:
            from beacon.field.access.certificate import certified_names

            certified = certified_names(self._certificate, self._key)
        if self._outward:
            self._names += [host, *own_names(), *certified]

    def serve(
        self,
        listener: socket.socket,
        create: Callable[[Node, Collection[str]], FastAPI] = create_app,
        title: str = "Beacon",
    ) -> None:
        """Serve the node, which has been started, until interrupted."""
        node, url = self._node, server.url_of(listener, secure=bool(self._certificate))
        kind = "exercise" if node.log.exercise else "real"
        say(f"{title} is at {url} with the {kind} database {node.settings.database}")
        if "//0.0.0.0:" in url:
            others = [url.replace("0.0.0.0", ip) for ip in own_addresses() if ":" not in ip and not is_loopback(ip)]
            say(f"From another device, open {' or '.join(others)}" if others else "This machine is on no network.")
        if self._outward and not self._certificate:
            note("warning: tokens cross the network unencrypted, and phones allow no microphone: `beacon init --tls`")
        server.serve(create(node, self._names), listener, self._certificate, self._key, node.agent.queue.stop)

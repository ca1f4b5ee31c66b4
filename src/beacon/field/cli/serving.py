"""`beacon serve`."""

import logging
import socket
from pathlib import Path
from typing import Annotated

import typer

import beacon
from beacon.core import server
from beacon.core.console import say
from beacon.core.errors import InvalidInput
from beacon.core.web import is_loopback
from beacon.field.api.app import create_app
from beacon.field.cli.options import AutoConfirmFlag, DbOption, PortOption, open_node
from beacon.field.node import Node


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: PortOption = 8888,
    reload: Annotated[bool, typer.Option("--reload", help="Start again whenever Beacon's source changes.")] = False,
    auto_confirm: AutoConfirmFlag = False,
    db: DbOption = None,
) -> None:
    """Serve the API and the dashboard."""
    if not is_loopback(host):
        raise InvalidInput(f"--host {host} would let anyone on the network decide requests: use 127.0.0.1")
    if reload:
        import watchfiles

        source = Path(beacon.__file__).parent
        arguments = (host, port, auto_confirm, db)
        watchfiles.run_process(source, target=_serve, args=arguments, watch_filter=watchfiles.PythonFilter())
    else:
        _serve(host, port, auto_confirm, db)


def _serve(host: str, port: int, auto_confirm: bool, db: Path | None) -> None:
    with server.bind(host, port) as listener, open_node(db, auto_confirm) as node:
        node.start()
        serve_node(node, listener)


def serve_node(node: Node, listener: socket.socket) -> None:
    """Serve a node that has been started, until interrupted."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    kind = "exercise" if node.log.exercise else "real"
    say(f"Beacon is at {server.url_of(listener)} with the {kind} database {node.settings.database}")
    server.serve(create_app(node), listener)

"""The options that several commands share, and opening the node that they name."""

import getpass
from pathlib import Path
from typing import Annotated, Any

import typer

from beacon.core.console import note
from beacon.field.node import Node

DbOption = Annotated[
    Path | None,
    typer.Option("--db", metavar="PATH", help="The database. Default: BEACON_DB_PATH, else a file under BEACON_HOME."),
]
IdArgument = Annotated[str, typer.Argument(metavar="ID", help="A record's id, or a start of it that no other has.")]
VersionOption = Annotated[
    int | None, typer.Option("--version", help="The version that you saw; the command fails if it has changed since.")
]
HostOption = Annotated[str, typer.Option(help="The address to listen on. One beyond loopback needs operators.")]
PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes any free one.")]
AutoConfirmFlag = Annotated[
    bool, typer.Option("--auto-confirm", help="Confirm requests with no person. The log records that.")
]


def open_node(db: Path | None, auto_confirm: bool = False, **settings: Any) -> Node:
    """Open the node, and say so if its records are fictional."""
    node = Node(db, confirm_mode="never" if auto_confirm else "always", **settings)
    if node.log.exercise:
        note(f"EXERCISE: {node.settings.database} holds fictional data.")
    return node


def operator(node: Node) -> str:
    """Whom the log names for what a command does."""
    try:
        return f"{getpass.getuser()}@{node.settings.node_name}"
    except (KeyError, OSError):
        return node.settings.node_name

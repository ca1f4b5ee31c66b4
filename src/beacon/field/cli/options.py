"""The options that several commands share, and opening the node that they name."""

import getpass
from pathlib import Path
from typing import Annotated, Any

import typer

from beacon.core.console import note
from beacon.core.errors import InvalidInput, NotFound
from beacon.field.node import Node
from beacon.field.settings import Settings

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


def open_node(db: Path | None, auto_confirm: bool = False, *, create: bool = False, **settings: Any) -> Node:
    """Open the node, and say so if its records are fictional.

    A `--db` that names no file is taken for a slip, unless the command is one that may `create` a database.
    """
    if db and not create:
        require_database(db)
    node = Node(db, confirm_mode="never" if auto_confirm else "always", **settings)
    if node.log.exercise:
        note(f"EXERCISE: {node.settings.database} holds fictional data.")
    return node


def require_database(db: Path | None) -> None:
    """Refuse a database that is not there, which opening would create."""
    if not (path := Settings.load(db_path=db).database).exists():
        raise NotFound(f"there is no database at {path}: check the path, or start one with `beacon init`")


def assignment(argument: str) -> tuple[str, str | None]:
    """The two sides of NAME=VALUE. An empty value is `None`."""
    name, equals, value = (part.strip() for part in argument.partition("="))
    if not equals:
        raise InvalidInput(f"{argument!r} is not NAME=VALUE")
    return name.replace("-", "_"), value or None


def operator(node: Node) -> str:
    """Whom the log names for what a command does."""
    try:
        return f"{getpass.getuser()}@{node.settings.node_name}"
    except (KeyError, OSError):
        return node.settings.node_name

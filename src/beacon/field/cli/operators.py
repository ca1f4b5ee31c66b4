"""`beacon operator`."""

from typing import Annotated

import typer

from beacon.core.console import JsonFlag, note, say, say_json, say_table
from beacon.field.access.operators import Role
from beacon.field.cli.options import DbOption, open_node
from beacon.field.times import shown

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="What the log calls this person.")]

operators = typer.Typer(help="Say who may use the server, and for what.", no_args_is_help=True)


@operators.command()
def add(
    name: NameArgument,
    role: Annotated[Role, typer.Option(help="A viewer looks, a reporter also reports, an operator also decides.")] = (
        "operator"
    ),
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Print a new operator's token, this once. From the first on, the server needs a token."""
    with open_node(db, create=True) as node:
        token = node.operators.add(name, role)
    note(f"That is the token of {name} ({role}). It is not stored, and cannot be shown again.")
    return say_json({"name": name, "role": role, "token": token}) if as_json else say(token)


@operators.command("list")
def list_operators(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """List the operators, revoked ones too."""
    with open_node(db) as node:
        accounts, zone = node.operators.all(), node.settings.zone
    if as_json:
        return say_json(accounts)
    if not accounts:
        return say("There are no operators, so the server needs no token. Add one with: beacon operator add NAME")
    rows = [(a.name, a.role, shown(a.added_at, zone), a.revoked_at and shown(a.revoked_at, zone)) for a in accounts]
    return say_table([("Name", "Role", "Added", "Revoked"), *rows])


@operators.command()
def revoke(name: NameArgument, db: DbOption = None, as_json: JsonFlag = False) -> None:
    """End an operator's token, sessions and open streams, also in a running server."""
    with open_node(db) as node:
        account = node.operators.revoke(name)
        if not node.operators.active():
            note("No operator is left, and the server stays closed to everyone until you add one.")
    return say_json(account) if as_json else say(f"{account.name} is revoked.")

"""`beacon links`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from beacon.core.console import JsonFlag, say, say_json, say_table
from beacon.core.text import counted
from beacon.field.cli.options import DbOption, open_node
from beacon.field.forms.base import words
from beacon.field.links.aip.mapping import shipped
from beacon.field.links.deliveries import Deliveries
from beacon.field.links.link import LinkName

LinkArgument = Annotated[LinkName, typer.Argument(help="The link.")]
RecordArgument = Annotated[str | None, typer.Argument(metavar="[ID]", help="A record's id. Default: all.")]

links = typer.Typer(help="Show the TAK and Foundry links; retry what they set aside.", no_args_is_help=True)


@links.command()
def status(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Show each link's state, backlog and set-aside records, also while a server runs it."""
    with open_node(db) as node:
        statuses = [link.status() for link in node.links.values()]
    if as_json:
        return say_json(statuses)
    rows = [(s.name, words(s.state), s.backlog, s.set_aside_count, s.detail) for s in statuses]
    say_table([("Link", "State", "Backlog", "Set aside", ""), *rows])
    if aside := [(s.name, r.event_uuid[:8], r.summary, r.reason) for s in statuses for r in s.set_aside]:
        say()
        say_table([("Link", "Set aside", "Record", "Reason"), *aside])
    return None


@links.command()
def retry(link: LinkArgument, id: RecordArgument = None, db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Send set-aside records again."""
    _clear(db, as_json, link, lambda deliveries: deliveries.retry(id), "due again")


@links.command()
def dismiss(link: LinkArgument, id: RecordArgument = None, db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Give up on set-aside records, until they change."""
    _clear(db, as_json, link, lambda deliveries: deliveries.dismiss(id), "dismissed")


@links.command()
def mapping() -> None:
    """Print the default Foundry mapping, to start a file for AIP_MAPPING from."""
    say(shipped().rstrip())


def _clear(db: Path | None, as_json: bool, link: LinkName, act: Callable[[Deliveries], int], outcome: str) -> None:
    with open_node(db) as node:
        count = act(node.links[link].deliveries)
    return say_json({"link": link, "records": count}) if as_json else say(f"{counted(count, 'record')} {outcome}.")

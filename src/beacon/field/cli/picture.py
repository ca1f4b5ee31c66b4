"""The commands that show records."""

from typing import Annotated

import typer

from beacon.core.console import JsonFlag, say, say_json, say_table, table_lines
from beacon.core.text import counted
from beacon.field.cli.cards import list_rows, say_card, say_list
from beacon.field.cli.options import DbOption, IdArgument, open_node
from beacon.field.log.picture import Counts
from beacon.field.times import shown

ROWS_SHOWN = 10


def pending(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """List what awaits a decision, most urgent first."""
    with open_node(db) as node:
        records, unread = node.pending(), node.catalogue.inbox(limit=0).count
    if as_json:
        return say_json(records)
    for line, record in zip(table_lines(list_rows(records, node.settings)), records, strict=True):
        say("\n".join([line, *(f"          ! {warning}" for warning in record.latest.warnings)]))
    say("See one with: beacon show ID" if records else "Nothing awaits a decision.")
    if unread:
        say(f"The inbox holds {counted(unread, 'message')}: beacon inbox")
    return None


def show(id: IdArgument, db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Print a record's form, the messages that it was read from, and its history."""
    with open_node(db) as node:
        record = node.record(id)
    if as_json:
        return say_json(record)
    say_card(record, node.settings)
    for report in record.reports:
        say()
        say("\n".join(f"> {line}" for line in report.text.splitlines()))
    say()
    return say_table([(shown(entry.at, node.settings.zone), entry.by, entry.summary) for entry in record.history])


def state(
    limit: Annotated[int | None, typer.Option(min=1, help="Records in each list. Default: 10, or 200 as JSON.")] = None,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="What this node knew at a past ISO time.")] = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Print the picture: the records that stand, newest first, and those that await a decision."""
    with open_node(db) as node:
        picture = node.state(limit or (200 if as_json else ROWS_SHOWN), at)
    if as_json:
        return say_json(picture)
    say(f"{node.settings.node_name}: {'exercise' if picture.exercise else 'real'} database {node.settings.database}")
    for board in Counts.model_fields:
        say(f"\n{board.upper()} ({getattr(picture.counts, board)})")
        say_list(getattr(picture, board), node.settings, indent="  ")
    return None

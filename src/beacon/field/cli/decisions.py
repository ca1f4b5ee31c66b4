"""The commands that decide on records and change them."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from beacon.core.console import JsonFlag, say_json
from beacon.field.cli.cards import say_card
from beacon.field.cli.options import DbOption, IdArgument, VersionOption, assignment, open_node, operator
from beacon.field.forms import LIST_FIELDS
from beacon.field.log.payloads import Stage
from beacon.field.log.records import Record
from beacon.field.node import Node

ReasonOption = Annotated[str | None, typer.Option(help="Why, for the log.")]


def confirm(id: IdArgument, version: VersionOption = None, db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Confirm a pending request, or the amendment proposed to a confirmed one."""
    _act(db, as_json, lambda node, by: node.confirm(id, version, by))


def reject(
    id: IdArgument,
    version: VersionOption = None,
    reason: ReasonOption = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Reject a pending request, or the amendment proposed to a confirmed one."""
    _act(db, as_json, lambda node, by: node.reject(id, version, by, reason))


def edit(
    id: IdArgument,
    changes: Annotated[
        list[str], typer.Argument(metavar="FIELD=VALUE...", help="Such as litter=2 equipment=hoist,ventilator place=")
    ],
    version: VersionOption = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Change a record's fields; an empty value clears one. On a confirmed request this is a proposal."""
    fields = dict(map(_change, changes))
    _act(db, as_json, lambda node, by: node.amend(id, fields, version, by))


def stage(
    id: IdArgument,
    stage: Annotated[Stage, typer.Argument(help="The stage that it has reached.")],
    version: VersionOption = None,
    correction: Annotated[bool, typer.Option("--correction", help="Undo a stage that was set by mistake.")] = False,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Move a confirmed MEDEVAC on."""
    _act(db, as_json, lambda node, by: node.tools.decisions.stage(id, stage, version, by, correction))


def retract(
    id: IdArgument,
    version: VersionOption = None,
    reason: ReasonOption = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Take a record out of the picture. Its history stays."""
    _act(db, as_json, lambda node, by: node.retract(id, version, by, reason))


def merge(
    id: IdArgument,
    other: Annotated[str | None, typer.Argument(help="Default: the record that it is flagged as repeating.")] = None,
    version: VersionOption = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Count two records of the same thing once. The confirmed one is kept, else the earlier."""
    _act(db, as_json, lambda node, by: node.tools.decisions.merge(id, other, version, by))


def review(id: IdArgument, version: VersionOption = None, db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Note that you have seen a record's conflicts, and that it is no duplicate."""
    _act(db, as_json, lambda node, by: node.tools.decisions.review(id, version, by))


def _act(db: Path | None, as_json: bool, action: Callable[[Node, str], Record]) -> None:
    with open_node(db) as node:
        record = action(node, operator(node))
    if as_json:
        say_json(record)
    else:
        say_card(record, node.settings)


def _change(argument: str) -> tuple[str, Any]:
    name, value = assignment(argument)
    if value and name in LIST_FIELDS:
        return name, [item.strip() for item in value.split(",")]
    return name, value

"""`beacon forecast`, `supply` and `thresholds`."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import Annotated, Any, TypeVar

import typer
from pydantic import BaseModel, ValidationError

from beacon.core.console import JsonFlag, say, say_json, say_table
from beacon.core.errors import InvalidInput, describe
from beacon.core.text import number
from beacon.field.analysis.supply.forecast import Forecast, amount_in_words
from beacon.field.analysis.supply.series import class_named
from beacon.field.analysis.supply.sizes import Capacity, PackSize
from beacon.field.analysis.thresholds import Thresholds
from beacon.field.cli.options import DbOption, assignment, open_node, operator
from beacon.field.forms.base import words
from beacon.field.times import shown

M = TypeVar("M", bound=BaseModel)

UnitOption = Annotated[str | None, typer.Option(help="Any name of a unit.")]
ClassOption = Annotated[str | None, typer.Option("--class", "--supply-class", help="A class of supply, I to X.")]
ItemOption = Annotated[str | None, typer.Option(help="An item, or a general name such as fuel.")]
Quantity = Annotated[float | None, typer.Argument(help="How much. Leave it out with --remove.")]
Uom = Annotated[str | None, typer.Argument(help="Its unit of measure, such as gal, l, kg, rounds or each.")]
RemoveFlag = Annotated[bool, typer.Option("--remove", help="Forget it.")]

supply = typer.Typer(help="Requested supplies, pack sizes and capacities.", no_args_is_help=True)


def forecast(
    unit: UnitOption = None,
    supply_class: ClassOption = None,
    item: ItemOption = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say how long each supply will last, the worst off first. Hours count from the time of the level."""
    with open_node(db) as node:
        forecasts = node.analysis.supply.forecasts(unit, class_named(supply_class), item)
    if as_json:
        say_json(forecasts)
    elif forecasts:
        _say_forecasts(forecasts, node.settings.zone)
    else:
        say("No such supply has been reported." if unit or supply_class or item else "No supply has been reported.")


@supply.command("requests")
def list_requests(
    unit: UnitOption = None,
    supply_class: ClassOption = None,
    item: ItemOption = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List requested supplies as open, part-filled or filled."""
    with open_node(db) as node:
        requests = node.analysis.supply.requests(unit, class_named(supply_class), item)
    if as_json:
        return say_json(requests)
    rows = [
        (
            request.event_uuid[:8],
            shown(request.requested_at, node.settings.zone),
            request.unit,
            request.item or f"class {request.supply_class}",
            request.quantity and f"{number(request.received)} of {amount_in_words(request.quantity, request.uom)}",
            words(request.status),
            "; ".join(request.warnings),
        )
        for request in requests
    ]
    return say_table(rows) if rows else say("No supply has been requested.")


@supply.command("sizes")
def list_sizes(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """List the pack sizes and capacities."""
    with open_node(db) as node:
        sizes = node.analysis.supply.sizes.current()
    if as_json:
        return say_json(sizes)
    lines = [*map(_size_in_words, sizes.packs), *map(_size_in_words, sizes.capacities)]
    return say("\n".join(lines) or "None is set. Add one with: beacon supply pack MRE case 12 each")


@supply.command("pack")
def set_pack(
    item: str,
    pack: Annotated[str, typer.Argument(help="case, box or pallet.")],
    quantity: Quantity = None,
    uom: Uom = None,
    remove: RemoveFlag = False,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say what one case, box or pallet holds: beacon supply pack MRE case 12 each"""
    with open_node(db, create=not remove) as node:
        sizes, pack = node.analysis.supply.sizes, node.vocabulary.uom(pack) or pack
        if remove:
            size = sizes.remove_pack(item, pack, operator(node))
        else:
            uom = uom and (node.vocabulary.uom(uom) or uom)
            size = sizes.put_pack(checked(PackSize, item=item, pack=pack, quantity=quantity, uom=uom), operator(node))
    return say_json(size) if as_json else say("Removed: " * remove + _size_in_words(size))


@supply.command("capacity")
def set_capacity(
    unit: str,
    item: str,
    quantity: Quantity = None,
    uom: Uom = None,
    remove: RemoveFlag = False,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say how much a unit holds at 100%: beacon supply capacity "Bravo Co" diesel 2000 gal"""
    with open_node(db, create=not remove) as node:
        sizes, by = node.analysis.supply.sizes, operator(node)
        if remove:
            size = sizes.remove_capacity(unit, item, by)
        else:
            uom = uom and (node.vocabulary.uom(uom) or uom)
            size = sizes.put_capacity(checked(Capacity, unit=unit, item=item, quantity=quantity, uom=uom), by)
    return say_json(size) if as_json else say("Removed: " * remove + _size_in_words(size))


def thresholds(
    changes: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="An empty value brings back the default.")
    ] = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show or set where colours change and warnings start. Every node shares them."""
    values = dict(map(assignment, changes or []))
    with open_node(db, create=bool(values)) as node:
        shared = node.analysis.thresholds
        current = shared.change(values, operator(node)) if values else shared.current()
    if as_json:
        return say_json(current)
    return say_table([(name, number(value), Thresholds.model_fields[name].description) for name, value in current])


def checked(model: type[M], **values: Any) -> M:
    """A model from a command's arguments, of which `None` was not given."""
    try:
        return model.model_validate({name: value for name, value in values.items() if value is not None})
    except ValidationError as error:
        raise InvalidInput(describe(error.errors())) from None


def _say_forecasts(forecasts: Sequence[Forecast], zone: tzinfo) -> None:
    rows = [
        (
            one.unit,
            one.supply,
            one.colour,
            one.level() and "~" * one.estimated + str(one.level()),
            one.rate_per_hour and amount_in_words(one.rate_per_hour, one.uom),
            None if one.hours_left is None else f"{one.hours_left:.1f}",
            one.high and f"{one.low:.1f} to {one.high:.1f}",
            one.runs_out_at and shown(one.runs_out_at, zone),
            f"{one.age_hours:.1f} h",
        )
        for one in forecasts
    ]
    heading = ("UNIT", "SUPPLY", "COLOUR", "ON HAND", "PER HOUR", "HOURS", "80%", "RUNS OUT", "AGE")
    say_table([heading, *([cell or None for cell in row] for row in rows)])
    notes = [f"{one.unit}, {one.supply}: {text}." for one in forecasts for text in (one.reason, *one.warnings) if text]
    if notes:
        say("\n" + "\n".join(notes))


def _size_in_words(size: PackSize | Capacity) -> str:
    amount = f"{number(size.quantity)} {size.uom}"
    if isinstance(size, Capacity):
        return f"{size.unit} holds {amount} of {size.item} when full."
    return f"{size.pack.capitalize()} of {size.item} hold {amount}."

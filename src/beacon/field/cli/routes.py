"""`beacon route`, `roads` and `whatif`."""

from datetime import tzinfo
from pathlib import Path
from typing import Annotated

import typer

from beacon.core.console import JsonFlag, progress, say, say_json, say_table
from beacon.core.files import read_input
from beacon.core.text import counted, number
from beacon.field.analysis.routes.geojson import MAX_FILE_BYTES
from beacon.field.analysis.routes.layers import hazard_layer
from beacon.field.analysis.routes.roads import RoadsStatus
from beacon.field.analysis.supply.series import class_named
from beacon.field.analysis.whatif import Assumptions, Journey, Projection
from beacon.field.cli.options import DbOption, open_node
from beacon.field.cli.supply import ClassOption, ItemOption, UnitOption, checked
from beacon.field.forms.base import phrase
from beacon.field.forms.reroute import Plan
from beacon.field.times import shown

roads = typer.Typer(help="This node's road network, and what is closed on it.", no_args_is_help=True)


def route(
    start: Annotated[str, typer.Argument(metavar="FROM", help="A place, a grid, or a unit with a known position.")],
    end: Annotated[str, typer.Argument(metavar="TO", help="The same.")],
    avoid: Annotated[list[str] | None, typer.Option(help="A road, place or grid to keep clear of.")] = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the quickest open route and its alternatives. Nothing is stored."""
    journey = checked(Journey, from_=start, to=end, avoid=avoid)
    with open_node(db) as node:
        plan = node.analysis.planner.plan(journey.from_, journey.to, journey.avoided())
    return say_json(plan) if as_json else _say_plan(plan)


@roads.command("import")
def import_roads(
    file: Annotated[
        Path, typer.Argument(help="GeoJSON: lines are roads, and named points are places. - is standard input.")
    ],
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Replace this node's road network."""
    data, name = read_input(file, MAX_FILE_BYTES)
    with open_node(db, create=True) as node, progress(f"Reading {name}"):
        status = node.analysis.roads.import_geojson(data, name)
    return say_json(status) if as_json else _say_status(status)


@roads.command("status")
def show_status(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Say what is loaded."""
    with open_node(db) as node:
        status = node.analysis.roads.status()
    return say_json(status) if as_json else _say_status(status)


@roads.command("hazards")
def list_hazards(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """List what routes avoid now. With --json, as GeoJSON."""
    with open_node(db) as node:
        closures = node.analysis.planner.closures()
        if as_json:
            return say_json(hazard_layer(closures, node.analysis.roads.network()))
    rows = [
        ((one.source or "")[:8], one.what, one.why, None if one.is_placed else "not on the map") for one in closures
    ]
    return say_table(rows) if rows else say("Nothing is closed.")


def whatif(
    close: Annotated[list[str] | None, typer.Option(help="A road, place or grid that closes.")] = None,
    start: Annotated[str | None, typer.Option("--from", help="With --to. Default: the current route requests.")] = None,
    end: Annotated[str | None, typer.Option("--to")] = None,
    use: Annotated[float | None, typer.Option(metavar="FACTOR", help="1.5 if use rises by half.")] = None,
    late: Annotated[float | None, typer.Option(metavar="HOURS", help="How late the resupply comes.")] = None,
    due: Annotated[float | None, typer.Option(metavar="HOURS", help="When it is due. Default: now.")] = None,
    quantity: Annotated[float | None, typer.Option(help="How much it brings. Default: what is requested.")] = None,
    unit: UnitOption = None,
    supply_class: ClassOption = None,
    item: ItemOption = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Compare forecasts and routes before and after changes that are only assumed. Nothing is stored."""
    assumed = checked(
        Assumptions,
        close=close,
        routes=[checked(Journey, **{"from": start, "to": end})] if start or end else None,
        unit=unit,
        supply_class=class_named(supply_class),
        item=item,
        use_factor=use,
        resupply_in_hours=due,
        resupply_late_hours=late,
        resupply_quantity=quantity,
    )
    with open_node(db) as node:
        comparison = node.analysis.what_if(assumed)
    if as_json:
        return say_json(comparison)
    before, after, zone = comparison.before, comparison.after, node.settings.zone
    supplies = [
        (old.unit, old.supply, _outlook(old, zone), _outlook(new, zone))
        for old, new in zip(before.forecasts, after.forecasts, strict=True)
        if _outlook(old, zone) != _outlook(new, zone)
    ]
    moves = [(old, new) for old, new in zip(before.routes, after.routes, strict=True) if _best(old) != _best(new)]
    if supplies:
        say_table([("UNIT", "SUPPLY", "BEFORE", "AFTER"), *supplies])
    for old, new in moves:
        say(phrase(old.unit, f"{old.start} to {old.end}", separator=": "))
        say_table([("Before", _best(old)), ("After", _best(new))], indent="  ")
    for warning in comparison.warnings:
        say(f"Warning: {warning}")
    return None if supplies or moves else say("No forecast and no best route would change.")


def _say_plan(plan: Plan) -> None:
    say_table([*plan.rows(), *(("Warning", text) for text in plan.warnings)])


def _say_status(status: RoadsStatus) -> None:
    if not status.loaded:
        return say("No roads are loaded. Import some with: beacon roads import FILE")
    size = f"{number(status.km)} km of road in {counted(status.edges, 'edge')}, and {counted(status.places, 'place')}"
    return say("\n".join([f"{size}.", f"Digest: {status.digest}", *(f"Warning: {text}" for text in status.warnings)]))


def _best(plan: Plan) -> str | None:
    return plan.routes[0].said() if plan.routes else plan.reason


def _outlook(projection: Projection, zone: tzinfo) -> str:
    if projection.runs_out_at is None:
        return "no forecast"
    without = projection.hours_without and f"{projection.hours_without:.1f} h before the resupply"
    return phrase(f"runs out {shown(projection.runs_out_at, zone)}", without, separator=", ")

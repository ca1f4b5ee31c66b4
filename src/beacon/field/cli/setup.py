"""`beacon init` and `roster`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from beacon.core.console import JsonFlag, say, say_json, say_table
from beacon.field.cli.options import DbOption, open_node, operator
from beacon.field.lettering import Lettering
from beacon.field.settings import Settings

_PROMPTS = {
    "node_name": "Name of this node",
    "timezone": "Time zone, such as Europe/Tallinn",
    "area": "A grid in the area of work, or its square",
    "lettering": "9-line lettering, us or nato",
}

roster = typer.Typer(help="Say which names are one unit. Every node shares the roster.", no_args_is_help=True)


def init(
    name: Annotated[str | None, typer.Option("--name", "--node-name", help="What other nodes call this one.")] = None,
    timezone: Annotated[str | None, typer.Option(help="The zone of bare clock times, such as Europe/Tallinn.")] = None,
    area: Annotated[str | None, typer.Option(help="A grid in the area of work, or its square (38SMB).")] = None,
    lettering: Annotated[Lettering | None, typer.Option(help="What a bare letter on a 9-line means.")] = None,
    unit: Annotated[
        list[str] | None, typer.Option(metavar="NAME=ALIAS,...", help='For the roster: "Bravo Co=Viper 6,Viper 7".')
    ] = None,
    tls: Annotated[
        bool, typer.Option("--tls", help="Make a certificate for this machine, so that the server speaks HTTPS.")
    ] = False,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Optional first set-up. With no options, on a terminal, it asks."""
    given = {"node_name": name, "timezone": timezone, "area": area, "lettering": lettering}
    if not (any(given.values()) or unit or tls or as_json) and sys.stdin.isatty():
        current = Settings.load()
        given = {key: typer.prompt(text, getattr(current, key) or "") for key, text in _PROMPTS.items()}
    values = {key: value for key, value in given.items() if value}
    with open_node(db, auto_confirm=False, create=True, **values) as node:
        with node.log.write():
            for entry in unit or []:
                unit_name, _, aliases = entry.partition("=")
                node.roster.put(unit_name, filter(str.strip, aliases.split(",")), operator(node))
        files = _new_certificate(node.settings) if tls else {}
        values |= {key: str(path) for key, path in files.items() if key in Settings.model_fields}
        result = node.settings.model_dump(include=set(_PROMPTS)) | {
            **files,
            "roster": [known.name for known in node.roster.current().units],
            "database": node.settings.database,
            "settings_file": node.settings.save(values),
        }
    if as_json:
        return say_json(result)
    return say_table([(key, ", ".join(value) if isinstance(value, list) else value) for key, value in result.items()])


def _new_certificate(settings: Settings) -> dict[str, Path]:
    from beacon.field.access.certificate import make_certificate
    from beacon.field.access.machine import own_names

    made = make_certificate(settings.home.absolute() / "tls", dict.fromkeys([*own_names(), *settings.host_names]))
    return {"tls_cert": made.certificate, "tls_key": made.key, "tls_authority": made.authority}


@roster.command("list")
def list_units(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """List the units and their other names."""
    with open_node(db) as node:
        units = node.roster.current().units
    if as_json:
        say_json(units)
    elif units:
        say_table([(unit.name, ", ".join(unit.aliases)) for unit in units])
    else:
        say('The roster is empty. Add a unit with: beacon roster add "Bravo Co" "Viper 6"')


@roster.command("add")
def add_unit(
    name: Annotated[str, typer.Argument(help="The unit's name, as records will show it.")],
    aliases: Annotated[list[str] | None, typer.Argument(help="Its call signs and other names.")] = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Add a unit, or more names for one."""
    with open_node(db, create=True) as node:
        known = node.roster.current().find(name)
        name, earlier = (known.name, known.aliases) if known else (name, [])
        unit = node.roster.put(name, [*earlier, *(aliases or [])], operator(node))
    return say_json(unit) if as_json else say_table([(unit.name, ", ".join(unit.aliases))])


@roster.command("remove")
def remove_unit(name: str, db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Take a unit off the roster. Its records stay."""
    with open_node(db) as node:
        unit = node.roster.remove(name, operator(node))
    return say_json(unit) if as_json else say(f"{unit.name} is off the roster.")

"""What programs can rely on, as JSON: routes, commands, settings and public Python names."""

import inspect
from collections.abc import Iterator
from enum import Enum
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from beacon.cli import app
from beacon.core.settings import variable_of
from scripts.settings_page import APPS

PACKAGES = (
    "beacon",
    "beacon.field",
    "beacon.memory",
    "beacon.ship",
    "beacon.air",
    "beacon.arena",
)
_WORDING = {"description", "summary", "title", "examples", "operationId", "tags"}


def surfaces():
    """Each snapshot by the name of its file."""
    routes = {f"openapi-{name}": _without_wording(schema) for name, schema in openapi_schemas()}
    return routes | {"commands": commands(), "settings": settings(), "python": python_names()}


def openapi_schemas():
    from beacon.air import api as air
    from beacon.air.assistant import Assistant
    from beacon.arena import api as arena
    from beacon.arena.workspace import Workspace
    from beacon.field import Node
    from beacon.field.api import app as field
    from beacon.field.api.relay import create_relay
    from beacon.memory import Memory
    from beacon.memory.server import app as memory

    with TemporaryDirectory() as home:
        with Node(Path(home, "field.db"), home=home) as node:
            yield "field", field.create_app(node).openapi()
            yield "relay", create_relay(node).openapi()
        with Memory(home=home) as opened:
            yield "memory", memory.create_app(opened).openapi()
        with Assistant(APPS["Air"].load(home=home)) as assistant:
            yield "air", air.create_app(assistant).openapi()
        with Workspace(APPS["Arena"].load(home=home)) as workspace:
            yield "arena", arena.create_app(workspace).openapi()


def _without_wording(schema):
    def bare(value, holds_names=False):
        if isinstance(value, list):
            return [bare(item) for item in value]
        if not isinstance(value, dict):
            return value
        kept = (key for key in value if holds_names or key not in _WORDING)
        found = {key: bare(value[key], not holds_names and key == "properties") for key in kept}
        # `typing` takes literals in any order for equal, so their order depends on what was imported first.
        return found | {"enum": sorted(found["enum"])} if "enum" in found and not holds_names else found

    return bare({"paths": schema["paths"], "components": schema.get("components", {})})


def commands():
    """For each command, its flags and arguments."""
    return dict(_commands(typer.main.get_command(app), "beacon"))


def _commands(command, path):
    members = command.list_commands(None) if hasattr(command, "list_commands") else []
    if not members or command.invoke_without_command or command.params:
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        options = [each for each in command.params if each not in arguments]
        inputs = {f"argument {place}": _input(each) for place, each in enumerate(arguments, 1)}
        yield path, inputs | {flag: _input(each) for each in options for flag in (*each.opts, *each.secondary_opts)}
    for name in members:
        yield from _commands(command.get_command(None, name), f"{path} {name}")


def _input(parameter):
    facts = {
        "required": parameter.required,
        "switch": getattr(parameter, "is_flag", False),
        "repeats": parameter.multiple or parameter.nargs == -1,
        "choices": list(parameter.type_descriptor.choices or []),
    }
    return {name: fact for name, fact in facts.items() if fact} | _default(parameter.default)


def settings():
    """Each variable, with its name in the settings file."""
    fields = {name: field for kind in APPS.values() for name, field in kind.model_fields.items()}
    return {variable_of(name, field): {"key": name} for name, field in fields.items()}


def python_names():
    """Each name in a package's `__all__`, and each member of such a class, with its parameters."""
    names = {}
    for package in map(import_module, PACKAGES):
        for name in package.__all__:
            path, thing = f"{package.__name__}.{name}", getattr(package, name)
            names[path] = _parameters(thing)
            if inspect.isclass(thing):
                names |= {f"{path}.{member}": facts for member, facts in _members(thing)}
    return names


def _members(kind) -> Iterator[tuple[str, dict]]:
    for base in (base for base in kind.__mro__ if base.__module__.startswith("beacon.")):
        for name in {*vars(base), *inspect.get_annotations(base)}:
            if not name.startswith(("_", "model_")) or name in ("__enter__", "__aenter__", "__iter__", "__len__"):
                member = getattr(kind, name, None)
                yield name, _parameters(member) if inspect.isroutine(member) else {}


def _parameters(thing):
    # Results of the field app are made by it alone, so they may gain fields.
    is_result = any(base.__name__ == "View" for base in getattr(thing, "__mro__", ())) or thing.__name__ == "Library"
    if is_result or not callable(thing) or (inspect.isclass(thing) and issubclass(thing, Exception | Enum)):
        return {}
    parameters = [each for each in inspect.signature(thing).parameters.values() if each.name != "self"]
    facts = {"(awaited)": inspect.iscoroutinefunction(thing)}
    for place, each in enumerate(parameters, 1):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            facts["*" if each.kind == each.VAR_POSITIONAL else "**"] = {}
            continue
        facts[each.name] = {"required": True} if each.default is each.empty else _default(each.default)
        facts[each.name]["by name"] = each.kind != each.POSITIONAL_ONLY
        if each.kind != each.KEYWORD_ONLY:
            facts[each.name]["place"] = place
    return facts


def _default(value):
    return {"default": value} if isinstance(value, str | int | float) else {}

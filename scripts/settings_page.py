"""Writes docs/settings.md from the settings' own descriptions: `python -m scripts.settings_page`."""

from pathlib import Path

from pydantic.fields import FieldInfo

from beacon.air.settings import Settings as AirSettings
from beacon.arena.settings import ArenaSettings
from beacon.core.models.settings import ModelSettings
from beacon.core.settings import variable_of
from beacon.field.settings import Settings as FieldSettings
from beacon.memory.settings import MemorySettings
from beacon.ship.settings import ShipSettings

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
HEAD = """\
# Settings

<!-- Made by `make generate`. -->

A flag wins over a variable, a variable over `beacon.toml` in the home folder, and that over the default. In the file,
and as a keyword of `Node`, `BEACON_NODE_NAME` is `node_name`. [Commands](commands.md) lists the flags.
"""
APPS = {
    "Field": FieldSettings,
    "Memory": MemorySettings,
    "Ship": ShipSettings,
    "Air": AirSettings,
    "Arena": ArenaSettings,
}


def page() -> str:
    shared = ModelSettings.model_fields
    own = {app: {n: f for n, f in settings.model_fields.items() if n not in shared} for app, settings in APPS.items()}
    return HEAD + "".join(_section(title, fields) for title, fields in ({"All apps": shared} | own).items())


def _section(title: str, fields: dict[str, FieldInfo]) -> str:
    rows = "".join(_row(name, field) for name, field in fields.items())
    return f"\n## {title}\n\n| Variable | Default | Meaning |\n|---|---|---|\n{rows}"


def _row(name: str, field: FieldInfo) -> str:
    value = None if field.default_factory else field.default
    default = "" if value in (None, [], {}) else f"`{int(value) if isinstance(value, bool) else value}`"
    return f"| `{variable_of(name, field)}` | {default} | {' '.join((field.description or '').split())} |\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

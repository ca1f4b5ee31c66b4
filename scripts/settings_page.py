"""Writes docs/settings.md from the settings' own descriptions: `python -m scripts.settings_page`."""

from pathlib import Path

from pydantic.fields import FieldInfo

from beacon.field.settings import Settings

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
HEAD = """\
# Settings

<!-- Made by `make generate`. -->

A flag wins over a variable, a variable over `beacon.toml` in the home folder, and that over the default. In the file,
and as a keyword of `Node`, `BEACON_NODE_NAME` is `node_name`. `beacon COMMAND --help` lists a command's flags.

| Variable | Default | Meaning |
|---|---|---|
"""


def page() -> str:
    return HEAD + "".join(_row(name, field) for name, field in Settings.model_fields.items())


def _row(name: str, field: FieldInfo) -> str:
    value = None if field.default_factory else field.default
    default = "" if value in (None, []) else f"`{int(value) if isinstance(value, bool) else value}`"
    variable = field.validation_alias or f"BEACON_{name.upper()}"
    return f"| `{variable}` | {default} | {' '.join((field.description or '').split())} |\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

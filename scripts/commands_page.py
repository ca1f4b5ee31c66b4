"""Writes docs/commands.md from the commands' own help: `python -m scripts.commands_page`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from beacon.cli import SECTIONS, app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
HEAD = """\
# Commands

<!-- Made by `make generate`. -->

`beacon COMMAND --help` explains each flag. A failure is one line on stderr and a non-zero exit.
"""


def page() -> str:
    root, text = typer.main.get_command(app), HEAD
    for heading, names in SECTIONS.items():
        rows = "".join(row for name in names for row in _rows(root.get_command(None, name), f"beacon {name}"))
        text += f"\n## {heading}\n\n| Command | Does | Flags |\n|---|---|---|\n{rows}"
    return text


def _rows(command: Any, path: str) -> Iterator[str]:
    members = command.list_commands(None) if hasattr(command, "list_commands") else []
    if not members or command.invoke_without_command:
        yield _row(command, path)
    for name in members:
        yield from _rows(command.get_command(None, name), f"{path} {name}")


def _row(command: Any, path: str) -> str:
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    usage = " ".join([path, *(each.name.upper() if each.required else f"[{each.name.upper()}]" for each in arguments)])
    flags = " ".join(f"`{each.opts[0]}`" for each in command.params if each not in arguments and not each.hidden)
    summary = " ".join((command.help or "").partition("\n\n")[0].split()).replace("|", "\\|")
    return f"| `{usage}` | {summary} | {flags} |\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

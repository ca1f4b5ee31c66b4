"""Writes docs/commands.md from the commands' own help: `python -m scripts.commands_page`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from beacon.cli import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
HEAD = """\
# Commands

<!-- Made by `make generate`. -->

`beacon COMMAND --help` explains each flag. A failure is one line on stderr and a non-zero exit.

| Command | Does | Flags |
|---|---|---|
"""


def page() -> str:
    return HEAD + "".join(_rows(typer.main.get_command(app), "beacon"))


def _rows(command: Any, path: str) -> Iterator[str]:
    for name in command.list_commands(None):
        member = command.get_command(None, name)
        if hasattr(member, "list_commands"):
            if member.invoke_without_command:
                yield _row(member, f"{path} {name}")
            yield from _rows(member, f"{path} {name}")
        else:
            yield _row(member, f"{path} {name}")


def _row(command: Any, path: str) -> str:
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    usage = " ".join([path, *(each.name.upper() if each.required else f"[{each.name.upper()}]" for each in arguments)])
    flags = " ".join(f"`{each.opts[0]}`" for each in command.params if each not in arguments and not each.hidden)
    summary = " ".join((command.help or "").partition("\n\n")[0].split()).replace("|", "\\|")
    return f"| `{usage}` | {summary} | {flags} |\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

"""The `beacon` command. A command's module is imported only when that command runs."""

import io
import os
import sys
from collections.abc import Mapping
from difflib import get_close_matches
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from beacon.core.errors import BeaconError
from beacon.core.text import printable

SECTIONS: Mapping[str, Mapping[str, tuple[str, str]]] = {
    "Start here": {
        "demo": ("field.cli.demo:demo", "Serve a scripted, fictional exercise."),
        "init": ("field.cli.setup:init", "Set the node's name, time zone, area and certificate."),
        "serve": ("field.cli.serving:serve", "Serve the API and the dashboard."),
        "doctor": ("field.cli.agent:doctor", "Check the set-up, and say what to do next."),
    },
    "Reports": {
        "ask": ("field.cli.reports:ask", "Read a report, store it and answer it."),
        "read": ("field.cli.reading:read", "Read a report and store nothing."),
        "inbox": ("field.cli.reports:inbox", "List and clear the messages that were not fully read."),
        "retry": ("field.cli.agent:retry", "Read again what the model failed to read."),
        "transcribe": ("field.cli.voice:transcribe", "Print what a recording says."),
        "import": ("field.cli.importing:import_file", "Bring in a radio or chat log, or a LOGSTAT sheet."),
    },
    "Decisions": {
        "pending": ("field.cli.picture:pending", "List what awaits a decision, most urgent first."),
        "show": ("field.cli.picture:show", "Print a record with its message and history."),
        "confirm": ("field.cli.decisions:confirm", "Confirm a request."),
        "reject": ("field.cli.decisions:reject", "Reject a request."),
        "edit": ("field.cli.decisions:edit", "Change a record's fields."),
        "stage": ("field.cli.decisions:stage", "Move a confirmed MEDEVAC on."),
        "retract": ("field.cli.decisions:retract", "Take a record out of the picture."),
        "merge": ("field.cli.decisions:merge", "Count two records of the same thing once."),
        "review": ("field.cli.decisions:review", "Clear a record's conflicts and duplicate flag."),
    },
    "The picture": {
        "state": ("field.cli.picture:state", "Print the picture."),
        "insights": ("field.cli.insights:insights", "List what needs attention now."),
        "forecast": ("field.cli.supply:forecast", "Say how long each supply will last."),
        "supply": ("field.cli.supply:supply", "List supply requests; set pack sizes and capacities."),
        "route": ("field.cli.routes:route", "Find the quickest open route."),
        "roads": ("field.cli.routes:roads", "Import a road network; list what is closed."),
        "whatif": ("field.cli.routes:whatif", "Compare forecasts and routes under assumed changes."),
        "docs": ("field.cli.library:docs", "Add manuals to the library, and search them."),
        "export": ("field.cli.exporting:export", "Write records to a file, or the shift-handover summary."),
    },
    "Set-up and upkeep": {
        "roster": ("field.cli.setup:roster", "Say which names are one unit."),
        "thresholds": ("field.cli.supply:thresholds", "Show or set where colours change and warnings start."),
        "operator": ("field.cli.operators:operators", "Say who may use the server, and for what."),
        "mesh": ("field.cli.mesh:mesh", "Keep several nodes' logs equal, over poor links or none."),
        "links": ("field.cli.links:links", "Show the TAK and Foundry links; retry what they set aside."),
        "models": ("field.cli.models:models", "Fetch the speech and embedding models for offline use."),
        "backup": ("field.cli.upkeep:backup", "Copy the database, even while it is in use."),
        "verify": ("field.cli.upkeep:verify", "Check the log and rebuild everything from it."),
        "seed": ("field.cli.demo:seed", "Fill an exercise database with fictional reports."),
        "eval": ("field.cli.evaluation:evaluate", "Score the reading of labelled messages and scenarios."),
    },
    "The other apps": {
        "memory": ("memory.cli:memory", "Answer a coding agent's questions about a repository, over MCP."),
        "ship": ("ship.cli:ship", "Take open issues to verified, merged pull requests."),
        "air": ("air.cli:air", "Weather and air quality, as a chat."),
        "arena": ("arena.cli:arena", "Model what drives a person, by debate."),
    },
}
"""Under each heading of the help, each command's place in the code and its summary."""
COMMANDS = {name: target for section in SECTIONS.values() for name, (target, _) in section.items()}


def _plain_app(**options: Any) -> typer.Typer:
    # Rich's help pages take longer to import than all the rest of `beacon --help`.
    return typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False, **options)


class _LazyGroup(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module, _, name = COMMANDS[cmd_name].partition(":")
        target = getattr(import_module(f"beacon.{module}"), name)
        holder = _plain_app()
        if isinstance(target, typer.Typer):
            holder.add_typer(target, name=cmd_name)
        else:
            holder.command(cmd_name)(target)
        return typer.main.get_group(holder).commands[cmd_name]

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in COMMANDS and (likely := get_close_matches(args[0], COMMANDS, n=1)):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {likely[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for heading, section in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, (_, summary) in section.items()])


app = _plain_app(cls=_LazyGroup, name="beacon", no_args_is_help=True)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"beacon {version('beacon-fieldkit')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Free-form field reports in; checked forms and a shared picture out. No network needed."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A failure that the user can act on is one line on stderr."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A console that lacks a character must not lose the reply.
    try:
        app(arguments, prog_name="beacon")
    except BeaconError as error:
        sys.exit(f"beacon: {printable(' '.join(str(error).split()))}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def evaluate() -> None:
    """`beacon-eval`, another name for `beacon eval`."""
    main(["eval", *sys.argv[1:]])

"""`beacon ship`. The app is imported only when a command runs, so that `--help` is quick."""

import os
import re
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from beacon.core.console import JsonFlag, note, say, say_json
from beacon.core.errors import BeaconError, InvalidInput
from beacon.core.text import printable

if TYPE_CHECKING:
    from beacon.ship.folder import Folder
    from beacon.ship.project import Project

ship = typer.Typer(help="Take open issues to verified, merged pull requests. Run it in a clone.", no_args_is_help=True)


def _issue_number(given: str) -> int:
    from beacon.ship.shapes import ISSUE_NUMBER

    digits = given.removeprefix("#").removeprefix("issue-")
    if not re.fullmatch(ISSUE_NUMBER, digits):
        raise InvalidInput(f"{given} is not an issue's number")
    return int(digits)


IssueArgument = Annotated[int, typer.Argument(metavar="N", parser=_issue_number, help="The issue's number.")]


@ship.command()
def init(as_json: JsonFlag = False) -> None:
    """Write .beacon/config.json, and make the labels."""
    import asyncio

    project = _project()
    project.write_files()
    site, config, labelled = project.site, project.config, True
    try:
        asyncio.run(project.create_labels())
    except BeaconError as error:
        labelled = False
        note(f"The labels are left for the first start: {error}")
    if as_json:
        found = {"forge": site.kind, "forge_url": site.url, "repo": site.repo, "test_command": config.test_command}
        return say_json({"config": project.folder.config, **found, "labels_made": labelled})
    say(f"{site.repo} on {site.kind} at {site.url}, tested by: {config.test_line or 'nothing yet'}")
    say(f"The configuration is {project.folder.config}.")
    return say(f"Give issues the label {config.ready_label}, then run `beacon ship plan` and `beacon ship start`.")


@ship.command()
def plan(as_json: JsonFlag = False) -> None:
    """Show what a start would do, in what order and with which agent. Changes nothing."""
    import asyncio

    from beacon.ship.views import plan_lines

    project = _project()
    made = asyncio.run(project.plan())
    return say_json(made) if as_json else say("\n".join(plan_lines(made, project.config.ready_label)))


@ship.command()
def start(
    until_idle: Annotated[bool, typer.Option("--until-idle", help="Exit when nothing more can move.")] = False,
    tmux: Annotated[bool, typer.Option("--tmux", help="Show each issue's log in the tmux session `beacon`.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Work on the ready issues until stopped. After a crash, this carries on."""
    import asyncio
    import signal

    project = _project()

    async def run() -> None:
        task = asyncio.create_task(project.run(until_idle, tmux))
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(stop_signal, lambda: task.cancelling() or task.cancel())
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(run())
    _show(project.folder, as_json)


@ship.command()
def status(
    once: Annotated[bool, typer.Option("--once", help="Print the table once, even on a terminal.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show where each issue stands. On a terminal the table is live while Beacon runs."""
    folder = _folder()
    if sys.stdout.isatty() and not (once or as_json) and folder.orchestrator():
        from rich.live import Live
        from rich.text import Text

        with suppress(KeyboardInterrupt), Live(auto_refresh=False, transient=True) as live:
            while folder.orchestrator():
                live.update(Text(printable(_table(folder)), no_wrap=True, overflow="ellipsis"), refresh=True)
                time.sleep(0.5)
    _show(folder, as_json)


@ship.command()
def logs(
    number: IssueArgument,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on printing what is added.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Print what an issue's agents, tests and reviewers have printed. 0 is the checkpoints."""
    from beacon.ship.control import log_lines

    lines = log_lines(_folder(), number, follow and not as_json)
    if as_json:
        return say_json({"issue": number, "log": "".join(lines)})
    with suppress(KeyboardInterrupt):
        for line in lines:
            print(printable(line), end="", flush=follow)
    return None


@ship.command()
def pause(as_json: JsonFlag = False) -> None:
    """Start no more agents. What is under way goes on."""
    _command("pause", None, "Paused: no agent will be started until `beacon ship resume`.", as_json)


@ship.command()
def resume(as_json: JsonFlag = False) -> None:
    """Undo `pause`."""
    _command("resume", None, "Resumed.", as_json)


@ship.command()
def skip(number: IssueArgument, as_json: JsonFlag = False) -> None:
    """Leave an issue out. Its agent may finish, but nothing is merged."""
    _command("skip", number, f"#{number} is skipped until `beacon ship retry {number}`.", as_json)


@ship.command()
def retry(number: IssueArgument, as_json: JsonFlag = False) -> None:
    """Take up a blocked or skipped issue again. It keeps its work, and has all of its attempts."""
    _command("retry", number, f"If #{number} was blocked or skipped, it is no longer.", as_json)


@ship.command()
def stop(as_json: JsonFlag = False) -> None:
    """Interrupt the agents and exit. The next start takes their work up."""
    from beacon.ship import control

    stopped = control.stop(_folder())
    return say_json({"stopped": stopped}) if as_json else say("Stopped." if stopped else "Beacon was not running here.")


def _folder() -> "Folder":
    if os.name != "posix":
        raise InvalidInput("`beacon ship` needs process groups: on Windows, run it in WSL")
    from beacon.ship.folder import Folder

    return Folder.find()


def _project() -> "Project":
    folder = _folder()
    from beacon.ship.project import Project

    return Project(folder)


def _command(kind: str, number: int | None, done: str, as_json: bool) -> None:
    folder = _folder()
    from beacon.ship import control

    applied = control.command(folder, kind, number)
    if as_json:
        return say_json({"command": kind, "issue": number, "applied": applied})
    return say(done if applied else "Queued: Beacon is waiting for the forge, and will see to it then.")


def _table(folder: "Folder") -> str:
    from beacon.ship.state import load_state
    from beacon.ship.views import status_lines

    return "\n".join(status_lines(load_state(folder), running=folder.orchestrator() is not None))


def _show(folder: "Folder", as_json: bool) -> None:
    from beacon.ship.state import is_damaged, load_state

    state = load_state(folder)
    if is_damaged(folder):
        note(f"{folder.state} is damaged, so no issue is shown: `beacon ship start` rebuilds it.")
    if not as_json:
        return say(_table(folder))
    return say_json(state.model_dump() | {"running": folder.orchestrator() is not None})

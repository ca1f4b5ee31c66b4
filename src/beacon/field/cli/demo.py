"""`beacon demo` and `beacon seed`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from beacon.core.console import JsonFlag, say, say_json
from beacon.core.errors import Conflict
from beacon.core.text import counted, number
from beacon.field.cli.options import DbOption, PortOption
from beacon.field.demo.exercise import DEFAULT_SPEED
from beacon.field.node import Node
from beacon.field.settings import Settings


def demo(
    port: PortOption = 8888,
    speed: Annotated[float, typer.Option(help="Exercise seconds in one real second.")] = DEFAULT_SPEED,
    paused: Annotated[bool, typer.Option("--paused", help="Wait at the opening until told to play.")] = False,
    db: Annotated[
        Path | None, typer.Option("--db", metavar="PATH", help="Its database. Default: demo.db under BEACON_HOME.")
    ] = None,
) -> None:
    """Serve a fictional exercise, from a database of its own that each run starts afresh."""
    from beacon.core import server
    from beacon.field.cli.serving import Door

    path = db or Settings.load().home / "demo.db"
    with server.bind("127.0.0.1", port) as listener, Node(path, mode="demo") as node:
        if node.log.mode != "demo":
            raise Conflict(f"{path} is not a demo database, and the exercise would empty it: give --db a new file")
        door = Door(node, "127.0.0.1", plain=True)
        node.start()
        if node.services.leading:
            with node.log.write():
                node.exercise.reset()
                node.exercise.play(speed)
                if paused:
                    node.exercise.pause()
        else:
            say("Another process serves this database already, so its exercise goes on as it is.")
        status = node.exercise.status()
        say(
            f"EXERCISE {status.title}, all fictional: hour {status.elapsed_hours:.0f} of {status.total_hours:.0f}, "
            f"{status.state} at {number(status.speed)} times real speed, "
            f"{counted(len(node.pending()), 'request')} to decide."
        )
        say(f"Aim other commands at it with --db, or set BEACON_DB_PATH:\n  beacon pending --db {_quoted(path)}")
        door.serve(listener)


def seed(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Make the database an exercise one and fill it with fictional reports. One with real reports is refused."""
    with Node(db, mode="exercise") as node:
        messages = node.exercise.seed().messages_played
        counts = node.state(limit=0).counts
    if as_json:
        return say_json({"database": node.settings.database, "exercise": True, "messages": messages, "counts": counts})
    aim = f" --db {_quoted(db)}" if db else ""
    return say(
        f"EXERCISE: {node.settings.database} holds {counted(messages, 'fictional message')}; "
        f"{counted(counts.pending, 'request')} to decide. Try: beacon pending{aim}"
    )


def _quoted(path: Path) -> str:
    whole = str(path.expanduser().absolute())
    return f'"{whole}"' if os.name == "nt" else shlex.quote(whole)

"""`beacon mesh`."""

from pathlib import Path
from typing import Annotated

import typer

from beacon.core.console import JsonFlag, note, progress, say, say_json, say_table
from beacon.core.errors import Conflict
from beacon.core.text import counted
from beacon.field.cli.options import DbOption, HostOption, PortOption, open_node, operator, require_database
from beacon.field.links.mesh.seal import new_key
from beacon.field.links.mesh.views import MeshStatus, PeerStatus
from beacon.field.node import Node
from beacon.field.settings import Settings
from beacon.field.times import shown

ExerciseFlag = Annotated[
    bool, typer.Option("--exercise", help="Make a new database an exercise one, to join an exercise's pool.")
]

mesh = typer.Typer(help="Keep several nodes' logs equal, over poor links or none.", no_args_is_help=True)


@mesh.command()
def keygen() -> None:
    """Print a new pool key. Give it to every node as BEACON_MESH_KEY, and to nobody else."""
    say(new_key())


@mesh.command()
def status(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Show the mesh and its peers, also while a server runs it."""
    with open_node(db) as node:
        _show(node, node.mesh.status(), as_json)


@mesh.command()
def enable(exercise: ExerciseFlag = False, db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Switch the mesh on, now and after restarts."""
    with _joining(db, exercise) as node:
        result = node.mesh.enable()
        if not result.enabled:
            raise Conflict(f"the mesh is not running: {result.detail}")
        _show(node, result, as_json)


@mesh.command()
def disable(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Switch the mesh off."""
    with open_node(db) as node:
        _show(node, node.mesh.disable(), as_json)


@mesh.command()
def chat(
    text: Annotated[str | None, typer.Argument(help="What to say. Without it, the latest chat is listed.")] = None,
    to: Annotated[str | None, typer.Option(help="A peer's name or id. Default: everyone.")] = None,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say something to the other nodes' operators, or read what they said."""
    with open_node(db) as node:
        lines = node.mesh.chat.messages() if text is None else [node.mesh.say(text, to, operator(node))]
        if as_json:
            return say_json(lines if text is None else lines[0])
        if not lines:
            return say("Nobody has said anything yet.")
        known = node.mesh.status()
        names = {each.node_id: each.name for each in known.peers} | {known.node_id: known.name}
        return say_table(
            [
                (
                    shown(line.at, node.settings.zone),
                    line.by,
                    line.to and f"to {names.get(line.to, line.to)}",
                    line.text,
                )
                for line in lines
            ]
        )


@mesh.command()
def export(
    file: Annotated[Path, typer.Argument(help="A new file, or an earlier export to replace.")],
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the log to a file that only the pool can open, to carry to a node that has no link."""
    require_database(db)
    with open_node(db) as node, progress("Sealing events", node.log.head()) as advance:
        result = node.mesh.export(file, advance)
    if as_json:
        return say_json(result)
    return say(f"Wrote {counted(result.events, 'event')} to {file} ({result.bytes:,} bytes).")


@mesh.command("import")
def take_in(
    file: Annotated[Path, typer.Argument(help="What `beacon mesh export` wrote on another node.")],
    exercise: ExerciseFlag = False,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Take in another node's export. Events that are already here are passed over."""
    size = file.stat().st_size if file.is_file() else None
    with _joining(db, exercise) as node, progress("Checking events", size) as advance:
        result = node.mesh.take_in(file, advance)
    return say_json(result) if as_json else say(f"Read {counted(result.events, 'event')}; {result.new:,} were new.")


@mesh.command()
def relay(
    host: HostOption = "127.0.0.1",
    port: PortOption = 8890,
    exercise: ExerciseFlag = False,
    db: DbOption = None,
) -> None:
    """Run a headless node that stores and forwards every event, with a small chat API."""
    from beacon.core import server
    from beacon.field.api.relay import create_relay
    from beacon.field.cli.serving import Door

    if Settings.load().mesh is False:
        raise Conflict("BEACON_MESH=0 keeps the mesh off: unset it to run a relay")
    with _joining(db, exercise, mesh=True) as node:
        door = Door(node, host)
        node.mesh.check()
        with server.bind(host, port) as listener:
            node.start()
            result = node.mesh.status()
            if not result.enabled:
                raise Conflict(f"the mesh is not running: {result.detail or 'another process has it switched off'}")
            for warning in result.warnings:
                note(f"warning: {warning}")
            door.serve(listener, create_relay, "The relay")


def _joining(db: Path | None, exercise: bool, mesh: bool | None = None) -> Node:
    if exercise:
        with Node(db) as node:
            node.log.make_exercise()
    return open_node(db, create=True, mesh=mesh)


def _show(node: Node, result: MeshStatus, as_json: bool) -> None:
    if as_json:
        return say_json(result)
    dropped = ", ".join(f"{count:,} {fault.replace('_', ' ')}" for fault, count in result.dropped.items() if count)
    rows = {
        "Mesh": f"{result.state}: {result.detail}" if result.detail else result.state,
        "Node": f"{result.name} ({result.node_id}) in the pool {result.mesh_id}",
        "Listens": ", ".join(result.listening),
        "Log": f"{counted(result.events, 'event')}, digest {result.log_digest}",
        "Conflicts": result.conflicts and f"{counted(result.conflicts, 'record')} to review",
        "Dropped": dropped,
    }
    say_table([row for row in rows.items() if row[1]] + [("Warning", warning) for warning in result.warnings])
    if result.peers:
        say()
        heard = [(p.name, p.node_id, p.address, shown(p.last_heard, node.settings.zone), _gap(p)) for p in result.peers]
        say_table([("Peer", "Id", "Address", "Last heard", "Log"), *heard])
    return None


def _gap(peer: PeerStatus) -> str:
    gap = "equal" if peer.in_sync else f"lacks {peer.backlog:,}, has {peer.behind:,} more"
    return gap if peer.connected else f"{gap} (out of reach)"

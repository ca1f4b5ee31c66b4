"""The commands that change nothing."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from beacon.arena import analysis
from beacon.arena.analysis import Period, Slice
from beacon.arena.argdown import to_argdown
from beacon.arena.cli.options import JudgeOption, ModelArgument, NameOption, open_model, open_workspace, pick
from beacon.arena.settings import ArenaSettings
from beacon.arena.trees import Tree
from beacon.arena.views import CAUTION, Profile, nested_json
from beacon.arena.workspace import Workspace
from beacon.arena.world import WorldModel
from beacon.core.console import JsonFlag, say, say_json, say_table
from beacon.core.errors import InvalidInput
from beacon.core.files import write_private
from beacon.core.network import is_loopback
from beacon.core.text import counted

Format = Literal["html", "argdown", "json"]

SUFFIXES: dict[str, Format] = {".argdown": "argdown", ".ad": "argdown", ".json": "json"}
MAX_INDENT = 20


def show(
    profile: ModelArgument = None,
    name: NameOption = None,
    trees: Annotated[bool, typer.Option("--trees", help="Print every tree, with each stake and its judge.")] = False,
    tree: Annotated[str | None, typer.Option(help="Print one tree: a tendency's name, or an id.")] = None,
    period: Annotated[Period | None, typer.Option(help="The step of allocations over time.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Print the allocations: in all, by context and over time. Or print the trees."""
    with open_workspace(name) as workspace:
        model = open_model(workspace, profile)
    if not (trees or tree):
        return say_json(Profile.of(model, period)) if as_json else say_profile(model, period)
    chosen = [pick(tree, model.trees, lambda each: each.id, "tree")] if tree else model.trees.all()
    if as_json:
        nests = b",".join(map(nested_json, chosen))
        return _write(nests + b"\n" if tree else b"[%b]\n" % nests)
    return say("\n\n".join(map(_outline, chosen)) or "There has been no debate yet: run `beacon arena debate`.")


def compare(
    first: Annotated[str, typer.Argument(help="A profile, or a model's JSON file.")],
    second: Annotated[str, typer.Argument(help="Another.")],
    as_json: JsonFlag = False,
) -> None:
    """Say how alike two models' allocations are."""
    with open_workspace() as workspace:
        result = analysis.compare(open_model(workspace, first), open_model(workspace, second))
    if as_json:
        return say_json(result)
    rows = [(name, f"{a:.1%}", f"{b:.1%}", f"{b - a:+.1%}") for name, (a, b) in result.allocations.items()]
    say_table([("Tendency", *result.names, "Difference"), *rows])
    return say(f"\nSimilarity {result.similarity:.2f}: the share of influence that both put in the same place.")


def export(
    profile: ModelArgument = None,
    name: NameOption = None,
    form: Annotated[Format | None, typer.Option("--format", "-f", help="Default: by the suffix, else html.")] = None,
    out: Annotated[Path | None, typer.Option("--out", "--output", "-o", help="Default: standard output.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the HTML report, the trees in Argdown, or the whole model as JSON."""
    from beacon.arena import report

    with open_workspace(name) as workspace:
        model = open_model(workspace, profile)
    form = form or (SUFFIXES.get(out.suffix.lower(), "html") if out else "json" if as_json else "html")
    data = model.to_json() if form == "json" else (report.render if form == "html" else to_argdown)(model).encode()
    if out is None or str(out) == "-":
        return _write(data)
    write_private(out, data)
    return say_json({"path": out, "format": form}) if as_json else say(f"Wrote {out}.")


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes any free one.")] = 8891,
    judge: JudgeOption = None,
) -> None:
    """Serve the reports and the API."""
    from beacon.arena.api import create_app
    from beacon.core import server

    if not is_loopback(host):
        raise InvalidInput(f"--host {host} would let anyone on the network read the observations: use 127.0.0.1")
    with server.bind(host, port) as listener, Workspace(ArenaSettings.load(arena_judge=judge)) as workspace:
        say(f"The arena is at {server.url_of(listener)}")
        server.serve(create_app(workspace), listener)


def list_profiles(as_json: JsonFlag = False) -> None:
    """List the profiles."""
    with open_workspace() as workspace:
        names = workspace.names()
    return say_json(names) if as_json else say("\n".join(names) or "There are no profiles yet.")


def say_profile(model: WorldModel, period: Period | None = None) -> None:
    """Print all but the stakes."""
    profile = Profile.of(model, period)
    say(f"{profile.name}: {counted(profile.observation_count, 'observation')}. {CAUTION}\n")
    trees = {tree.id: (f"{tree.score:.2f}", tree.root_value) for tree in profile.trees}
    ranked = sorted(profile.agents, key=lambda name: -profile.agents[name])
    rows = [(name, f"{profile.agents[name]:.1%}", *trees.pop(name, ("", ""))) for name in ranked]
    say_table([("Tendency", "Allocation", "Score", "Claim"), *rows, *((id[:8], "", *it) for id, it in trees.items())])
    _say_slices("Context", profile.contexts, ranked)
    _say_slices("Period", profile.timeline if period or len(profile.timeline) > 1 else [], ranked)
    if model.history and profile.validation:
        say(f"\n{model.history.outcome} Judge: {model.history.judge}.\n{profile.validation.verdict}")
    else:
        say("\nNot validated: these allocations do not come from `beacon arena train`.")


def _say_slices(heading: str, slices: list[Slice], names: list[str]) -> None:
    if slices:
        rows = [(each.name, each.observations, *(f"{each.allocations[name]:.0%}" for name in names)) for each in slices]
        say()
        say_table([(heading, "Observations", *names), *rows])


def _outline(tree: Tree) -> str:
    lines = [f"{tree.tendency or tree.id}: {tree.root_value}  ({tree.rule} score {tree.score:.2f})"]
    for node, side, depth in [*tree.root_node.walk()][1:]:
        remarks = [f"staked by {stake.agent_id}, judge {stake.judge or 'unknown'}" for stake in node.stakes]
        remarks += [node.ruling] if node.ruling else []
        remarks += [f"said {len(node.repeats) + 1} times"] if node.repeats else []
        indent = "  " * min(depth, MAX_INDENT)
        lines.append(f"{node.id[:8]}{indent}{side} {node.weight:.2f}  {node.content}  [{'; '.join(remarks)}]")
    return "\n".join(lines)


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()

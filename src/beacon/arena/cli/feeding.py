"""Putting observations in, and taking them out."""

from pathlib import Path
from typing import Annotated

import typer

from beacon.arena.cli.options import NameOption, open_workspace, pick
from beacon.arena.observations import Observation, ObservationStore, as_tag
from beacon.arena.reading import read_file
from beacon.arena.reading.dates import Order
from beacon.arena.settings import JudgeKind
from beacon.arena.tendencies import AgentSet
from beacon.arena.validation import read_label
from beacon.arena.world import WorldModel
from beacon.core.console import JsonFlag, note, say, say_json, say_table
from beacon.core.errors import InvalidInput
from beacon.core.text import counted, listed

ObservationArgument = Annotated[str, typer.Argument(metavar="ID", help="An observation's id, or a start of it.")]


def add(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Text, Markdown, CSV or JSON.")],
    name: NameOption = None,
    context: Annotated[str | None, typer.Option(help="The context of those that have none, such as work.")] = None,
    column: Annotated[str | None, typer.Option(help="The heading of a table's observations.")] = None,
    dates: Annotated[Order | None, typer.Option(help="How to read a date such as 01/02/2025.")] = None,
    tendencies: Annotated[Path | None, typer.Option(help="A YAML or JSON set, in place of the profile's.")] = None,
    judge: Annotated[JudgeKind | None, typer.Option(help="`local` splits prose by sentence, with no model.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Add observations from files. If one cannot be read, nothing is added."""
    agents = AgentSet.load(tendencies) if tendencies else None
    with open_workspace(name, judge=judge) as workspace:
        name = workspace.chosen(or_demo=False)
        readings = [read_file(file, workspace.settings, column, dates) for file in files]
        found = [observation for reading in readings for observation in reading.observations]
        for observation in found:
            observation.context = observation.context or as_tag(context)
        whole = next((reading.model for reading in readings if reading.model), None)
        with workspace.editing(name, whole or WorldModel(name)) as model:
            before = 0 if whole is model else len(model.observations)
            model.observations.add_many(found)
            added = len(model.observations) - before
            if agents:
                model.set_agents(agents)
    engines = list(dict.fromkeys(reading.engine for reading in readings))
    dropped = [fact for reading in readings for fact in reading.dropped]
    for fact in dropped:
        note(f"Left out, as the text does not say it: {fact}")
    if strange := {each.label for each in found if each.label and read_label(each.label).tendency not in model.agents}:
        note(f"Validation leaves out labels that are not a tendency or tendency:con: {listed(sorted(strange)[:5])}.")
    duplicates, total = len(found) - added, len(model.observations)
    if as_json:
        counts = {"added": added, "duplicates": duplicates, "total_observations": total}
        return say_json({"profile": name, **counts, "engines": engines, "dropped": dropped})
    skipped = f", and skipped {counted(duplicates, 'duplicate')}" if duplicates else ""
    return say(f"Added {counted(added, 'observation')} (read by {listed(engines)}){skipped}. {name} has {total:,}.")


def observations(name: NameOption = None, as_json: JsonFlag = False) -> None:
    """List the observations, with their dates, contexts and labels."""
    with open_workspace(name) as workspace:
        found = workspace.load(workspace.chosen()).observations.all()
    if as_json:
        return say_json(found)
    return say_table([(each.id[:8], each.timestamp.date(), each.context, each.label, each.content) for each in found])


def label(
    observation_id: ObservationArgument,
    tendency: Annotated[str, typer.Argument(help="What it shows, as `survival`, or goes against, as `survival:con`.")],
    name: NameOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say which tendency an observation shows, for validation to check against. Do it before you see the trees."""
    tendency = as_tag(tendency) or ""
    if tendency.partition(":")[2] not in ("", "pro", "con"):
        raise InvalidInput(f"{tendency!r} is not a label, such as survival or survival:con")
    with open_workspace(name) as workspace, workspace.editing(workspace.chosen()) as model:
        if tendency:
            model.agents.get(read_label(tendency).tendency)
        observation = _pick(observation_id, model.observations)
        observation.label = tendency or None
    return say_json(observation) if as_json else say(f"{tendency or 'No label'}: {observation.content}")


def forget(observation_id: ObservationArgument, name: NameOption = None, as_json: JsonFlag = False) -> None:
    """Delete an observation, with its stakes and its cached judgements."""
    with open_workspace(name) as workspace, workspace.editing(workspace.chosen()) as model:
        observation = _pick(observation_id, model.observations)
        workspace.forget(model, observation)
    if model.agents.calibrated:
        note("The allocations follow at the next debate or training.")
    return say_json(observation) if as_json else say(f"Forgotten: {observation.content}")


def delete(profile: Annotated[str, typer.Argument(help="Its name.")], as_json: JsonFlag = False) -> None:
    """Delete a profile, with all that is cached of it."""
    with open_workspace() as workspace:
        workspace.delete(profile)
    return say_json({"status": "deleted"}) if as_json else say(f"Deleted {profile}.")


def _pick(start: str, store: ObservationStore) -> Observation:
    return pick(start, store, lambda observation: observation.id, "observation")

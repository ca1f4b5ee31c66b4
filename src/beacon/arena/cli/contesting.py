"""Overruling the judge, and changing who argues what."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from beacon.arena.cli.options import NameOption, open_workspace, pick
from beacon.arena.tendencies import Agent, AgentSet, completed
from beacon.arena.trees import Ruling
from beacon.arena.views import TreeSummary
from beacon.arena.world import WorldModel
from beacon.core.console import JsonFlag, say, say_json, say_table
from beacon.core.errors import InvalidInput, describe

StakeArgument = Annotated[str, typer.Argument(metavar="ID", help="As `show --trees` prints it, or a start of it.")]


def strike(stake: StakeArgument, name: NameOption = None, as_json: JsonFlag = False) -> None:
    """Have a stake count for nothing."""
    _overrule(stake, "struck", name, as_json)


def flip(stake: StakeArgument, name: NameOption = None, as_json: JsonFlag = False) -> None:
    """Put a stake on the other side than the judge did."""
    _overrule(stake, "flipped", name, as_json)


def restore(stake: StakeArgument, name: NameOption = None, as_json: JsonFlag = False) -> None:
    """Undo a strike or a flip."""
    _overrule(stake, None, name, as_json)


def tendency(
    which: Annotated[str | None, typer.Argument(metavar="[TENDENCY]", help="The one to add or change.")] = None,
    claim: Annotated[str | None, typer.Option(help="What it argues. An empty one is proposed afresh.")] = None,
    description: Annotated[str | None, typer.Option(help="What it stands for, in a few words.")] = None,
    cue: Annotated[list[str] | None, typer.Option(help="A subject that bears on the claim. Repeat it.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take it away.")] = False,
    source: Annotated[Path | None, typer.Option("--from", help="A YAML or JSON set, in place of all.")] = None,
    name: NameOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the tendencies, add or change one, or bring another set."""
    options = {"claim": claim, "description": description, "cues": cue}
    given = {field: value for field, value in options.items() if value is not None}
    if not which and (given or remove):
        raise InvalidInput("say which tendency, as in `beacon arena tendency play --claim 'She loves games.'`")
    with open_workspace(name) as workspace:
        name = workspace.chosen(or_demo=not (which or source))
        if which or source:
            with workspace.editing(name, WorldModel(name)) as model:
                agents = AgentSet.load(source) if source else model.agents
                if which and remove:
                    agents.remove(which)
                elif which:
                    _seat(agents, which, given)
                model.set_agents(agents)
        else:
            agents = workspace.load(name).agents if name in workspace.names() else AgentSet()
    if as_json:
        return say_json(agents.all())
    return say_table([(each.tendency, f"{each.allocation:.1%}", each.description, each.argues) for each in agents])


def _seat(agents: AgentSet, which: str, given: dict[str, str | list[str]]) -> None:
    try:
        agent = Agent.model_validate({"tendency": which} | given)
    except ValidationError as error:
        raise InvalidInput(describe(error.errors())) from None
    if agent.tendency not in agents:
        return agents.add(agent)
    held = agents.get(agent.tendency)
    derived = held.template == _template_for(held)
    for field in given:
        setattr(held, field, getattr(agent, field))
    if derived:  # One that was made from the description follows it.
        held.template = _template_for(held)
    return None


def _template_for(agent: Agent) -> str:
    return completed(agent.model_copy(update={"template": ""})).template


def _overrule(stake: str, ruling: Ruling | None, name: str | None, as_json: bool) -> None:
    with open_workspace(name) as workspace, workspace.editing(workspace.chosen()) as model:
        stakes = ((tree, node) for tree in model.trees for node in tree.all_nodes()[1:])
        tree, node = pick(stake, stakes, lambda each: each[1].id, "stake")
        before = tree.score
        model.overrule(tree.id, node.id, ruling)
    if as_json:
        return say_json(TreeSummary.of(tree))
    say(f"{(ruling or 'restored').capitalize()}: {node.content}")
    return say(f"{tree.tendency or tree.root_value} now scores {tree.score:.2f}, from {before:.2f}.")

"""The options that several commands share, and opening the workspace."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from beacon.arena.settings import ArenaSettings, JudgeKind
from beacon.arena.trees import Rule
from beacon.arena.workspace import Workspace
from beacon.arena.world import WorldModel
from beacon.core.console import note, progress
from beacon.core.errors import InvalidInput, NotFound

Item = TypeVar("Item")

NameOption = Annotated[
    str | None, typer.Option("--name", "--profile", "-n", help="The profile. Default: `default`, or the only one.")
]
ModelArgument = Annotated[str | None, typer.Argument(metavar="[PROFILE]", help="A profile, or a model's JSON file.")]
JudgeOption = Annotated[
    JudgeKind | None, typer.Option(help="Default: the language model if one is set up, else the local models.")
]
BatchOption = Annotated[int | None, typer.Option(help="Observations in one request to the language model.")]
ParallelOption = Annotated[int | None, typer.Option(help="Requests under way at once, or cores for the local judge.")]
RuleOption = Annotated[
    Rule | None, typer.Option(help="How trees are scored: a plain sum, or quadratic energy. Default: as last time.")
]

# How often a line tells of progress where there is no terminal for a bar.
REMIND_S = 10


@contextmanager
def open_workspace(name: str | None = None, **flags: Any) -> Iterator[Workspace]:
    """The workspace, which shows the progress of its work. A flag is a setting without its `arena_`."""
    settings = ArenaSettings.load(arena_profile=name, **{f"arena_{flag}": value for flag, value in flags.items()})
    with ExitStack() as bars, Workspace(settings, _Progress(bars)) as workspace:
        yield workspace


def open_model(workspace: Workspace, given: str | None) -> WorldModel:
    """The profile or the file that an argument names."""
    if given and given.lower().endswith(".json") and given not in workspace.names():
        return WorldModel.load(Path(given))
    return workspace.load(given or workspace.chosen())


def pick(start: str, items: Iterable[Item], id_of: Callable[[Item], str], noun: str) -> Item:
    """The one item whose id is this, or begins so."""
    found = [item for item in items if start and id_of(item).startswith(start)]
    found = [item for item in found if id_of(item) == start] or found
    if not found:
        raise NotFound(f"no {noun} has an id that begins with {start!r}")
    if len(found) > 1:
        raise InvalidInput(f"the ids of {len(found)} {noun}s begin with {start!r}: give more of it")
    return found[0]


class _Progress:
    """One bar at a time."""

    def __init__(self, bars: ExitStack) -> None:
        self._bars = bars
        self._task: str | None = None
        self._told = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        if task != self._task:
            self._bars.close()
            self._task, self._advance = task, self._bars.enter_context(progress(task, total=1))
        self._advance(done / total)
        if not sys.stderr.isatty() and time.monotonic() - self._told > REMIND_S:
            self._told = time.monotonic()
            note(f"{task}: {done:,} of {total:,}")

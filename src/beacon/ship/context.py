"""What the parts of a running orchestrator share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from beacon.ship.agents.crew import ROLES, Crew
from beacon.ship.agents.roster import Roster
from beacon.ship.backlog import Backlog
from beacon.ship.config import Config
from beacon.ship.events import Queue
from beacon.ship.folder import Folder
from beacon.ship.forges.forge import Forge
from beacon.ship.git import Repository, Worktree
from beacon.ship.state import State, save_state
from beacon.ship.tmux import Tmux


@dataclass(frozen=True)
class Context:
    """All of it belongs to one event loop, so nothing changes between two `await`s."""

    config: Config
    folder: Folder
    state: State
    queue: Queue
    forge: Forge
    repository: Repository
    backlog: Backlog
    roster: Roster
    crew: Crew
    tmux: Tmux | None
    tell: Callable[[str], None]
    """Gives the operator a notice."""
    redact: Callable[[str], str]
    """Takes the tokens out of a text that others will read."""
    publishing: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(3))
    """A push or a new pull request is heavy work for a forge, and twenty at once can time out."""
    merging: asyncio.Lock = field(default_factory=asyncio.Lock)
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    def save(self) -> None:
        save_state(self.folder, self.state)
        self.changed.set()

    async def checkout(self, number: int, commit: str) -> Worktree:
        """A clean checkout to test or review in. A step that was cut short may have left a job running there."""
        for role in ROLES:
            if role != "worker":
                await self.crew.job(number, role).discard()
        return await self.repository.checkout(number, commit)

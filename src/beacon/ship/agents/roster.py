"""Which agents there are, and which of them gets an issue."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass

from beacon.core.errors import InvalidInput
from beacon.core.text import listed
from beacon.ship.agents.programs import Claude, Codex, Custom, Gemini, Program
from beacon.ship.agents.quota import UNKNOWN, Quota
from beacon.ship.config import Complexity, Config, TaskType
from beacon.ship.folder import Folder
from beacon.ship.state import Record, Tool

ESCALATE_AFTER = 2

_ROUTES: Mapping[TaskType, tuple[str, ...]] = {
    "research": ("gemini", "claude-haiku"),
    "docs": ("gemini", "claude-haiku"),
    "simple_code": ("codex-spark", "gemini", "claude-haiku"),
    "medium_code": ("codex-gpt", "gemini", "claude-sonnet"),
    "complex": ("claude-sonnet", "codex-gpt"),
    "mechanical": ("claude-haiku", "gemini"),
    "ci_fix": ("claude-haiku", "gemini"),
}


@dataclass(frozen=True)
class Agent:
    """Agents of one `tool` share its quota."""

    name: str
    tool: str
    program: Program
    strength: int
    metered: bool


class Roster:
    """The built-in agents that are installed, or else those of the configuration, weakest first."""

    def __init__(self, config: Config, folder: Folder) -> None:
        self.quota = Quota(folder.quota)
        self._config = config
        self.agents = {agent.name: agent for agent in _configured(config, folder) or _built_in(config)}
        for name in (config.reviewer, config.advisor, *config.models):
            if name and name != "none" and name not in self.agents:
                raise InvalidInput(f"{folder.config} names {name}, but the agents are {listed(list(self.agents))}")
        self._installed = [agent for agent in self.agents.values() if shutil.which(agent.program.executable)]
        # An agent that is configured to judge does no work, unless there is no other.
        judges = (config.reviewer, config.advisor) if config.agents else ()
        workers = [agent for agent in self.agents.values() if agent.name not in judges] or self.agents.values()
        self._workers = [agent for agent in workers if agent in self._installed]
        self.reviewer = self.agents.get(config.reviewer) if config.reviewer else self._default_reviewer()
        self.advisor = self.agents.get(config.advisor or "none")

    def check(self) -> None:
        """Refuse to start without the programs that are needed."""
        needed = [self.reviewer, self.advisor, *(() if self._workers else self.agents.values())]
        if missing := {agent.program.executable: None for agent in needed if agent and agent not in self._installed}:
            raise InvalidInput(
                f"cannot find {listed(list(missing), 'or')}: install an agent, or name yours under `agents` "
                "in .beacon/config.json"
            )

    def unusable(self) -> list[str]:
        """What the configuration asks for in vain. The work goes on without it, so the operator must be told."""
        absent = [agent for agent in self.agents.values() if self._config.agents and agent not in self._installed]
        unknown = {name for names in self._config.routing.values() for name in names} - self.agents.keys()
        return [
            *(f"The agent {agent.name} is left out: cannot find {agent.program.executable}." for agent in absent),
            *(f"The routing names {name}, but the agents are {listed(list(self.agents))}." for name in sorted(unknown)),
        ]

    def pick(self, record: Record) -> Agent | None:
        """The agent for the next attempt, or `None` while all that suit the issue are out of quota."""
        suited = self._suited(record)
        if record.failures >= ESCALATE_AFTER and (last := self.agents.get(record.agent or "")):
            # An attempt that was interrupted is taken up at the same strength.
            floor = last.strength + (record.attempt <= record.failures)
            stronger = [agent for agent in self._workers if agent.strength >= floor]
            same = [last] if last in self._workers else []
            suited = [*sorted(stronger, key=lambda agent: agent.strength), *same, *suited]
        usable = [agent for agent in suited if self.has_quota(agent)]
        low = self._config.quota_thresholds.low
        return min(usable, key=lambda agent: UNKNOWN < self._left(agent) <= low, default=None)

    def charge(self, agent: Agent, complexity: Complexity) -> None:
        if agent.metered:
            self.quota.charge(agent.tool, complexity)

    def has_quota(self, agent: Agent) -> bool:
        return not UNKNOWN < self._left(agent) <= self._config.quota_thresholds.exhausted

    def tools(self) -> dict[str, Tool]:
        return {
            agent.tool: Tool(
                status="available" if agent in self._installed else "unavailable", quota_pct=self._left(agent)
            )
            for agent in self.agents.values()
        }

    def _left(self, agent: Agent) -> int:
        return self.quota.left(agent.tool, agent.metered)

    def _suited(self, record: Record) -> list[Agent]:
        workers = {agent.name: agent for agent in self._workers}
        usual = [name for name, given in (self._config.agents or {}).items() if record.complexity in given.classes]
        for names in (self._config.routing.get(record.task_type, ()), usual or _ROUTES[record.task_type]):
            if suited := [workers[name] for name in names if name in workers]:
                return suited
        return self._workers

    def _default_reviewer(self) -> Agent | None:
        if self._config.agents:
            return self._installed[-1] if self._installed else None
        usual = (self.agents[name] for name in ("claude-sonnet", "codex-gpt", "gemini"))
        return next((agent for agent in usual if agent in self._installed), None)


def _configured(config: Config, folder: Folder) -> list[Agent]:
    return [
        Agent(name, name, Custom(given, folder.root), strength, given.metered)
        for strength, (name, given) in enumerate((config.agents or {}).items())
    ]


def _built_in(config: Config) -> list[Agent]:
    model = config.models.get
    return [
        Agent("claude-haiku", "claude", Claude(model("claude-haiku", "haiku")), 1, metered=False),
        Agent("codex-spark", "codex-spark", Codex(model("codex-spark")), 1, metered=True),
        Agent("gemini", "gemini", Gemini(model("gemini")), 1, metered=True),
        Agent("claude-sonnet", "claude", Claude(model("claude-sonnet", "sonnet")), 2, metered=False),
        Agent("codex-gpt", "codex-gpt", Codex(model("codex-gpt")), 2, metered=True),
        Agent("claude-opus", "claude", Claude(model("claude-opus", "opus")), 3, metered=False),
    ]

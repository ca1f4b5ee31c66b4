"""`state.json`: where each issue stands."""

from enum import StrEnum
from typing import Any, Literal, Self, get_args

from pydantic import AwareDatetime, Field, model_validator

from beacon.ship.config import Complexity, Number, TaskType
from beacon.ship.folder import Folder
from beacon.ship.stored import Stored, Versioned, load, now, save


class Stage(StrEnum):
    """The states of an issue. `machine.py` says what leads from one to the next."""

    UNCLAIMED = "unclaimed"
    CLAIMED = "claimed"
    RUNNING = "running"
    VERIFYING = "verifying"
    APPROVED = "approved"
    MERGED = "merged"
    BLOCKED = "blocked"
    PAUSED = "paused"


class Attempt(Stored):
    """How one run of an agent came out."""

    attempt: int = 0
    agent: str | None = None
    outcome: str = ""


class Record(Stored):
    """One issue."""

    number: int = 0
    title: str = ""
    state: Stage = Stage.UNCLAIMED
    reason: str = ""
    """Why it is where it is, in a line."""
    settled: bool = False
    """Whether all that follows from being merged or blocked has been done, on the forge too."""
    complexity: Complexity = "medium"
    task_type: TaskType = "medium_code"
    classified_by: str = ""
    classified_text: str = ""
    """A digest of the text that the class was judged from."""
    forced: bool = False
    agent: str | None = None
    attempt: int = 0
    failures: int = 0
    findings: str = ""
    """What the next attempt should know about the last."""
    advice: str = ""
    attempts_history: list[Attempt] = []
    worktree: str | None = None
    pane_id: str | None = None
    started_at: AwareDatetime | None = None
    first_started_at: AwareDatetime | None = None
    tokens_used: int = 0
    verified_commit: str | None = None
    tested_with: str | None = None
    """The base with which the verified commit last passed."""
    reviews_passed: int = 0
    pr_number: int | None = None
    pushed_at: AwareDatetime | None = None
    """When the verified commit reached the pull request."""
    reviews_seen: list[int] = []

    @property
    def branch(self) -> str:
        return f"beacon/issue-{self.number}"

    @property
    def finished(self) -> bool:
        return self.state in (Stage.MERGED, Stage.BLOCKED)

    def move(self, state: Stage, reason: str = "", *, settled: bool = False) -> None:
        self.state, self.reason, self.settled = state, reason, settled

    def start_over(self) -> None:
        """Give a finished issue all of its attempts again."""
        self.move(Stage.UNCLAIMED)
        self.attempt, self.failures, self.pr_number = 0, 0, None


class Planned(Stored):
    """An issue's place in the plan."""

    number: Number
    title: str = ""
    complexity: str = ""
    classified_by: str = ""
    tool: str | None = None
    depends_on: list[int] = []


class Phase(Stored):
    """Issues that depend only on those of earlier phases."""

    phase: int
    issues: list[Planned] = []


class Held(Stored):
    """An issue that has no place in the plan until a person acts."""

    number: int
    title: str = ""
    reason: str


class Plan(Stored):
    """The order of work."""

    phases: list[Phase] = []
    held: list[Held] = []
    current_phase: int = 1
    checkpoint_pending: bool = False


class Tool(Stored):
    """A program and what is left of its quota; -1 is unknown."""

    status: str = "available"
    quota_pct: int = -1


Counter = Literal["dispatched", "completed", "failed", "blocked"]


class State(Versioned):
    """The whole file."""

    repo: str = ""
    started_at: AwareDatetime = Field(default_factory=now)
    updated_at: AwareDatetime = Field(default_factory=now)
    paused: bool = False
    excluded_issues: list[Number] = []
    plan: Plan = Plan()
    issues: dict[Number, Record] = {}
    tools: dict[str, Tool] = {}
    stats: dict[str, Any] = {}

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for number, record in self.issues.items():
            record.number = number
        for name in get_args(Counter):
            if not isinstance(self.stats.setdefault(name, self.stats.get(f"total_{name}_all_time", 0)), int):
                raise ValueError(f"stats.{name} is not a count")
        return self

    def begin_session(self) -> None:
        self.started_at = now()
        self.stats |= {"session_dispatched": 0, "session_completed": 0}

    def count(self, name: Counter) -> None:
        self.stats[name] += 1
        if name in ("dispatched", "completed"):
            self.stats[f"session_{name}"] += 1
            self.stats[f"total_{name}_all_time"] = self.stats[name]


def load_state(folder: Folder, *, repair: bool = False) -> State:
    """What was saved, or a new state. Only the process in charge may `repair`."""
    return load(folder.state, State, repair=repair) or State()


def is_damaged(folder: Folder) -> bool:
    """Whether there is a state that cannot be read, which `load_state` takes for a new one."""
    return folder.state.exists() and load(folder.state, State) is None


def save_state(folder: Folder, state: State) -> None:
    """Only the process in charge may."""
    state.updated_at = now()
    save(folder.state, state)

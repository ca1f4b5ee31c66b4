"""Setting agents and tests to work, without the token."""

import re
import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime

from beacon.ship.agents.memory import MemoryPlaces
from beacon.ship.agents.programs import Answer
from beacon.ship.agents.roster import Agent, Roster
from beacon.ship.config import Config
from beacon.ship.folder import Folder, issues_in
from beacon.ship.jobs import Ending, Job, Ticket
from beacon.ship.state import Record
from beacon.ship.stored import Stored, Versioned, load, now, save

Role = Literal["worker", "tests", "reviewer", "advisor"]
ROLES: tuple[Role, ...] = ("worker", "tests", "reviewer", "advisor")

_OUT_OF_QUOTA = re.compile(
    r"usage limit|hit your limit|RESOURCE_EXHAUSTED|too many requests|(?<!line )(?<![\w.:#-])429\b(?!\.\d)"
    r"|(quota|rate.?limit)\W+(\w+ ){0,2}(exceeded|exhausted|reached)|(exceeded|exhausted|out of) (\w+ ){0,2}quota",
    re.I,
)


@dataclass(frozen=True)
class Report:
    """How a run of an agent ended. `fault` is empty if it ended well."""

    ending: Ending
    text: str
    fault: str
    out_of_quota: bool


class _Session(Stored):
    started_at: AwareDatetime | None = None
    issues: list[dict[str, object]] = []


class Ledger(Versioned):
    """`token-ledger.json`: each run of an agent, by session."""

    sessions: list[_Session] = []


class Crew:
    """An issue has at most one job in each role."""

    def __init__(self, roster: Roster, config: Config, folder: Folder, environment: Mapping[str, str]) -> None:
        self._roster, self._config, self._folder = roster, config, folder
        self._environment = environment
        self._memory = MemoryPlaces.load() if config.memory else None
        self._session = now()

    def job(self, number: int, role: Role = "worker") -> Job:
        return job_of(self._folder, number, role)

    async def start(self, agent: Agent, role: Role, record: Record, prompt: str, folder: Path) -> None:
        mcp = self._memory.offer(self._folder.memory(record.number)) if self._memory else None
        call = agent.program.call(prompt, edits=role == "worker", mcp=mcp)
        environment = self._variables(record, role) | call.variables
        job = self.job(record.number, role)
        await job.start(agent.name, record.attempt, call.command, folder, environment, call.stdin)

    async def report(self, role: Role, record: Record, ticket: Ticket) -> Report:
        """Wait for an agent, which an earlier Beacon may have started."""
        config, agent = self._config, self._roster.agents.get(ticket.name)
        job = self.job(record.number, role)
        ending = await job.wait(ticket, config.agent_timeout_ms / 1000, config.stall_timeout_ms / 1000)
        answer = agent.program.answer(ending.output) if agent else Answer(ending.output)
        fault = f"failed: {answer.error[:300]}" if answer.error else "" if ending.status == 0 else str(ending)
        # Only its last words count: an agent may well be working on rate limits.
        last_words = answer.error or "\n".join(ending.output.strip().splitlines()[-2:])
        spent = bool(fault and ending.status is not None and _OUT_OF_QUOTA.search(last_words))
        if agent and spent:
            self._roster.quota.rest(agent.tool, agent.metered, config.quota_rest_ms)
        record.tokens_used += answer.tokens
        self._enter(record, role, ticket, answer.tokens, fault or "finished")
        return Report(ending, answer.text, fault, spent)

    async def consult(self, agent: Agent, role: Role, record: Record, prompt: str, folder: Path) -> Report:
        """Ask for a judgement. An echo of the question is no part of the answer."""
        self._roster.charge(agent, "simple")
        await self.start(agent, role, record, prompt, folder)
        report = await self.report(role, record, self._ticket(record, role))
        return replace(report, text=report.text.replace(prompt.strip(), ""))

    async def test(self, record: Record, folder: Path) -> Ending | None:
        """Run the test command, if there is one."""
        if not (line := self._config.test_line):
            return None
        job = self.job(record.number, "tests")
        await job.start(line, record.attempt, ["/bin/sh", "-c", line], folder, self._variables(record, "tests"))
        return await job.wait(self._ticket(record, "tests"), self._config.test_timeout_ms / 1000)

    async def kill(self, number: int) -> None:
        """End an issue's jobs. Their tickets stay, and tell a lost state how many attempts there were."""
        for role in ROLES:
            await self.job(number, role).stop()

    async def dismiss(self, number: int) -> None:
        """Kill and forget an issue's jobs."""
        await self.kill(number)
        shutil.rmtree(self._folder.jobs / f"issue-{number}", ignore_errors=True)

    def _ticket(self, record: Record, role: Role) -> Ticket:
        ticket = self.job(record.number, role).ticket
        if ticket is None:
            raise FileNotFoundError(f"{self._folder.jobs} was deleted while it was in use")
        return ticket

    def _variables(self, record: Record, role: Role) -> dict[str, str]:
        told = {"BEACON_ISSUE": str(record.number), "BEACON_ATTEMPT": str(record.attempt), "BEACON_ROLE": role}
        return {**self._environment, **told}

    def _enter(self, record: Record, role: Role, ticket: Ticket, tokens: int, verdict: str) -> None:
        ledger = load(self._folder.ledger, Ledger, repair=True) or Ledger()
        if not ledger.sessions or ledger.sessions[-1].started_at != self._session:
            ledger.sessions.append(_Session(started_at=self._session))
        run = {"number": record.number, "agent": ticket.name, "role": role, "attempt": ticket.attempt}
        cost = {"tokens_used": tokens, "duration_ms": round(1000 * (time.time() - ticket.started)), "verdict": verdict}
        ledger.sessions[-1].issues.append({**run, **cost})
        save(self._folder.ledger, ledger)


def job_of(folder: Folder, number: int, role: Role) -> Job:
    """Where an issue's job in a role is, whether or not there is one."""
    return Job(folder.jobs / f"issue-{number}" / role, folder.log(number))


def all_jobs(folder: Folder) -> list[Job]:
    """Every job that has a folder."""
    return [job_of(folder, number, role) for number in issues_in(folder.jobs) for role in ROLES]

"""Which issue goes next: phase by phase, with a checkpoint between."""

import asyncio

from beacon.core.errors import BeaconError
from beacon.core.text import listed
from beacon.ship import labels
from beacon.ship.agents import prompts
from beacon.ship.agents.roster import Agent
from beacon.ship.context import Context
from beacon.ship.machine import Machine, move
from beacon.ship.state import Record, Stage
from beacon.ship.stored import now


class Dispatcher:
    """A phase is over when nothing in it can move, so an issue that waits for a person holds up no other."""

    def __init__(self, context: Context, machine: Machine) -> None:
        self._context, self._machine = context, machine
        self.checkpoint: asyncio.Task[None] | None = None

    def turn(self) -> None:
        """Claim what can start, and note for all else why it cannot."""
        context, plan = self._context, self._context.state.plan
        if self.checkpoint and self.checkpoint.done():
            self.checkpoint.result()
            self.checkpoint = None
        context.backlog.replan()
        context.state.tools = context.roster.tools()
        phases = {entry.number: phase.phase for phase in plan.phases for entry in phase.issues}
        ready = self._ready()
        if not ready or self.checkpoint:
            return
        first = min(phases[record.number] for record in ready)
        earlier_busy = any(phases.get(number, first) < first for number in self._machine.busy)
        if plan.checkpoint_pending or (first > max(plan.current_phase, 1) and not earlier_busy):
            plan.checkpoint_pending = True
            self.checkpoint = asyncio.create_task(self._check(first, [r for r in ready if phases[r.number] == first]))
            return
        plan.current_phase = min(first, max(plan.current_phase, 1))
        seats = context.config.max_concurrent - self._machine.seats_taken
        for record in ready:
            if phases[record.number] > plan.current_phase:
                record.reason = f"waits for the end of phase {plan.current_phase}"
            elif seats <= 0:
                record.reason = "waits for its turn"
            elif agent := context.roster.pick(record):
                seats -= 1
                self._claim(record, agent)

    def _ready(self) -> list[Record]:
        """Forced and urgent issues come first, then those with work in hand, then the oldest."""
        context, ready = self._context, []
        held = {entry.number: entry.reason for entry in context.state.plan.held}
        for number, record in context.state.issues.items():
            if record.finished or record.state is Stage.RUNNING:
                continue
            if objection := context.backlog.objection(number):
                record.reason = f"it {objection}"
            elif record.state is not Stage.UNCLAIMED:
                continue
            elif number in held:
                self._report(record, held[number])
            elif not record.forced and (unmet := context.backlog.unmet(number)):
                record.reason = f"waits for {listed([f'#{other}' for other in unmet])}"
            elif context.state.paused:
                record.reason = "waits for `beacon ship resume`"
            elif context.roster.pick(record) is None:
                self._report(record, "every agent that suits it is out of quota")
            else:
                ready.append(record)
        urgent = {number for number, issue in context.backlog.issues.items() if labels.URGENT in issue.labels}
        return sorted(ready, key=lambda one: (not one.forced, one.number not in urgent, not one.attempt, one.number))

    def _report(self, record: Record, reason: str) -> None:
        if record.reason != reason:
            record.reason = reason
            self._context.tell(f"#{record.number} waits: {reason}")

    def _claim(self, record: Record, agent: Agent) -> None:
        record.agent, record.attempt, record.started_at = agent.name, record.failures + 1, now()
        record.first_started_at = record.first_started_at or record.started_at
        self._context.roster.charge(agent, record.complexity)
        self._context.state.count("dispatched")
        move(self._context, record, Stage.CLAIMED)

    async def _check(self, phase: int, coming: list[Record]) -> None:
        context, plan = self._context, self._context.state.plan
        context.tell(f"Checkpoint before phase {phase}")
        try:
            await self._ask_advisor({record.number: record for record in coming})
        except BeaconError as error:
            context.tell(f"Phase {phase} begins without advice: {error}")
        plan.current_phase, plan.checkpoint_pending = phase, False
        context.save()

    async def _ask_advisor(self, coming: dict[int, Record]) -> None:
        """It can add a note, raise a class or hold an issue back. It cannot make anything merge more easily."""
        context, advisor = self._context, self._context.roster.advisor
        if advisor is None:
            return
        done = [record for record in context.state.issues.values() if record.attempt][-50:]
        prompt = prompts.checkpoint(done, [issue for n, issue in context.backlog.issues.items() if n in coming])
        checkout = await context.checkout(0, await context.repository.fetch())
        report = await context.crew.consult(advisor, "advisor", Record(), prompt, checkout.path)
        await context.crew.dismiss(0)
        await context.repository.remove_worktrees(0)
        if report.fault:
            raise BeaconError(f"{advisor.name} {report.fault}")
        for word, number, text in prompts.revisions(report.text):
            if (record := coming.get(number)) and record.state is Stage.UNCLAIMED:
                record.advice = f"{record.advice}\n{text}".strip()
                if word == "RAISE":
                    record.complexity, record.task_type, record.classified_by = "complex", "complex", "advisor"
                elif word == "HOLD":
                    move(context, record, Stage.BLOCKED, "the advisor held it back at a checkpoint")

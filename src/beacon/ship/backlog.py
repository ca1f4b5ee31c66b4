"""The issues as the forge has them, and the plan that follows. Nothing here writes to the forge or the disk."""

from collections.abc import Iterable

from beacon.ship import labels
from beacon.ship.agents.roster import Roster
from beacon.ship.classes import Classifier
from beacon.ship.config import Config
from beacon.ship.forges.forge import Forge, Issue
from beacon.ship.order import MAX_PREREQUISITES, layers, prerequisites
from beacon.ship.state import Held, Phase, Planned, Record, Stage, State


class Backlog:
    """`issues` has every issue that was read: the ready ones, their prerequisites, and those with a record."""

    def __init__(self, forge: Forge, config: Config, state: State, roster: Roster, classifier: Classifier) -> None:
        self.issues: dict[int, Issue] = {}
        self._forge, self._config, self._state, self._roster = forge, config, state, roster
        self._classifier = classifier
        self._needs: dict[int, set[int]] = {}
        self._planned: set[int] = set()

    async def read(self, also: Iterable[int] = ()) -> None:
        """Ask the forge afresh, but not about what is merged and done with."""
        records = self._state.issues
        over = {number for number, record in records.items() if record.state is Stage.MERGED and record.settled}
        issues = {issue.number: issue for issue in await self._forge.issues(self._config.ready_label)}
        needs = prerequisites(issues.values())
        earlier = set[int]().union(*(needs[n] for n in issues.keys() & needs if len(needs[n]) <= MAX_PREREQUISITES))
        for number in sorted({*records, *earlier, *also} - over - issues.keys()):
            if issue := await self._forge.issue(number):
                issues[number] = issue
        self.issues, self._needs = issues, {number: self._needs[number] for number in over & self._needs.keys()} | needs

    async def read_one(self, number: int) -> Issue | None:
        """For a step that cannot be undone, and so cannot go by the last poll."""
        if issue := await self._forge.issue(number):
            self.issues[number] = issue
        return issue

    async def classify(self) -> None:
        self._classifier.new_round()
        for number, record in self._state.issues.items():
            if number in self.issues and not record.finished:
                await self._classifier.classify(self.issues[number], record)

    def objection(self, number: int) -> str | None:
        """Why Beacon is not to work on an issue, if so."""
        issue, config = self.issues.get(number), self._config
        if issue is None:
            return "does not exist"
        if issue.is_pull or not issue.open:
            return "is a pull request" if issue.is_pull else "is closed"
        if number in (*self._state.excluded_issues, *config.excluded_issues) or labels.SKIPPED in issue.labels:
            return "is skipped"
        if excluded := [label for label in config.excluded_labels if label.lower() in issue.labels]:
            return f"has the label {excluded[0]}"
        return None if config.ready_label.lower() in issue.labels else f"lacks the label {config.ready_label}"

    def unmet(self, number: int) -> list[int]:
        """The prerequisites that are still to be done."""
        return sorted(other for other in self._needs.get(number, ()) if not self._done(other))

    def replan(self) -> None:
        """Sort the records into phases. What is merged keeps its place for as long as this process runs."""
        records, plan = self._state.issues, self._state.plan
        live = {n for n, record in records.items() if not record.finished and not self.objection(n)}
        self._planned = live | {n for n in self._planned & records.keys() if records[n].state is Stage.MERGED}
        needs = {n: set() if records[n].forced else self._needs.get(n, set()) for n in self._planned}
        outside = {other for earlier in needs.values() for other in earlier} - self._planned
        obstacles = {other: self.objection(other) or "is blocked" for other in outside if not self._done(other)}
        phases, held = layers(needs, obstacles)
        plan.phases = [
            Phase(phase=phase, issues=[self._entry(records[n]) for n in sorted(phases) if phases[n] == phase])
            for phase in sorted(set(phases.values()))
        ]
        plan.held = [Held(number=n, title=records[n].title, reason=held[n]) for n in sorted(held)]

    async def preview(self) -> None:
        """Make the plan that a start would make, in memory."""
        await self.read()
        records = self._state.issues
        for number, issue in self.issues.items():
            if not self.objection(number):
                record = records.setdefault(number, Record(number=number))
                if issue.labels & {labels.BLOCKED, labels.DONE}:
                    record.move(Stage.BLOCKED if labels.BLOCKED in issue.labels else Stage.MERGED)
                elif record.settled:
                    record.start_over()
        await self.classify()
        self.replan()
        self._state.plan.current_phase = 1
        self._state.plan.held += [
            Held(number=number, title=self.issues[number].title, reason=f"blocked: see `beacon ship retry {number}`")
            for number, record in records.items()
            if record.state is Stage.BLOCKED and not self.objection(number)
        ]

    def _done(self, number: int) -> bool:
        record, issue = self._state.issues.get(number), self.issues.get(number)
        return bool((record and record.state is Stage.MERGED) or (issue and not issue.open))

    def _entry(self, record: Record) -> Planned:
        agent = self._roster.pick(record) if record.state is Stage.UNCLAIMED else None
        return Planned(
            number=record.number,
            title=record.title,
            complexity=record.complexity,
            classified_by=record.classified_by,
            tool=agent.name if agent else record.agent,
            depends_on=sorted(self._needs.get(record.number, ())),
        )

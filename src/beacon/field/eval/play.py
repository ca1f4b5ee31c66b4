"""Playing a scenario on a real node."""

import time
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from beacon.core.errors import BeaconError
from beacon.field.eval.scenario import Expected, Scenario, Step
from beacon.field.eval.scorecard import Case, Grade
from beacon.field.eval.scoring import matches
from beacon.field.forms import Fields
from beacon.field.log.records import Record
from beacon.field.node import Node

START = datetime(2026, 3, 9, 12, 0, tzinfo=UTC)

Judge = Callable[[str, str, str], Grade]
"""Grades an answer, given the question, the answer and the rubric."""


def play(scenario: Scenario, settings: Mapping[str, Any], judge: Judge | None = None) -> Case:
    """Play until the first step that goes wrong, since those after it would only repeat the fault."""
    with TemporaryDirectory() as folder:
        player = _Player(Path(folder), {**settings, **scenario.settings})
        with player.node:
            for name, aliases in scenario.roster.items():
                player.node.roster.put(name, aliases)
            started, faults = time.perf_counter(), []
            for number, step in enumerate(scenario.steps, 1):
                if faults := [f"step {number}: {fault}" for fault in player.take(step)]:
                    break
            ms = round((time.perf_counter() - started) * 1000, 2)
    grades = [judge(*answer) for answer in player.answers] if judge else []
    return Case(
        id=f"{scenario.category}: {scenario.name}", category=scenario.category, faults=faults, ms=ms, grades=grades
    )


class _Player:
    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        self._now = START
        self._ids: list[str] = []
        self.answers: list[tuple[str, str, str]] = []
        self.node = Node(folder / "eval.db", mode="exercise", clock=lambda: self._now, home=folder, **settings)

    def take(self, step: Step) -> Iterator[str]:
        """Do a step, and yield what did not hold."""
        self._now += timedelta(minutes=step.after_minutes)
        try:
            records, response = self._act(step)
        except BeaconError as error:
            if not step.refused or step.refused not in str(error):
                yield f"refused: {error}"
        else:
            if step.refused:
                yield f"it should have been refused with {step.refused!r}"
            yield from self._check_records(step.records, records)
            for words in step.response:
                if words.casefold() not in response.casefold():
                    yield f"the reply lacks {words!r}: {response!r}"
        totals = self.node.state(limit=0).counts.model_dump()
        totals |= {"inbox": self.node.catalogue.inbox(limit=0).count, "triggers": self.node.log.trigger_head()}
        yield from (
            f"{name}: {totals[name]}, not {count}" for name, count in step.counts.items() if totals[name] != count
        )

    def _act(self, step: Step) -> tuple[list[Record], str]:
        if step.say is None:
            return [self._decide(step)], ""
        reply = self.node.ask(step.say, sender=step.sender)
        self._ids += [record.event_uuid for record in reply.records if record.event_uuid not in self._ids]
        if step.rubric:
            self.answers.append((step.say, reply.response, step.rubric))
        return reply.records, reply.response

    def _decide(self, step: Step) -> Record:
        decisions = self.node.tools.decisions
        if step.stage:
            return decisions.stage(self._id(step.stage[0]), step.stage[1])
        if step.edit:
            return self.node.amend(self._id(step.edit[0]), step.edit[1])
        if step.merge:
            return decisions.merge(self._id(step.merge))
        return decisions.reject(self._id(step.reject)) if step.reject else decisions.confirm(self._id(step.confirm))

    def _id(self, number: int | None) -> str:
        if not number or number > len(self._ids):
            raise BeaconError(f"the scenario has no record {number}")
        return self._ids[number - 1]

    def _check_records(self, expected: list[Expected] | None, records: list[Record]) -> Iterator[str]:
        if expected is None:
            return
        if len(records) != len(expected):
            yield f"{len(records)} records, not {len(expected)}: {[record.summary for record in records]}"
            return
        free = list(records)
        for wanted in expected:
            differences, closest = min(
                ((list(self._differences(wanted, record)), record) for record in free), key=lambda pair: len(pair[0])
            )
            free.remove(closest)
            yield from differences

    def _differences(self, wanted: Expected, record: Record) -> Iterator[str]:
        actual = {"number": self._ids.index(record.event_uuid) + 1, **dict(record)}
        for name, value in wanted.model_dump(include={"number", "kind", "status", "stage"}, exclude_none=True).items():
            if actual[name] != value:
                yield f"{name} is {actual[name]}, not {value}"
        yield from _unlike(wanted.fields, record.fields)
        if wanted.proposal is not None:
            yield from _unlike(wanted.proposal, record.proposal.fields) if record.proposal else ["there is no proposal"]
        if wanted.warning and not any(wanted.warning in text for text in record.warnings):
            yield f"no warning holds {wanted.warning!r}: {record.warnings}"


def _unlike(wanted: Fields, fields: Fields) -> Iterator[str]:
    for name, value in wanted.items():
        if (value is None) != (name not in fields) or (value is not None and not matches(name, fields[name], value)):
            yield f"{name} is {fields.get(name)!r}, not {value!r}"

"""Bringing the state into line with the forge, whose labels outrank it. A lost state is rebuilt the same way."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from beacon.ship import labels
from beacon.ship.context import Context
from beacon.ship.folder import issues_in
from beacon.ship.forges.forge import Issue, Pull
from beacon.ship.machine import Machine, move
from beacon.ship.state import Record, Stage
from beacon.ship.steps.finish import shelve
from beacon.ship.steps.work import read_account

Correction = Callable[[Record], Awaitable[None]]


class Reconciler:
    """Reads the forge, and corrects each record that it contradicts."""

    def __init__(self, context: Context, machine: Machine) -> None:
        self._context, self._machine = context, machine

    async def recover(self) -> None:
        """At the start, also find what an earlier run left: by its labels and by its workspaces."""
        context, records = self._context, self._context.state.issues
        if not records:
            for issue in await context.forge.issues(labels.DONE, "all"):
                if not issue.open:
                    records[issue.number] = Record(title=issue.title, number=issue.number)
                    records[issue.number].move(Stage.MERGED, settled=True)
        left = {issue.number for issue in await context.forge.issues(labels.IN_PROGRESS, "all")}
        left |= issues_in(context.folder.workspaces)
        for number in left & records.keys():
            if records[number].state is Stage.MERGED:
                records[number].settled = False
        for record in records.values():
            if record.state is Stage.PAUSED:
                record.move(Stage.UNCLAIMED)
        await self.sync(frozenset(left))

    async def sync(self, left: frozenset[int] = frozenset()) -> None:
        context, records = self._context, self._context.state.issues
        await context.backlog.read(left)
        issues = context.backlog.issues
        for number in sorted(issues.keys() - records.keys()):
            if number in left or not context.backlog.objection(number):
                records[number] = await self._rebuild(issues[number], number in left)
        for number, record in list(records.items()):
            # A list can be older than what a step has just done, so the issue is asked for again.
            if correction := self._correction(issues.get(number), record):
                issue = await context.forge.issue(number)
                if self._correction(issue, record) == correction:
                    await self._machine.halt(number)
                    await correction(record)
        await context.backlog.classify()
        context.save()

    def _correction(self, issue: Issue | None, record: Record) -> Correction | None:
        if issue is None or not issue.open:
            return None if record.state is Stage.MERGED and (issue or record.settled) else self._closed
        if record.finished:
            label = labels.DONE if record.state is Stage.MERGED else labels.BLOCKED
            return self._released if record.settled and label not in issue.labels else None
        if labels.BLOCKED in issue.labels:
            return self._blocked
        if labels.DONE in issue.labels:
            return self._done
        untouched = record.state is Stage.UNCLAIMED and not record.first_started_at
        return self._forget if untouched and self._context.backlog.objection(record.number) else None

    async def _rebuild(self, issue: Issue, begun: bool) -> Record:
        """Take an issue up at the earliest state that loses nothing. The steps find their own way on from there."""
        context, record = self._context, Record(number=issue.number, title=issue.title)
        if not begun or not issue.open or labels.BLOCKED in issue.labels:
            return record
        pull, ticket = await self._pull(record), context.crew.job(issue.number).ticket
        record.pr_number = pull.number if pull else None
        if ticket:
            record.agent, record.attempt, record.failures = ticket.name, ticket.attempt, ticket.attempt - 1
        if pull and not pull.open:
            if pull.merged:
                record.move(Stage.MERGED, f"pull request #{pull.number}")
            else:
                record.move(Stage.BLOCKED, f"pull request #{pull.number} was closed without a merge")
        elif ticket:
            record.move(Stage.RUNNING)
        elif pull or read_account(context.repository.workspace(issue.number)):
            record.move(Stage.VERIFYING)
        context.tell(f"#{issue.number} is taken up again as {record.state}")
        return record

    async def _closed(self, record: Record) -> None:
        context = self._context
        exists = await context.forge.issue(record.number) is not None
        pull = await self._pull(record)
        if exists and pull and pull.merged:
            record.pr_number = pull.number
            return move(context, record, Stage.MERGED, f"pull request #{pull.number}")
        await shelve(context, record)
        if pull and pull.open:
            kept = f"The work is kept on the branch `{record.branch}`."
            await context.forge.comment(pull.number, f"Beacon closes this, since #{record.number} was closed. {kept}")
            await context.forge.close_issue(pull.number)
        if exists:
            await context.forge.relabel(record.number, remove=labels.STATES)
        context.tell(f"#{record.number} was closed, so work on it has ended")
        return await self._forget(record)

    async def _blocked(self, record: Record) -> None:
        await self._context.crew.dismiss(record.number)
        await self._context.forge.relabel(record.number, labels.BLOCKED, labels.STATES)
        move(self._context, record, Stage.BLOCKED, f"it has the label {labels.BLOCKED}", settled=True)

    async def _done(self, record: Record) -> None:
        """Beacon closes an issue before it labels it done, so a person has been at this one."""
        if not ((pull := await self._pull(record)) and pull.merged):
            return move(self._context, record, Stage.BLOCKED, "it is labelled done, but nothing was merged for it")
        await shelve(self._context, record)
        reason = f"pull request #{pull.number}, but the issue is open: see `beacon ship retry {record.number}`"
        return move(self._context, record, Stage.MERGED, reason, settled=True)

    async def _released(self, record: Record) -> None:
        record.start_over()
        self._context.tell(f"#{record.number} is to be tried again, since its label was removed")

    async def _forget(self, record: Record) -> None:
        del self._context.state.issues[record.number]

    async def _pull(self, record: Record) -> Pull | None:
        """The issue's pull request, but not one that was closed before the work now on the branch."""
        forge, repository = self._context.forge, self._context.repository
        if record.pr_number:
            return await forge.pull(record.pr_number) if await forge.issue(record.pr_number) else None
        pull = await forge.find_pull(record.branch, repository.base)
        head = await repository.tip(f"refs/heads/{record.branch}")
        if not pull or pull.open:
            return pull
        if head not in (None, pull.head):
            return None
        return replace(pull, merged=pull.merged or await repository.has_merge(record.number, pull.number))

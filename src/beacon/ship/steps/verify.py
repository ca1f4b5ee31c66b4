"""From an agent's edits to a verified commit."""

from beacon.core.text import listed
from beacon.ship.agents import prompts
from beacon.ship.agents.crew import Role
from beacon.ship.agents.prompts import Verdict
from beacon.ship.agents.roster import Agent
from beacon.ship.context import Context
from beacon.ship.state import Record, Stage
from beacon.ship.steps.results import Fail, Move, Result, Wait
from beacon.ship.steps.work import read_account, save_work

# Git ends each conflict with the name of what was merged in, and only Beacon merges these refs.
_LEFT_IN_CONFLICT = "-G^>>>>>>> refs/beacon/"


async def verify(context: Context, record: Record) -> Result:
    """Commit, test a clean checkout of the commit, and have it reviewed."""
    repository, reviewer = context.repository, context.roster.reviewer
    if reviewer and not context.roster.has_quota(reviewer):
        return Wait(f"its reviewer, {reviewer.name}, is out of quota", idle=True)
    tree = await repository.open_workspace(record.number, record.branch)
    commit = await save_work(tree, record)
    if not await repository.changed(commit):
        return Fail("the agent changed nothing", read_account(tree))
    if unresolved := await repository.changed(commit, _LEFT_IN_CONFLICT):
        return Fail(f"conflict markers are left in {listed(unresolved)}")
    tests = await context.crew.test(record, (await context.checkout(record.number, commit)).path)
    if tests and tests.status != 0:
        return Fail(f"the tests failed: the command {tests}", tests.output)

    passes = 0
    tasks = (prompts.FIRST_REVIEW, prompts.SECOND_REVIEW)[: reviews_needed(record)]
    if reviewer:
        issue, diff = context.backlog.issues[record.number], await repository.diff(commit)
        for task in tasks:
            prompt = prompts.review(task, issue, read_account(tree), diff, tests.output if tests else None)
            verdict = await _review(context, record, reviewer, prompt, commit)
            if not isinstance(verdict, Verdict):
                return verdict
            if not verdict.passed:
                return Fail(f"the review failed: {verdict.reason or 'see its findings'}", verdict.text)
            passes += verdict.sure
    record.verified_commit, record.reviews_passed = commit, passes
    record.pushed_at = record.tested_with = None
    return Move(Stage.APPROVED)


def reviews_needed(record: Record) -> int:
    """For a merge that no person has approved."""
    return 1 if record.complexity == "simple" else 2


async def _review(context: Context, record: Record, reviewer: Agent, prompt: str, commit: str) -> Verdict | Result:
    """A review of low confidence goes to the advisor, if there is one."""
    verdict = await _judge(context, record, reviewer, "reviewer", prompt, commit)
    if isinstance(verdict, Verdict) and not verdict.sure and (advisor := context.roster.advisor):
        doubts = f"{prompt}\n## The review of one who was not sure\n{prompts.fenced(verdict.text)}\n"
        second = await _judge(context, record, advisor, "advisor", doubts, commit)
        return second if isinstance(second, Verdict) else verdict
    return verdict


async def _judge(
    context: Context, record: Record, judge: Agent, role: Role, prompt: str, commit: str
) -> Verdict | Result:
    """A judge works in a checkout that is thrown away, and is asked twice before its silence blocks the issue."""
    for _ in range(2):
        checkout = await context.checkout(record.number, commit)
        report = await context.crew.consult(judge, role, record, prompt, checkout.path)
        if report.out_of_quota:
            return Wait(f"its {role}, {judge.name}, is out of quota", idle=True)
        if (verdict := prompts.verdict(report.text)) and not (report.fault and verdict.passed):
            return verdict
    record.findings = report.text
    return Move(Stage.BLOCKED, f"its {role}, {judge.name}, {report.fault or 'gave no VERDICT line'}")

"""From a verified commit to the base branch."""

import asyncio
import time

from beacon.core.text import listed
from beacon.ship import labels
from beacon.ship.context import Context
from beacon.ship.forges.forge import ForgeError, Pull, Review
from beacon.ship.git import Diverged
from beacon.ship.state import Record, Stage
from beacon.ship.steps.publish import protected_files, publish
from beacon.ship.steps.results import Fail, Move, Result, Wait
from beacon.ship.steps.verify import reviews_needed
from beacon.ship.steps.work import title_of
from beacon.ship.stored import now

_PATIENCE_S = 30
_LAST_WORD_S = 5
_REFUSALS = 4
_AFTER_REFUSAL_S = 300


async def land(context: Context, record: Record) -> Result:
    """Open the pull request, and merge it once nothing stands in the way."""
    commit = record.verified_commit
    if commit is None:
        return Move(Stage.VERIFYING)
    try:
        if record.pushed_at is None or record.pr_number is None:
            async with context.publishing:
                pull = await publish(context, record, commit)
        else:
            pull = await context.forge.pull(record.pr_number)
        if obstacle := await _obstacle(context, record, pull, commit):
            return obstacle
        async with context.merging:
            return await _merge(context, record, pull.number, commit)
    except Diverged as error:
        return Move(Stage.BLOCKED, f"{error}, and what they pushed has not been verified")


async def _obstacle(context: Context, record: Record, pull: Pull, commit: str) -> Result | None:
    """What keeps the pull request from being merged now."""
    number = pull.number
    if pull.merged:
        return Move(Stage.MERGED, f"pull request #{number}")
    if not pull.open:
        return Move(Stage.BLOCKED, f"pull request #{number} was closed without a merge")
    if protected := await protected_files(context, commit):
        return Move(Stage.BLOCKED, f"it changes {listed(protected)}, so a person must merge pull request #{number}")
    if pull.head != commit:
        await context.repository.push(commit, record.branch)  # This fails if the head is someone else's.
        return Wait(
            "the forge has yet to show the verified commit", idle=_waited_ms(record) > context.config.ci_timeout_ms
        )
    reviews = await context.forge.reviews(number)
    obstacle = _comments(record, reviews) or await _ci(context, record, commit) or _consent(context, record, reviews)
    if isinstance(obstacle, Wait) and obstacle.idle and pull.mergeable is False:
        # Gitea says the same while it is still looking, so git has the last word.
        checkout = await context.checkout(record.number, commit)
        return _conflict(context, await checkout.merge(await context.repository.fetch())) or obstacle
    return obstacle


def _comments(record: Record, reviews: list[Review]) -> Result | None:
    """What a person asks for is new work, and so has all of its attempts before it."""
    new = [one for one in reviews if one.verdict != "approved" and one.text and one.id not in record.reviews_seen]
    if not new:
        return None
    record.reviews_seen += [review.id for review in new]
    record.findings = "\n\n".join(f"Review comments by {review.author}:\n{review.text}" for review in new)
    record.failures = 0
    return Move(Stage.UNCLAIMED, "its pull request has review comments")


async def _ci(context: Context, record: Record, commit: str) -> Result | None:
    """A check that has failed counts even where none is required."""
    config, checks = context.config, await context.forge.checks(commit)
    if failed := [check for check in checks if check.outcome == "failed"]:
        details = "\n".join(f"{check.name}: {check.details}" for check in failed)
        return Fail(f"CI failed: {listed([check.name for check in failed])}", details)
    if not config.require_ci:
        return None
    if not checks:
        return Wait("CI has reported nothing yet (see require_ci)", idle=_waited_ms(record) > config.ci_start_ms)
    if pending := [check.name for check in checks if check.outcome == "pending"]:
        return Wait(f"CI is running {listed(pending)}", idle=_waited_ms(record) > config.ci_timeout_ms)
    return None


def _consent(context: Context, record: Record, reviews: list[Review]) -> Wait | None:
    """Whether the merge is Beacon's to make."""
    standing = {review.author: review for review in reviews if review.verdict != "comment"}.values()
    if objectors := [review.author for review in standing if review.verdict == "changes"]:
        return Wait(f"{listed(objectors)} asked for changes, and must approve them", idle=True)
    if not context.config.auto_merge:
        return Wait(f"auto_merge is off: a person must merge pull request #{record.pr_number}", idle=True)
    exempt = record.complexity == "simple" and context.roster.reviewer is None
    approved = any(review.commit == record.verified_commit for review in standing)
    if exempt or approved or record.reviews_passed >= reviews_needed(record):
        return None
    return Wait(f"short of a review: a person must approve or merge pull request #{record.pr_number}", idle=True)


async def _merge(context: Context, record: Record, number: int, commit: str) -> Result:
    repository = context.repository
    base = await repository.fetch()
    # A commit that already has the base in it is the very one that was tested.
    if record.tested_with != base and not await repository.contains(commit, base):
        if result := await _test_together(context, record, number, commit, base):
            return result
        record.tested_with = base
    for refusals in range(_REFUSALS):
        await asyncio.sleep(refusals / 2)
        # Tests and the queue take time, in which anything may have changed.
        pull = await _once_checked(context, number)
        if obstacle := await _obstacle(context, record, pull, commit):
            return obstacle
        issue = await context.backlog.read_one(record.number)
        if issue is None or labels.BLOCKED in issue.labels:
            return Wait("it is not to be merged", idle=True)
        if await repository.fetch() != base:
            return Wait(f"{repository.base} has moved on")
        skipping = any(event.type == "skip" and event.number == record.number for event in context.queue.pending())
        if skipping or context.backlog.objection(record.number):
            return Wait("it is not to be merged")
        try:
            await context.forge.merge(number, commit, f"{title_of(record)} (#{number})")
            return Move(Stage.MERGED, f"pull request #{number}")
        except ForgeError as error:
            if error.status not in (405, 409):
                raise
            refusal = error
        if not pull.mergeable:
            break
    return Wait(f"the forge will not merge it: {refusal}", idle=True, at_least_s=_AFTER_REFUSAL_S)


async def _once_checked(context: Context, number: int) -> Pull:
    """After each push, a forge refuses to merge until it has worked out whether it can."""
    deadline = time.monotonic() + _PATIENCE_S
    while (pull := await context.forge.pull(number)).open and not pull.mergeable and time.monotonic() < deadline:
        await asyncio.sleep(0.15)
    return pull


async def _test_together(context: Context, record: Record, number: int, commit: str, base: str) -> Result | None:
    """Try what the base branch would become."""
    repository = context.repository
    checkout = await context.checkout(record.number, commit)
    if conflict := _conflict(context, await checkout.merge(base)):
        return conflict
    if await checkout.works("diff", "--quiet", base, "HEAD"):
        if await repository.has_merge(record.number, number):
            await asyncio.sleep(_LAST_WORD_S)  # A merge from before a crash, which the forge may be about to finish.
        return Move(Stage.MERGED, f"{repository.base} already has the change of pull request #{number}")
    tests = await context.crew.test(record, checkout.path)
    if tests and tests.status != 0:
        return Fail(f"the tests fail together with the current {repository.base}: the command {tests}", tests.output)
    if tests is None and context.config.require_ci:
        # CI is the only test there is, so it has to see the two together.
        workspace = await repository.open_workspace(record.number, record.branch)
        together = await checkout("rev-parse", "HEAD")
        await workspace("reset", "--quiet", "--keep", together)
        record.verified_commit, record.pushed_at = together, None
        return Wait(f"CI is to test it with the current {repository.base}")
    return None


def _conflict(context: Context, files: list[str]) -> Fail | None:
    return Fail(f"it conflicts with {context.repository.base} in {listed(files)}") if files else None


def _waited_ms(record: Record) -> float:
    return 1000 * (now() - record.pushed_at).total_seconds() if record.pushed_at else 0

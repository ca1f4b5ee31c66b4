"""Putting work on the forge."""

from fnmatch import fnmatchcase

from beacon.core.text import counted
from beacon.ship import labels
from beacon.ship.agents.prompts import fenced
from beacon.ship.config import CI_PATHS, OWN_PATHS
from beacon.ship.context import Context
from beacon.ship.forges.forge import Pull
from beacon.ship.state import Record
from beacon.ship.steps.work import read_account, title_of
from beacon.ship.stored import now

_HOLD = "Hold for a person [skip ci]"


async def protected_files(context: Context, commit: str) -> list[str]:
    """The changed files that decide how changes are checked. Only a person merges those."""
    more = [path.lower().rstrip("/") for path in context.config.protected_paths]
    patterns = (*CI_PATHS, *OWN_PATHS, *more, *(f"{path}/*" for path in more))
    changed = await context.repository.changed(commit)
    return [name for name in changed if any(fnmatchcase(name.lower(), pattern) for pattern in patterns)]


async def push(context: Context, record: Record, commit: str) -> None:
    """CI that an agent has changed would run with the repository's secrets, so such a push tells it not to."""
    git = context.repository.git
    if await protected_files(context, commit):
        branch = f"refs/heads/{record.branch}"
        if await git("log", "-1", "--format=%s", branch) != _HOLD:
            await git("update-ref", branch, await git("commit-tree", "-p", commit, "-m", _HOLD, f"{commit}^{{tree}}"))
        commit = branch
    await context.repository.push(commit, record.branch)


async def publish(context: Context, record: Record, commit: str) -> Pull:
    """See that the verified commit is in a pull request. The forge lets a branch have only one that is open."""
    forge = context.forge
    if record.pr_number is None:
        await push(context, record, commit)
        body = context.redact(_description(context, record, commit))
        pull = await forge.open_pull(record.branch, context.repository.base, title_of(record), body)
        await forge.relabel(pull.number, labels.PULL)
        record.pr_number = pull.number
        context.tell(f"#{record.number} is in pull request #{pull.number}")
    elif (pull := await forge.pull(record.pr_number)).open:
        await push(context, record, commit)
        pull = await forge.pull(pull.number)
    record.pushed_at = now()
    context.save()
    return pull


def _description(context: Context, record: Record, commit: str) -> str:
    account = read_account(context.repository.workspace(record.number))
    tested = "The test command passed" if context.config.test_command else "No tests were run"
    reviewer = context.roster.reviewer
    reviewed = f"{reviewer.name} passed it in {counted(record.reviews_passed, 'confident review')}" if reviewer else ""
    return (
        f"## Summary\n\nWritten by the agent {record.agent or 'of an earlier run'}."
        + (f" Its own account:\n\n{fenced(account)}" if account else "")
        + f"\n\n## Verification\n\n- {tested} at {commit}.\n- {reviewed or 'No reviewer is configured'}."
        + f"\n\nCloses #{record.number}\n"
    )

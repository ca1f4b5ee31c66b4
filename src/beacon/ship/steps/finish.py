"""What is left to do once an issue is merged, blocked or closed. The label comes last, and so vouches for the rest."""

from beacon.ship import labels
from beacon.ship.agents.prompts import fenced, history
from beacon.ship.context import Context
from beacon.ship.git import GitError
from beacon.ship.state import Record
from beacon.ship.steps.publish import push
from beacon.ship.steps.results import Result, Settled
from beacon.ship.steps.work import save_work


async def clean_up(context: Context, record: Record) -> Result:
    """Remove the worktrees and the branch, and close the issue."""
    await _clear(context, record)
    if record.pr_number:  # Still open if its change came to the base in some other way.
        await context.forge.close_issue(record.pr_number)
    await context.forge.delete_branch(record.branch)
    await context.repository.delete_branch(record.branch)
    await context.forge.close_issue(record.number)
    await context.forge.relabel(record.number, labels.DONE, labels.STATES)
    return Settled()


async def explain(context: Context, record: Record) -> Result:
    """Keep the work, and say on the issue what was tried."""
    parts = (
        f"Beacon has stopped work on this issue: {record.reason}.",
        record.attempts_history and f"What was tried:\n\n{history(record)}",
        record.findings.strip() and f"The last findings:\n\n{fenced(record.findings)}",
        record.advice and f"The advisor said:\n\n{fenced(record.advice)}",
        await _keep(context, record),
        f"To try again, run `beacon ship retry {record.number}` or remove the label `{labels.BLOCKED}`.",
    )
    await context.forge.comment(record.number, context.redact("\n\n".join(str(part) for part in parts if part)))
    await context.forge.relabel(record.number, labels.BLOCKED, labels.STATES)
    await context.crew.dismiss(record.number)
    return Settled()


async def shelve(context: Context, record: Record) -> None:
    """Give up an issue that was closed. Its work stays on the local branch."""
    await _commit_leftovers(context, record)
    await _clear(context, record)


async def _keep(context: Context, record: Record) -> str:
    try:
        await _commit_leftovers(context, record)
        head = await context.repository.tip(f"refs/heads/{record.branch}")
        if not (head and await context.repository.changed(head)):
            return ""
        if not record.pr_number or (await context.forge.pull(record.pr_number)).open:
            await push(context, record, head)
    except GitError as error:
        return f"The work is kept on the branch `{record.branch}` of the clone where Beacon runs ({error})."
    return f"The work is kept on the branch `{record.branch}`."


async def _commit_leftovers(context: Context, record: Record) -> None:
    await context.crew.kill(record.number)
    if (tree := context.repository.workspace(record.number)).whole:
        await save_work(tree, record)


async def _clear(context: Context, record: Record) -> None:
    await context.crew.dismiss(record.number)
    await context.repository.remove_worktrees(record.number)
    if context.tmux:
        context.tmux.close(context.folder.log(record.number))
    record.worktree = record.pane_id = None

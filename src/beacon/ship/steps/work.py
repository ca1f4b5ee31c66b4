"""From a claimed issue to an agent's finished attempt."""

import re

from beacon.core.text import printable
from beacon.ship import labels
from beacon.ship.agents import prompts
from beacon.ship.agents.roster import ESCALATE_AFTER
from beacon.ship.context import Context
from beacon.ship.git import BASE, LOG_FILE, PROMPT_FILE, PUSHED, RESULT_FILE, SCRATCH, Worktree
from beacon.ship.state import Record, Stage
from beacon.ship.steps.results import Fail, Move, Result

_MOST_TITLE = 240
_MOST_ACCOUNT = 64 << 10
_CLOSES_ANOTHER = re.compile(
    r"\b((?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|reopen(?:s|ed)?):?) ?(?=(?:[\w.-]+/[\w.-]+)?[#!]\d|GH-\d|https?://)",
    re.I,
)
_SKIPS_CI = re.compile(r"\[(skip[ _-]\w+|\w+[ _-]skip|no[ _-]ci)\]", re.I)


async def prepare(context: Context, record: Record) -> Result:
    """Bring the workspace up to the base branch, keeping all earlier work, and start the agent in it."""
    number, repository = record.number, context.repository
    ticket = context.crew.job(number).ticket
    if ticket and record.started_at and ticket.started >= record.started_at.timestamp():
        return Move(Stage.RUNNING)
    agent = context.roster.agents.get(record.agent or "")
    if agent is None:
        return Move(Stage.UNCLAIMED)
    await context.crew.dismiss(number)
    await repository.fetch()
    tree = await repository.open_workspace(number, record.branch)
    # Any other label of ours was set by a person since the last poll, and is for the next to find.
    await context.forge.relabel(number, labels.IN_PROGRESS, (labels.PAUSED,))
    head = await save_work(tree, record)
    if record.failures == ESCALATE_AFTER and (objection := await _ask_advisor(context, record, head)):
        return Move(Stage.BLOCKED, objection)
    pushed = f"{PUSHED}/{record.branch}"
    conflicts = (await repository.tip(pushed) and await tree.merge(pushed)) or await tree.merge(BASE)

    prompt = prompts.work(context.backlog.issues[number], record, context.config.test_line, conflicts)
    for name in SCRATCH:
        (tree.path / name).unlink(missing_ok=True)
    (tree.path / PROMPT_FILE).write_text(prompt, encoding="utf-8", errors="replace")
    (tree.path / LOG_FILE).symlink_to(context.folder.log(number))
    await context.crew.start(agent, "worker", record, prompt, tree.path)
    record.worktree = str(tree.path.relative_to(context.folder.root))
    record.pane_id = context.tmux.show(context.folder.log(number)) if context.tmux else None
    return Move(Stage.RUNNING, f"{agent.name}, attempt {record.attempt}")


async def attend(context: Context, record: Record) -> Result:
    """Wait for the agent. Its word can end an attempt, but never passes one."""
    tree, ticket = context.repository.workspace(record.number), context.crew.job(record.number).ticket
    report = await context.crew.report("worker", record, ticket) if ticket else None
    account = read_account(tree)
    if not (ticket and report) or (report.ending.lost and ticket.started < context.state.started_at.timestamp()):
        return Move(Stage.VERIFYING) if account else Move(Stage.UNCLAIMED, "its agent was interrupted")
    if report.out_of_quota:
        return Move(Stage.UNCLAIMED, f"{ticket.name} is out of quota")
    last_word = "".join(report.text.strip().splitlines()[-1:]).strip("*` ")
    details = "\n\n".join(filter(None, (account, report.text[-3000:])))
    if last_word == "BLOCKED":
        record.findings = details
        return Move(Stage.BLOCKED, f"{ticket.name} says that it needs a person")
    if last_word == "STUCK" or re.search(r"^#+ *Status:\W*STUCK", account, re.M):
        return Fail("the agent was stuck", details)
    if report.ending.cause or (report.fault and not account):
        return Fail(f"the agent {report.fault}", details)
    return Move(Stage.VERIFYING)


async def save_work(tree: Worktree, record: Record) -> str:
    """Commit what is in the workspace. Returns the head."""
    return await tree.commit(record.branch, title_of(record))


def title_of(record: Record) -> str:
    """Of its commits and its pull request, where a forge would obey some of an issue's words."""
    title = _CLOSES_ANOTHER.sub(r"\1 issue ", printable(" ".join(record.title.split()))[:_MOST_TITLE])
    title = _SKIPS_CI.sub(r"(\1)", title)
    return f"issue-{record.number}: {title}"[:_MOST_TITLE]


def read_account(tree: Worktree) -> str:
    """The agent's result file. It is published, so a link to some other file is not followed."""
    path = tree.path / RESULT_FILE
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open(encoding="utf-8", errors="replace") as file:
        return file.read(_MOST_ACCOUNT).strip()


async def _ask_advisor(context: Context, record: Record, head: str) -> str | None:
    """Keep the advice for the next attempt, and return the advisor's reason if there is to be none."""
    advisor = context.roster.advisor
    if advisor is None:
        return None
    prompt = prompts.advise(context.backlog.issues[record.number], record)
    checkout = await context.checkout(record.number, head)
    report = await context.crew.consult(advisor, "advisor", record, prompt, checkout.path)
    if report.fault:
        context.tell(f"#{record.number} goes on without advice: {advisor.name} {report.fault}")
        return None
    record.advice = report.text.strip()
    decision = "".join(prompts.field(report.text, "DECISION")[-1:]).upper()
    if decision.startswith("SPLIT"):
        return "the advisor would split the issue"
    return "the advisor would leave it to a person" if decision.startswith("BLOCK") else None

"""The plan and the state, in words."""

from collections import Counter

from beacon.core.console import table_lines
from beacon.core.text import counted
from beacon.ship.agents.quota import UNKNOWN
from beacon.ship.state import Plan, Stage, State, Tool

_TITLE_WIDTH = 40


def plan_lines(plan: Plan, ready_label: str) -> list[str]:
    """The phases, and then what is held up."""
    rows: list[tuple[object, ...]] = [
        (
            *(phase.phase, f"#{one.number}", _short(one.title), f"{one.complexity} ({one.classified_by})"),
            *(one.tool or "none free", " ".join(f"#{number}" for number in one.depends_on)),
        )
        for phase in plan.phases
        for one in phase.issues
    ]
    lines = table_lines([("PHASE", "ISSUE", "TITLE", "CLASS", "AGENT", "AFTER"), *rows]) if rows else []
    lines += [f"Held: #{one.number} {_short(one.title)}: {one.reason}" for one in plan.held]
    return lines or [f"Nothing to do: no open issue that is not excluded has the label {ready_label}."]


def status_lines(state: State, running: bool) -> list[str]:
    """The summary, and a row for each issue. What is merged comes last."""
    rows = [
        (
            f"#{one.number}",
            _short(one.title),
            one.state,
            one.agent,
            one.attempt or "",
            one.pr_number and f"#{one.pr_number}",
            one.reason,
        )
        for one in sorted(state.issues.values(), key=lambda one: (one.state is Stage.MERGED, one.number))
    ]
    table = table_lines([("ISSUE", "TITLE", "STATE", "AGENT", "TRY", "PULL", "NOTE"), *rows]) if rows else []
    return [*summary_lines(state, running), *table]


def summary_lines(state: State, running: bool) -> list[str]:
    """Phase, counts and quota."""
    counts = Counter(record.state for record in state.issues.values())
    tally = [f"{counts[stage]} {stage}" for stage in Stage if counts[stage]] or ["no issues"]
    tally += [f"{len(state.excluded_issues)} skipped", counted(state.stats["failed"], "failed attempt")]
    quotas = [f"{name} {_quota(tool)}" for name, tool in state.tools.items()]
    mode = ("running" if running else "not running") + (", paused" if state.paused else "")
    phases = len(state.plan.phases)
    phase = f", phase {min(state.plan.current_phase, phases)} of {phases}" if phases else ""
    lines = [f"{state.repo or 'Beacon'}: {mode}{phase}", f"Issues: {', '.join(tally)}"]
    return [*lines, f"Quota: {', '.join(quotas)}"] if quotas else lines


def _quota(tool: Tool) -> str:
    if tool.status != "available":
        return tool.status
    return "unknown" if tool.quota_pct == UNKNOWN else f"{tool.quota_pct}%"


def _short(title: str) -> str:
    return title if len(title) <= _TITLE_WIDTH else f"{title[: _TITLE_WIDTH - 1]}…"

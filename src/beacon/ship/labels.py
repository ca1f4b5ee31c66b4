"""The labels that mirror an issue's state on the forge, and from which a lost state is rebuilt."""

IN_PROGRESS = "beacon:in-progress"
BLOCKED = "beacon:blocked"
PAUSED = "beacon:paused"
DONE = "beacon:done"
SKIPPED = "beacon:skipped"
URGENT = "beacon:urgent"
PULL = "beacon"

STATES = (IN_PROGRESS, BLOCKED, PAUSED, DONE)
"""Setting one of these removes the rest, except that `PAUSED` goes on top and `IN_PROGRESS` removes only it."""


def colours(ready_label: str) -> dict[str, str]:
    """The labels that a repository needs."""
    return {
        ready_label: "1D76DB",
        IN_PROGRESS: "FFEB3B",
        BLOCKED: "F44336",
        PAUSED: "FF9800",
        DONE: "4CAF50",
        SKIPPED: "9E9E9E",
        PULL: "607D8B",
    }

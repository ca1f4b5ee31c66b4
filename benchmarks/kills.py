"""Eight clients send corpus messages and confirm requests, while the server is killed with SIGKILL 200 times at random
moments, one in ten of them during its start. Then every acknowledged message, record and decision is looked for, and
the log is verified. A kill is not a power cut: surviving that rests on SQLite's `synchronous=FULL`, and is untried.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from tests.field.faults.kills import kill_repeatedly


def figures() -> Iterator[Figure]:
    outcome = kill_repeatedly(Path(os.environ["BEACON_HOME"], "field.db"), kills=200, seed=None)
    yield Figure("Reports and decisions acknowledged", outcome.acknowledged)
    yield Figure("Of those, lost or doubled", len(outcome.lost), at_most=0)
    yield Figure("Faults in the log afterwards", len(outcome.faults), at_most=0)

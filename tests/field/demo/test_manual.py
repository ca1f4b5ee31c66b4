"""The examples of the page on the exercise, each on a free port."""

import httpx2
import pytest

from tests.manual import commands
from tests.support import serving

STATES = [("playing", 30), ("playing", 120), ("paused", 30)]


@pytest.mark.slow
@pytest.mark.parametrize(("command", "state"), list(zip(commands("exercise.md"), STATES, strict=True)), ids=str)
def test_the_demo_starts_as_told(command, state):
    with serving(command=" ".join(command)) as server:  # Its own --port comes last, and wins.
        status = httpx2.get(f"{server.url}/demo/status", timeout=60).json()
    assert (status["state"], status["speed"], status["messages_total"]) == (*state, 63)

"""What the first release of `beacon ship` left in `.beacon/`, stopped among five issues. Never remake it."""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from beacon.ship.agents import quota
from beacon.ship.agents.crew import Ledger, job_of
from beacon.ship.config import load_config
from beacon.ship.discord import Discord
from beacon.ship.events import Queue
from beacon.ship.folder import Folder
from beacon.ship.state import load_state, save_state
from beacon.ship.stored import load
from tests.loopback import Loopback
from tests.promises.holds import holds

SAMPLE = Path(__file__).parent / "samples" / "ship"


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / ".beacon")
    return Folder(tmp_path)


def test_the_configuration(folder, capsys):
    config, written = load_config(folder), json.loads(folder.config.read_bytes())
    written["agents"]["senior"]["command"] = ["my-agent", "senior"]
    assert holds(config.model_dump(), written)
    assert capsys.readouterr().err == ""


def test_the_state(folder):
    state, written = load_state(folder), json.loads(folder.state.read_bytes())
    assert [record.state for _, record in sorted(state.issues.items())] == [
        *("merged", "blocked", "approved", "unclaimed", "paused")
    ]
    assert (state.paused, state.excluded_issues, state.issues[2].failures) == (True, [9], 3)
    assert [part.model_extra for part in (state, state.plan, *state.issues.values())] == [{}] * 7
    save_state(folder, state)
    del written["updated_at"], written["version"]
    assert holds(json.loads(folder.state.read_bytes()), written)


def test_the_queue(folder):
    assert [(event.type, event.number) for event in Queue(folder).pending()] == [("skip", 9), ("pause", None)]


def test_the_quota(folder, monkeypatch):
    monkeypatch.setattr(quota, "now", lambda: datetime(2027, 1, 2, tzinfo=UTC))
    assert quota.Quota(folder.quota).left("junior", metered=True) == 85


def test_the_ledger(folder):
    (session,) = load(folder.ledger, Ledger).sessions
    assert [run["agent"] for run in session.issues if run["number"] == 2] == ["junior", "junior", "senior"]


def test_a_job_s_ticket(folder):
    (place := folder.jobs / "issue-5" / "worker").mkdir(parents=True)
    shutil.move(folder.path / "ticket.json", place)
    ticket = job_of(folder, 5, "worker").ticket
    assert (ticket.name, ticket.attempt, ticket.folder.name, ticket.offset) == ("junior", 1, "issue-5", 56)


class Channel(Loopback):
    def answer(self, request):
        self.asked = request.query
        return 200, [], {}


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_discord_is_read_from_where_it_was_left(folder):
    with Channel() as channel:
        await Discord(channel.url, "token", load_config(folder), folder, "dev/app", str).round()
    assert channel.asked["after"] == "1"

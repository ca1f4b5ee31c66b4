"""A home folder that the first release of the field app left, with an event of every type. Never remake it."""

import gzip
import hashlib
import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from beacon.field import Node
from beacon.field.api.app import create_app
from beacon.field.log.verify import verify
from tests.promises.holds import holds
from tests.support import REPORT

SAMPLE = Path(__file__).parent / "samples" / "field"
NOW = datetime(2026, 3, 9, 12, tzinfo=UTC)
ROUTES = (
    "/inbox /roster /thresholds /supply/sizes /supply/requests /roads/status /rag/list /imports /mesh/messages".split()
)
# What a later release may word or work out better.
DERIVED = {"summary", "warnings", "printed", "obstacle", "missing", "conflicts"}


def held(http):
    """What the node says that it holds."""
    records = [f"/records/{record['event_uuid']}" for record in http.get("/records").json()["items"]]
    replies = {route: http.get(route).raise_for_status().text for route in (*ROUTES, *records)}
    return {route: json.loads(text, object_pairs_hook=_stored) for route, text in replies.items()}


def _stored(pairs):
    return {key: value for key, value in pairs if key not in DERIVED}


@pytest.fixture
def expected():
    return json.loads((SAMPLE / "expected.json").read_bytes())


@pytest.fixture
def node(home):
    (home / "keys").mkdir(parents=True)
    database = home.resolve() / "field.db"
    database.write_bytes(gzip.decompress((SAMPLE / "field.db.gz").read_bytes()))
    shutil.copy(SAMPLE / "beacon.toml", home)
    key_name = hashlib.blake2b(bytes(database), digest_size=12).hexdigest()
    shutil.copy(SAMPLE / "fictional.key", home / "keys" / f"{key_name}.key")
    with Node(clock=lambda: NOW) as opened:
        yield opened


@pytest.fixture
def http(node, expected):
    headers = {"Authorization": f"Bearer {expected['token']}"}
    return TestClient(create_app(node), base_url="http://127.0.0.1", headers=headers)


def test_it_opens_whole_and_its_events_still_give_the_same(node, http, expected):
    assert holds(held(http), expected["replies"])
    # The route hands out stored JSON, so a new field of `Record` needs a migration that adds it there.
    assert http.get("/state").json() == node.state().model_dump(mode="json")
    assert verify(node.log).ok
    assert holds(held(http), expected["replies"])


def test_what_is_not_in_the_log_is_there_too(node, http, expected):
    assert (node.settings.node_name, node.settings.timezone) == ("Command post", "Europe/Riga")
    assert node.log.origin == expected["origin"]
    assert [[one.record_uuid, one.action] for one in node.log.trigger_lane()] == expected["triggers"]
    status = node.agent.status()
    assert (status.state, [job.sender for job in status.jobs]) == ("PAUSED", ["Alpha 4"])
    assert "mill" in node.library.search("when does the water point open?").results[0].text
    assert http.post("/routes", json={"from": "Reedham", "to": "Stonecross"}).json()["routes"]
    assert http.get("/state", headers={"Authorization": "Bearer other"}).status_code == 401


def test_work_goes_on_from_it(node):
    head = node.log.head()
    (request,) = node.ask(REPORT, id="m1", sender="Viper 6").records
    assert node.log.head() == head
    assert node.confirm(request.event_uuid).fields["patients"] == 3
    (diesel,) = node.forecast_burndown(unit="Viper 6", item="diesel").forecasts
    assert (diesel.on_hand, diesel.rate_per_hour > 0) == (600, True)
    assert "acknowledged" in [insight.state for insight in node.insights.current()]

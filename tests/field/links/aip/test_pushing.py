import subprocess
import sys
import threading
import time
from email.utils import formatdate

import pytest

from beacon.core.errors import UnusableFile
from beacon.field.links.aip.foundry import Foundry, Throttled
from beacon.field.links.aip.mapping import Ontology
from beacon.field.settings import Settings
from tests.field.analysis.valley import VALLEY
from tests.field.links.aip.stand_in import TOKEN, StandIn, error, invalid
from tests.support import GRID, REPORT, eventually, free_port, sync


def confirmed(node, **fields):
    return node.confirm(node.request_medevac(grid=GRID, **fields).event_uuid).event_uuid


def arrival(foundry, uuid, **expected):
    return eventually(lambda: (held := foundry.objects.get(uuid)) and expected.items() <= held.items() and held)


def trouble_in(node, state):
    return eventually(lambda: (status := node.aip.status()).state == state and status.detail)


def test_the_four_kinds_go_through_their_actions(node, foundry):
    node.analysis.roads.import_geojson(VALLEY, "valley")
    node.request_medevac(grid=GRID)
    node.confirm(node.request_fires(grid=GRID).event_uuid)
    medevac = confirmed(node, urgent_surgical=2, unit="Bravo Co")
    supply = node.report_consumption(item="JP-8", quantity=450, uom="gal", status="amber").event_uuid
    event = node.report_event(type="ied", grid=GRID).event_uuid
    route = node.confirm(node.recommend_reroute(from_="Camp Larch", to="LSA Pecan").event_uuid).event_uuid
    sent = arrival(foundry, medevac, action="upsert-medevac-request", status="confirmed", patients=2, exercise=False)
    assert ((sent["latitude"], sent["longitude"]), sent["dueAt"][-1]) == (node.record(medevac).point, "Z")
    arrival(foundry, supply, action="upsert-supply-status", status="recorded", quantity=450, colour="amber")
    arrival(foundry, event, action="upsert-battlefield-event", eventType="ied")
    sent = arrival(foundry, route, action="upsert-reroute-recommendation", origin="Camp Larch")
    assert (sent["geometry"]["coordinates"][0], len(foundry.objects)) == ([44, 33], 4)


def test_updates_carry_only_what_is_confirmed_and_a_withdrawal_carries_nothing(node, foundry):
    uuid = confirmed(node, urgent=1, litter=1)
    node.amend(uuid, {"urgent": 5, "litter": None})
    node.stage(uuid, "dispatched")
    arrival(foundry, uuid, stage="dispatched")
    assert {attempt["urgent"] for attempt in foundry.attempts} == {1}
    node.confirm(uuid)
    arrival(foundry, uuid, urgent=5, litter=None)
    node.retract(uuid)
    withdrawn = arrival(foundry, uuid, status="withdrawn")
    assert {name for name, value in withdrawn.items() if value} == {"eventUuid", "status", "action"}


def test_what_another_node_overturns_is_withdrawn(node, make_node, foundry):
    other, uuid = make_node("bravo"), node.recommend_reroute(from_="Here", to="There").event_uuid
    sync(node, other)
    other.reject(uuid)
    node.confirm(uuid)
    arrival(foundry, uuid, status="confirmed")
    sync(node, other)
    arrival(foundry, uuid, status="withdrawn")


def test_a_record_that_changes_while_it_is_sent_is_sent_again(node, foundry):
    entered, released = threading.Event(), threading.Event()
    foundry.judge = lambda parameters: entered.set() or (released.wait(20) and None)
    uuid = confirmed(node)
    assert entered.wait(20)
    node.retract(uuid)
    eventually(lambda: node.aip.deliveries.follower.cursor() == node.log.trigger_head())
    released.set()
    arrival(foundry, uuid, status="withdrawn")


@pytest.mark.parametrize(
    ("verdict", "reason"),
    [
        (invalid("no such unit"), "INVALID: no such unit; parameter unit (required) fails oneOf"),
        (
            error(400, "InvalidParameterValue", parameterId="unit"),
            "400 InvalidParameterValue ({'parameterId': 'unit'})",
        ),
        (error(404, "ActionTypeNotFound"), "404 ActionTypeNotFound"),
        ((413, "<html>too large</html>"), "413"),
    ],
)
def test_a_refused_record_is_set_aside_blocks_no_other_and_can_be_retried(node, client, foundry, verdict, reason):
    foundry.judge = lambda parameters: parameters["unit"] == "Nobody" and verdict
    refused = confirmed(node, unit="Nobody")
    arrival(foundry, confirmed(node))
    eventually(lambda: node.aip.status().backlog == 0)
    (aside,) = client.get("/aip/status").json()["set_aside"]
    assert (aside["event_uuid"], aside["reason"].endswith(reason), len(foundry.attempts)) == (refused, True, 2)
    foundry.judge = lambda parameters: None
    assert client.post("/links/aip/retry", json={"record": refused[:8]}).json()["set_aside"] == []
    arrival(foundry, refused)
    assert client.post("/links/aip/retry", json={"record": refused}).status_code == 404


def test_a_command_retries_in_the_running_link_with_the_corrected_mapping(start, foundry, cli, tmp_path):
    mapping = tmp_path / "mapping.toml"
    mapping.write_text(cli("links", "mapping").out)
    foundry.judge = lambda parameters: "eventUuid" in parameters and invalid("unknown parameter")
    node = start(aip_mapping=mapping)
    uuid = confirmed(node, urgent=1)
    eventually(lambda: node.aip.status().set_aside)
    own = '[actions.medevac]\r\naction = "evac"\r\nparameters = {key = "id", state = "status", n = "fields.urgent"}\r\n'
    mapping.write_text(f"{own}[actions.event]\r\nsend = false", encoding="utf-16")
    assert cli("links", "retry", "aip", "--db", node.settings.database, "--json").json["records"] == 1
    assert arrival(foundry, uuid) == {"action": "evac", "key": uuid, "state": "confirmed", "n": 1}
    node.report_event(type="drone")
    eventually(lambda: node.aip.status().backlog == 0)
    assert len(foundry.attempts) == 2


@pytest.mark.parametrize(
    "trouble",
    [(429, "slow down"), (503, ""), (500, "oops"), (404, ""), (403, "<html>proxy</html>"), (200, "<html>sign in")],
)
def test_an_outage_sets_nothing_aside_and_sends_only_the_latest(node, foundry, trouble):
    foundry.trouble = lambda path: trouble
    uuid = confirmed(node)
    assert str(trouble[0]) in trouble_in(node, "down")
    node.stage(uuid, "picked_up")
    assert (node.aip.status().backlog, node.aip.status().set_aside) == (1, [])
    foundry.trouble = lambda path: None
    arrival(foundry, uuid, stage="picked_up")
    eventually(lambda: node.aip.entities().connected and node.aip.status().backlog == 0)


@pytest.mark.parametrize(
    ("asked", "least", "most"),
    [
        (lambda: "7", 7, 7),
        (lambda: formatdate(time.time() + 100, usegmt=True), 60, 100),
        (lambda: "9" * 5000, 300, 300),
        (lambda: "Thu, 01 Jan 1970 00:00:00 GMT", 0, 0),
        (lambda: "soon", 0, 0),
    ],
)
def test_retry_after_is_heeded(foundry, asked, least, most):
    foundry.trouble = lambda path: (429, "", ("Retry-After", asked()))
    with pytest.raises(Throttled) as raised:
        Foundry(Settings.load(**foundry.settings)).apply("any", {})
    assert least <= raised.value.retry_after_s <= most


def test_a_record_that_foundry_hangs_or_fails_on_holds_up_no_other(start, foundry):
    never = threading.Event()
    verdicts = {"Hangs": lambda: never.wait(30), "Fails": lambda: error(500, "Default:Internal")}
    foundry.judge = lambda parameters: verdicts.get(parameters["unit"], lambda: None)()
    node = start(aip_timeout_s=0.3)
    stuck = [confirmed(node, unit=unit) for unit in verdicts]
    arrival(foundry, node.report_event(type="drone").event_uuid)
    verdicts.clear()
    for uuid in stuck:
        arrival(foundry, uuid)
    never.set()


def test_what_was_owed_outlasts_the_process(make_node):
    port = free_port()
    settings = {"aip_base_url": f"http://127.0.0.1:{port}", "aip_token": TOKEN, "aip_ontology": "field"}
    first = make_node(**settings)
    first.start()
    uuid = confirmed(first)
    assert "refused" in trouble_in(first, "down")
    first.services.stop()
    old = first.enter("event", {"type": "ied"}, at="2020-01-01T00:00Z").event_uuid
    assert (first.aip.status().state, first.aip.status().backlog) == ("waiting", 2)
    with StandIn(port) as foundry:
        make_node(**settings).start()
        arrival(foundry, old)
        assert list(foundry.objects) == [uuid, old]


def test_client_credentials_get_a_new_token_after_a_401(start, foundry):
    node = start(aip_token=None, aip_client_id="beacon", aip_client_secret="secret")
    arrival(foundry, confirmed(node))
    assert "api:ontologies-write" in foundry.grants[0]["scope"][0]
    foundry.token = "token-1"
    arrival(foundry, confirmed(node))


@pytest.mark.parametrize(
    ("settings", "state", "remedy"),
    [
        ({"aip_token": "hunter2"}, "down", "wrong or has expired"),
        ({"aip_token": "hunter2\nx"}, "down", "AIP_TOKEN"),
        ({"aip_client_id": "beacon", "aip_client_secret": "hunter2"}, "down", "AIP_CLIENT_SECRET"),
        ({"aip_ontology": "other"}, "down", "AIP_ONTOLOGY"),
        ({"aip_ontology": None}, "error", "AIP_ONTOLOGY"),
        ({"aip_token": None}, "error", "AIP_TOKEN"),
        ({"aip_base_url": "ftp://127.0.0.1"}, "error", "https://"),
        ({"aip_mapping": "absent.toml"}, "error", "cannot read"),
    ],
)
def test_a_bad_set_up_is_named_and_loses_nothing(start, caplog, settings, state, remedy):
    node = start(**settings)
    confirmed(node)
    detail = trouble_in(node, state)
    assert (remedy in detail, "hunter2" in detail + caplog.text) == (True, False)
    assert (node.aip.status().backlog, node.aip.status().set_aside) == (1, [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[actions", "not valid TOML"),
        pytest.param("format = " + "9" * 5000, "not valid TOML", id="digits"),
        ("format = 2", "format"),
        ("[actions.fires]\naction = 'x'", "actions.fires"),
        ("[actions.event]\nacton = 'x'", "acton: no such field"),
        ("[actions.event.parameters]\na = 'id'\nb = 'status'\nc = 'fields.litter'", "no value 'fields.litter'"),
        ("[actions.event.parameters]\na = 'id'", "id and status"),
    ],
)
def test_a_bad_mapping_says_where(tmp_path, text, cause):
    (tmp_path / "m.toml").write_text(text)
    with pytest.raises(UnusableFile, match=cause):
        Ontology.load(tmp_path / "m.toml")


def test_an_exercise_is_silent_unless_told(start, foundry):
    node = start(mode="exercise")
    uuid = confirmed(node)
    assert (node.aip.status().state, node.aip.entities().connected) == ("silent", False)
    node.services.stop()
    start(links_in_exercise=True)
    arrival(foundry, uuid, exercise=True)
    assert len(foundry.attempts) == 1


def test_a_plain_command_imports_neither_library(foundry, monkeypatch):
    for name, value in (foundry.settings | {"beacon_tak_url": "tcp://127.0.0.1:1"}).items():
        monkeypatch.setenv(name.upper(), value)
    script = (
        f"import sys; from beacon.field import Node; node = Node(); node.ask({REPORT!r});"
        "print(node.aip.status().state, {'pytak', 'foundry_sdk', 'fastapi'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "waiting set()\n"

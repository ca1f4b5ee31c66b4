"""Whatever a member of the pool signs is kept, so that logs converge, and harms nothing that reads the log."""

import json
import random
import tempfile
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from nacl.signing import SigningKey

from beacon.core.errors import BeaconError
from beacon.field import Node
from beacon.field.analysis.supply.sizes import Capacity, PackSize
from beacon.field.api.app import create_app
from beacon.field.links.aip.mapping import Ontology
from beacon.field.links.link import Refused
from beacon.field.links.mesh.ledger import Ledger
from beacon.field.links.mesh.packing import Signed
from beacon.field.links.tak import cot
from beacon.field.log.events import Event
from beacon.field.log.verify import verify
from tests.field.analysis.valley import VALLEY
from tests.field.links.tak.far_side import casevac
from tests.mutation import mutated_json
from tests.support import GRID, REPORT, FakeClock, effort

KEY = SigningKey(bytes(32))
ROUTES = (
    *("/state", "/records", "/inbox", "/roster", "/thresholds", "/supply/sizes", "/supply/requests", "/forecast"),
    *("/forecast/matrix", "/insights", "/roads/hazards", "/map", "/handover", "/imports", "/links"),
    *("/export?format=csv", "/export?format=geojson", "/mesh/status", "/mesh/messages", "/mesh/conflicts"),
)


@cache
def honest_events():
    """A day's work that has every type of event, every kind of record and most topics."""
    with tempfile.TemporaryDirectory() as home, Node(Path(home, "a.db"), home=home, clock=FakeClock()) as node:
        decisions = node.tools.decisions
        node.analysis.roads.import_geojson(VALLEY, "valley")
        node.roster.put("Bravo Co", ["Viper 6"])
        node.analysis.thresholds.change({"red_hours": 12})
        node.analysis.supply.sizes.put_pack(PackSize(item="MRE", pack="cases", quantity=12, uom="each"))
        node.analysis.supply.sizes.put_capacity(Capacity(unit="Bravo Co", item="diesel", quantity=900, uom="gal"))
        medevac = node.confirm(node.ask(REPORT, sender="Viper 6").records[0].event_uuid).event_uuid
        node.ask("Correction to my last, 3 patients", sender="Viper 6")
        decisions.stage(medevac, "dispatched")
        node.request_fires(grid=GRID, unit="Bravo Co")
        node.ask("Bravo Co, check fire")
        node.confirm(node.recommend_reroute(from_="Camp Larch", to="LSA Pecan", unit="Bravo Co").event_uuid)
        for hour, gallons in ((6, 800), (9, 500)):
            node.ask(f"Bravo Co has 0{hour}00 diesel on hand {gallons} gal", at=f"2026-03-09T0{hour}:00Z")
        node.report_consumption(unit="Bravo Co", item="water", measure="requested", quantity=40, uom="l")
        node.amend(node.report_event(type="ied", grid=GRID, time="1100", description="wires").event_uuid, {"day": 9})
        decisions.review(node.report_event(type="position", unit="Bravo Co", lat=33.1, lon=44.1).event_uuid)
        decisions.retract(node.report_event(type="drone", grid=GRID).event_uuid)
        node.desk.inbox.done(node.ask("lovely weather").report_uuid)
        node.insights.acknowledge(node.insights.add("Two are waiting", [medevac]).insight_uuid)
        node.tak._intake.casevac(cot.parse(casevac().encode()))
        node.mesh.say("radio check")
        return [arrival.event for arrival in node.log.sync_lane()]


def signed_again(change):
    """The same history under another key, with `change` applied to the content of each event."""
    ids, events = {}, []
    for event in honest_events():
        text = event.body.decode()
        for old, new in ids.items():
            text = text.replace(old, new)
        content = json.loads(text)
        envelope = {"v": 1, "n": content.pop("n"), "origin": bytes(KEY.verify_key).hex()}
        body = json.dumps(change(content) | envelope).encode()
        try:
            ids[event.id] = Event.decode(body, b"").id
        except BeaconError:  # Nested too deeply to be an event at all.
            continue
        events.append(Signed(body, KEY.sign(body).signature))
    return events


def work_on(node):
    """All that reads the log, and the operator's next steps."""
    with TestClient(create_app(node), base_url="http://127.0.0.1") as client:
        uuids = [record.event_uuid for record in node.catalogue.each()]
        for route in (*ROUTES, *(f"/records/{uuid}" for uuid in uuids)):
            assert client.get(route).status_code == 200, route
        for text in ("Correction, Bravo Co has 4 wounded", "Any medevacs?", "How long will Bravo Co diesel last?"):
            assert client.post("/agent/run", json={"text": text, "sender": "Viper 6"}).status_code == 200
    for record in node.pending():
        assert node.reject(record.event_uuid).version > record.version
    node.tak._intake.casevac(cot.parse(casevac(attributes='urgent="7"').encode()))
    for link in node.links.values():
        link.deliveries.follower.move_to(0)
        link.deliveries._take(node.log.trigger_lane())
    for delivery in node.tak.deliveries.due(100):
        with suppress(Refused):
            assert all(map(cot.parse, node.tak._gateway.drawings.events(delivery)))
    actions = Ontology.load(None).actions
    for delivery in node.aip.deliveries.due(100):
        json.dumps(actions[delivery.kind].arguments(delivery, False, "us"), allow_nan=False)


def survive(events):
    with tempfile.TemporaryDirectory() as home, Node(Path(home, "b.db"), home=home, clock=FakeClock()) as node:
        ledger, dropped, half = Ledger(node.log), Counter(), len(events) // 2
        stored = ledger.store(events[:half], dropped) + ledger.store(events[half:], dropped)
        assert (len(stored), dropped) == (len(events), {})
        work_on(node)
        verdict = verify(node.log)
        assert (verdict.problems, verdict.repaired) == ([], 0)


@pytest.mark.fuzz
@settings(max_examples=effort(4, 2000))
@given(st.integers(0, 2**32).map(random.Random))
def test_signed_events_with_odd_content_harm_nothing(chance):
    def change(content):
        if chance.random() < 0.5:
            return content
        part = content["data"] if "fields" in content["data"] and chance.random() < 0.7 else content
        name = "data" if part is content else "fields"
        if chance.random() < 0.1:
            return odd if isinstance(odd := mutated_json(chance, content), dict) else content
        part[name] = mutated_json(chance, part[name])
        return content

    events = signed_again(change)
    chance.shuffle(events)
    survive(events)


@pytest.mark.parametrize(
    ("type", "change"),
    [
        ("register.set", {"data": {"value": [5]}}),
        ("register.set", {"data": {"value": -1}}),
        ("record.amended", {"data": {"fields": {"unit": 5, "grid": [], "patients": "7", "description": {}}}}),
        ("record.created", {"seen": 9}),
        ("record.created", {"subject": "A"}),
        ("record.", {"at": "9000-12-31T23:00:00-05:00"}),
    ],
)
def test_shapes_that_fuzzing_found(type, change):
    survive(signed_again(lambda content: content | change if content["type"].startswith(type) else content))


@pytest.mark.parametrize("value", [float("nan"), json.loads("[" * 197 + "]" * 197)], ids=["NaN", "deep"])
def test_a_field_of_a_later_release_may_hold_anything(value):
    def change(content):
        if "fields" in content["data"]:
            content["data"]["fields"]["later"] = value
        return content

    events = signed_again(change)
    assert len(events) == len(honest_events())
    survive(events)

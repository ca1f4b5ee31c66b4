"""The protocol between real databases, in virtual time: every duration here is exact, whatever the machine."""

import os
import random

import pytest
from nacl.signing import SigningKey

from beacon.field.links.mesh.channel import IP_OVERHEAD
from beacon.field.links.mesh.chat import Said
from beacon.field.log import projections
from beacon.field.log.events import Event
from beacon.field.log.fold import fold
from beacon.field.log.payloads import Created
from tests.field.links.mesh.network import Network
from tests.support import GRID


def fill(node, count):
    """Routine events that are cheap to write."""
    with node.log.write():
        for i in range(count):
            node.log.append(f"note/{i}", Said(text=os.urandom(12).hex()), seen=0)


def joined(network, nodes, chain=False, **options):
    names = [node.settings.node_name for node in nodes]
    return [network.join(node, names[i + 1 : i + 2 if chain else None], **options) for i, node in enumerate(nodes)]


def air(network, since=0):
    return sum(len(data) + IP_OVERHEAD for _, _, data in network.tape[since:])


@pytest.fixture
def pair(make_node):
    return make_node("alpha"), make_node("bravo")


@pytest.fixture
def trio(make_node, pair):
    return *pair, make_node("charlie")


@pytest.mark.parametrize(("loss", "limit"), [(0.3, 12), (0.5, 30)])
def test_three_nodes_converge_through_loss(trio, loss, limit):
    network = Network(loss=loss)
    for node in trio:
        fill(node, 200)
    joined(network, trio)
    network.settle(limit)
    assert [node.log.head() for node in trio] == [600] * 3


def test_a_chain_relays_the_events_of_a_node_that_has_left(make_node):
    network, nodes = Network(loss=0.3, jitter=0.1, duplication=0.1), [make_node(name) for name in "abcde"]
    fill(nodes[0], 40)
    joined(network, nodes[:2])
    network.settle()
    del network.stations["a"]
    joined(network, nodes[1:], chain=True)
    network.settle()
    assert nodes[4].log.head() == 40


def test_a_newcomer_gets_each_event_from_one_peer_only(make_node, trio):
    network = Network()
    fill(trio[0], 500)
    protocols = joined(network, trio)
    network.settle()
    network.run(5)
    before = sum(protocol.traffic["events_sent"] for protocol in protocols)
    network.join(make_node("delta"), ["alpha", "bravo", "charlie"])
    network.settle()
    assert sum(protocol.traffic["events_sent"] for protocol in protocols) - before == 500


def test_a_supplier_that_goes_quiet_is_replaced(make_node, trio):
    network = Network()
    fill(trio[0], 400)
    joined(network, trio[:2], rate=64_000)
    network.settle()
    newcomer = network.join(trio[2], ["alpha", "bravo"])
    network.run(30, until=lambda: newcomer.ledger.events > 20)
    (supplier,) = (peer.profile.name for peer in newcomer.peers.values() if peer.asked)
    network.cut = {(supplier, "charlie")}
    network.settle(limit=25)


def test_a_new_event_is_pushed_without_waiting_for_a_round(pair):
    network = Network(delay=0.05)
    joined(network, pair)
    network.run(60)
    pair[0].request_medevac(grid=GRID, patients=1)
    assert network.run(0.08, until=pair[1].pending)


def test_an_idle_link_costs_under_100_bytes_a_second(pair):
    network = Network()
    fill(pair[0], 50)
    joined(network, pair)
    network.run(30)
    since = len(network.tape)
    network.run(200)
    assert 0 < air(network, since) / 200 < 100


@pytest.mark.parametrize("told", [True, False], ids=["paced", "rate unknown"])
def test_a_medevac_overtakes_a_backlog_on_a_slow_chain(trio, told):
    network = Network(bottleneck=9600)
    fill(trio[0], 2000)
    joined(network, trio, chain=True, rate=9600 if told else 0)
    network.run(30)
    for hop in range(1, 4):
        trio[0].request_medevac(grid=GRID, patients=hop)
        assert network.run(5, until=lambda: len(trio[1].pending()) == hop)  # noqa: B023
        assert network.run(12, until=lambda: len(trio[2].pending()) == hop)  # noqa: B023
        network.run(3.3)
    assert 100 < trio[1].log.head() < 1000


def test_in_a_backlog_the_latest_casualty_goes_first_then_requests_then_the_rest(pair):
    fill(pair[0], 100)
    pair[0].request_fires(grid=GRID)
    uuids = [pair[0].request_medevac(grid=GRID, patients=n).event_uuid for n in (1, 2)]
    fill(pair[0], 100)
    network = Network()
    joined(network, pair, rate=9600)
    network.settle()
    arrivals = [arrival.event.content for arrival in pair[1].log.sync_lane(limit=4)]
    assert [content.subject for content in arrivals[:2]] == uuids[::-1]
    assert (arrivals[2].data["kind"], arrivals[3].n) == ("fires", 1)


def test_a_link_keeps_to_its_rate_and_fills_it(trio):
    network = Network()
    fill(trio[0], 1000)
    joined(network, trio, rate=9600)
    network.run(60)
    sent = sum(len(data) + IP_OVERHEAD for source, _, data in network.tape if source == "alpha")
    assert 0.9 * 9600 < sent * 8 / 60 < 1.03 * 9600


def test_the_longest_message_crosses_half_loss_in_fragments(pair):
    text = "".join(chr(random.Random(i).randrange(0x4E00, 0x9FFF)) for i in range(20_000))
    report = pair[0].desk.receive(text)
    network = Network(loss=0.5)
    joined(network, pair)
    network.settle()
    assert pair[1].catalogue.report(report.report_uuid).text == text


def test_forks_are_found_though_both_sides_count_the_same(pair):
    key = SigningKey.generate()
    for node in pair:
        side = dict.fromkeys((1, 70, 71, 4096), node.settings.node_name)
        events = [Event.sign(key, {"v": 2, "n": n, "side": side.get(n)}) for n in (*range(1, 200), 4096)]
        node.log.ingest(events, exercise=False)
    network = Network(loss=0.5)
    protocols = joined(network, pair)
    assert protocols[0].ledger.held == protocols[1].ledger.held
    network.settle()
    assert [node.log.head() for node in pair] == [204, 204]


def test_more_origins_than_a_datagram_can_list(pair):
    for node in pair:
        node.log.ingest([Event.sign(SigningKey.generate(), {"v": 2, "n": 1}) for _ in range(200)], exercise=False)
    network = Network(loss=0.3)
    joined(network, pair)
    network.settle()
    assert pair[0].log.head() == 400


def test_a_restarted_node_and_a_moved_one_are_found_again(pair):
    network = Network()
    joined(network, pair)
    network.run(20)
    network.join(pair[1])
    fill(pair[1], 1)
    network.settle(limit=10)
    moved = network.stations["elsewhere"] = network.stations.pop("bravo")
    moved.name = "elsewhere"
    fill(pair[0], 1)
    network.settle(limit=10)
    assert len(network.stations["alpha"].protocol.peers) == 1


def test_a_brief_meeting_after_hours_apart_is_enough(pair):
    network = Network()
    protocols = joined(network, pair)
    network.run(10)
    network.cut = {("alpha", "bravo"), ("bravo", "alpha")}
    fill(pair[1], 100)
    network.run(2 * 3600)
    assert not protocols[0].peers
    network.cut = set()
    network.settle(limit=6)


def test_an_event_that_the_log_cannot_take_holds_back_no_other(pair, monkeypatch):
    bad, good = (pair[0].request_fires(grid=GRID).event_uuid for _ in range(2))
    monkeypatch.setattr(
        projections, "fold", lambda history: 1 / 0 if history.steps[0].content.subject == bad else fold(history)
    )
    network = Network()
    protocols = joined(network, pair)
    network.run(120)
    assert [record.event_uuid for record in pair[1].pending()] == [good]
    assert 0 < protocols[1].dropped["unusable"] < 60


def test_a_record_of_a_later_release_is_kept_and_relayed(trio):
    data = Created(kind="event", fields={}, reported_at=trio[0].log.clock(), engine="form").model_dump(mode="json")
    about = {"type": "record.created", "subject": "s", "at": data["reported_at"], "by": "x"}
    key = SigningKey.generate()
    events = [
        Event.sign(key, {"v": 7, "n": 1, "anything": "else"}),
        Event.sign(key, about | {"n": 2, "data": data | {"kind": "airdrop"}}),
    ]
    trio[0].log.ingest(events, exercise=False)
    network = Network()
    joined(network, trio, chain=True)
    network.settle()
    assert [arrival.event for arrival in trio[2].log.sync_lane()] == events

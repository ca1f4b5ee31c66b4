"""Datagrams and files made a little wrong, outside the seal and inside it, as by a faulty member of the pool."""

import itertools
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nacl.signing import SigningKey

from beacon.core.errors import UnusableFile
from beacon.field.links.mesh import bundle, channel, packing, peer, protocol, wire
from beacon.field.links.mesh.bulletin import Bulletin, Sighting
from beacon.field.links.mesh.channel import Datagram
from beacon.field.links.mesh.packing import Packer, Signed
from beacon.field.links.mesh.pages import Page
from beacon.field.links.mesh.seal import Pool, Seal
from beacon.field.log.events import Event
from tests.field.links.mesh.network import KEY, LINK, Network
from tests.mutation import mutated_bytes
from tests.support import GRID, effort

POOL = Pool("beacon", KEY, False)
SEEDS = st.integers(0, 2**32).map(random.Random)
EDGES = [0, 1, 63, 64, 4095, 4096, 2**21, 2**50 - 1, 2**62 - 1, 2**62]


@pytest.fixture
def network(make_node):
    """Bravo is the node on trial, between a faulty member and a sound one."""
    network = Network()
    network.join(make_node("bravo"))
    for name in ("faulty", "sound"):
        network.join(make_node(name), ["bravo"])
    for station in network.stations.values():
        station.node.request_medevac(grid=GRID)
    network.settle()
    return network


def tell(network, *frames):
    """The faulty member sends frames as they are. Returns bravo's protocol."""
    (its_peer,) = network.stations["faulty"].protocol.peers.values()
    bravo = network.stations["bravo"].protocol
    for frame in frames:
        data = its_peer.channel.send(its_peer.session, [frame], network.now)[1].data
        bravo.receive(Datagram(LINK, "faulty", data), network.now)
    return bravo


def packed(*events):
    return b"".join(map(Packer().pack, (Signed(event.body, event.signature) for event in events)))


def odd_frames(chance, node):
    events = [arrival.event for arrival in node.log.sync_lane(limit=3)]
    page = Page(chance.choice([bytes.fromhex(events[0].origin)[:8], chance.randbytes(8)]), chance.choice([0, *EDGES]))
    held, wanted = (chance.choice([0, 2, 2**4096 - 1, chance.getrandbits(4096)]) for _ in range(2))
    digest = chance.choice([bytes.fromhex(node.mesh.status().log_digest), chance.randbytes(16)])
    return [
        wire.Offer(chance.randbytes(8), chance.randbytes(8)),
        wire.Hello(digest, chance.choice(EDGES), chance.choice(EDGES), chance.random() < 0.5),
        wire.Introduction(b'{"node_id":"a","name":"b","point":[1e1,2],"rate":%d}' % chance.choice([*EDGES, 10**400])),
        wire.Holding(page, chance.randbytes(8), chance.random() < 0.5, held, wanted),
        wire.Probe(page, chance.choice([None, 0, 63]), tuple(chance.randbytes(8) for _ in range(wire.FANOUT))),
        wire.Events(packed(events[0])),
        wire.Fragment(bytes(8), chance.choice(EDGES[:3]), chance.choice([1, 2, *EDGES]), packed(events[1])),
        wire.Ping(),
    ]


@pytest.mark.fuzz
def test_odd_datagrams_change_no_log_and_stop_no_sync(network):
    seal, bravo, faulty = Seal(POOL, "datagram"), network.stations["bravo"], network.stations.pop("faulty")
    (session,) = faulty.protocol.peers
    own_id, counters = faulty.protocol.channels[LINK].id, itertools.count(10_000)

    @settings(max_examples=effort(400, 100_000))
    @given(SEEDS)
    def survives(chance):
        frames = b"".join(map(wire.framed, chance.sample(odd_frames(chance, bravo.node), chance.randint(1, 3))))
        ack = chance.choice([bravo.protocol.channels[LINK]._counter, *EDGES])
        header = wire.encode(wire.Header(own_id, session.their_token, next(counters), ack, chance.choice(EDGES)), [])
        data = seal.close(header + (mutated_bytes(chance, frames) if chance.random() < 0.5 else frames))
        if chance.random() < 0.1:  # Under another id, so that a counter that leaps does not end the trial.
            data = seal.close(bytes(8) + mutated_bytes(chance, header[8:] + frames))
        network.inject("faulty", "bravo", mutated_bytes(chance, data) if chance.random() < 0.1 else data)
        network.run(0.03)
        network.tape.clear()
        assert bravo.node.log.head() == 3

    survives()
    (known,) = (each for each in bravo.protocol.peers.values() if each.session.address == "faulty")
    assert (known.session.highest > 10_000, bravo.protocol.dropped["malformed"] > 0) == (True, True)
    seen = {"address": "x", "connected": True, "last_heard": bravo.node.log.clock(), "rtt_ms": None, "digest": ""}
    posted = Bulletin(sightings=[Sighting(profile=known.profile, events=known.hello.events, held=known.held, **seen)])
    assert Bulletin.model_validate_json(posted.model_dump_json()) == posted
    for station in network.stations.values():
        station.node.request_fires(grid=GRID)
    network.settle()


@pytest.mark.fuzz
def test_an_odd_bundle_gives_only_true_events(make_node, key, tmp_path, monkeypatch):
    monkeypatch.setattr(bundle, "BLOCK_BYTES", 500)
    source, target, path, seal = make_node("alpha"), make_node("bravo"), tmp_path / "stick", Seal(POOL, "file")
    for _ in range(4):
        source.request_medevac(grid=GRID)
    source.mesh.export(path)
    whole, events = path.read_bytes(), [arrival.event for arrival in source.log.sync_lane()]

    @settings(max_examples=effort(200, 30_000))
    @given(SEEDS)
    def survives(chance):
        # Wrong before it was packed, before it was sealed, or since.
        body = mutated_bytes(chance, events[0].body)
        inner = Packer().pack(Signed(body, events[0].signature)), mutated_bytes(chance, packed(*events))
        block = seal.close(wire.varint(chance.choice(EDGES)) + chance.choice(inner))
        path.write_bytes(
            chance.choice([bundle.FIRST_LINE + len(block).to_bytes(4) + block, mutated_bytes(chance, whole)])
        )
        with suppress(UnusableFile):
            target.mesh.take_in(path)
        assert all(arrival.event in events for arrival in target.log.sync_lane())

    survives()
    assert target.log.head() == 4


def test_an_event_too_large_to_pass_on_is_not_taken(network):
    def event(size):
        return Event.sign(SigningKey.generate(), {"v": 2, "n": 1, "text": "x" * size})

    largest, over = event(packing.MAX_EVENT_BYTES - 100), event(packing.MAX_EVENT_BYTES)
    bravo = tell(network, *packing.cut(packed(largest)), *packing.cut(packed(over)))
    bravo.store(network.now)
    network.settle()
    assert (bravo.dropped, network.stations["sound"].node.log.sync_lane()[-1].event.id) == ({"overflow": 1}, largest.id)


def test_events_that_wait_to_be_stored_have_a_limit(network, monkeypatch):
    monkeypatch.setattr(protocol, "MAX_UNSTORED_BYTES", 2500)
    frames = [wire.Events(Packer().pack(Signed(b"%1000d" % n, bytes(64)))) for n in range(5)]
    assert tell(network, *frames).dropped == {"overflow": 2}


def test_the_pages_that_a_peer_claims_have_a_limit(network, monkeypatch):
    monkeypatch.setattr(peer, "MAX_PAGES", 10)
    bravo = tell(network, *(wire.Holding(Page(bytes(8), n), bytes(8), False, 1, 0) for n in range(30)))
    assert max(len(each.held) for each in bravo.peers.values()) == 10 + len(bravo.ledger.held)
    assert bravo.dropped["overflow"]


def test_peers_have_a_limit(network, make_node, monkeypatch):
    monkeypatch.setattr(channel, "MAX_SESSIONS", 2)
    network.join(make_node("third"), ["bravo"])
    network.settle()
    assert len(network.stations["bravo"].protocol.peers) == 2


def test_nesting_and_the_pieces_of_an_event_have_a_limit(network):
    key = SigningKey.generate()
    body = b'{"v":2,"n":1,"origin":"%s","a":%s}' % (bytes(key.verify_key).hex().encode(), b"[" * 201 + b"]" * 201)
    deep = wire.Events(Packer().pack(Signed(body, key.sign(body).signature)))
    bravo = tell(network, deep, wire.Fragment(bytes(8), 0, packing.MAX_FRAGMENTS + 1, b"x"))
    bravo.store(network.now)
    assert bravo.dropped == {"forged": 1, "overflow": 1}

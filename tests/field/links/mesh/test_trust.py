"""What does not come fresh from a member of the pool changes nothing, takes no memory, and is counted."""

import os
import random

import pytest
from nacl.signing import SigningKey

from beacon.field.links.mesh import channel, packing, wire
from beacon.field.links.mesh.channel import Channel, Datagram
from beacon.field.links.mesh.packing import Packer, Signed
from beacon.field.links.mesh.seal import Pool
from beacon.field.log.events import Event
from tests.field.links.mesh.network import KEY, LINK, Network
from tests.support import GRID


@pytest.fixture
def met(make_node):
    """A network on which alpha has told bravo of one MEDEVAC."""
    network = Network()
    network.join(make_node("alpha"), ["bravo"])
    network.join(make_node("bravo"))
    network.stations["alpha"].node.request_medevac(grid=GRID, unit="Viper Company", patients=2)
    network.run(20)
    assert network.converged()
    return network


def recorded(network, source="alpha"):
    return [data for sender, _, data in network.tape if sender == source]


def hear(network, datagrams, name="bravo"):
    protocol = network.stations[name].protocol
    for data in datagrams:
        protocol.receive(Datagram(LINK, "somewhere", data), network.now)
    protocol.store(network.now)
    return protocol


def from_alpha(network, *frames):
    (peer,) = network.stations["alpha"].protocol.peers.values()
    return peer.channel.send(peer.session, frames, network.now)[1].data


@pytest.mark.parametrize(
    ("joining", "mode", "fault"),
    [
        ({"key": "ab" * 32}, "real", "wrong_key"),
        ({"mesh_id": "x"}, "real", "other_pool"),
        ({}, "exercise", "other_kind"),
    ],
)
def test_a_node_of_another_key_pool_or_kind_gets_no_answer(met, make_node, joining, mode, fault):
    stranger = make_node("stranger", mode=mode)
    stranger.request_fires(grid=GRID)
    met.join(stranger, ["bravo"], **joining)
    met.run(10)
    bravo = met.stations["bravo"].protocol
    assert (set(bravo.dropped), bravo.ledger.events, stranger.log.head()) == ({fault}, 1, 1)
    assert "stranger" not in {target for _, target, _ in met.tape}


@pytest.mark.parametrize("other", [Pool("x", KEY, False), Pool("beacon", KEY, True)])
def test_the_pool_and_the_kind_are_in_the_key_and_not_only_on_the_label(other):
    assert other.secret("datagram") != Pool("beacon", KEY, False).secret("datagram")


def test_nothing_can_be_read_on_the_air(met):
    everything = b"".join(data for _, _, data in met.tape)
    event = met.stations["alpha"].node.log.sync_lane()[0].event
    assert not any(secret in everything for secret in (b"alpha", event.signature[:8], bytes.fromhex(event.origin)[:8]))


def test_random_truncated_and_altered_datagrams(met):
    chance, longest = random.Random(1), max(recorded(met), key=len)
    junk = [chance.randbytes(chance.randrange(2000)) for _ in range(300)]
    junk += [longest[:size] for size in range(len(longest))]
    junk += [longest[:i] + bytes([longest[i] ^ 4]) + longest[i + 1 :] for i in range(len(longest))]
    bravo = hear(met, junk)
    assert (bravo.dropped.total(), bravo.ledger.events, len(bravo.peers)) == (len(junk), 1, 1)


def test_replays_are_counted_and_neither_move_a_peer_nor_keep_it_alive(met):
    tape = recorded(met)
    del met.stations["alpha"]
    met.run(60)
    bravo = hear(met, tape)
    (session,) = bravo.peers
    assert (bravo.dropped, session.address, session.silent(met.now)) == ({"replayed": len(tape)}, "alpha", True)


def test_a_whole_recorded_conversation_means_nothing_to_a_later_run(met, make_node):
    later = met.join(make_node("later"))
    hear(met, recorded(met) * 2, "later")
    assert (later.peers, later.ledger.events) == ({}, 0)
    assert later.dropped["replayed"]


def test_a_forgotten_session_cannot_be_replayed_back_to_life(met):
    tapes = {name: recorded(met, name) for name in met.stations}
    met.cut = {("alpha", "bravo"), ("bravo", "alpha")}
    met.run(channel.GONE_S + 20)
    assert not hear(met, tapes["alpha"]).peers
    assert not hear(met, tapes["bravo"], "alpha").peers


def test_our_own_echoes(met):
    tape = recorded(met, "bravo")
    assert hear(met, tape).dropped == {"echo": len(tape)}


def test_a_member_cannot_forge_or_alter_another_nodes_event(met):
    real = met.stations["alpha"].node.log.sync_lane()[0].event
    altered = real.body.replace(b'"patients":2', b'"patients":9')
    forgeries = [Signed(altered, real.signature), Signed(altered, SigningKey.generate().sign(altered).signature)]
    honest = Event.sign(SigningKey.generate(), {"v": 2, "n": 1})
    events = [*forgeries, Signed(b"[]", bytes(64)), Signed(honest.body, honest.signature)]
    bravo = hear(met, [from_alpha(met, wire.Events(b"".join(map(Packer().pack, events))))])
    assert (bravo.dropped, bravo.ledger.events) == ({"forged": 3}, 2)


def test_fragments_that_never_complete_take_bounded_memory():
    reassembly = packing.Reassembly()
    for _ in range(packing.MAX_WAITING_FRAGMENTS + 100):
        assert reassembly.add(wire.Fragment(os.urandom(8), 0, 2, b"x")) is None
    assert len(reassembly) == packing.MAX_WAITING_FRAGMENTS


def test_a_flood_of_knocks_makes_no_peer_and_few_answers(met):
    strangers = [Channel(LINK, Pool("beacon", KEY, False)) for _ in range(3 * channel.MAX_GREETINGS)]
    for stranger in strangers:
        stranger.seek(["bravo"])
    bravo = hear(met, [stranger.handshake(0).data for stranger in strangers])
    answers = [datagram for datagram in bravo.send(met.now) if datagram.address == "somewhere"]
    assert (len(bravo.peers), len(answers)) == (1, channel.MAX_GREETINGS)

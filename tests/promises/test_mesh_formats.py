"""A later release must talk to this one, and open its files. The samples are of format 1: never make them again."""

import json
import zlib
from pathlib import Path

import pytest
from cryptography import x509

from beacon.core.errors import UnusableFile
from beacon.field.links.mesh import wire
from beacon.field.links.mesh.certificates import pool_credentials
from beacon.field.links.mesh.channel import Channel
from beacon.field.links.mesh.ledger import Ledger
from beacon.field.links.mesh.packing import DICTIONARY, Reassembly, Signed, unpack
from beacon.field.links.mesh.peer import Profile
from beacon.field.links.mesh.seal import Dropped, Pool, Seal
from beacon.field.links.mesh.zenoh_link import topic
from tests.support import GRID

SAMPLES = Path(__file__).parent / "samples" / "mesh"
KEY = "f1c7" * 16
POOL = Pool("fiction", KEY, exercise=True)
SEAL = Seal(POOL, "datagram")
DATAGRAMS = {name: bytes.fromhex(data) for name, data in json.loads((SAMPLES / "datagrams.json").read_text()).items()}
DIGEST = "9aefe866a13083da943053e2d9d2359d"


@pytest.fixture
def node(make_node):
    """A node that has taken in the stored file."""
    node = make_node(mode="exercise", mesh_id="fiction", mesh_key=KEY)
    assert node.mesh.take_in(SAMPLES / "log.beacon").new == 9
    return node


def frame(name):
    (only,) = wire.decode(SEAL.open(DATAGRAMS[name]))[1]
    return only


def test_the_file_gives_its_records_roster_and_chat(node):
    state = node.state()
    (medevac,), (supply,), (sighting,) = state.medevacs, state.consumption, state.events
    assert (medevac.stage, medevac.fields["grid"], medevac.fields["urgent_surgical"]) == ("dispatched", GRID, 2)
    assert (supply.fields["quantity"], sighting.fields["description"][:15]) == (450, "Fictional noise")
    assert node.roster.current().name("Viper 6") == "Bravo Co"
    assert [(line.by, line.text) for line in node.mesh.chat.messages()] == [("patrol", "All of this is fictional")]
    assert node.mesh.status().log_digest == DIGEST


@pytest.mark.parametrize("name", DATAGRAMS)
def test_each_datagram_is_read_and_written_as_it_was(name):
    plain = SEAL.open(DATAGRAMS[name])
    header, frames = wire.decode(plain)
    assert header == wire.Header(b"a sender", wire.NOBODY if name == "knock" else b"an offer", 300, 200, 15)
    assert (wire.encode(header, frames), SEAL.close(plain)[:3]) == (plain, DATAGRAMS[name][:3])


def test_a_knock_is_answered_with_an_offer():
    channel = Channel("air", POOL)
    channel.open("there", DATAGRAMS["knock"], 0)
    (offer,) = wire.decode(SEAL.open(channel.handshake(0).data))[1]
    assert offer.to == b"a sender"


def test_the_frames_say_what_this_release_would_of_the_same_log(node):
    ledger = Ledger(node.log)
    ledger.refresh()
    ((page, held),) = ledger.held.items()
    assert (frame("offer"), frame("ping")) == (wire.Offer(b"receiver", b"offered!"), wire.Ping())
    assert frame("hello") == wire.Hello(ledger.digest, ledger.events, 0xCAFEF00D, content=True)
    assert frame("holding") == wire.Holding(page, ledger.fingerprint(page), False, held, int("01" * 2048, 2))
    assert frame("probe") == wire.Probe(page, None, ledger.fingerprints(page, None))
    assert frame("probe of a part") == wire.Probe(page, 0, ledger.fingerprints(page, 0))
    assert Profile.model_validate_json(frame("introduction").profile) == Profile(
        node_id=page.tag.hex(), name="patrol", point=(33.25, 44.5), lettering="us", roads="0123456789abcdef", rate=9600
    )


def test_events_come_out_byte_for_byte(node):
    events = [Signed(arrival.event.body, arrival.event.signature) for arrival in node.log.sync_lane()]
    assert unpack(frame("events").packed) == events[:3]
    reassembly = Reassembly()
    assert reassembly.add(frame("fragment 2")) is None
    assert unpack(reassembly.add(frame("fragment 1"))) == events[-1:]


def test_events_are_packed_with_the_same_dictionary():
    """A stream does not name its dictionary, and the samples use only a part of it."""
    assert zlib.crc32(DICTIONARY) == 0x2D9B3B00


def test_routers_find_the_same_topic_and_authority():
    authority = x509.load_pem_x509_certificate(pool_credentials(POOL).authority)
    assert (topic(POOL), authority.subject.rfc4514_string()) == ("beacon/974d9aee752cd1c8", "CN=Beacon pool")
    assert authority.public_key().public_bytes_raw().hex()[:32] == "691341c148d4afc7b801cd0d06a31b16"


def test_both_carry_a_version_and_a_later_one_is_named(node, tmp_path):
    with pytest.raises(Dropped, match="other_format"):
        SEAL.open(b"\xb2" + DATAGRAMS["ping"].removeprefix(b"\xb1"))
    (tmp_path / "later").write_bytes((SAMPLES / "log.beacon").read_bytes().replace(b"format 1\n", b"format 2\n"))
    with pytest.raises(UnusableFile, match="later format"):
        node.mesh.take_in(tmp_path / "later")

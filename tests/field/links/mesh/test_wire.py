import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beacon.core.errors import InvalidInput
from beacon.field.links.mesh import packing, pages, wire
from beacon.field.links.mesh.endpoints import Endpoint
from beacon.field.links.mesh.packing import Packer, Signed, unpack
from beacon.field.links.mesh.pages import PAGE_SIZE, Page
from beacon.field.links.mesh.seal import Dropped, Pool, Seal
from tests.field.links.mesh.network import KEY
from tests.support import GRID, effort

BITS = st.integers(0, 2**PAGE_SIZE - 1) | st.sets(st.integers(0, PAGE_SIZE - 1)).map(lambda s: sum(1 << i for i in s))
IDS = st.uuids().map(str) | st.binary(min_size=3, max_size=40).map(bytes.hex)
BODIES = st.lists(IDS | st.text(st.characters(min_codepoint=32, codec="utf-8"))).map(lambda s: "".join(s).encode())


@given(BITS)
def test_runs_and_places_describe_the_same_set(bits):
    assert sum(pages.span(*run) for run in pages.runs(bits)) == bits
    assert list(pages.places(bits, highest_first=True)) == [i for i in range(PAGE_SIZE)[::-1] if bits >> i & 1]


@settings(max_examples=effort(40, 1000))
@given(BITS, BITS)
def test_any_page_fits_a_datagram_beside_the_largest_header(held, wanted):
    header = wire.Header(b"s" * 8, b"t" * 8, 2**42 - 1, 2**42 - 1, 2**21 - 1)
    frames = [
        wire.Offer(b"a" * 8, b"b" * 8),
        wire.Hello(b"d" * 16, 2**40, 2**32 - 1, False),
        wire.Holding(Page(b"o" * 8, 2**50 - 1), b"f" * 8, True, held, wanted),
    ]
    plain = wire.encode(header, frames)
    assert wire.decode(plain) == (header, frames)
    assert len(Seal(Pool("beacon", KEY, False), "datagram").close(plain)) <= wire.MAX_DATAGRAM


def test_a_frame_of_a_later_release_is_passed_over():
    plain = wire.encode(wire.Header(bytes(8), bytes(8), 1), []) + b"\x63\x03new" + wire.framed(wire.Ping())
    assert wire.decode(plain)[1] == [wire.Ping()]


@settings(max_examples=effort(25, 1000))
@given(st.lists(st.builds(Signed, BODIES, st.binary(min_size=64, max_size=64)), min_size=1, max_size=4))
def test_a_packed_stream_can_be_cut_after_any_event(events):
    parts = list(map(Packer().pack, events))
    assert [unpack(b"".join(parts[: n + 1])) for n in range(len(events))] == [
        events[: n + 1] for n in range(len(events))
    ]


def test_records_pack_to_under_a_third(node):
    for patients in range(1, 8):
        node.request_medevac(grid=GRID, unit="Bravo Co", patients=patients, urgent=patients)
    events = [Signed(arrival.event.body, arrival.event.signature) for arrival in node.log.sync_lane()]
    assert len(b"".join(map(Packer().pack, events))) < sum(len(b"".join(event)) for event in events) / 3


def test_a_compression_bomb_is_not_unpacked():
    with pytest.raises(Dropped, match="overflow"):
        unpack(zlib.compress(bytes(2 * packing.MAX_UNPACKED_BYTES), wbits=-13))


@pytest.mark.parametrize("text", ["udp/10.0.0.2:7447", "tcp/[::1]:1", "quic/post.example:7447", "udp/0.0.0.0:0"])
def test_endpoints(text):
    assert str(Endpoint.parse(text, "X")) == text


@pytest.mark.parametrize(
    "text",
    [
        "udp/a..b:1",
        "10.0.0.2:7447",
        "udp://10.0.0.2:7447",
        "udp/host",
        "udp/h:70000",
        "ws/h:1",
        "tcp/h:1#a=b",
        "udp/a b:1",
    ],
)
def test_what_is_no_endpoint(text):
    with pytest.raises(InvalidInput, match=r"BEACON_MESH_PEERS: .* write udp/HOST:PORT"):
        Endpoint.parse(text, "BEACON_MESH_PEERS")

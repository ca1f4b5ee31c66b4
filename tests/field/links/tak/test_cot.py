from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beacon.field.forms import fill, salvage
from beacon.field.links.tak import cot
from beacon.field.links.tak.casevac import as_fields
from tests.field.links.tak.far_side import casevac, event, position


def uids(*packets):
    splitter = cot.Splitter()
    events = [cot.parse(piece) for packet in packets for piece in splitter.feed(packet)]
    return [each and each.uid for each in events]


@settings(max_examples=40)
@given(st.lists(st.integers(0, 2000)))
def test_events_come_out_whole_wherever_packets_end(cuts):
    stream = f"{position('a', 'Jõgi')}\r\n\n{casevac('b')}{position('c').replace('</event>', '</event >')}".encode()
    cuts = [0, *sorted(cuts), len(stream)]
    assert uids(*(stream[start:end] for start, end in pairwise(cuts))) == ["a", "b", "c"]


@pytest.mark.parametrize(
    "bad",
    [
        '<!DOCTYPE event [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><event uid="&b;" type="a-f"></event>',
        '<!DOCTYPE event [<!ENTITY x SYSTEM "secret.txt">]><event uid="x" type="a-f"><detail>&x;</detail></event>',
        '<event uid="x" type="a-f"><detail></event>',
        '<event type="a-f"></event>',
        event("x", "a-f", "y" * 3 * cot.MAX_EVENT_BYTES),
        event("x", "a-f", "y" * cot.MAX_EVENT_BYTES),
    ],
    ids=["entities", "external entity", "unclosed", "no uid", "huge", "just too large"],
)
def test_a_bad_event_costs_only_itself(bad):
    stream = (bad + position("next")).encode()
    assert uids(*(stream[at : at + 65536] for at in range(0, len(stream), 65536))) == [None, "next"]


def test_what_follows_a_cut_event_or_holds_a_bad_byte_is_read():
    assert uids(position("cut").encode()[:300], b"\xbf\x01\xbf", position("a").encode()) == ["a"]
    assert uids(position("b", "Jõgi").encode("latin-1")) == ["b"]


@pytest.mark.parametrize(("lat", "lon"), [(0, 0), ("0.0", "-0.0"), ("NaN", 4), (91, 4), ("", 4)])
def test_a_dummy_point_is_no_place(lat, lon):
    assert "lat" not in as_fields(cot.parse(casevac(lat=lat, lon=lon).encode()))


def test_a_casevac_keeps_all_that_it_states():
    attributes = (
        'freq="0.0" urgent="1" urgent_surgical="1" routine="0" ambulatory="2" ventilator="true" hoist="false"'
        ' security="0" hlz_marking="C" nonus_civilian="1" child="1" terrain_slope="true" terrain_slope_dir="NE"'
        ' obstacles="wires" medline_remarks="land east" future_attribute="x"'
    )
    mists = '<zMist title="ZMIST1" z="AB12" m="GSW" i="chest"/><zMist title="ZMIST2" z="CD34" t="tourniquet"/>'
    fields = as_fields(cot.parse(casevac(attributes=attributes, mists=mists, lat=0, lon=30).encode()))
    assert fields == {
        "unit": "Viper 6",
        "lat": 0,
        "lon": 30,
        "patients": 2,
        "urgent": 1,
        "urgent_surgical": 1,
        "ambulatory": 2,
        "equipment": ["ventilator"],
        "security": "no_enemy",
        "non_us_civilian": 1,
        "terrain": "sloping; slope: NE; obstacles: wires",
        "zap": "ZMIST1: AB12; ZMIST2: CD34",
        "mechanism": "ZMIST1: GSW",
        "injuries": "ZMIST1: chest",
        "treatment": "ZMIST2: tourniquet",
        "remarks": "land east; children: 1; marking as sent: C",
    }
    assert fill("medevac", fields).total() == 2


def test_forty_zmists_all_arrive():
    mists = "".join(f'<zMist title="Z{n}" z="ZAP{n:04}" i="wound {n}"/>' for n in range(40))
    form, left_out = salvage("medevac", as_fields(cot.parse(casevac(mists=mists).encode())))
    assert (left_out, "ZAP0039" in form.remarks, "Z39: wound 39" in form.injuries) == ([], True, True)


def test_a_text_that_is_too_long_is_cut_and_not_lost():
    fields = as_fields(cot.parse(casevac(attributes=f'medline_remarks="{"x" * 30_000}"').encode()))
    assert fill("medevac", fields).remarks == "x" * 20_000

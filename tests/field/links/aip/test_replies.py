"""Whatever comes from Foundry's address ends as a result, a refusal or an outage."""

import gzip
import itertools
import json
import random
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beacon.field.background import Worker
from beacon.field.links.aip import listing, replies
from beacon.field.links.aip.entities import Layer
from beacon.field.links.aip.foundry import Fault, Foundry
from beacon.field.links.aip.listing import Listing
from beacon.field.links.aip.mapping import EntityType
from beacon.field.links.link import Outage, Refused
from beacon.field.settings import Settings
from tests.field.links.aip.stand_in import StandIn, error, invalid
from tests.loopback import Trickle
from tests.mutation import ODD_TIMES, ODD_VALUES, mutated_bytes, mutated_json
from tests.support import GRID, effort

ROWS = [
    {"__primaryKey": 1, "name": "Unit 1", "location": {"type": "Point", "coordinates": [44, 33]}},
    {"__rid": "ri.1", "title": "Hold", "latitude": 33, "longitude": 44, "grid": GRID},
]
PAGE = 200, {"data": ROWS, "nextPageToken": "2", "totalCount": "2"}
CREDENTIALS = {"aip_token": None, "aip_client_id": "beacon", "aip_client_secret": "secret"}


def client_of(foundry, **settings):
    return Foundry(Settings.load(**foundry.settings | settings))


def units(client):
    return Listing(client, Worker("unused", print)).layer({"unit": EntityType(object_type="Unit")}, Layer)


@pytest.mark.fuzz
def test_odd_replies(foundry, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_ATTEMPTS", 1)
    client = client_of(foundry)

    @settings(max_examples=effort(100, 10_000))
    @given(st.integers(0, 2**32).map(random.Random))
    def survives(chance):
        status, sample = chance.choice([PAGE, PAGE, invalid("no"), error(400, "InvalidParameterValue", a="b")])
        status = status if chance.random() < 0.8 else chance.choice([201, 302, 401, 403, 404, 418, 429, 500, 503])
        body = json.dumps(mutated_json(chance, sample, [*ODD_VALUES, "\ud800", {"\udfff": 1}])).encode()
        body = mutated_bytes(chance, body) if chance.random() < 0.15 else body
        wait = chance.choice([*ODD_TIMES, "-1", "1e9", "Fri, 31 Dec 9999 23:59:59 -2359", "1 Jan 2030 00:00"])
        foundry.trouble = lambda path: (status, body, ("Retry-After", wait))
        assert not re.search("[\ud800-\udfff]", said(lambda: client.apply("any", {})))
        with suppress(Outage):
            layer = units(client)
            assert Layer.model_validate_json(layer.model_dump_json()) == layer

    survives()


def said(call):
    """The reason for which a call failed, if it did."""
    try:
        call()
    except (Outage, Refused) as failure:
        return str(failure)
    return ""


@pytest.mark.parametrize("token", ["{}", "[]", "<html>", '{"access_token": 5, "token_type": 5, "expires_in": "x"}'])
def test_an_odd_token_is_an_outage(foundry, token):
    foundry.answer = lambda request: (200, token.encode(), {})
    with pytest.raises(Outage):
        client_of(foundry, **CREDENTIALS).apply("any", {})


@pytest.mark.parametrize("settings", [{}, CREDENTIALS], ids=["call", "token"])
@pytest.mark.parametrize(
    ("encoding", "pack", "cause"),
    [
        ("identity", bytes, "larger than the limit"),
        ("gzip", gzip.compress, "larger than the limit"),
        ("gzip, gzip", lambda data: gzip.compress(gzip.compress(data)), "not asked for"),
    ],
)
def test_a_huge_reply_is_not_read(foundry, monkeypatch, settings, encoding, pack, cause):
    monkeypatch.setattr(replies, "MAX_BYTES", 1 << 20)
    foundry.answer = lambda request: (200, pack(b"{}" + b" " * (1 << 20)), {"content-encoding": encoding})
    with pytest.raises(Fault, match=cause):
        client_of(foundry, **settings).apply("any", {})


def test_a_reply_that_trickles_is_given_up(foundry):
    with Trickle() as slow:
        client = client_of(foundry, aip_base_url=slow.url, aip_timeout_s=0.3)
        with pytest.raises(Fault, match=r"answer in 0\.3 s"):
            client.apply("any", {})


@pytest.mark.parametrize("settings", [{}, CREDENTIALS], ids=["call", "token"])
def test_a_redirect_takes_nothing_to_another_address(foundry, settings):
    with StandIn() as other:
        reached = []
        other.answer = lambda request: reached.append(request.data) or (200, {}, {})
        foundry.answer = lambda request: (307, None, {"location": other.url + request.path})
        with pytest.raises(Outage, match="307"):
            client_of(foundry, **settings).apply("any", {})
    assert reached == []


@pytest.mark.parametrize(
    ("limit", "value", "row", "kept"),
    [
        ("MOST_PAGES", 5, lambda n: [], 0),
        ("MOST_OF_A_TYPE", 3, lambda n: [{"id": n}], 3),
        ("MOST_BYTES_OF_A_TYPE", 2500, lambda n: [{"id": n, "text": "x" * 1000}], 2),
    ],
)
def test_a_listing_without_end_is_cut_short(foundry, monkeypatch, limit, value, row, kept):
    monkeypatch.setattr(listing, limit, value)
    pages = itertools.count()
    foundry.trouble = lambda path: (200, {"data": row(n := next(pages)), "nextPageToken": str(n)})
    layer = units(client_of(foundry))
    assert (len(layer.entities), ["only the first" in problem for problem in layer.problems]) == (kept, [True])


def test_what_cannot_be_stored_becomes_null():
    deep = b"[" * replies.MAX_DEPTH + b"]" * replies.MAX_DEPTH
    reply = replies.as_object(b'{"a": NaN, "b": "\\ud800", "c": %s}' % deep)
    assert (reply["a"], reply["b"], json.dumps(reply["c"]).strip("[]")) == (None, "\ufffd", "null")
    assert replies.as_object(b"[" * 100_000) is None

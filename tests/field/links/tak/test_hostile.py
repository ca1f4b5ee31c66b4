"""Whatever a TAK server sends is used, or dropped and counted, and the link goes on."""

import asyncio
import logging
import random
import re
import threading
import tracemalloc
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beacon.field.links.tak import chat as chats
from beacon.field.links.tak import cot, markup, positions
from tests.field.links.tak.far_side import CHAT, NINE_LINE, casevac, chat, deletion, event, position
from tests.mutation import ODD_TEXTS, mutated_bytes
from tests.support import REPORT, effort, eventually

ALL_LINES = f'{NINE_LINE} ambulatory="1" epw="1" child="1" medline_remarks="x" terrain_other_detail="y"'
MISTS = '<zMist title="Z1" z="AB12" i="chest"/><zMist title="Z2" t="tourniquet"/>'
VALUE = re.compile(r'(?<==")[^"]*(?=")|(?<=>)[^<\n]*(?=</)')


def odd_event(chance):
    """Few uids, so that events amend and delete each other."""
    uid = f"uid-{chance.randrange(30)}"
    samples = [casevac(uid, ALL_LINES, MISTS)] * 3 + [position(uid), chat(REPORT, uid), deletion(uid, force=True)]
    odd, share = [*ODD_TEXTS, "x" * 30_000, "90", "-180", "100001", "\x85\x7f"], chance.choice([0.03, 0.1, 0.3])
    text = VALUE.sub(
        lambda value: escape(chance.choice(odd), {'"': "&quot;"}) if chance.random() < share else value[0],
        chance.choice(samples),
    )
    return mutated_bytes(chance, text.encode()) if chance.random() < 0.2 else text.encode()


@pytest.mark.fuzz
def test_odd_events_raise_nothing_and_what_they_make_can_be_sent(make_node, caplog, monkeypatch):
    monkeypatch.setattr(chats.Allowance, "take", lambda self, who: True)
    node = make_node()
    gateway = node.tak._gateway

    @settings(max_examples=effort(60, 20_000))
    @given(st.integers(0, 2**32).map(random.Random))
    def survives(chance):
        data, splitter = odd_event(chance) + position("next").encode(), cot.Splitter()
        cut = chance.randrange(len(data))
        *pieces, last = splitter.feed(data[:cut]) + splitter.feed(data[cut:])
        for piece in pieces:
            asyncio.run(gateway.take(piece))
        gateway.positions.post()
        assert cot.parse(last).uid == "next"
        assert [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING] == []

    survives()
    eventually(lambda: not node.catalogue.unfinished(), timeout=120)
    assert all(map(cot.parse, list(gateway.chat.replies)))
    picture = node.tak.picture()
    assert (bool(picture.positions), bool(node.pending()), 0 < picture.unusable < picture.received) == (True,) * 3
    for record in node.pending():
        assert record.point is None or cot.parse(gateway.composer.casevac(record, record.form(), None))


@pytest.mark.parametrize(
    ("detail", "usable"),
    [
        (f'<a xmlns:n="{"u" * 100_000}">{"".join(f"<n:t{n}/>" for n in range(5000))}</a>', True),
        ("<a>" * (markup.MAX_DEPTH - 2) + "</a>" * (markup.MAX_DEPTH - 2), True),
        ("<a>" * (markup.MAX_DEPTH - 1) + "</a>" * (markup.MAX_DEPTH - 1), False),
        ("<event " * 70_000, False),
        (("</event" + " " * 17) * 20_000, False),
    ],
    ids=["long namespace", "deep", "too deep", "many starts", "many near ends"],
)
def test_no_shape_of_xml_takes_much_memory(detail, usable):
    data = event("x", "a-f", detail).encode()
    tracemalloc.start()
    try:
        (piece,) = cot.Splitter().feed(data)
        assert (cot.parse(piece) is not None, tracemalloc.get_traced_memory()[1] < 20 << 20) == (usable, True)
    finally:
        tracemalloc.stop()


def test_a_uid_has_a_limit():
    assert [bool(cot.parse(position("u" * (cot.MAX_UID + more)).encode())) for more in (0, 1)] == [True, False]


def test_only_the_latest_positions_are_kept(node, hear, monkeypatch):
    monkeypatch.setattr(positions, "MOST_POSITIONS", 3)
    hear(*(position(f"user-{n}") for n in range(9)))
    assert [each.uid for each in node.tak.picture().positions] == ["user-7", "user-8", "last-0"]


def test_a_flood_of_chat_is_refused_once_and_stops_no_other_sender_nor_a_casevac(node, far, hear):
    flood = [chat("radio check", f"m{n}") for n in range(chats.MOST_OF_A_SENDER + 5)]
    hear(*flood, chat(REPORT).replace("ANDROID-1", "ANDROID-2"), casevac())
    far.wait_for(CHAT, "I read back MEDEVAC")
    assert (node.tak.picture().throttled, len(node.pending())) == (5, 2)
    assert (node.catalogue.inbox().count, far.data.count(b"NOT taken")) == (chats.MOST_OF_A_SENDER, 1)


def test_an_allowance_is_shared_and_comes_back(monkeypatch):
    allowance = chats.Allowance(each=2, in_all=3)
    assert [allowance.take(who) for who in "aaabc"] == [True, True, False, True, False]
    monkeypatch.setattr(chats, "MINUTE_S", -1)
    assert allowance.take("a")


def test_chat_does_not_pile_up_behind_a_reader_that_hangs(make_node, monkeypatch):
    monkeypatch.setattr(chats, "MOST_UNREAD", 2)
    entered, released, node = threading.Event(), threading.Event(), make_node()
    node.tak._read = lambda *message: entered.set() or (released.wait() and node.agent.retry(*message))
    gateway = node.tak._gateway
    asyncio.run(gateway.take(chat("radio check").encode()))
    assert entered.wait(20)
    for n in range(5):
        asyncio.run(gateway.take(chat("radio check", f"later-{n}").encode()))
    assert (gateway.positions.throttled, len(node.catalogue.unfinished())) == (3, 3)
    released.set()
    eventually(lambda: not node.catalogue.unfinished())


def test_a_casevac_in_a_wrong_encoding_is_not_lost(make_node):
    node = make_node()
    asyncio.run(node.tak._gateway.take(casevac(attributes=f'urgent="2" enemy="{"юг " * 50}"').encode("cp1251")))
    assert [record.fields["urgent"] for record in node.pending()] == [2]

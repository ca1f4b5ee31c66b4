from xml.etree.ElementTree import tostring

import pytest

from beacon.field.links.tak.chat import NOT_OVER_TAK
from beacon.field.times import utc_now
from tests.field.links.tak.far_side import CASEVAC, CHAT, DELETE, NINE_LINE, FarSide, casevac, chat, deletion, position
from tests.support import GRID, REPORT, sync

EVERYONE = {"room": "All Chat Rooms", "room_id": "All Chat Rooms"}


def test_a_casevac_waits_for_a_person_even_under_auto_confirm(node, far, hear):
    node.auto_confirm = True
    hear(casevac(mists='<zMist title="ZMIST1" i="chest"/>', sent=3600), chat(REPORT))
    far.wait_for(CHAT, "awaits confirmation")
    (record,) = (each for each in node.pending() if each.engine == "tak")
    assert (record.point, record.fields["security"], record.fields["injuries"]) == (
        (33.25, 44.5),
        "possible_enemy",
        "chest",
    )
    assert record.reported_at <= utc_now()
    detail = node.record(record.event_uuid)
    ((start, end),) = record.evidence["frequency"]
    assert (detail.message[start:end], detail.history[0].by) == ("38.25", "Viper 6@tak")
    assert (len(node.pending()), node.catalogue.inbox().count, far.events(CASEVAC)) == (2, 0, [])


def test_a_repeat_adds_nothing_and_an_update_keeps_the_operators_edits(node, hear):
    first = casevac()
    hear(first)
    (record,) = node.pending()
    node.amend(record.event_uuid, {"marking": "panels"})
    head = node.log.head()
    hear(first, casevac())
    assert node.log.head() == head
    update = NINE_LINE.replace('urgent="2"', 'urgent="3"').replace('hoist="true"', "")
    hear(casevac(attributes=update, lat=33.5), first)
    (record,) = node.pending()
    assert [record.fields.get(name) for name in ("patients", "marking", "equipment")] == [3, "panels", None]
    assert (record.point, [text for text in record.warnings if "apart" in text]) == ((33.5, 44.5), [])
    node.confirm(record.event_uuid)
    hear(casevac(lat=0, lon=0))
    record = node.record(record.event_uuid)
    assert (record.fields["urgent"], record.proposal.fields["urgent"]) == (3, 2)
    assert record.proposal.fields["grid"] == record.fields["grid"]


def test_a_change_that_cannot_be_applied_goes_to_the_inbox(node, hear):
    hear(casevac(), casevac(attributes='urgent="8"', sent=-600))
    node.reject(node.pending()[0].event_uuid)
    hear(casevac(attributes='urgent="9"'))
    older, late = (report.warnings[0] for report in node.catalogue.inbox().items)
    assert (older.endswith("has a later version"), late.endswith("is rejected"), node.pending()) == (True, True, [])


def test_positions_stay_out_of_the_log_and_a_delete_touches_no_record(node, client, hear):
    hear(casevac())
    head = node.log.head()
    hear(*(position(lat=33 + n / 1000) + "\n" for n in range(201)), position(lat=0, lon=0), "<event </event>")
    hear(position("marker"), deletion("marker", force=True), deletion("casevac-1", force=True))
    status = client.get("/tak/status").json()
    (viper,) = (each for each in status["positions"] if not each["uid"].startswith("last"))
    assert (viper["callsign"], viper["lat"], viper["team"], status["unusable"]) == ("Viper 6", 33.2, "Cyan", 1)
    hear(deletion("ANDROID-1"))
    assert [each.stale_at < utc_now() for each in node.tak.picture().positions if each.uid == "ANDROID-1"] == [True]
    assert (node.log.head(), len(node.pending())) == (head, 1)


def test_chat_for_beacon_is_read_and_answered(node, far, hear):
    gateway = far.wait_for("a-f-G-U-C").get("uid")
    direct = chat(REPORT, room="HQ", room_id=gateway)
    hear(chat(f"2 wounded at {GRID}", "m0", **EVERYONE), chat("Beacons are lit", "m2", **EVERYONE), direct, direct)
    reply = far.wait_for(CHAT, "Viper 6, this is Beacon. I read back MEDEVAC")
    assert (reply.find("detail/__chat").get("id"), reply.find(".//dest").get("callsign")) == ("ANDROID-1", "Viper 6")
    hear(chat("@beacon correction to my last, 3 patients", "m3", **EVERYONE))
    far.wait_for(CHAT, "amended MEDEVAC")
    assert [record.fields["patients"] for record in node.pending()] == [3]
    assert node.catalogue.inbox().count == 0
    hear(chat("Beacon 1 wounded at 38SMB30014002, priority", "m4", **EVERYONE))
    far.wait_for(CHAT, "1 priority")


def test_chat_cannot_ask_for_what_is_unconfirmed(node, far, hear):
    node.request_medevac(place="the old mill", unit="Otter 2")
    assert "the old mill" in node.ask("Any pending medevacs?").response
    hear(chat("Any pending medevacs?"))
    far.wait_for(CHAT, NOT_OVER_TAK)
    assert b"the old mill" not in far.data


def test_a_read_back_tells_nothing_of_anothers_unconfirmed_request(node, far, hear):
    first = node.request_medevac(place="the old mill", unit="Charlie Co", urgent=1)
    hear(chat("Correction, Charlie Co has 3 wounded", "m1"))
    assert "awaits the operator" in far.wait_for(CHAT, first.short_id).findtext("detail/remarks")
    assert node.record(first.event_uuid).fields["patients"] == 3
    second = node.request_medevac(place="the quarry", unit="Charlie Co", urgent=1)
    hear(chat(f"2 wounded at {GRID}", "m2"), chat("Correction, Charlie Co has 4 wounded", "m3"))
    question = far.wait_for(CHAT, "Which request").findtext("detail/remarks")
    assert (second.short_id in question, "2 patients" in question) == (True, True)
    node.request_fires(grid="38SMB77778888", unit="Charlie Co")
    hear(chat("Charlie Co, check fire", "m4"))
    far.wait_for(CHAT, "pass it by voice")
    assert [text for text in (b"old mill", b"quarry", b"7777") if text in far.data] == []


def test_two_gateways_neither_loop_nor_duplicate(make_node, node, far, hear):
    with FarSide() as second:
        other = make_node("bravo", tak_url=second.url)
        other.start()
        heard = casevac(), chat(REPORT)
        hear(*heard)
        hear(*heard, far=second, node=other)
        for side in (far, second):
            side.wait_for(CHAT)
        own = node.confirm(node.request_medevac(grid=GRID).event_uuid)
        far.wait_for(CASEVAC, own.event_uuid)
        hear(far.data.decode(), far=second, node=other)  # Before the mesh has told it of that record.
        sync(node, other)
        assert node.pending() == other.pending()
        assert [record.conflicts for record in other.pending()] == [[], []]
        assert second.wait_for(CASEVAC).get("uid") == far.wait_for(CASEVAC).get("uid")
        assert all(each.uid.startswith("last") for each in other.tak.picture().positions)


def test_another_pool_takes_a_medevac_in_and_its_answer_does_not_come_back(make_node, node, far, hear):
    with FarSide() as second:
        other = make_node("bravo", tak_url=second.url, mesh_id="north")
        other.start()
        node.confirm(node.request_medevac(grid=GRID, urgent=2, security="no_enemy").event_uuid)
        far.wait_for(CASEVAC)
        hear(far.data.decode(), far=second, node=other)
        (request,) = other.pending()
        assert (request.fields["urgent"], request.fields["security"]) == (2, "no_enemy")
        other.confirm(request.event_uuid)
        second.wait_for(CASEVAC, "not a second one")
        hear(second.data.decode())
        assert node.pending() == []


def test_a_server_that_replays_an_ended_medevac_is_told_again(node, far, hear):
    record = node.confirm(node.request_medevac(grid=GRID).event_uuid)
    replayed = far.wait_for(CASEVAC)
    replayed.find("detail").remove(replayed.find("detail/__beacon"))
    node.retract(record.event_uuid)
    far.wait_for(DELETE)
    far.data = b""
    far._connection.sendall(tostring(replayed))
    far.wait_for(DELETE, record.event_uuid)
    assert node.pending() == []


@pytest.mark.parametrize("years", [-56, 50])
def test_a_casevac_from_a_wrong_clock_counts_from_its_arrival_and_can_be_changed(node, hear, years):
    began, wrong = utc_now(), years * 365 * 86400
    hear(casevac(sent=wrong))
    (record,) = node.pending()
    assert began <= record.reported_at <= utc_now()
    assert any("a clock is wrong" in warning for warning in record.warnings)
    hear(casevac(attributes='urgent="3"'), casevac(attributes='urgent="4"', sent=wrong))
    assert (node.pending()[0].fields["urgent"], node.catalogue.inbox().count) == (4, 0)

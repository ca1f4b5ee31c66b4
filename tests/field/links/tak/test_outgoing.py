import socket
from datetime import timedelta

import pytest

from beacon.field.links.tak import service
from beacon.field.times import utc_now
from tests.field.analysis.valley import VALLEY, collection, line, place
from tests.field.links.ipv6 import ipv6_loopback
from tests.field.links.tak.far_side import CASEVAC, CHAT, DELETE, FarSide, position
from tests.support import GRID, eventually, free_port, serving, sync

ROUTE = "b-m-r"


def confirmed(node, **fields):
    return node.confirm(node.request_medevac(**{"grid": GRID, "unit": "Bravo Co"} | fields).event_uuid)


def flush(node, far):
    """Wait until all that was due has been sent."""
    far.wait_for("a-u-A", node.report_event(type="drone", grid=GRID).event_uuid)


def records_in(far, kind=CASEVAC):
    return {event.get("uid").removeprefix("beacon-") for event in far.events(kind)}


def test_a_medevac_in_the_terms_of_ataks_form(node, far):
    record = confirmed(
        node,
        frequency=38.25,
        urgent=1,
        urgent_surgical=2,
        convenience=1,
        litter=3,
        ambulatory=1,
        equipment=["hoist"],
        security="enemy_in_area",
        marking="smoke",
        non_us_civilian=4,
        cbrn=["chemical"],
        injuries='<b> & "chest" </event> \x07\uffff Jõgi',
    )
    event = far.wait_for(CASEVAC)
    form = dict(event.find("detail/_medevac_").attrib)
    remarks = form.pop("medline_remarks")
    assert form == {
        "title": f"MED.{record.short_id} Bravo Co",
        "casevac": "false",
        "freq": "38.25",
        "urgent": "3",
        "routine": "1",
        "litter": "3",
        "ambulatory": "1",
        "hoist": "true",
        "security": "2",
        "hlz_marking": "2",
        "nonus_civilian": "4",
    }
    assert "2 of the urgent: URGENT SURGICAL" in remarks
    assert "chemical" in remarks
    assert event.find(".//zMist").get("i") == '<b> & "chest" </event> \ufffd\ufffd Jõgi'
    assert [float(event.find("point").get(name)) for name in ("lat", "lon")] == pytest.approx(record.point, abs=1e-6)
    assert (event.get("uid"), event.get("opex")) == (f"beacon-{record.event_uuid}", None)
    assert b"</event>\n" not in far.data


def test_an_unsent_line_is_left_out(node, far):
    confirmed(node, patients=3)
    form = far.wait_for(CASEVAC).find("detail/_medevac_")
    assert set(form.attrib) == {"title", "casevac", "medline_remarks"}
    assert "patients in all: 3, precedence not given" in form.get("medline_remarks")


def test_nothing_unconfirmed_leaves_nor_any_call_for_fire(node, far):
    pending = node.request_medevac(grid=GRID)
    rejected = node.reject(node.request_medevac(grid=GRID).event_uuid)
    fires = node.confirm(node.request_fires(grid=GRID, unit="Viper 6").event_uuid)
    node.retract(fires.event_uuid)
    record = confirmed(node, urgent=1)
    node.amend(record.event_uuid, {"remarks": "only proposed"})
    node.stage(record.event_uuid, "dispatched")
    far.wait_for(CASEVAC, "dispatched")
    flush(node, far)
    for text in (pending.short_id, rejected.short_id, fires.short_id, "only proposed"):
        assert text.encode() not in far.data
    node.confirm(record.event_uuid)
    assert far.wait_for(CASEVAC, "only proposed").get("uid") == f"beacon-{record.event_uuid}"


@pytest.mark.parametrize("end", ["retracted", "cancelled", "delivered"])
def test_its_end_takes_it_off_the_map(node, far, end):
    uuid = confirmed(node).event_uuid
    far.wait_for(CASEVAC)
    node.retract(uuid) if end == "retracted" else node.stage(uuid, end)
    event = far.wait_for(DELETE)
    assert event.find("detail/link").attrib == {"uid": f"beacon-{uuid}", "relation": "none", "type": CASEVAC}
    assert event.find("detail/__forcedelete") is not None


def test_positions_spot_reports_and_routes(node, far):
    node.analysis.roads.import_geojson(VALLEY, "valley")
    node.enter("event", {"type": "position", "unit": "Otter 2", "grid": GRID}, at=utc_now() - timedelta(hours=3))
    seen = node.report_event(type="sighting", grid=GRID, count=4, activity="digging")
    route = node.confirm(node.recommend_reroute(from_="Camp Larch", to="LSA Pecan").event_uuid)
    assert far.wait_for("a-f-G-U", "Otter 2").get("stale") < utc_now().isoformat()
    assert "digging" in far.wait_for("a-u-G").findtext("detail/remarks")
    points = [(link.get("type"), link.get("point")) for link in far.wait_for(ROUTE).findall("detail/link")]
    assert (points[0], points[-1]) == (("b-m-p-w", "33.000000,44.000000"), ("b-m-p-w", "33.000000,44.100000"))
    node.amend(seen.event_uuid, {"count": 77})
    assert far.wait_for("a-u-G", "S Size      77").get("uid") == f"beacon-{seen.event_uuid}"
    node.amend(seen.event_uuid, {"grid": None})
    far.wait_for(DELETE, seen.event_uuid)
    node.retract(route.event_uuid)
    far.wait_for(DELETE, route.event_uuid)


def test_what_cannot_be_drawn_is_set_aside_and_blocks_nothing(node, far, cli):
    route = node.confirm(node.recommend_reroute(from_="Here", to="There").event_uuid)
    record = confirmed(node, grid=None, place="the old mill", urgent=2)
    assert "2 urgent" in far.wait_for(CHAT, "the old mill").findtext("detail/remarks")
    flush(node, far)
    assert [each.event_uuid for each in node.tak.status().set_aside] == [record.event_uuid, route.event_uuid]
    assert far.events(CASEVAC) == []
    shown = cli("links", "status", "--db", node.settings.database).out
    assert ("connected" in shown, "add a grid" in shown) == (True, True)
    assert "1 record dismissed" in cli("links", "dismiss", "tak", route.short_id, "--db", node.settings.database).out
    node.confirm(node.amend(record.event_uuid, {"grid": GRID}).event_uuid)
    far.wait_for(CASEVAC, record.event_uuid)
    assert node.tak.status().set_aside == []


def test_a_medevac_that_went_as_chat_goes_again_on_a_new_connection(node, far):
    confirmed(node, grid=None, place="the old mill")
    uid = far.wait_for(CHAT, "the old mill").get("uid")
    eventually(lambda: node.tak.status().set_aside)
    far.data = b""
    far.hang_up()
    assert far.wait_for(CHAT, "the old mill").get("uid") == uid
    eventually(lambda: node.tak.status().set_aside)


def test_the_end_of_a_medevac_that_went_as_chat_goes_as_chat(node, far):
    record = confirmed(node, grid=None, place="the old mill")
    far.wait_for(CHAT, "the old mill")
    node.retract(record.event_uuid)
    far.wait_for(CHAT, f"MEDEVAC {record.short_id} is withdrawn")


def test_a_new_link_starts_from_what_is_open(make_node, far):
    earlier, long_ago = make_node(), utc_now() - timedelta(days=3)
    old = earlier.confirm(earlier.enter("medevac", {"grid": GRID}, at=long_ago).event_uuid)
    earlier.stage(confirmed(earlier).event_uuid, "delivered")
    earlier.retract(confirmed(earlier).event_uuid)
    earlier.enter("event", {"type": "contact", "grid": GRID}, at=long_ago)
    recent = earlier.report_event(type="contact", grid=GRID)
    node = make_node(tak_url=far.url)
    node.start()
    flush(node, far)
    assert (records_in(far), records_in(far, "a-u-G")) == ({old.event_uuid}, {recent.event_uuid})
    assert far.events(DELETE) == []


def test_a_new_address_is_told_what_became_of_the_records_that_were_sent(make_node, node, far):
    sent = confirmed(node)
    flush(node, far)
    node.services.stop()
    for record in (sent, confirmed(node)):
        node.retract(record.event_uuid)
    moved = make_node(tak_url=f"{far.url}/")
    moved.tak.deliveries.settle(timedelta())
    moved.start()
    flush(moved, far)
    assert records_in(far, DELETE) == {f"{sent.event_uuid}-delete"}


def test_what_another_node_confirms_arrives_after_an_outage(make_node):
    port, other = free_port(), make_node("bravo")
    node = make_node(tak_url=f"tcp://127.0.0.1:{port}")
    node.start()
    other.report_event(type="contact", grid=GRID)
    record = confirmed(other)
    sync(node, other)
    eventually(lambda: node.tak.status().state == "down")
    assert (node.tak.status().backlog, "refused" in node.tak.status().detail) == (2, True)
    with FarSide(port) as far:
        far.wait_for("a-u-G")
        assert far.events()[1].get("uid") == f"beacon-{record.event_uuid}"  # Straight after the gateway's own.
        eventually(lambda: (node.tak.status().connected, node.tak.status().backlog) == (True, 0))


def test_a_killed_server_sends_what_it_owed(make_node, tmp_path):
    port, node = free_port(), make_node()
    settings = {"BEACON_TAK_URL": f"tcp://127.0.0.1:{port}"}
    with serving("--db", tmp_path / "alpha.db", env=settings) as server:
        kept, dropped = confirmed(node), confirmed(node)
        server.process.kill()
    node.retract(dropped.event_uuid)
    with FarSide(port) as far:
        make_node(tak_url=far.url).start()
        far.wait_for(DELETE, dropped.event_uuid)
        far.wait_for(CASEVAC, kept.event_uuid)
        assert records_in(far) == {kept.event_uuid}


def test_a_new_connection_repeats_what_the_last_may_have_lost(node, far, monkeypatch):
    settled = node.report_event(type="contact", grid=GRID)
    under_way, ended = confirmed(node), confirmed(node)
    flush(node, far)
    eventually(lambda: node.tak.status().backlog == 0)
    node.tak.deliveries.settle(timedelta())
    node.retract(ended.event_uuid)
    far.wait_for(DELETE)
    unsettled = node.report_event(type="contact", grid=GRID)
    far.wait_for("a-u-G", unsettled.event_uuid)
    far.data = b""
    far.hang_up()
    far.wait_for("a-u-G", unsettled.event_uuid)
    assert (records_in(far), len(far.events(DELETE))) == ({under_way.event_uuid}, 1)
    assert settled.event_uuid.encode() not in far.data

    monkeypatch.setattr(service, "GREET_EVERY_S", 0)
    far.data = b""
    far._connection.sendall(position().encode())
    far.wait_for(DELETE, ended.event_uuid)
    assert records_in(far) == {under_way.event_uuid}


def test_the_delete_of_a_medevac_is_still_repeated_after_a_restart(make_node, node, far):
    ended = node.retract(confirmed(node).event_uuid)
    far.wait_for(DELETE)
    flush(node, far)
    node.services.stop()
    later = make_node(tak_url=far.url)
    later.tak.deliveries.settle(timedelta())
    far.data = b""
    later.start()
    far.wait_for(DELETE, ended.event_uuid)


def test_udp_carries_one_event_in_each_datagram(make_node):
    port = free_port()
    node = make_node(tak_url=f"udp://127.0.0.1:{port}")
    node.start()
    bends = [(44 + n / 5000, 33 + n % 2 / 500) for n in range(1001)]
    roads = collection(line(bends, highway="primary"), place("West End", bends[0]), place("East End", bends[-1]))
    node.analysis.roads.import_geojson(roads, "bends")
    node.confirm(node.recommend_reroute(from_="West End", to="East End").event_uuid)
    huge = confirmed(node, injuries="õ" * 20_000)
    eventually(lambda: node.tak.status().state == "down")
    with socket.socket(type=socket.SOCK_DGRAM) as far:
        far.bind(("127.0.0.1", port))
        far.settimeout(20)
        while ROUTE.encode() not in (received := far.recvfrom(1 << 16))[0]:
            assert received[0].count(b"</event>") == 1
        far.sendto(f"{position()}\n{position('ANDROID-2')}".encode(), received[1])
        eventually(lambda: len(node.tak.picture().positions) == 2)
    assert [(each.event_uuid, "UDP" in each.reason) for each in node.tak.status().set_aside] == [
        (huge.event_uuid, True)
    ]


def test_an_exercise_is_silent_unless_told(make_node, far):
    node = make_node(tak_url=far.url, mode="exercise")
    node.start()
    confirmed(node)
    assert node.tak.status().state == "silent"
    node.services.stop()
    make_node(tak_url=far.url, links_in_exercise=True).start()
    event = far.wait_for(CASEVAC)
    assert (far.connections, event.get("opex")[0]) == (1, "e")
    assert event.find("detail/_medevac_").get("title").startswith("EXERCISE")


def test_a_database_that_becomes_an_exercise_falls_silent(node, far):
    eventually(lambda: node.tak.status().connected)
    node.log.make_exercise()
    confirmed(node)
    eventually(lambda: node.tak.status().state == "silent")
    assert far.events(CASEVAC) == []


@pytest.mark.parametrize("url", ["127.0.0.1:8087", "http://127.0.0.1", "tcp://", "tcp://127.0.0.1:port", "file:///x"])
def test_a_bad_address_stops_only_the_link(make_node, url):
    node = make_node(tak_url=url)
    node.start()
    eventually(lambda: node.tak.status().state == "error")
    assert "tcp://HOST:PORT" in node.tak.status().detail


@pytest.mark.parametrize("scheme", ["udp", "tcp"])
def test_ipv6(make_node, scheme):
    with ipv6_loopback(socket.SOCK_DGRAM if scheme == "udp" else socket.SOCK_STREAM) as far:
        far.settimeout(20)
        if scheme == "tcp":
            far.listen()
        make_node(tak_url=f"{scheme}://[::1]:{far.getsockname()[1]}").start()
        with far.accept()[0] if scheme == "tcp" else far as heard:
            assert b'type="a-f-G-U-C"' in heard.recv(1 << 16)

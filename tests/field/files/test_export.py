import csv
import io
import json

import pytest

from beacon.field.grids import parse_grid
from tests.support import GRID

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "a;=1+1", "a\n=1+1", "＝1"]


@pytest.fixture
def records(node):
    medevac = node.request_medevac(unit="Bravo Co", grid=GRID, patients=2, urgent=2, equipment=["hoist", "ventilator"])
    level = node.report_consumption(
        unit="Équipe 1", item="diesel", measure="on_hand", quantity=12.5, uom="l", status="red"
    )
    sighting = node.report_event(unit="Kestrel 1", type="sighting", lat=-33.5, lon=-70.25)
    node.reject(node.recommend_reroute(from_="A", to="B").event_uuid)
    return node.confirm(medevac.event_uuid), level, sighting


def rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


def test_csv_has_a_row_for_each_record_that_counts(client, records):
    by_kind = {row["kind"]: row for row in rows(client.get("/export"))}
    assert by_kind.keys() == {"medevac", "consumption", "event"}
    assert (by_kind["medevac"]["equipment"], by_kind["medevac"]["stage"]) == ("hoist / ventilator", "requested")
    level = by_kind["consumption"]
    assert (level["unit"], level["quantity"], level["status"], level["colour"]) == (
        "Équipe 1",
        "12.5",
        "recorded",
        "red",
    )
    assert by_kind["event"]["lon"] == "-70.25"
    assert len(rows(client.get("/export?status=any"))) == 4
    assert [row["kind"] for row in rows(client.get("/export?unit=B Coy&since=2026-03-09T12:00"))] == ["medevac"]


def test_no_cell_becomes_a_formula(client, node):
    for text in FORMULAS:
        node.report_event(unit=text, type="other", description=text)
    exported = rows(client.get("/export"))
    assert {row["description"].replace("'", "") for row in exported} == set(FORMULAS)
    pieces = [piece for row in exported for cell in row.values() for piece in cell.replace("\n", ";").split(";")]
    assert [piece for piece in pieces if piece.startswith(tuple("=+-@＝"))] == []


def test_geojson_has_what_has_a_place_with_its_confirmed_values(client, node, records):
    node.amend(records[0].event_uuid, {"grid": "38SMB00000000"})
    features = {feature["id"]: feature for feature in client.get("/export?format=geojson").json()["features"]}
    assert features.keys() == {records[0].event_uuid, records[2].event_uuid}
    assert features[records[0].event_uuid]["geometry"]["coordinates"] == pytest.approx(parse_grid(GRID).point[::-1])
    assert features[records[2].event_uuid]["properties"]["type"] == "sighting"


def test_an_empty_log_exports_valid_files(client):
    assert (rows(client.get("/export")), client.get("/export?format=geojson").json()["features"]) == ([], [])


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_an_export_imports_here_as_nothing_and_elsewhere_as_proposals(client, node, make_node, records, format):
    more = [node.report_event(unit=text, type="other", description=text) for text in FORMULAS]
    more.append(node.request_fires(grid=GRID, danger_close=False))
    more += [node.report_consumption(percent=40), *node.ask("medevac").records]
    exported = client.get(f"/export?format={format}&status=any").content
    assert node.importer.add(exported, f"records.{format}").id is None
    other = make_node("bravo")
    assert other.importer.add(exported, f"records.{format}").pending == 3
    assert other.importer.add(exported, f"records.{format}").id is None
    assert told(other.catalogue.each()) == told([*records, *more])


def test_a_nul_in_a_record_leaves_its_export_a_text(client, node):
    node.report_event(type="other", description="a\0b")
    assert rows(client.get("/export"))[0]["description"] == "a\ufffdb"


def told(records):
    return sorted(json.dumps([record.fields, str(record.reported_at)], sort_keys=True) for record in records)


def test_an_export_that_a_spreadsheet_saved_again_is_still_one(node, client, make_node):
    level = node.report_consumption(unit="Alpha Co", item="diesel", quantity=1400.5, time="0600")
    text = client.get("/export").text.replace(",", ";").replace("1400.5", "1.400,5").replace(";0600;", ";600;")
    saved = f"Tuesday's records\n{text.replace('event_uuid', 'Event UUID')}".encode("utf-16")
    assert node.importer.add(saved, "saved.csv").id is None
    assert make_node("bravo").importer.add(saved, "saved.csv").entries[0].records[0].fields == level.fields


def test_the_handover_holds_what_is_open_however_old(client, node, clock, records):
    for level in (2000, 1300):
        clock.advance(hours=10)
        node.report_consumption(unit="Alpha Co", item="diesel", measure="on_hand", quantity=level, uom="gal")
    waiting = node.request_medevac(unit="<script>alert(1)</script>", place="the mill", routine=1)
    parts = {topic.title: topic.items for topic in node.handovers.summary().topics}
    assert [item.cells[0] for item in parts["Awaiting a decision"]] == [waiting.short_id]
    assert [item.cells[-1] for item in parts["MEDEVACs under way"]] == ["OVERDUE since 09 Mar 13:00 UTC"]
    assert any("Alpha Co is running out of diesel" in item.cells[1] for item in parts["To watch"])
    assert parts["During the shift, newest first"] == []
    page, text = client.get("/handover?hours=24").text, client.get("/handover?format=text").text
    assert all(part in page for part in ("lasts 18.6 hours", "&lt;script&gt;", "sighting", "rejected by alpha"))
    assert "<script" not in page
    assert "1 request to decide, 1 MEDEVAC under way" in text


def test_the_handover_counts_the_open_requests_that_it_has_no_room_for(node, monkeypatch):
    monkeypatch.setattr("beacon.field.files.handover.MAX_ROWS", 1)
    for stage in ("requested", "dispatched", "picked_up", "delivered", "cancelled"):
        node.stage(node.confirm(node.request_medevac(grid=GRID).event_uuid).event_uuid, stage)
        node.request_medevac(grid=GRID)
    summary = node.handovers.summary()
    assert summary.headline.startswith("5 requests to decide, 3 MEDEVACs under way")
    assert [(len(topic.items), topic.cut_short) for topic in summary.topics[:2]] == [(1, True), (1, True)]


def test_an_exercise_says_so_in_every_format(client, node):
    node.log.make_exercise()
    node.report_event(type="drone", grid=GRID)
    assert rows(client.get("/export"))[0]["exercise"] == "true"
    assert client.get("/export?format=jsonl").json()["exercise"]
    assert client.get("/export?format=geojson").json()["features"][0]["properties"]["exercise"]
    assert all("EXERCISE" in client.get(f"/handover?format={format}").text for format in ("html", "text"))

from concurrent.futures import ThreadPoolExecutor

import pytest

from beacon.core.errors import Conflict, NotFound, StorageError, UnusableFile
from beacon.field.files import turns
from beacon.field.files.contents import ImportOptions
from tests.support import REPORT, sync

SHEET = (
    b"unit,item,on hand,uom,time\nAlpha Co,diesel,1400,gal,2026-03-08 06:00\nBravo Co,water,80.5,l,2026-03-08 07:00\n"
)
LOG = f"{REPORT}\nradio check\nAlpha Co has 900 gal of diesel on hand\n".encode()


def levels(node):
    return sorted(record.fields["quantity"] for record in node.state().consumption)


def test_a_sheet_becomes_records_of_its_own_time(node):
    node.roster.put("A Company", ["Alpha Co"])
    result = node.importer.add(SHEET, "logstat.csv", by="clerk")
    newest, oldest = node.state().consumption
    assert (oldest.fields["unit"], oldest.reported_at.isoformat()) == ("A Company", "2026-03-08T06:00:00+00:00")
    assert (newest.batch, newest.engine, result.records) == (result.id, "import", 2)
    assert [(known.name, known.by, known.records) for known in node.importer.imports.all()] == [
        ("logstat.csv", "clerk", 2)
    ]


def test_a_log_goes_through_the_reader_and_its_requests_wait(node):
    result = node.importer.add(LOG, "net.txt")
    assert (result.messages, result.records, result.pending, result.unread) == (3, 2, 1, 1)
    assert node.record(node.pending()[0].event_uuid).reports[0].text == REPORT


def test_the_same_sheet_saved_another_way_adds_nothing(node):
    node.importer.add(SHEET, "logstat.csv")
    head = node.log.head()
    other = "Item;Unit;Stock;UoM;Time\nWater;B Coy;80,5;litres;8 Mar 2026 0700\nDiesel;Alpha;1.400;gal;080600ZMAR26"
    result = node.importer.add(other.encode("utf-16"), "copy.txt")
    assert (result.id, result.known, node.log.head()) == (None, 2, head)


@pytest.mark.parametrize("stamp", ["", "0600 ", "2026-03-08 06:00 "])
def test_a_log_that_has_grown_adds_only_its_new_lines(node, clock, stamp):
    lines = [f"{stamp}Alpha Co used {amount} gal of diesel\n".encode() for amount in (10, 20, 10, 30)]
    node.importer.add(b"".join(lines[:2]), "net.txt")
    clock.advance(days=2)
    assert node.importer.add(b"".join(lines), "net.txt").known == 2
    assert node.importer.add(b"".join(lines), "net.txt").id is None
    assert node.importer.add(lines[0], "net.txt").id is None
    assert levels(node) == [10, 10, 20, 30]


def test_the_next_days_sheet_counts_even_where_a_row_repeats(node):
    sheet = "unit,item,used\nAlpha,water,100\nAlpha,diesel,{}"
    node.importer.add(sheet.format(40).encode(), "daily.csv")
    node.importer.add(sheet.format(55).encode(), "daily.csv")
    assert levels(node) == [40, 55, 100, 100]


def test_two_nodes_that_import_one_file_hold_it_once(make_node, clock):
    alpha, bravo = make_node("alpha", clock=clock), make_node("bravo", clock=clock)
    for node in (alpha, bravo):
        node.importer.add(SHEET, "logstat.csv")
    sync(alpha, bravo)
    assert levels(alpha) == levels(bravo) == [80.5, 1400]
    bravo.importer.retract("logstat.csv")
    sync(alpha, bravo)
    assert levels(alpha) == []


def test_a_dry_run_tells_what_an_import_then_does(node):
    preview = node.importer.add(LOG, "net.txt", dry_run=True)
    assert (node.log.head(), node.log.trigger_head(), node.importer.imports.all()) == (0, 0, [])
    assert node.importer.add(LOG, "net.txt").model_dump(exclude={"dry_run"}) == preview.model_dump(exclude={"dry_run"})


def test_a_bad_file_adds_nothing_and_replaces_nothing(node):
    first = node.importer.add(SHEET, "logstat.csv")
    head = node.log.head()
    with pytest.raises(UnusableFile, match="row 4"):
        node.importer.add(SHEET.replace(b"1400", b"1300") + b"Charlie Co,water,plenty", "b.csv", replace=first.id)
    assert node.log.head() == head


def test_a_failure_half_way_leaves_nothing(node):
    def fail(share):
        if share == 1:
            raise StorageError("the disk is full")

    with pytest.raises(StorageError):
        node.importer.add(LOG, "net.txt", progress=fail)
    assert node.log.head() == 0
    assert node.importer.add(LOG, "net.txt").messages == 3


@pytest.fixture
def short_turns(monkeypatch):
    """Every entry is a transaction, as if the file were long."""
    monkeypatch.setattr(turns, "FIRST_TURN_S", 0)
    monkeypatch.setattr(turns, "TURN_S", 0)


@pytest.mark.parametrize("dry_run", [False, True])
@pytest.mark.parametrize("connection", ["the same", "another"])
def test_a_medevac_gets_through_while_a_long_file_is_written(node, make_node, clock, short_turns, connection, dry_run):
    live = node if connection == "the same" else make_node(clock=clock)
    live.desk.read(REPORT)
    sheet = "unit,item,used\n" + "".join(f"Alpha,diesel,{amount}\n" for amount in range(2000))
    replies = []

    def report_meanwhile(share):
        if not replies:
            replies.append(pool.submit(live.ask, REPORT))
        if replies[0].done():
            raise KeyboardInterrupt

    with ThreadPoolExecutor() as pool, pytest.raises(KeyboardInterrupt):
        node.importer.add(sheet.encode(), "long.csv", dry_run=dry_run, progress=report_meanwhile)
    assert [record.event_uuid for record in node.pending()] == [replies[0].result().records[0].event_uuid]
    assert bool(levels(node)) == bool(node.importer.imports.all()) == (not dry_run)


@pytest.fixture
def cut_short(node, short_turns):
    def fail(share):
        if share == 1:
            raise StorageError("the disk is full")

    with pytest.raises(StorageError, match=r"disk is full. net.txt is imported in part: import it again"):
        node.importer.add(LOG, "net.txt", progress=fail)
    (known,) = node.importer.imports.all()
    assert known.unfinished
    return known


def test_an_import_that_was_cut_short_is_finished_by_running_it_again(node, cut_short):
    rest = node.importer.add(LOG, "net.txt")
    (known,) = node.importer.imports.all()
    assert (rest.id, rest.messages, rest.known) == (cut_short.id, 1, 2)
    assert (known.unfinished, known.messages, known.records, len(node.pending()), levels(node)) == (
        None,
        3,
        2,
        1,
        [900],
    )
    assert node.importer.retract("net.txt").records == 2


def test_an_import_that_was_cut_short_can_be_retracted_or_replaced(node, cut_short):
    again = node.importer.add(LOG, "net.txt", replace="net.txt")
    assert (again.replaced.records, again.records, len(node.pending()), levels(node)) == (1, 2, 1, [900])


def test_imports_go_one_at_a_time(node, monkeypatch):
    monkeypatch.setattr(turns, "QUEUE_S", 0)
    with turns.alone(node.log), ThreadPoolExecutor() as pool, pytest.raises(Conflict, match="under way"):
        pool.submit(node.importer.add, SHEET, "logstat.csv").result()


def test_a_retracted_import_leaves_the_picture_and_can_come_back(node):
    kept = node.report_consumption(unit="Echo", item="water", measure="on_hand", quantity=7)
    first = node.importer.add(LOG, "net.txt")
    confirmed = node.confirm(node.pending()[0].event_uuid)
    retraction = node.importer.retract(first.id[:8])
    assert (retraction.records, retraction.notes) == (2, [f"1 record had been confirmed: {confirmed.short_id}"])
    assert (node.state().consumption, node.state().medevacs, node.catalogue.inbox().count) == ([kept], [], 0)
    assert node.importer.retract(first.id).records == 0
    again = node.importer.add(LOG, "net.txt")
    assert (again.records, again.id != first.id, levels(node)) == (2, True, [7, 900])
    assert node.importer.add(LOG, "net.txt").id is None
    with pytest.raises(NotFound):
        node.importer.retract("other.txt")


def test_a_record_retracted_by_hand_stays_out(node):
    node.importer.add(SHEET, "logstat.csv")
    node.retract(node.state().consumption[0].event_uuid)
    assert node.importer.add(SHEET, "logstat.csv").id is None


def test_a_corrected_sheet_replaces_the_first(node):
    first = node.importer.add(SHEET, "logstat.csv")
    second = node.importer.add(SHEET.replace(b"1400", b"140"), "logstat.csv", ImportOptions(), replace="logstat.csv")
    assert (levels(node), second.replaced.records) == ([80.5, 140], 2)
    assert node.importer.imports.find(first.id).replaced_by == second.id


def test_the_routes(client, node):
    def upload(content, **fields):
        return client.post("/imports", files={"file": ("logstat.csv", content)}, data=fields)

    sheet = SHEET.replace(b"2026-03-08", b"08/03/2026")
    assert upload(sheet).status_code == 415
    assert upload(sheet, date_order="backwards").status_code == 422
    assert upload(sheet, date_order="dmy", dry_run=True, unit="").json()["records"] == 2
    assert client.get("/imports").json() == []
    added = upload(sheet, date_order="dmy").json()
    assert client.post(f"/imports/{added['id']}/retract").json()["records"] == 2
    assert client.get("/imports").json()[0]["retracted_at"]
    assert client.post("/imports/unknown/retract").status_code == 404
    assert levels(node) == []


@pytest.mark.parametrize("columns", ["on hand,used,received", "received,used,on hand"])
def test_a_rows_level_is_the_one_after_its_use_and_delivery(node, columns):
    amounts = [{"on hand": 1500, "used": "", "received": ""}, {"on hand": 1300, "used": 700, "received": 500}]
    rows = [",".join(str(row[name]) for name in columns.split(",")) for row in amounts]
    sheet = f"unit,item,time,{columns}\nAlpha,diesel,0200,{rows[0]}\nAlpha,diesel,1200,{rows[1]}"
    node.importer.add(sheet.encode(), "logstat.csv")
    (forecast,) = node.analysis.supply.forecasts()
    assert (forecast.on_hand, forecast.rate_per_hour) == (1300, 70)

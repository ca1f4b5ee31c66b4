from beacon.field.reader.reader import Reader
from tests.support import REPORT


def test_a_fault_in_the_reader_loses_nothing(node, monkeypatch):
    monkeypatch.setattr(Reader, "read", lambda self, text: 1 / 0)
    reply = node.ask(REPORT)
    assert "ZeroDivisionError" in reply.warnings[0]
    (kept,) = node.catalogue.inbox().items
    assert (kept.text, kept.unread) == (REPORT, [(0, len(REPORT))])


def test_start_up_finishes_a_message_that_was_stored_but_not_read(make_node):
    report = make_node().desk.receive(REPORT)
    (record,) = make_node().pending()
    assert (record.report_uuid, record.reported_at) == (report.report_uuid, report.reported_at)
    assert make_node().pending() == [record]


def test_the_read_back_asks_for_the_missing_lines_one_to_five(node):
    response = node.ask(REPORT, sender="Viper 6").response
    assert response.startswith("Viper 6, this is Beacon. I read back MEDEVAC")
    assert "line 1, 38S MB 1234 5678; line 3, 2 urgent surgical." in response
    assert response.endswith(
        "Send line 2 (frequency, call sign), line 4 (special equipment) and line 5 (patient type). Over."
    )


def test_the_sender_is_the_unit_where_the_text_names_none(node):
    (record,) = node.ask("We have 300 gal of diesel on hand.", sender="Mule 3").records
    assert (record.fields["unit"], "unit" in record.evidence) == ("Mule 3", False)


def test_a_question_is_answered_and_makes_no_record(node):
    node.ask(REPORT)
    reply = node.ask("How many casualties has Bravo Company reported today?")
    assert (reply.records, len(reply.answers[0].records), node.catalogue.inbox().count) == ([], 1, 0)
    assert "2 patients in all" in reply.response


def test_a_time_far_ahead_is_kept_and_doubted(node):
    reply = node.ask(REPORT, at="2027-03-09T12:00:00Z")
    assert reply.records[0].reported_at.year == 2027
    assert any("in the future" in warning for warning in reply.records[0].warnings)


def test_the_same_figures_in_another_square_are_no_duplicate(node, clock):
    found = []
    for grid in ("38SMC60006000", "38SMD60006000", "38SMD60006000"):
        clock.advance(minutes=1)
        found.append(node.request_medevac(grid=grid, priority=2))
    assert [record.duplicate_of for record in found] == [None, None, found[1].event_uuid]

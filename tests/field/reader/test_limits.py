"""What is over a limit of the reader is unread, with a warning that names the limit."""

from beacon.field.reader import reader as limits
from beacon.field.reader.numerals import frequency, number
from beacon.field.reader.tokens import tokenise

CASUALTY = "Pike 2 has 2 wounded, urgent, at 11SNV37210954."


def unread_text(text, spans):
    return "\n".join(text[start:end] for start, end in spans)


def test_of_too_many_records_the_casualty_is_kept_and_the_last_rows_go_to_the_inbox(node):
    rows = [f"Team {n},diesel,{1000 + n},gal,on hand" for n in range(limits.MOST_RECORDS + 5)]
    text = "\n".join(["unit,item,qty,uom,type", *rows, CASUALTY])
    reply = node.ask(text)
    assert (len(reply.records), reply.records[-1].kind) == (limits.MOST_RECORDS, "medevac")
    assert reply.warnings == ["a message makes at most 200 records: the rest is unread"]
    kept, unread = {record.fields.get("quantity") for record in reply.records}, unread_text(text, reply.unread)
    assert all((1000 + n in kept) != (row in unread) for n, row in enumerate(rows))
    assert node.catalogue.inbox().count == 1


def test_what_follows_the_last_word_piece_is_unread(reader, monkeypatch):
    monkeypatch.setattr(limits, "MOST_PIECES", 300)
    text = "Weather is fine and morale is good. " * 50 + CASUALTY
    reading = reader.read(text)
    assert unread_text(text, reading.unread).endswith(CASUALTY)
    assert reading.warnings == ["a message is read up to 300 word pieces: the rest is unread"]


def test_reading_stops_at_a_record_with_too_many_values(reader):
    text = "1 urgent 2 litter " * 1000 + CASUALTY
    reading = reader.read(text)
    assert unread_text(text, reading.unread).endswith(CASUALTY)
    assert reading.warnings == ["a record holds at most 300 values: the rest is unread"]


def test_too_many_digits_are_no_number():
    assert number(tokenise("9" * 12)) == 10**12 - 1
    for digits in ("9" * 13, "9" * 4900 + ".5"):
        assert (number(tokenise(digits)), frequency(tokenise(digits))) == (None, None)

"""Each limit refuses a file by its name. What would take quadratic time here would outlast the tests' timeout."""

import json

import pytest

from beacon.core.errors import TooLarge, UnusableFile
from beacon.field.files import sections, tables
from tests.field.files.workbooks import book, saved, with_shared_text

HEADER = "unit,item,used\n"
ROW = "Alpha,water,1\n"

TEXTS = {
    "16 MiB": lambda: "x" * (17 << 20),
    "1,100,000 lines": lambda: HEADER + ROW + "\n" * 1_100_000,
    "1,000,000 characters in a line": lambda: HEADER + "," * 1_000_001,
    "100,000 rows": lambda: HEADER + "\n" * 100_000 + ROW,
    "200 columns": lambda: HEADER + "," * 200 + "1",
    "32,767 characters in a cell": lambda: HEADER + "x" * 32_768,
    "50,000 entries": lambda: '{"text": "a"}\n' * 50_001,
    "1,000,000 lists and objects": lambda: '{"text": ' + "[" * 1_000_000,
    "200 different keys": lambda: json.dumps({f"key {number}": 1 for number in range(201)}),
}


@pytest.mark.parametrize("limit", TEXTS)
def test_a_text_over_a_limit(read, limit):
    with pytest.raises(TooLarge, match=limit):
        read(TEXTS[limit]())


@pytest.mark.parametrize(
    ("module", "constant", "noun"), [(tables, "MAX_CELLS", "cells"), (sections, "MAX_HEADER_CELLS", "cells in headers")]
)
def test_a_sheet_with_too_many_of_something(read, monkeypatch, module, constant, noun):
    monkeypatch.setattr(module, constant, 2)
    with pytest.raises(TooLarge, match=f"2 {noun}"):
        read((HEADER + ROW) * 3)


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (HEADER + "x" * 200_000, "a.csv", "row 2: a cell is far too long"),
        ("word " * 5000, "a.txt", "line 1: .* the limit is 20,000"),
        ('{"text": ' + "[" * 100_000, "a.jsonl", "nested too deeply"),
        ("[" * 100_000, "a.json", "nested too deeply"),
        (json.dumps({"unit": "A", "item": "water", "used": 10**400, "uom": "ml"}), "a.jsonl", "column 'used'"),
        (json.dumps({"unit": "A", "item": "water", "used": float("nan")}), "a.jsonl", "column 'used'"),
    ],
    ids=["cell", "message", "deep line", "deep list", "long number", "NaN"],
)
def test_an_outsized_value_is_a_fault(read, text, name, cause):
    with pytest.raises(UnusableFile, match=cause):
        read(text, name)


def test_a_pile_of_accents_takes_no_time(read):
    assert read("fuel is low" + "\u0301\u0316" * 600_000, "a.txt").messages[0][1].startswith("fuel is lo")


@pytest.mark.parametrize("run", [" ", "a", "1", "1,", "(", "1:11 ", "- "])
def test_long_runs_of_one_thing_take_no_time(read, run):
    long = run * (19_000 // len(run))
    assert read(f"Viper {long}x\n1. fuel\n\n" * 10, "a.txt").entries
    with pytest.raises(UnusableFile, match="column 'used'"):
        read(HEADER + f'Alpha,"water{long[:100]}","1{long}\nx"\n' * 10)


def sheet(*change):
    return saved(book(["unit", "item", "used"], ["Alpha", "water", 1]), *change)


END = b"</sheetData>"
WORKBOOKS = {
    "64 MiB": lambda: sheet(END, b" " * (65 << 20) + END),
    "5,000,000 XML tags": lambda: sheet(END, b"<c/>" * 5_000_000 + END),
    "500,000 bytes in one piece": lambda: sheet(END, b'<row a="%s"/>' % (b">" * 500_000) + END),
    "500,000 bytes in one piece of XML": lambda: sheet(END, b"<!--%s-->" % (b"<" * 500_001) + END),
    "50 levels": lambda: sheet(END, b"<c>" * 60 + b"</c>" * 60 + END),
    "500,000 merged cells": lambda: sheet(END, END + b'<mergeCell ref="A1:A300000"/>' * 2),
    "1,048,576 rows": lambda: sheet(b'<row r="2"', b'<row r="999999999999"'),
    "100,000 rows": lambda: sheet(b'<row r="2"', b'<row r="1000000"'),
    "16,384 columns": lambda: sheet(END, b"<row>" + b"<c/>" * 17_000 + b"</row>" + END),
    "200 columns": lambda: sheet(b'r="C2"', b'r="XFD2"'),
    "4,000,000 cells": lambda: sheet(END, b'<row r="99999"><c r="GA99999"><v>1</v></c></row>' + END),
    "250,000 styles": lambda: sheet(b"</cellXfs>", b"<xf/>" * 250_000 + b"</cellXfs>", "styles"),
    "1,000 characters in a number format": lambda: sheet(
        b"<fonts", b'<a formatCode="%s"/><fonts' % (b"[" * 2000), "styl"
    ),
    "200 sheets": lambda: sheet(b"<sheets>", b"<sheets>" + b'<sheet name="a" sheetId="2" r:id="rId1"/>' * 200, "k.xml"),
}


@pytest.mark.parametrize("limit", WORKBOOKS)
def test_a_workbook_over_a_limit(read, limit):
    with pytest.raises(TooLarge, match=limit):
        read(WORKBOOKS[limit]())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ((b"<worksheet", b'<!DOCTYPE a [<!ENTITY a "aaaa">]><worksheet'), "document type"),
        ((b"<styleSheet", b'<!DOCTYPE a [<!ENTITY a "aaaa">]><styleSheet', "styles"), "document type"),
        ((b"<sheets>", b'<sheets><sheet name="a" sheetId="2" r:id="rId1"/>', "k.xml"), "one and the same"),
        ((END, b""), "damaged"),
    ],
)
def test_a_workbook_that_no_spreadsheet_wrote(read, change, cause):
    with pytest.raises(UnusableFile, match=cause):
        read(sheet(*change))


def test_a_shared_text_counts_in_every_cell_that_shows_it(read):
    rows = b"<row>%s</row>" % (b'<c t="s"><v>0</v></c>' * 200) * 3
    with pytest.raises(TooLarge, match="16,777,216 characters"):
        read(with_shared_text(sheet(END, rows + END), "x" * 32_000))


def test_empty_rows_and_columns_to_the_end_of_the_grid_are_no_fault(read):
    assert len(read(sheet(END, b'<row r="1048576"><c r="XFD1048576" s="0"/></row>' + END)).entries) == 1
    assert len(read(HEADER + ROW.strip() + "," * 16_000 + "\n,," * 200_000).entries) == 1

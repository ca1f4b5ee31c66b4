import pytest

from beacon.core.errors import UnusableFile

CLEAN = """\
unit,item,on hand,used,uom,time
Équipe 1,diesel,1400,310.5,gal,2026-03-14 06:00
Bravo Co,5.56,12000,,rounds,2026-03-14 18:30
"""
LINES = [
    "Équipe 1: diesel 1,400 gal on hand",
    "Équipe 1: diesel 310.5 gal used",
    "Bravo Co: 5.56 12,000 rounds on hand",
]
SEMICOLONS = CLEAN.replace(",", ";").replace("310.5", "310,5")
BODY = CLEAN.partition("\n")[2]
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": SEMICOLONS,
    "thousands points": SEMICOLONS.replace("1400", "1.400").replace("12000", "12.000"),
    "thousands spaces": SEMICOLONS.replace("1400", "1\u00a0400").replace("12000", "12\u202f000"),
    "thousands commas": CLEAN.replace("1400", '"1,400"').replace("12000", '"12,000"'),
    "exponents": CLEAN.replace("12000", "1.2E+04"),
    "tabs": CLEAN.replace(",", "\t"),
    "a Markdown table": "```\n" + CLEAN.replace(",", " | ").replace("time\n", "time\n---|---|---\n") + "```\n",
    "a separator line": "sep=;\n" + SEMICOLONS,
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": SEMICOLONS.encode("cp1252"),
    "decomposed accents": CLEAN.replace("É", "E\u0301"),
    "titles": "Daily LOGSTAT, 2 Bn\nExported: 2026-01-05\n,,,\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\nBravo", "\n\n,,,,,\nBravo") + ",,,,,\n",
    "totals": CLEAN + "Total,,13400,310.5,,\n",
    "a header on each page": CLEAN.replace("Bravo", CLEAN.partition("\n")[0] + "\nBravo"),
    "groups above the names": "Who,,Stock,,,When\n" + CLEAN,
    "other names": "Reporting Unit,Nomenclature,Qty O/H,Consumed,U/I,As of\n" + BODY,
    "run-together names": "unit_name,Item,QtyOnHand,qty_used,UnitOfMeasure,Timestamp\n" + BODY,
    "unit in two senses": "Company,Item,Stock,Usage,Unit,DTG\n" + BODY,
    "measures in the cells": "unit,item,on hand,used,time\nÉquipe 1,diesel,1400 gallons,310.5gal,2026-03-14 06:00\n"
    'Bravo Co,5.56,"12,000 rds",n/a,2026-03-14 18:30',
    "measures with the item": "unit,item,on hand,used,date,time\nÉquipe 1,diesel (gal),1400,310.5,14/03/2026,600\n"
    "Bravo Co,5.56 (rds),12000,-,14/03/2026,1830",
    "a row to a measure": "unit,item,measure,qty,uom,time\nÉquipe 1,diesel,on_hand,1400,gal,2026-03-14 06:00\n"
    "Équipe 1,diesel,Used,310.5,gal,2026-03-14 06:00\nBravo Co,5.56,on hand,12000,rounds,2026-03-14 18:30",
    "a column to an item": "unit,time,diesel on hand (gal),diesel used (gal),5.56 on hand (rds)\n"
    "Équipe 1,2026-03-14 06:00,1400,310.5,\nBravo Co,2026-03-14 18:30,,,12000",
    "items above measures": "Unit,Time,diesel (gal),,5.56 (rds)\n,,On hand,Used,On hand\n"
    "Équipe 1,2026-03-14 06:00,1400,310.5,\nBravo Co,2026-03-14 18:30,,,12000",
    "a table to a unit": "LOGSTAT 14 March 2026\nUnit:,Équipe 1\nitem,on hand,used,uom,time\n"
    "diesel,1400,310.5,gal,0600\n\nBravo Co\n5.56,12000,,rounds,1830",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(read, content):
    sheet = read(content)
    assert sheet.lines == LINES
    assert sheet.times == ["2026-03-14 06:00", "2026-03-14 06:00", "2026-03-14 18:30"]
    assert [fields["supply_class"] for fields in sheet.fields] == ["III", "III", "V"]


def test_a_table_is_known_by_its_contents(read):
    assert read(SAVED["UTF-16"], "unicode.txt").lines == LINES


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("12000", "lots", "row 3: column 'on hand': 'lots' is not a number"),
        ("12000", "#REF!", "row 3.*spreadsheet error"),
        ("12000", "-5", "row 3.*negative"),
        ("12000", "inf", "row 3"),
        ("12000", "10-12", "row 3"),
        ("12000", '"1,20,0"', "row 3.*not a number"),
        ("12000", "1e20", "row 3"),
        ("12000", "12,000", "row 3: it has more cells than the header"),
        ("rounds", "tons", "row 3.*'tons' is not a unit of measure"),
        ("5.56", "-", "row 3.*names no item"),
        ("2026-03-14 18:30", "2026-02-30 18:30", "row 3.*not a date"),
        ("2026-03-14 18:30", "teatime", "row 3: 'teatime' is not a date or time"),
        ("Bravo Co", '"Bravo Co', "row 3: a quotation mark"),
        ("used", "in stock", "'on hand' and 'in stock' mean the same"),
        ("unit,", "who,", "row 2: it names no unit.*--unit; row 3"),
        ("item", "thing", "no header.*row 1 has 'unit', 'thing'"),
        ("on hand", "on hand (l)", "row 2.*the header says l, but the row says gal"),
        (BODY, "", "no row with an amount"),
        (CLEAN, " \n", "it is empty"),
    ],
)
def test_a_fault_is_named_with_its_row(read, old, new, cause):
    with pytest.raises(UnusableFile, match=cause):
        read(CLEAN.replace(old, new))


def test_a_number_that_could_be_two_waits_for_its_decimal_mark(read):
    sheet = "unit;item;on hand\nAlpha;diesel;1.400\n"
    with pytest.raises(UnusableFile, match=r"row 2.*1\.4 or 1400.*--decimal"):
        read(sheet)
    assert read(sheet, decimal="comma").fields[0]["quantity"] == 1400
    assert read(sheet, decimal="point").fields[0]["quantity"] == 1.4
    assert read(sheet + "Alpha;water;2.5").fields[0]["quantity"] == 1.4
    with pytest.raises(UnusableFile, match="ambiguous"):
        read(sheet + "Alpha;water;2.5\nAlpha;oil;2,5")


def test_levels_periods_and_colours(read):
    sheet = read(
        "Unit,Class,Item,On hand,% on hand,DOS,Used last 24h,Required,UoM,Status,Remarks\n"
        "Alpha,CL III,F-76,2,45%,3,0.5,0,m³,A,two tankers\nAlpha,8,,,,,,,,Red,\nAlpha,,oil,6,,,,4,drums,,\n"
    )
    assert sheet.lines == [
        "Alpha: F-76 2,000 l, 45%, amber on hand",
        "Alpha: F-76 3 days on hand",
        "Alpha: F-76 500 l used in 24 hours",
        "Alpha: class VIII red on hand",
        "Alpha: oil 6 each on hand",
        "Alpha: oil 4 each requested",
    ]
    assert [sheet.fields[0]["remarks"], sheet.fields[-1]["remarks"]] == ["two tankers", "counted in drums"]
    with pytest.raises(UnusableFile, match=r"0\.45% or 45%"):
        read("unit,item,percent\nAlpha,water,0.45")


def test_a_row_of_measures_below_the_header(read):
    sheet = read("unit,item,on hand,used\n,,(gal),gal/day\nAlpha,diesel,900,120")
    assert sheet.lines == ["Alpha: diesel 900 gal on hand", "Alpha: diesel 120 gal used in 24 hours"]


def test_an_item_that_the_vocabulary_lacks_can_head_a_group(read):
    sheet = read("Unit,Water,,Chlorine,\n,On hand,Used,On hand,Used\nAlpha,900,120,8,1")
    assert sheet.lines[2:] == ["Alpha: Chlorine 8 on hand", "Alpha: Chlorine 1 used"]


@pytest.mark.parametrize(
    "header", ["unit,item,on hand,Previous on hand,Received by", ",,Today,Forecast,\nunit,item,on hand,used,on hand"]
)
def test_columns_that_only_sound_right_are_passed_over_aloud(read, header):
    sheet = read(f"{header}\nAlpha,diesel,900,1200,7")
    assert sheet.lines == ["Alpha: diesel 900 on hand"]
    assert "not understood" in sheet.notes


def test_a_unit_written_once_covers_its_rows_and_says_so(read):
    sheet = read("unit,item,on hand\nAlpha,diesel,900\n,water,300\nBravo,diesel,500")
    assert [fields["unit"] for fields in sheet.fields] == ["Alpha", "Alpha", "Bravo"]
    assert "empty unit is taken from the row above: row 3" in sheet.notes
    assert [bool(entry.warnings) for entry in sheet.entries] == [False, True, False]


def test_a_gap_in_a_column_that_repeats_its_values_is_a_fault(read):
    sheet = "unit,item,on hand\nAlpha,diesel,900\nAlpha,water,300\n,diesel,500"
    with pytest.raises(UnusableFile, match="row 4: it names no unit"):
        read(sheet)
    assert read(sheet, unit="Bravo").fields[2]["unit"] == "Bravo"


def test_totals_with_no_label_are_not_taken_for_the_unit_above(read):
    with pytest.raises(UnusableFile, match="row 4"):
        read("unit,diesel,water\nAlpha,900,300\nBravo,100,200\n,1000,500")


def test_a_sheet_of_messages_is_a_log(read):
    log = read(
        'Date,Time,From,To,Message\n14 Mar 2026,2350,Viper 6,Base,"Line 1: here\nLine 2: 38.25"\n,0010,Mule 3,,ok'
    )
    assert log.messages == [("Viper 6", "Line 1: here\nLine 2: 38.25"), ("Mule 3", "ok")]
    assert log.times == ["2026-03-14 23:50", "2026-03-15 00:10"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\xd0\xcf\x11\xe0\xa1\xb1", "xls"), (b"%PDF-1.7", "PDF"), (bytes(range(256)), "not a text"), ("<html>", "HTML")],
)
def test_other_kinds_of_file_are_named(read, content, cause):
    with pytest.raises(UnusableFile, match=cause):
        read(content, "report")

from datetime import date, datetime, time

import pytest

from beacon.core.errors import UnusableFile
from tests.field.files.workbooks import book, saved


def test_cells_read_as_they_are_shown(read):
    workbook = book(
        ["LOGSTAT"],
        [],
        ["Unit", "Item", "On hand", "% on hand", "Date", "Time"],
        ["Alpha Co", 5.56, 1.125, 0.45, date(2026, 3, 14), time(6, 30)],
        ["Alpha Co", "diesel", 1400, 1, datetime.fromisoformat("2026-03-14"), 1830],
        [None, "water", "300 l", None, datetime.fromisoformat("2026-03-14 19:59:59.900"), None],
    )
    sheet = workbook.active
    sheet["D4"].number_format = sheet["D5"].number_format = "0%"
    sheet["C5"].number_format = '#,##0 "gal"'
    sheet.merge_cells("A1:F1")
    sheet.merge_cells("A5:A6")
    found = read(saved(workbook), "logstat.xlsx")
    assert found.lines == [
        "Alpha Co: 5.56 1.125, 45% on hand",
        "Alpha Co: diesel 1,400 gal, 100% on hand",
        "Alpha Co: water 300 l on hand",
    ]
    assert found.times == ["2026-03-14 06:30", "2026-03-14 18:30", "2026-03-14 20:00"]


def test_a_merged_header_of_two_rows(read):
    workbook = book(["Unit", "Diesel (gal)", None], [None, "On hand", "Used"], ["Alpha Co", 900, 120])
    workbook.active.merge_cells("A1:A2")
    workbook.active.merge_cells("B1:C1")
    assert read(saved(workbook)).lines == ["Alpha Co: Diesel 900 gal on hand", "Alpha Co: Diesel 120 gal used"]


def test_a_formula_counts_by_its_result_and_is_refused_without_one(read):
    workbook = book(["unit", "item", "on hand", "used"], ["Alpha", "diesel", "=1000-D2", 100])
    assert read(saved(workbook, b"</f><v />", b"</f><v>900</v>")).lines[0] == "Alpha: diesel 900 on hand"
    with pytest.raises(UnusableFile, match=r"row 2.*formula"):
        read(saved(workbook))


def test_every_visible_sheet_is_read_and_may_be_named_after_its_unit(read):
    workbook = book(["How to fill this in"])
    for name, litres in (("Alpha Co", 900), ("Bravo Co", 400), ("Old Co", 1)):
        sheet = workbook.create_sheet(name)
        sheet.append(["Item", "On hand (l)"])
        sheet.append(["water", litres])
    sheet.sheet_state = "hidden"
    found = read(saved(workbook))
    assert found.lines == ["Alpha Co: water 900 l on hand", "Bravo Co: water 400 l on hand"]
    assert found.entries[1].where == "sheet 'Bravo Co', row 2"
    assert "'Old Co'" in found.notes
    assert "'Sheet'" in found.notes


def test_a_wrong_declared_size_loses_no_row(read):
    workbook = book(["unit", "item", "used"], ["Alpha", "water", 1], ["Bravo", "water", 2])
    assert len(read(saved(workbook, b'"A1:C3"', b'"A1:C2"')).lines) == 2

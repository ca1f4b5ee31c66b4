"""What rules read without the tagger: numbers, times, positions, letter codes and layout."""

import pytest

from beacon.field.reader.layout import lay_out
from beacon.field.reader.lines import line_numbers
from beacon.field.reader.nine_line import decode
from beacon.field.reader.numerals import frequency, number
from beacon.field.reader.positions import position_in
from beacon.field.reader.times import hours, time_fields
from beacon.field.reader.tokens import text_of, tokenise


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,150", 1150),
        ("5.000", 5000),
        ("1 200", 1200),
        ("1.2k", 1200),
        ("2,5", 2.5),
        ("twelve hundred", 1200),
        ("two thousand four hundred and six", 2406),
        ("a hundred and ten", 110),
        ("two fifty", 250),
        ("seven fife zero", 750),
        ("twenty-two", 22),
        ("half a dozen", 6),
        ("a couple", 2),
        ("three and a half", 3.5),
        ("3/4", 0.75),
        ("three (3)", 3),
        ("2x", 2),
        ("٣", 3),
        ("plenty", None),
    ],
)
def test_numbers(text, value):
    assert number(tokenise(text)) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [("149.075", 149.075), ("47,85", 47.85), ("4, 4, Decimal 50", 44.5), ("three eight six five", 38.65)],
)
def test_frequencies(text, value):
    assert frequency(tokenise(text)) == value


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("0645", {"time": "0645"}),
        ("3:40 pm", {"time": "1540"}),
        ("12.10 am", {"time": "0010"}),
        ("zero six forty five", {"time": "0645"}),
        ("twenty one hundred", {"time": "2100"}),
        ("ten to midnight", {"time": "2350"}),
        ("1105 local", {"time": "1105", "time_zone": "J"}),
        ("091425ZMAR26", {"time": "1425", "time_zone": "Z", "day": 9, "month": 3, "year": 2026}),
        ("121130C JUN", {"time": "1130", "time_zone": "C", "day": 12, "month": 6}),
        ("2026-03-09 14:25", {"time": "1425", "day": 9, "month": 3, "year": 2026}),
        ("2575", {}),
    ],
)
def test_times(text, fields):
    tokens = tokenise(text)
    assert time_fields(tokens, 0, len(tokens)) == fields


@pytest.mark.parametrize(
    ("text", "value"),
    [("12 hrs", 12), ("two days", 48), ("90 min", 1.5), ("1h30", 1.5), ("day and a half", 36), ("2200 to 0600", 8)],
)
def test_periods(text, value):
    assert hours(tokenise(text)) == value


def positions(text):
    return [token.position for token in lay_out(text) if token.position]


@pytest.mark.parametrize(
    ("text", "grid"),
    [
        ("at 38SMB12345678, 2 wounded", "38SMB12345678"),
        ("38s mb 1234 5678 12 wounded", "38SMB12345678"),
        ("04QEJ 97987 90670.", "4QEJ9798790670"),
        ("1-18TVP519831 2-40.20", "18TVP519831"),
        ("38 SMB 123 456", "38SMB123456"),
        ("38SMB 12 34 56 78", "38SMB12345678"),
        ("thirty eight sierra mike bravo forty four twelve sixty seven ninety time thirteen twenty", "38SMB44126790"),
        ("line one one one sierra november victor three four five two one eight seven niner line two", "11SNV34521879"),
        ("line one five quebec kilo bravo two seven four eight zero three", "5QKB274803"),
        ("tree fower uniform echo echo seven zero double two five one six eight tree patients", "34UEE70225168"),
        ("one five romeo victor quebec one to three for five six seven eight twelve armed men", "15RVQ12345678"),
        ("15 Romeo Victor Quebec 81 26 4 377 time", "15RVQ81264377"),
        ("3-8- Sierra, Mike, Bravo, 1-2-3-4-5-6-7-8-2, wounded", "38SMB12345678"),
        ("38 Sierra Mike Bravo 456789er", "38SMB456789"),
        ("two one november uniform hotel two six fower eight nine or seven one fife", "21NUH26489715"),
    ],
)
def test_full_grids(text, grid):
    assert [position.fields for position in positions(text)] == [(("grid", grid),)]


@pytest.mark.parametrize(
    "text",
    [
        "10TFS 8412 771",
        "38SMB 123 45678",
        "38S AB 4410 6725",
        "38SMB1234567",
        "three eight sierra mike bravo one two three four five six seven over",
    ],
)
def test_a_grid_that_cannot_be_right_gives_only_a_warning(text):
    (position,) = positions(text)
    assert not position.fields
    assert "cannot be right" in position.warning


@pytest.mark.parametrize("text", ["25 DEC 2026 1430", "13SEP26 1400", "40 gal 1200 left", "3 x BA 5590", "2S 1W"])
def test_dates_and_amounts_are_no_positions(text):
    assert positions(text) == []


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("MB 1234 5678", {"partial_grid": "MB12345678"}),
        ("TRE-5-9-R, FOUR-2-0", {"partial_grid": "359420"}),
        ("victor charlie six six two five niner fower", {"partial_grid": "VC662594"}),
        ("39.1178 N, 106.4453 W", {"lat": 39.1178, "lon": -106.4453}),
        ("-22.6050, 150.3250", {"lat": -22.605, "lon": 150.325}),
        ("22°36'18\"S 150°19'30\"E", {"lat": -22.605, "lon": 150.325}),
        ("N 33 16.5 E 035 24.0", {"lat": 33.275, "lon": 35.4}),
        ("3430N 11815W", {"lat": 34.5, "lon": -118.25}),
        ("thirty point four four north ninety one point one eight west", {"lat": 30.44, "lon": -91.18}),
        ("95.1234 N 20.1234 E", {}),
    ],
)
def test_other_positions(text, fields):
    tokens = lay_out(text)
    assert dict(position_in(tokens, 0, len(tokens)).fields) == fields


@pytest.mark.parametrize(
    ("line", "text", "lettering", "codes"),
    [
        ("line3", "2A, 1C", "us", [("urgent", 2), ("priority", 1)]),
        ("line3", "2A, 1C", "nato", [("urgent", 2), ("routine", 1)]),
        ("line3", "B-1 break 3xD", "us", [("urgent_surgical", 1), ("routine", 3)]),
        ("line3", "three charlie to echo", "us", [("priority", 3), ("convenience", 2)]),
        ("line5", "lima four alpha seven", "us", [("litter", 4), ("ambulatory", 7)]),
        ("line5", "A2 B1", "us", [("litter", 2), ("ambulatory", 1)]),
        ("line6", "x-ray", "us", [("escort_required", None)]),
    ],
)
def test_letter_codes(line, text, lettering, codes):
    assert decode(line, tokenise(text), lettering) == (codes, [])


def test_a_letter_that_the_card_lacks_is_reported():
    assert decode("line3", tokenise("1D"), "nato") == ([], ["D"])


def test_cells_repeat_their_headings():
    tokens = lay_out("| Item | Used | On hand |\n|---|---|---|\n| JP-8 | 1400 | 3600 |\n| Water |  | 90 |")
    assert text_of(tokens) == "Item JP-8 Used 1400 On hand 3600 Item Water On hand 90"


def test_the_litter_code_does_not_start_a_line():
    tokens = lay_out("L4 A L5 L2 A1 L6 N")
    assert [-line for line in line_numbers(tokens) if line < 0] == [4, 5, 6]


@pytest.mark.parametrize(
    "text", ["1-35TPK18651307 2-40.15 3-1C 4-A 5-1L 6-N", "[14:07] Pike 2: 1. x\n[14:07] Pike 2: 2. x\n3) 4) 5) 6) x"]
)
def test_bare_line_numbers(text):
    tokens = lay_out(text)
    assert [-line for line in line_numbers(tokens) if line < 0] == [1, 2, 3, 4, 5, 6]


def test_prose_with_commas_is_no_table():
    text = "Bravo unit, two wounded, urgent\n-----\nno enemy, smoke, over"
    assert [token.raw for token in lay_out(text)] == [token.raw for token in tokenise(text)]

import pytest

from beacon.core.errors import InvalidInput, UnusableFile


def sheet(*times, header="time"):
    return f"unit;item;on hand;{header}\n" + "".join(f"Alpha;diesel;{n};{time}\n" for n, time in enumerate(times))


@pytest.mark.parametrize(
    "written",
    [
        *("2026-03-14T18:30", "2026-03-14 18:30:00.250", "2026/03/14 1830", "20260314T163000Z", "14.03.2026 18:30"),
        *("14/3/26 18h30", "3/14/2026 6:30 PM", "3/14/26, 6:30\u202fp.m.", "14-Mar-26 18:30", "14 March 2026 1830 hrs"),
        *("Sat, 14 Mar 2026 18:30:00", "March 14th, 2026 at 6:30pm", "14 Mar 1830", "Mar 14 18:30", "18:30 14/03/2026"),
        *("141830JMAR26", "14 1830L MAR 26", "14MAR26 1830", "46095.7708333", "46095,7708333", "2026-03-14 18:30 EET"),
        *("141630ZMAR26", "141630Z MAR 2026", "141930CMAR26", "141630Z", "2026-03-14T16:30:00Z", "1773505800"),
        *("2026-03-14T22:00+05:30", "2026-03-14 11:30 -0500", "2026-03-14 16:30 UTC", "14 Mar 2026 19:30 GMT+3"),
        "14.03.2026 18.30",
    ],
)
def test_spellings_of_one_instant(read, written):
    assert read(sheet(written), zone="Europe/Riga").times == ["2026-03-14 16:30"]


def test_twelve_oclock_and_the_end_of_the_day(read):
    times = read(sheet("14 Mar 2026 12:05 AM", "14 Mar 2026 12:05 PM", "14 Mar 2026 2400")).times
    assert times == ["2026-03-14 00:05", "2026-03-14 12:05", "2026-03-15 00:00"]


def test_a_header_can_name_the_zone(read):
    assert read(sheet("2026-03-14 16:30", header="Time (Z)"), zone="Europe/Riga").times == ["2026-03-14 16:30"]


def test_another_zones_short_name_is_not_guessed(read):
    with pytest.raises(UnusableFile, match="row 2"):
        read(sheet("2026-03-14 16:30 CST"))


def test_a_date_that_could_be_two_is_refused_until_its_order_is_given(read):
    with pytest.raises(UnusableFile, match=r"row 2.*03 February or 02 March.*--date-order"):
        read(sheet("03/02/2026"))
    assert read(sheet("03/02/2026"), date_order="dmy").times == ["2026-02-03 00:00"]
    assert read(sheet("03/02/2026"), date_order="mdy").times == ["2026-03-02 00:00"]
    assert read(sheet("26/02/03"), date_order="ymd").times == ["2026-02-03 00:00"]
    assert read(sheet("03/03/2026")).times == ["2026-03-03 00:00"]


def test_one_plain_date_settles_the_others(read):
    assert read(sheet("03/02/2026", "14/02/2026")).times[0] == "2026-02-03 00:00"
    assert read(sheet("03/02/2026", "02/14/2026")).times[1] == "2026-03-02 00:00"
    with pytest.raises(UnusableFile, match=r"row 2.*ambiguous"):
        read(sheet("03/02/2026", "14/02/2026", "02/14/2026"))
    with pytest.raises(UnusableFile, match=r"row 2.*order mdy"):
        read(sheet("14/02/2026"), date_order="mdy")


def test_clock_times_run_on_past_midnight_but_not_for_a_late_entry(read):
    times = read(sheet("2200", "0005", "2358", "0600"), date="2026-03-14").times
    assert times == ["2026-03-14 22:00", "2026-03-14 23:58", "2026-03-15 00:05", "2026-03-15 06:00"]


def test_each_unit_of_a_sheet_starts_the_day_anew(read):
    rows = "unit,item,on hand,time\nA,diesel,9,0600\nA,diesel,8,1800\nB,diesel,7,0600"
    assert read(rows, date="14 Mar 2026").times == ["2026-03-14 06:00", "2026-03-14 06:00", "2026-03-14 18:00"]


def test_times_with_no_date_end_before_now_and_say_so(read):
    found = read(sheet("0600", "1800"))
    assert found.times == ["2026-03-19 06:00", "2026-03-19 18:00"]
    assert "--date" in found.notes


def test_a_title_or_the_option_dates_rows_that_have_no_time(read):
    rows = "unit,item,on hand\nAlpha,diesel,900"
    assert read(rows).times == ["2026-03-20 12:00"]
    assert read(rows, date="2026-03-14 06:00").times == ["2026-03-14 06:00"]
    assert read("LOGSTAT as of 140600ZMAR26\nPrinted 15 Mar 2026\n" + rows).times == ["2026-03-14 06:00"]
    assert read("Date:,14 Mar 2026\nTime:,0600\n" + rows).times == ["2026-03-14 06:00"]
    with pytest.raises(InvalidInput, match="--date"):
        read(rows, date="whenever")


def test_a_date_in_the_future_is_pointed_out(read):
    assert "future: row 2" in read(sheet("2062-03-14")).notes

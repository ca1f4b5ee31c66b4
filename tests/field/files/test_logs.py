import json

import pytest

from beacon.core.errors import UnusableFile

FIRST, SECOND = "fuel is at 40%", "IED found at 38SMB12345678"
LAYOUTS = {
    "plain": "2026-03-14 23:50 Viper 6: {}\n2026-03-15 00:10 Mule 3: {}",
    "date-time groups": "142350ZMAR26 Viper 6 - {}\n150010ZMAR26 Mule 3 - {}",
    "a title with the date": "RADIO LOG, Bravo net, 14 Mar 2026\n==========\n2350 Viper 6: {}\n0010 Mule 3: {}",
    "day headings": "14 March 2026\n23:50 Viper 6 to Base: {}\n\n--- Sun 15 Mar 2026 ---\n00:10 Mule 3 > Base: {}",
    "columns": "Date: 2026-03-14\n2350Z | Viper 6 | {}\n0010Z | Mule 3 | {}",
    "WhatsApp on Android": "14/03/2026, 23:49 - Messages and calls are end-to-end encrypted.\n"
    "14/03/2026, 23:50 - Viper 6: {}\n15/03/2026, 00:05 - Mule 3: <Media omitted>\n15/03/2026, 00:10 - Mule 3: {}",
    "WhatsApp on iOS": "\u200e[3/14/26, 11:50:00\u202fPM] Viper 6: {}\r\n[3/15/26, 12:10:00\u202fAM] ~ Mule 3: {}",
    "IRC": "--- Log opened Sat Mar 14 23:00:00 2026\n23:45 -!- mule has joined #ops\n23:50 <@Viper 6> {}\n"
    "--- Day changed Sun Mar 15 2026\n00:10 < Mule 3> {}",
    "tabs": "2026-03-14 23:50:00\tViper 6\t{}\n2026-03-15 00:10:00\tMule 3\t{}",
    "Telegram": "Viper 6, [14.03.2026 23:50]\n{}\n\nMule 3, [15.03.2026 00:10]\n{}",
    "copied from a chat window": "March 14, 2026\nViper 6  11:50 PM\n{}\nMule 3  12:10 AM\n{}",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts_give_the_same_messages(read, layout):
    log = read(layout.format(FIRST, SECOND), "log.txt")
    assert log.messages == [("Viper 6", FIRST), ("Mule 3", SECOND)]
    assert log.times == ["2026-03-14 23:50", "2026-03-15 00:10"]


NINE_LINE = "Dustoff, this is Viper 6\nLine 1: 38S MB 1234 5678\nLine 2: 38.25\nLine 3: 1A"
LOGSTAT = "LOGSTAT Alpha Co\ndiesel 1400 gal\n1200 rounds 5.56\nwater 300 gal"
SALUTE = "SALUTE from Kestrel 1\nSize: 6\nActivity: digging\nTime: 10:42"
WRAPPED = "Bravo Co has two wounded at the\ncrossroads, both urgent."


@pytest.mark.parametrize(
    ("messages", "between"),
    [
        ([FIRST, SECOND, "1400 gal diesel received", "Contact: small arms fire"], "\n"),
        ([FIRST, NINE_LINE, SECOND, LOGSTAT, "Bravo Co has 300 gal of water", SALUTE], "\n"),
        ([NINE_LINE.partition("\n")[2]] * 2, "\n"),
        ([WRAPPED, NINE_LINE.replace("\n", "\n\n"), LOGSTAT, FIRST], "\n\n"),
        (["1. Bravo Co has 300 gal of water left", "2. Alpha Co has 900 gal of diesel left"], "\n"),
    ],
)
def test_a_log_with_no_times_divides_by_line_or_paragraph(read, messages, between):
    assert [text for _, text in read(between.join(messages), "log.txt").messages] == [
        text.replace("\n\n", "\n") for text in messages
    ]


def test_a_stray_blank_line_does_not_join_a_list(read):
    log = "Alpha Co is out of water\nBravo Co is out of fuel\n\nViper 6: radio check\nMule 3 is at the bridge"
    assert len(read(log, "log.txt").entries) == 4


def test_the_division_can_be_given(read):
    log = f"{WRAPPED}\n\n{FIRST}"
    assert "--split lines" in read(log, "log.txt").notes
    assert len(read(log, "log.txt", split="lines").entries) == 3
    assert len(read(f"{FIRST}\n{SECOND}", "log.txt", split="paragraphs").entries) == 1


def test_lines_after_a_time_belong_to_it(read):
    log = read(f"0600 {NINE_LINE}\n0610 Anvil 6: {LOGSTAT}\nMule 3: {FIRST}", "log.txt", date="2026-03-14")
    assert log.messages == [(None, NINE_LINE), ("Anvil 6", LOGSTAT), ("Mule 3", FIRST)]
    assert log.times == ["2026-03-14 06:00", "2026-03-14 06:10", "2026-03-14 06:10"]


def test_a_chat_message_keeps_all_its_lines(read):
    body = "two things\n0900 convoy leaves\n\nBravo Co: needs water"
    log = read(f"14/03/2026, 06:00 - Ana María: {body}\n14/03/2026, 06:05 - +371 2000 0000: ok", "chat.txt")
    assert log.messages == [("Ana María", body.replace("\n\n", "\n")), ("+371 2000 0000", "ok")]


def test_a_label_is_not_a_sender(read):
    texts = ["MEDEVAC: 2 wounded", "Alpha Co on hand: diesel 40 gal", "JP-8: 300 gal", "Checkpoint 4: all quiet"]
    log = read("\n".join(f"06:0{n} {text}" for n, text in enumerate(texts)), "log.txt", unit="Base")
    assert log.messages == [("Base", text) for text in texts]


def test_a_log_that_runs_from_newest_to_oldest(read):
    log = read("0020 three\n2340 two\n2200 one", "log.txt", date="2026-03-14")
    assert log.times == ["2026-03-14 22:00", "2026-03-14 23:40", "2026-03-15 00:20"]


def test_a_line_that_is_too_long_is_named(read):
    with pytest.raises(UnusableFile, match=r"line 2.*20,000"):
        read("fine\n" + "word " * 5000, "log.txt")


OBJECTS = [
    {"text": FIRST, "sender": "Viper 6", "at": "2026-03-14T23:50:00Z", "id": 1},
    {"message": SECOND, "from": "Mule 3", "timestamp": 1773533400},
]


@pytest.mark.parametrize("content", ["\n\n".join(map(json.dumps, OBJECTS)), json.dumps(OBJECTS, indent=2)])
def test_json_lines(read, content):
    log = read(content, "log")
    assert log.messages == [("Viper 6", FIRST), ("Mule 3", SECOND)]
    assert log.times == ["2026-03-14 23:50", "2026-03-15 00:10"]


def test_json_rows_are_a_sheet(read):
    rows = '{"unit": "Alpha", "item": "diesel", "on_hand": 1.125}\n{"unit": "Bravo", "item": "water", "used": 4}'
    assert read(rows, "rows.jsonl").lines == ["Alpha: diesel 1.125 on hand", "Bravo: water 4 used"]


@pytest.mark.parametrize(
    "line", ['{"text": "cut off', "7", '{"text": null}', '{"text": "a", "at": "soon"}', "[" * 9999]
)
def test_a_bad_line_of_json_is_named(read, line):
    with pytest.raises(UnusableFile, match="line 2"):
        read(f'{{"text": "fine"}}\n{line}', "log.jsonl")


def test_a_report_is_not_taken_for_a_title_or_a_date(read):
    texts = ["Log truck broken down at the ford", "10 may need evacuation", "IED found", "route is blocked"]
    log = read("\n".join(texts).replace("IED", "1430 IED"), "log.txt")
    assert {text for _, text in log.messages} == set(texts)


def test_a_zones_short_name_counts_only_if_it_is_the_nodes(read):
    line = "2026-01-14 06:20 EST Viper 6: out of water"
    assert read(line, "log.txt", zone="America/New_York").times == ["2026-01-14 11:20"]
    with pytest.raises(UnusableFile, match=r"line 1.*BEACON_TIMEZONE"):
        read(line, "log.txt")

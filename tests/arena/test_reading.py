import json

import pytest

from beacon.arena import ArenaSettings
from beacon.arena.reading import read_file
from beacon.arena.validation import read_label
from beacon.core.errors import UnusableFile

DIARY = """\
---
date: 2025-01-02
---
Slept late.

# Notes (Friday, 7 March 2025)

I saw Dr. Lee at 9.30 a.m. and she said that the scan, which I had been dreading since
Christmas, was **clear**. Was I relieved? I told [Sam](http://example.org) that 2 < 3.

- [x] paid the rent
- rang Mum

```
not a fact.
```

Interviewer: And then you left.
A: I moved to Porto.

2025-04-01: Quit my job.
"""


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_file(tmp_path / name, ArenaSettings.load(), **options).observations

    return read


def dated(observations):
    return [(str(each.timestamp.date()), each.content) for each in observations]


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_markdown_becomes_dated_sentences(read, encoding, ending):
    scan = (
        "I saw Dr. Lee at 9.30 a.m. and she said that the scan, which I had been dreading since Christmas, was clear."
    )
    assert dated(read("diary.md", DIARY.replace("\n", ending), encoding)) == [
        ("2025-01-02", "Slept late."),
        *(
            ("2025-03-07", it)
            for it in (scan, "I told Sam that 2 < 3.", "paid the rent", "rang Mum", "I moved to Porto.")
        ),
        ("2025-04-01", "Quit my job."),
    ]


def test_plain_text_with_a_fact_to_each_line(read):
    lines = ["Has lived alone in a rented flat above the old bakery for ten years", "Likes *tea*", "owns a bike"]
    assert dated(read("2024-05-06.txt", "\n".join(lines))) == [("2024-05-06", line) for line in lines]


def test_a_long_sentence_loses_no_word(read):
    text = ", ".join(f"then I did thing {number}" for number in range(60)) + "."
    assert " ".join(each.content for each in read("long.txt", text)) == text


@pytest.mark.parametrize(
    "text",
    [
        'date,Context,Tendency,Position,Observation\n2025-03-04,Work,Status,con,"Lost, again"\n',
        "Diary\n\nDate;Context;Drive;Stance ; Text\n\n04.03.2025 ; work ; status ; against ; Lost, again\n;;;;\n",
        "sep=\t\nlabel\tcontent\tcontext\ttimestamp\nstatus:con\tLost, again\twork\t45720\n",
        'when,area,label,note\n"Mar 4, 2025 7:15 pm",work,status:con,Lost, again\n',
    ],
)
def test_tables_as_people_save_them(read, text):
    (row,) = read("rows.csv", text)
    assert (*dated([row])[0], row.context, row.label) == ("2025-03-04", "Lost, again", "work", "status:con")


def test_a_table_without_the_usual_headings(read):
    assert [each.content for each in read("a.csv", "Ran, then swam\nSlept\n")] == ["Ran, then swam", "Slept"]
    assert [each.content for each in read("a.csv", "id,What happened\n1,Ran\n", column="what happened")] == ["Ran"]


def test_day_and_month_are_never_guessed(read):
    text = "date,text\n01/02/2025,Ran\n"
    with pytest.raises(UnusableFile, match="--dates dmy"):
        read("a.csv", text)
    assert dated(read("a.csv", text, dates="dmy"))[0][0] == "2025-02-01"
    assert dated(read("a.csv", text + "01/13/2025,Swam\n"))[0][0] == "2025-01-02"


def test_json_as_a_list_or_as_a_store(read):
    entry = {"id": "7", "content": "Saves", "source_id": "talk", "timestamp": "2025-01-02T03:04:05", "embedding": None}
    (first,) = read("a.json", json.dumps({"source": "x", "count": 1, "observations": [entry]}))
    assert (first.id, first.source_id, first.timestamp.day) == ("7", "talk", 2)
    assert [each.source_id for each in read("a.json", json.dumps(["Ran", entry]))] == ["a.json", "talk"]
    assert [each.label for each in read("a.jsonl", '"Ran"\n\n{"content": "Won", "tendency": "status"}')] == [
        None,
        "status",
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", " \n", "is empty"),
        ("a.txt", "\0\1\2\0\0\3\0\0", "not a text file"),
        ("a.pdf", "%PDF-1.7", "not plain text"),
        ("a.md", "# Title\nWhy?\n", "holds no observations"),
        ("a.csv", "date,text\n", "holds no observations"),
        ("a.csv", "id,what\n1,Ran\n", "--column"),
        ("a.csv", 'date,text\n2025-01-01,"Ran\n2025-01-02,Swam\n', "row 2: a quotation mark"),
        ("a.csv", "text,context\nRan, then swam,home\n", "row 2 has more cells"),
        ("a.csv", "date,text\n2025-02-30,Ran\n", "row 2: '2025-02-30' is not a date"),
        ("a.json", '{"observations": [', "not valid JSON"),
        ("a.json", '{"notes": []}', "should be a list"),
        ("a.json", '["Ran", {"content": ""}]', "observation 2: content"),
    ],
)
def test_a_bad_file_says_why(read, name, text, cause):
    with pytest.raises(UnusableFile, match=cause):
        read(name, text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "text,label,position\nLost,status:con,con\n"),
        ("a.json", '[{"content": "Lost", "tendency": "Status", "position": "con"}]'),
        ("a.json", '[{"content": "Lost", "label": "status", "position": "against"}]'),
        ("a.json", '[{"content": "Lost", "metadata": {"tendency": "status", "position": "con"}}]'),
    ],
)
def test_a_label_keeps_its_side(read, name, text):
    assert [each.label for each in read(name, text)] == ["status:con"]


def test_an_unknown_side_is_not_taken_for_pro(read):
    rows = read("a.csv", "text,label,position\nLost,status,negative\nFell,status:no,\nWon,status,for\n")
    assert [read_label(each.label).tendency == "status" for each in rows] == [False, False, True]

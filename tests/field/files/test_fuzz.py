"""A spoilt file is refused and adds nothing, or gives records that everything after it can use."""

import json
from datetime import date, time

import pytest
from hypothesis import given, settings

from beacon.core.errors import TooLarge, UnusableFile
from beacon.field.files.export import MEDIA_TYPES, export
from beacon.field.files.printing import as_html
from tests.field import mutations
from tests.field.files.workbooks import book, saved
from tests.support import GRID, REPORT, effort

pytestmark = [pytest.mark.fuzz, pytest.mark.timeout(effort(300, 1800))]

TEXTS = {
    "long.csv": "LOGSTAT Alpha Co\n8 Mar 2026\nitem,class,on hand,used,hours,%,uom,status,time,remarks\n"
    'diesel,III,"1,400",120.5,6,45%,gal,amber,0600,ok\ndiesel,3,900,,,30,gal,R,1800,\nTotal,,2300',
    "wide.csv": "Unit;Date;Diesel (gal);;Water;\n;;On hand;Used last 24h;DOS;Requested (t)\n"
    "Alpha Co;14/02/2026 06:00;1.400,5;300;2;1\nB Coy;15/02/2026 06:00;1100;300;1,5;0",
    "log.tsv": "time\tfrom\tmessage\n2026-03-08T06:00:00+01:00\tViper 6\tfuel is at 40%\n1772950000\tMule 3\tcheck",
    "radio.txt": f"Radio log 8 Mar 2026\n2350 Viper 6: {REPORT}\n080010Z Viper 6 - correction, 3 wounded\n\n"
    "[00:20] <mule3> LOGSTAT:\n  diesel 900 gal on hand",
    "chat.txt": "14/02/2026, 6:00 pm - Viper 6: used 40 gal diesel\nMule 3, [14.02.2026 19:00]\nRoute Iron is blocked",
}
OBJECTS = (
    [{"text": "Alpha Co has 900 gal of diesel", "sender": "Viper 6", "at": "2026-03-08T06:00Z"}],
    [{"unit": "A", "item": "water", "on_hand": n, "used": 5, "hours": 2, "uom": "t", "time": 600 + n} for n in (9, 4)],
    *(
        [{"event_uuid": "1", "kind": kind, "reported_at": "2026-03-08T06:00:00Z", "fields": {"unit": "A"} | fields}]
        for kind, fields in {
            "medevac": {
                "grid": GRID,
                "urgent": 2,
                "equipment": ["hoist"],
                "frequency": 38.25,
                "time": "0600",
                "day": 8,
            },
            "consumption": {"item": "diesel", "measure": "used", "quantity": 12.5, "hours": 6, "percent": 9},
            "event": {"type": "ied", "lat": 33.0, "lon": 44.0, "route": "Iron", "occurred_at": "2026-03-08T05:00:00Z"},
            "reroute": {"from": "A", "to": GRID, "avoid": ["B", "C"]},
        }.items()
    ),
)


def workbook():
    sheets = book(
        ["Unit", "Item", "On hand", "Used", "%", "Date", "Time"],
        ["Alpha Co", "diesel", 1400, 20.5, 0.45, date(2026, 3, 8), time(6, 30)],
        [None, "water", "300 l", None, None, date(2026, 3, 8), 1830],
    )
    sheets.active["E2"].number_format, sheets.active["C2"].number_format = "0%", '#,##0 "gal"'
    sheets.active.merge_cells("A2:A3")
    return saved(sheets)


@pytest.fixture
def node(make_node, clock):
    return make_node(clock=clock, mode="demo")


def imports(node, data, name):
    """Whether the file is taken."""
    node.log.erase()
    head = node.log.head()
    try:
        result = node.importer.add(data, name)
    except (UnusableFile, TooLarge) as error:
        refusal = str(error)
    else:
        result.model_dump_json()
        assert node.importer.add(data, name).id is None
        as_html(node.handovers.summary()).encode()
        for forecast in node.analysis.supply.forecasts():
            json.dumps(forecast.model_dump(mode="json"), allow_nan=False)
        for format in MEDIA_TYPES:
            exported = "".join(export(node.catalogue, format, exercise=False)).encode()
            if result.records and format != "geojson":
                assert node.importer.add(exported, f"export.{format}").id is None
        return True
    assert name in refusal
    assert node.log.head() == head
    return False


def test_the_samples_are_valid(node):
    files = {"a.xlsx": workbook()} | {name: text.encode() for name, text in TEXTS.items()}
    files |= {f"{number}.json": json.dumps(objects).encode() for number, objects in enumerate(OBJECTS)}
    assert [name for name, data in files.items() if not imports(node, data, name)] == []


@settings(max_examples=effort(40, 3000))
@given(mutations.DICE)
def test_logs_and_sheets(node, dice):
    name, sample = dice.choice(list(TEXTS.items()))
    imports(node, mutations.text(dice, sample).encode(dice.choice(("utf-8", "utf-16"))), name)


@settings(max_examples=effort(60, 3000))
@given(mutations.DICE)
def test_json_lines(node, dice):
    lines = "\n".join(json.dumps(mutations.tree(dice, value)) for value in dice.choice(OBJECTS))
    imports(node, (lines if dice.random() < 0.8 else mutations.text(dice, lines)).encode(), "a.jsonl")


def test_exports(node):
    imports(node, json.dumps([value for objects in OBJECTS for value in objects if "kind" in value]).encode(), "a.json")
    header, _, rows = "".join(export(node.catalogue, "csv", exercise=False)).partition("\n")

    @settings(max_examples=effort(20, 1500))
    @given(mutations.DICE)
    def spoil(dice):
        imports(node, f"{header}\n{mutations.text(dice, rows)}".encode(), "a.csv")

    spoil()


def test_workbooks(node):
    sample = workbook()

    @settings(max_examples=effort(30, 2000))
    @given(mutations.DICE)
    def spoil(dice):
        imports(node, (mutations.archive if dice.random() < 0.8 else mutations.binary)(dice, sample), "a.xlsx")

    spoil()

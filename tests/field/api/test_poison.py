"""The log is for ever, so nothing that a node accepts may make a later read fail.

Schemathesis cannot get far into `fields`, whose schema depends on `kind`. These requests are built from the forms.
"""

from itertools import count
from typing import get_args

import pytest
from fastapi.testclient import TestClient
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from beacon.field import Node
from beacon.field.analysis.thresholds import Thresholds
from beacon.field.api.app import create_app
from beacon.field.demo.script import Script
from beacon.field.forms import FORMS, Kind
from beacon.field.log.verify import verify
from tests.field.api.reads import assert_readable
from tests.support import GRID, REPORT, FakeClock, effort

one_of = st.sampled_from
NUMBERS = [0, -0.0, 5e-324, 1e-6, 2e-6, 0.5, 1, 12, 31, 100, 999, 1000, 8999, 100_000, 1e12, 84, -80, 90, -90, 180]
WORDS = ["Bravo Co", "\0", "a\0b", "\U0010ffff", "İ" * 200, "²", "the", "-", '"', "=1", "\n x", "9" * 200, "{0}", GRID]
TIMES = [
    *("1000-01-01T00:00:00Z", "1000-01-01T00:00:00+23:59", "9000-12-31T23:59:59-23:59", "1969-12-31T23:59:59"),
    *("2026-03-09T11:00:00Z", "2026-03-09T11:00:00.000001Z", "2026-03-09T11:30:00Z", "2026-03-08T11:00:00Z", None),
]
PLACES = [GRID, "1CDM41861627", "60XWU0000099999", "31NAA6602100000", "FOB Sorrel"]
BY_NAME = {
    **dict.fromkeys(("grid", "from", "to"), PLACES),
    "partial_grid": ["0000", "9999999999", "AA0000", "ZV9999"],
    "time": ["0000", "2400", "2359"],
    "time_zone": list("JMYZ"),
    "occurred_at": TIMES,
    "unit": ["Bravo Co"] * 20 + WORDS,
    "item": ["diesel"] * 20 + WORDS,
    "recommendation": [{"routes": [{"roads": [], "km": "NaN", "minutes": "inf", "geometry": {"coordinates": []}}]}, {}],
}


def values(name, schema):
    """The edges of what a field takes."""
    if name in BY_NAME:
        return BY_NAME[name]
    if "anyOf" in schema:
        return [value for choice in schema["anyOf"] for value in values(name, schema_with_bounds(choice, schema))]
    kind = schema["type"]
    if kind == "array":
        return [[value] * times for value in values(name, schema["items"]) for times in (1, 10)]
    if kind in ("integer", "number"):
        lowest, highest = schema.get("minimum", 0), schema.get("maximum", 1e12)
        return [n for n in NUMBERS if lowest <= n <= highest and (kind == "number" or n == int(n))]
    return schema.get("enum") or {"string": WORDS, "boolean": [True], "null": [None]}[kind]


def schema_with_bounds(choice, union):
    return choice | ({"maximum": union["le"]} if "le" in union else {})


def fields_of(kind):
    properties = FORMS[kind].model_json_schema()["properties"]
    pairs = one_of(list(properties)).flatmap(lambda n: st.tuples(st.just(n), one_of(values(n, properties[n]))))
    usual = {
        "medevac": {"grid": GRID, "urgent": 1},
        "consumption": {"item": "diesel", "uom": "l", "quantity": 100, "measure": "on_hand"},
        "event": {"type": "ied", "grid": GRID},
        "reroute": {"from": "FOB Sorrel", "to": GRID},
        "fires": {"grid": GRID},
    }
    return st.lists(pairs, max_size=5).map(lambda pairs: {"unit": "Bravo Co"} | usual[kind] | dict(pairs))


def request(route, **body):
    return st.tuples(st.just(route), st.fixed_dictionaries(body))


def forms(kind):
    return request("POST /records", kind=st.just(kind), fields=fields_of(kind), at=one_of(TIMES))


SUPPLY = st.fixed_dictionaries(
    {"unit": st.just("Bravo Co"), "item": st.just("diesel"), "measure": one_of(["used", "on_hand", "received"])},
    optional={
        "quantity": one_of(NUMBERS[:15]),
        "percent": one_of(NUMBERS[:10]),
        "hours": one_of(NUMBERS[2:15]),
        "uom": one_of(["l", "gal", "cases", "days"]),
    },
)
SIZE = {"item": one_of(BY_NAME["item"]), "quantity": one_of([1e-6, 1e12]), "uom": one_of(["l", "boxes"])}
TEXTS = [
    REPORT,
    "Correction, 99999 wounded",
    "Cancel medevac",
    "Bravo Co used 999999999999 gal diesel in 0.0000001 hours",
    "Bravo Co has 0.0000000001 l diesel left as of 312400M DEC 8999",
    f"IED at {GRID} at 010000Y JAN 1000",
]
REQUESTS = st.one_of(
    *map(forms, get_args(Kind)),
    *(request("PATCH /records/{}", fields=fields_of(kind)) for kind in get_args(Kind)),
    st.lists(request("POST /records", kind=st.just("consumption"), fields=SUPPLY, at=one_of(TIMES)), min_size=3),
    request("POST /agent/run", text=one_of(TEXTS), at=one_of(TIMES), sender=one_of(WORDS), id=one_of([None, *WORDS])),
    request("POST /agent/confirm/{}"),
    request("POST /records/{}/retract", reason=one_of(WORDS)),
    request("PUT /roster", name=one_of(WORDS), aliases=st.lists(one_of(WORDS), max_size=2)),
    request("PUT /supply/packs", pack=st.just("cases"), **SIZE),
    request("PUT /supply/capacities", unit=one_of(BY_NAME["unit"]), **SIZE),
    st.tuples(st.just("PATCH /thresholds"), st.dictionaries(one_of(list(Thresholds.model_fields)), one_of(NUMBERS))),
)


@pytest.mark.fuzz
def test_whatever_is_accepted_can_be_read(tmp_path, caplog):
    numbers = count()
    with Node(tmp_path / "field.db", mode="demo", clock=FakeClock(), timezone="Pacific/Kiritimati", area=GRID) as node:
        node.analysis.roads.import_geojson(Script.roads(), "valley")

        @settings(max_examples=effort(12, 400), phases=[Phase.generate])
        @given(st.lists(REQUESTS, min_size=10, max_size=25))
        def check(steps):
            node.log.erase()
            latest = "none"
            for route, body in (one for step in steps for one in (step if isinstance(step, list) else [step])):
                method, path = route.format(latest).split()
                reply = http.request(method, path, json=body)
                assert reply.status_code < 500
                latest = reply.json().get("event_uuid", latest)
                next(numbers)
            assert_readable(http)
            verdict = verify(node.log)
            assert (verdict.ok, verdict.repaired, caplog.text) == (True, 0, "")

        with TestClient(create_app(node), base_url="http://127.0.0.1") as http:
            check()
    print(next(numbers), "requests")

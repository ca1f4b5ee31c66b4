"""Each limit on a request takes the last value within it, and refuses the first beyond it by name."""

import pytest

from tests.support import GRID


def form(kind, name):
    return lambda value: ("POST", "/records", {"kind": kind, "fields": {name: value}})


def message(name):
    return lambda value: ("POST", "/agent/run", {"text": "radio check", name: value})


@pytest.mark.parametrize(
    ("request_with", "within", "beyond", "cause"),
    [
        (message("id"), "a" * 200, "a" * 201, "200"),
        (message("at"), "1000-01-01T00:00Z", "1000-01-01T00:00+01:00", "time"),
        (message("at"), "9000-12-31T23:59Z", "9000-12-31T23:59-01:00", "time"),
        (form("event", "unit"), "a" * 200, "a" * 201, "200"),
        (form("event", "grid"), GRID.ljust(200), GRID.ljust(201), "200"),
        (form("event", "remarks"), "a" * 20_000, "a" * 20_001, "20000"),
        (form("event", "count"), 100_000, 100_001, "100000"),
        (form("consumption", "quantity"), 10**12, 10**12 + 1, "1000000000000"),
        (form("consumption", "quantity"), 1e-6, 9e-7, "0.000001"),
        (form("consumption", "hours"), 1, "NaN", "hours"),
        (form("medevac", "equipment"), ["hoist"] * 10, ["hoist"] * 11, "10"),
        (form("medevac", "cbrn"), ["none"] * 10, ["none"] * 11, "10"),
        (lambda n: ("PUT", "/roster", {"name": "HQ", "aliases": [f"Viper {i}" for i in range(n)]}), 50, 51, "50"),
        (lambda n: ("GET", f"/state?limit={n}", None), 10_000, 10_001, "10000"),
        (lambda n: ("GET", f"/records?q={'a' * n}", None), 500, 501, "500"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_limit(client, node, request_with, within, beyond, cause):
    def send(value):
        method, path, body = request_with(value)
        return client.request(method, path, json=body)

    refusal = send(beyond)
    assert (refusal.status_code, cause in refusal.json()["detail"], node.log.head()) == (422, True, 0), refusal.text
    assert send(within).status_code == 200

import pytest

from tests.field.analysis.valley import supply


@pytest.fixture
def what_if(mapped, client):
    supply(mapped, 0, "used", 500, hours=10)
    supply(mapped, 0, "on_hand", 600)
    supply(mapped, 0, "requested", 1000)
    mapped.recommend_reroute(unit="Mule 3", from_="Larch", to="Pecan")
    head = mapped.log.head()
    yield lambda **assumed: client.post("/whatif", json=assumed)
    assert mapped.log.head() == head


def compared(reply, part, name):
    return [[one[name] for one in reply.json()[side][part]] for side in ("before", "after")]


def test_a_road_closes(what_if):
    reply = what_if(close=["Copper", "Route Gold"])
    (before,), (after,) = compared(reply, "routes", "routes")
    assert (before[0]["roads"], after[0]["roads"]) == (["Route Copper"], ["Route Iron"])
    assert compared(reply, "routes", "avoided")[1] == [
        [{"what": "Route Copper", "why": "assumed closed", "sources": []}]
    ]
    assert reply.json()["warnings"] == ["Route Gold is not on the map"]


def test_a_named_journey_can_be_cut_off(what_if):
    reply = what_if(close=["Mill Lane"], routes=[{"from": "Larch", "to": "The Mill"}])
    assert compared(reply, "routes", "reason") == [[None], ["no safe route: every way is closed by Mill Lane"]]


def test_use_rises_by_half(what_if, client):
    reply = what_if(use_factor=1.5, item="fuel")
    assert compared(reply, "forecasts", "hours_left") == [[12], [8]]
    assert compared(reply, "forecasts", "runs_out_at")[1] == ["2026-03-09T20:00:00Z"]
    assert client.get("/forecast").json()[0]["hours_left"] == 12


def test_the_requested_resupply_comes_twelve_hours_late(what_if):
    reply = what_if(resupply_in_hours=6, resupply_late_hours=12)
    assert compared(reply, "forecasts", "hours_left") == [[32], [12]]
    assert compared(reply, "forecasts", "hours_without") == [[0], [6]]
    assert compared(reply, "forecasts", "colour") == [["amber"], ["red"]]


@pytest.mark.parametrize("assumed", [{"use": 2}, {"use_factor": 0}, {"resupply_quantity": 5}])
def test_an_assumption_that_cannot_be_used_is_refused(what_if, assumed):
    assert what_if(**assumed).status_code == 422

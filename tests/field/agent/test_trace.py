import httpx2
import pytest

from beacon.core.models.turns import ModelError
from beacon.field import Node
from beacon.field.agent.trace import KEPT
from tests.scripted_model import calls, fails
from tests.support import GRID, REPORT, serving, sse_events


def kinds(node):
    return [step.kind for step in node.agent.trace.steps()]


def test_a_report_and_its_decision_leave_steps(node, client):
    (record,) = node.ask(REPORT).records
    node.reject(record.event_uuid, by="Okafor", reason="duplicate")
    steps = client.get("/agent/reasoning").json()
    assert [step["kind"] for step in steps] == ["OBSERVE", "TOOL", "PROPOSE", "SURFACE", "DECIDE"]
    assert (steps[1]["tool"], steps[1]["citation"]) == ("request_medevac", "FM 4-02.2, ATP 4-02.2")
    assert steps[-1]["text"] == f"request {record.short_id} rejected by Okafor: duplicate"
    assert client.get("/agent/reasoning", params={"after": steps[1]["id"]}).json() == steps[2:]
    assert client.get("/agent/reasoning", params={"after": "999.0.0", "limit": 2}).json() == steps[-2:]


@pytest.mark.parametrize(
    ("kind", "citation"),
    [("fires", "FM 3-09"), ("consumption", "FM 4-0"), ("event", "ADP 6-0"), ("reroute", "FM 3-90")],
)
def test_each_tool_cites_its_publication(node, kind, citation):
    node.enter(kind, {"unit": "Bravo Co"})
    assert node.agent.trace.steps()[0].citation == citation


def test_a_models_thinking_questions_and_usage_are_steps(server, with_model):
    wanted = ("request_medevac", {"grid": GRID, "patients": 2}), ("forecast_burndown", {"item": "fuel"})
    server.script(calls(*wanted, reasoning_content="Two casualties."))
    node = with_model()
    node.ask(REPORT)
    assert kinds(node) == ["OBSERVE", "REASONING", "REASONING", "TOOL", "PROPOSE", "QUERY", "SURFACE"]
    thinking, usage = (step.text for step in node.agent.trace.steps()[1:3])
    assert thinking == "Two casualties."
    assert usage.endswith("2 turns, 2,000 tokens in, 40 out")


def test_a_failure_surfaces_too(server, with_model):
    server.script(fails(401))
    node = with_model()
    with pytest.raises(ModelError):
        node.ask(REPORT)
    assert kinds(node) == ["OBSERVE", "SURFACE"]
    assert "401" in node.agent.trace.steps()[-1].text


def test_only_the_last_steps_are_kept(node):
    with node.log.write():
        node.report_event(type="other")
        for number in range(KEPT + 5):
            node.agent.trace.note("REASONING", str(number))
    assert [step.text for step in node.agent.trace.steps(10_000)] == [str(n) for n in range(5, KEPT + 5)]


def test_the_stream_shows_another_process_and_resumes(tmp_path):
    with serving("--db", tmp_path / "a.db") as server, Node(tmp_path / "a.db") as beside:
        url = f"{server.url}/agent/reasoning/stream"
        with httpx2.stream("GET", url, timeout=60) as response:
            (record,) = beside.ask(REPORT).records
            last = next(id for _, id, step in sse_events(response) if step["kind"] == "SURFACE")
        beside.confirm(record.event_uuid)
        with httpx2.stream("GET", url, headers={"Last-Event-ID": last}, timeout=60) as response:
            assert next(sse_events(response))[2]["kind"] == "DECIDE"

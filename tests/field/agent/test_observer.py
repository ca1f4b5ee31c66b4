import pytest

from tests.scripted_model import fails, says
from tests.support import GRID, eventually


def remarks(*insights):
    return says({"insights": list(insights)})


def of_the_model(node):
    return [insight for insight in node.insights.current() if insight.origin == "model"]


def test_a_burst_gets_one_pass_without_tools(server, with_model):
    node = with_model("auto", model_insights=True)
    node.start()
    with node.log.write():
        records = [node.report_event(unit=unit, type="drone", grid=GRID) for unit in ("Alpha Co", "Bravo Co")]
        remark = {"text": "Drones keep to one spot.", "sources": [r.short_id for r in records], "insight_uuid": "mine"}
        server.script(remarks(remark | {"severity": "critical"}))
    (insight,) = eventually(lambda: of_the_model(node))
    assert (set(insight.sources), insight.severity) == ({record.event_uuid for record in records}, "warning")
    assert insight.insight_uuid != "mine"
    assert ["tools" in request for request in server.requests] == [False]


@pytest.mark.parametrize(
    ("text", "cites"),
    [("A drone is about.", False), ("There are 777 drones.", True), ("Call for fire on the drone.", True)],
)
def test_an_unfounded_insight_is_dropped(server, with_model, clock, text, cites):
    node = with_model(clock=clock)
    record = node.report_event(type="drone", grid=GRID)
    server.script(remarks({"text": text, "sources": [record.short_id if cites else "deadbeef"]}))
    node.agent.observer.look()
    assert of_the_model(node) == []
    assert "dropped" in node.agent.trace.steps()[-1].text


@pytest.mark.parametrize("script", [[fails(400)], [says("{"), says("All is well.")]])
def test_a_failure_gives_no_insight(server, with_model, script):
    node = with_model()
    node.report_event(type="drone", grid=GRID)
    server.script(*script)
    node.agent.observer.look()
    assert of_the_model(node) == []
    assert "no model insights" in node.agent.trace.steps()[-1].text

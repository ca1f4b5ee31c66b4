import json
from pathlib import Path

import pytest

from beacon.field.eval.judge import judge
from beacon.field.eval.play import play
from beacon.field.eval.run import FIXED_SETTINGS, Evaluation
from beacon.field.eval.scenario import Scenario, load_scenarios
from tests.scripted_model import Reply, ScriptedModel, calls
from tests.support import REPORT, beacon

# Raise these when the reader improves. They leave a few messages of room, since processors round differently.
FLOOR = json.loads((Path(__file__).parent / "floor.json").read_text())


def test_the_corpus_score_has_not_dropped():
    evaluation = Evaluation()
    evaluation.scenarios = []
    tally = evaluation.run().summary["messages"]
    assert tally.total == FLOOR["total"]
    assert tally.passed >= FLOOR["passed"]
    assert tally.critical <= FLOOR["critical"]


@pytest.mark.parametrize("scenario", load_scenarios(), ids=lambda scenario: scenario.name)
def test_scenario(scenario):
    assert play(scenario, FIXED_SETTINGS).faults == []


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        ({"records": []}, "1 records, not 0"),
        ({"records": [{"fields": {"patients": 3}}]}, "patients is 2, not 3"),
        ({"records": [{"fields": {"grid": None}}]}, "grid is"),
        ({"records": [{"status": "confirmed"}]}, "status is pending"),
        ({"records": [{"proposal": {}}]}, "no proposal"),
        ({"records": [{"warning": "duplicate"}]}, "no warning"),
        ({"response": ["wilco"]}, "lacks 'wilco'"),
        ({"counts": {"triggers": 1}}, "triggers: 0, not 1"),
        ({"refused": "empty"}, "should have been refused"),
    ],
)
def test_each_kind_of_expectation_can_fail(step, fault):
    scenario = Scenario(name="wrong on purpose", category="edge", steps=[{"say": REPORT} | step])
    assert fault in play(scenario, FIXED_SETTINGS).faults[0]


def test_a_run_is_compared_with_its_baseline(tmp_path):
    path = tmp_path / "card.json"
    assert beacon("eval", "--category", "grid_bug", "--output", path).returncode == 0
    card = json.loads(path.read_text())
    passing = next(case for case in card["messages"] if not case["faults"])
    passing["faults"] = ["it failed then"]
    path.write_text(json.dumps(card))
    result = beacon("eval", "--category", "grid_bug", "--baseline", path, "--json")
    assert json.loads(result.stdout)["against_baseline"] == {"shared": 3, "broken": [], "mended": [passing["id"]]}
    assert "no category" in beacon("eval", "--category", "nonsense").stderr


def test_a_judge_grades_the_answers_that_have_a_rubric(monkeypatch):
    grade = {"type": "text", "text": json.dumps({"score": 4, "reason": "Nearly all there."})}
    usage = {"input_tokens": 90, "output_tokens": 9}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "j", "stop_reason": "end_turn"}
    evaluation = Evaluation(["showcase"])
    with ScriptedModel() as server:
        server.script(*[Reply(message | {"content": [grade], "usage": usage})] * 2)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.root)
        monkeypatch.setenv("ANTHROPIC_API_KEY", "test")
        with judge("anthropic-sdk", "the-judge") as grader:
            tally = evaluation.run(judge=grader).summary["scenarios"]
    assert (tally.mean_grade, [request["model"] for request in server.requests]) == (4, ["the-judge"] * 2)
    assert "Bison 4" in json.dumps(server.requests[1])


def test_the_model_engine_is_scored_on_what_the_model_does(monkeypatch):
    evaluation = Evaluation(["grid_bug"])
    right = {"unit": "Reef 2", "grid": "4QEJ9798790670", "patients": 1, "urgent": 1, "litter": 1}
    with ScriptedModel() as server:
        server.script(calls(("request_medevac", right)))
        monkeypatch.setenv("BEACON_BASE_URL", server.url)
        card = evaluation.run("model")
    assert [not case.faults for case in card.messages] == [True, False, False]

import json

import pytest

from beacon.arena import AgentSet, Arena, Observation
from tests.local_models import MODELS
from tests.support import beacon, free_port

PAIRS = [
    ("Cars should be banned from the town centre.", "Traffic in the centre poisons the air and kills people.", "pro"),
    ("Cars should be banned from the town centre.", "People must be free to drive to the shops in town.", "con"),
    ("The release caused the outage.", "The outage began an hour before anything was released.", "con"),
    ("The release caused the outage.", "Rolling the release back ended the outage at once. " * 30, "pro"),
]


@pytest.fixture
def pairs(tmp_path):
    lines = (json.dumps({"claim": claim, "statement": statement}) for claim, statement, _ in PAIRS)
    (tmp_path / "pairs.jsonl").write_text("\n".join(lines))
    return tmp_path / "pairs.jsonl"


@pytest.fixture
def models(monkeypatch):
    monkeypatch.setenv("BEACON_MODELS_DIR", str(MODELS))


@pytest.mark.outside
def test_stance(run, models, pairs):
    printed = [json.loads(line) for line in run("stance", "--jsonl", pairs).splitlines()]
    assert [(it["position"], it["p_pro"] > 0.5) for it in printed] == [(side, side == "pro") for *_, side in PAIRS]


@pytest.mark.outside
def test_a_debate_with_no_language_model(models):
    texts = [
        "I love spending evenings with my friends.",
        "I really love spending my evenings with friends.",
        "I have no interest in awards or in being admired.",
        "The ferry is painted blue.",
    ]
    trees, result = Arena().run_full_debate([Observation(content=text) for text in texts], AgentSet())
    first = trees.get("connection").all_nodes()[1]
    assert (result.winner, first.content, len(first.repeats)) == ("connection", texts[0], 1)
    assert result.scores["status"] < 0
    assert (
        sum(node.weight for tree in trees for node in tree.all_nodes() if node.content == texts[3]) < first.weight / 2
    )


@pytest.mark.outside
def test_a_hub_out_of_reach_is_one_clear_line(pairs, tmp_path):
    hub = {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}", "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    result = beacon("arena", "stance", "--jsonl", pairs, env=hub)
    *_, announced, failed = result.stderr.splitlines()
    assert (result.returncode, result.stdout, announced[:8]) == (1, "", "Fetching")
    assert failed.startswith("beacon: cannot fetch")

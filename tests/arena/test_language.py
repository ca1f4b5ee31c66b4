import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from beacon.arena import AgentSet, Arena, ArenaSettings, Claim, Observation, TrainConfig, Trainer
from beacon.arena.debate import hear
from beacon.arena.reading.facts import facts_in
from beacon.arena.reading.prose import Passage
from beacon.core.models.turns import ModelError
from tests.arena.planted import planted
from tests.llama import ALIAS, llama_server
from tests.scripted_model import fails, held, says
from tests.support import eventually

CLAIMS = [Claim("status", "It is all status")]


def arena_with(**settings):
    return Arena(settings=ArenaSettings.load(**settings))


def verdicts(*stakes):
    return says({"verdicts": [{"observation": number, "stakes": each} for number, each in enumerate(stakes, 1)]})


def test_a_run_asks_for_claims_once_and_each_batch_once(llm):
    observations, agents = planted(25), AgentSet()
    agents.get("status").claim = "Mine is about status"
    for _ in range(2):
        trees, _ = Trainer(TrainConfig(), arena_with(arena_batch_size=10)).train(observations, agents)
        assert len(llm.requests) == 1 + 3
    assert [trees.get(name).root_value for name in ("status", "meaning")] == [
        "Mine is about status",
        "It is all meaning",
    ]
    (stake,) = trees.get("meaning").all_nodes()[1].stakes
    assert (stake.judge, stake.reasoning) == (f"marks at {llm.url}", "marked")


def test_the_model_never_sees_a_label(llm):
    Arena().run_full_debate([Observation(content="Ran", label="sentinel", context="sentinel")], AgentSet())
    assert "sentinel" not in json.dumps(llm.requests)


def test_batches_are_under_way_together(llm):
    llm.script(*(replies := [held(verdicts([])) for _ in range(3)]))
    with ThreadPoolExecutor(1) as pool:
        hearing = pool.submit(hear, arena_with(arena_batch_size=1, arena_parallel=3), planted(3).all(), CLAIMS)
        eventually(lambda: len(llm.requests) == 3)
        for reply in replies:
            reply.gate.set()
        assert hearing.result().judgements == [{}]


@pytest.mark.parametrize(
    "bad",
    [
        says("Certainly!"),
        fails(503),
        verdicts(),
        verdicts([], []),
        verdicts([{"claim": 2, "position": "pro", "weight": 1}]),
        verdicts([{"claim": 1, "position": "pro", "weight": 7}]),
        verdicts([{"claim": 1, "position": side, "weight": 1} for side in ("pro", "con")]),
    ],
)
def test_a_bad_reply_is_asked_again(llm, bad):
    llm.script(bad)
    evidence = hear(Arena(), [Observation(content="Lost -status")], CLAIMS)
    assert (evidence.leans(0), len(llm.requests)) == ({"status": -0.4}, 2)


def test_a_model_that_keeps_failing_costs_no_finished_batch(llm):
    arena, observations = arena_with(arena_batch_size=1, arena_parallel=1), planted(2).all()
    llm.script(verdicts([]), verdicts(), verdicts(), verdicts())
    with pytest.raises(ModelError, match="no usable reply in 3 tries"):
        hear(arena, observations, CLAIMS)
    hear(arena, observations, CLAIMS)
    assert len(llm.requests) == 4 + 1


def test_a_fact_must_quote_the_text(llm):
    text = "I quit on Friday and walked home in the rain."
    true, invented = (
        {"fact": "I quit.", "quote": "i quit on friday"},
        {"fact": "I am rich.", "quote": "I won a fortune"},
    )
    llm.script(says({"facts": [invented]}), says({"facts": [true, invented]}))
    facts = facts_in([Passage(text)], "diary", ArenaSettings.load())
    assert ([each.content for each in facts.observations], facts.dropped) == (["I quit."], ["I am rich."])


@pytest.mark.outside
def test_a_real_server_takes_the_schema_and_half_a_reply_is_refused():
    """The model is far too small to judge, and has too little room to finish."""
    with llama_server() as url, pytest.raises(ModelError, match="cut off"):
        hear(arena_with(base_url=url, model=ALIAS, max_output_tokens=40), planted(5).all(), CLAIMS)

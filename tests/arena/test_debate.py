import pytest

from beacon.arena import Agent, AgentSet, Arena, Observation, ObservationStore, Tendency, by_context, compare, over_time
from beacon.arena.world import WorldModel
from beacon.core.errors import Conflict, InvalidInput, UnusableFile
from tests.arena.planted import MarkJudge


def store(*texts):
    return ObservationStore(Observation(content=text) for text in texts)


def test_observations_are_short_and_held_once():
    assert Observation(content="é " * 200).content == "é " * 91 + "é…"
    assert len(Observation(content="李" * 200).content.encode()) == 279
    observations = store("Cafe\u0301  at nine")
    assert not observations.add(Observation(content=" Café at nine\n", metadata={"tendency": "Comfort"}))
    assert [each.label for each in observations] == ["comfort"]
    with pytest.raises(ValueError, match="cannot be empty"):
        Observation(content=" \n")


def test_allocations_move_towards_each_claims_share(arena):
    agents = AgentSet.with_defaults()
    observations = store("Gave blood +meaning=0.9", "Took a nap +comfort=0.3 -status", "It rained")
    trees, result = arena.run_full_debate(observations=observations, agents=agents)
    assert (result.winner, result.total_stakes, len(result.claims)) == (Tendency.MEANING, 3, 7)
    assert result.scores[Tendency.STATUS] == -0.4
    assert agents.get(Tendency.MEANING).allocation == pytest.approx(0.1 + 0.1 * (0.75 - 0.1))
    assert result.allocation_changes["status"] == pytest.approx(-0.012)
    (objection,) = trees.get("status").root_node.con_children
    assert observations.get(objection.observation_id).content == objection.content
    assert [(stake.agent_id, stake.judge) for stake in objection.stakes] == [("comfort", "marks")]


def test_with_no_support_nothing_moves(arena):
    agents = AgentSet()
    _, result = arena.run_full_debate(store("Lost the race -status"), agents)
    assert (result.winner, agents.allocations) == (None, AgentSet().allocations)
    with pytest.raises(Conflict, match="no observations"):
        arena.run_full_debate(store(), agents)


def test_related_stakes_hang_under_each_other_and_keep_their_side(model):
    tree = model.trees.get("status")
    places = [(node.content.split()[0], node.position, side, depth) for node, side, depth in tree.root_node.walk()]
    assert places[1:] == [("Wore", "pro", "pro", 1), ("Framed", "pro", "pro", 2), ("Gave", "con", "con", 2)]
    assert tree.score == pytest.approx(0.8 + 0.8 - 0.4)
    assert (model.agents.get("status").stakes_placed, model.agents.get("status").stakes_validated) == (3, 2)


def test_near_duplicates_count_once_but_not_across_sides(arena):
    said = "Every single morning before work she polishes all her old swimming trophies"
    trees, _ = arena.run_full_debate(
        store(f"{said} +status", f"{said.upper()}! +status", f"{said} again +status", f"{said} not -status"), AgentSet()
    )
    assert sorted(len(node.repeats) for node in trees.get("status").all_nodes()[1:]) == [0, 2]
    assert trees.get("status").score == pytest.approx(0.8 - 0.4)


def test_only_what_is_new_is_judged(arena):
    observations, agents = store("One +status", "Two"), AgentSet()
    arena.run_full_debate(observations, agents, rounds=3)
    assert arena.judge.asked == 14
    again = Arena(MarkJudge())
    again.run_full_debate(observations, agents)
    assert again.judge.asked == 0
    observations.add(Observation(content="Three +play"))
    agents.add(Agent(tendency="Play", claim="Life is a game"))
    trees, _ = again.run_full_debate(observations, agents)
    assert (again.judge.asked, trees.get("play").score) == (8 + 2, 0.8)
    assert sum(agents.allocations.values()) == pytest.approx(1)


def test_rulings_outlast_a_debate_and_a_forgotten_observation_does_not(arena, model):
    wore, framed, gave = model.trees.get("status").all_nodes()[1:]
    model.overrule("status", framed.id, "struck")
    model.overrule("status", gave.id, "flipped")
    model.trees, _ = arena.run_full_debate(model.observations, model.agents)
    assert model.trees.get("status").score == pytest.approx(0.8 + 0.4)
    model.forget(wore.observation_id)
    assert b"Wore" not in model.to_json()
    assert model.trees.get("status").score == pytest.approx(0.4)


def test_rival_explanations_in_place_of_the_drives(arena, tmp_path):
    (tmp_path / "rivals.yaml").write_text("disk: The disk was full\ndeploy: {claim: The release broke it}\n")
    agents = AgentSet.load(tmp_path / "rivals.yaml")
    trees, result = arena.run_full_debate(store("Rollback fixed it +deploy -disk"), agents, rounds=50)
    assert (result.winner.value, trees.get("disk").root_value) == ("deploy", "The disk was full")
    assert agents.allocations == pytest.approx({"disk": 0.03, "deploy": 0.97})


@pytest.mark.parametrize("text", ["", "[a]", "[a, A]", "[a, b/c]", "{a: {allocation: 2}, b: x}", "a: [", "[1, 2]"])
def test_a_bad_set_of_tendencies(tmp_path, text):
    (tmp_path / "set.yaml").write_text(text)
    with pytest.raises(UnusableFile, match=r"not a set of tendencies|not valid YAML"):
        AgentSet.load(tmp_path / "set.yaml")


def test_allocations_by_context_and_over_time(model):
    def leaders(slices):
        assert all(sum(each.allocations.values()) == pytest.approx(1) for each in slices)
        return [(each.name, each.observations, max(each.allocations, key=each.allocations.get)) for each in slices]

    assert leaders(by_context(model)) == [("family", 3, "connection"), ("work", 3, "status")]
    assert leaders(over_time(model, "month"))[::2] == [("2025-01", 2, "status"), ("2025-03", 2, "connection")]
    assert [each.name for each in over_time(model, "quarter")] == ["2025-Q1"]


def test_similarity():
    def model(**shares):
        return WorldModel("m", agents=AgentSet(Agent(tendency=name, allocation=it) for name, it in shares.items()))

    assert compare(model(a=0.5, b=0.5), model(b=0.5, a=0.5)).similarity == 1
    result = compare(model(a=0.5, b=0.5), model(a=0.2, c=0.8))
    assert (result.similarity, result.allocations["c"]) == (0.2, (0, 0.8))
    assert result.cosine == pytest.approx(0.1 / (0.5 * 0.68) ** 0.5)
    with pytest.raises(InvalidInput, match="no tendency in common"):
        compare(model(a=0.5, b=0.5), WorldModel("drives"))

import asyncio
import json
import random

import pytest

from beacon.arena import (
    Agent,
    AgentSet,
    FirestoreAdapter,
    JSONAdapter,
    Node,
    Observation,
    ObservationStore,
    Stake,
    Tree,
    TreeStore,
    WorldModel,
)
from beacon.core.errors import Conflict, InvalidInput, NotFound, StorageError, UnusableFile
from tests.support import free_port

pytestmark = pytest.mark.anyio

ORIGINAL = {
    "name": "Ada",
    "created_at": "2025-01-02T03:04:05.678901",
    "updated_at": "2025-01-03T03:04:05",
    "metadata": {},
    "observations": {
        "count": 1,
        "items": [
            {"id": "o", "content": "Saves", "source_id": "s", "timestamp": "2025-01-02T03:04:05", "embedding": None}
        ],
    },
    "agents": {
        "agents": {name: {"tendency": name, "allocation": it} for name, it in (("survival", 0.7), ("status", 0.3))},
        "calibrated": True,
    },
    "trees": {
        "count": 1,
        "items": {
            "t": {
                "id": "t",
                "root_value": "Money matters",
                "description": "",
                "root_node": {
                    "id": "r",
                    "observation_id": None,
                    "position": "root",
                    "con_children": [
                        {
                            "id": "a",
                            "observation_id": "o",
                            "stakes": [{"agent_id": "status", "weight": 0.5}, {"agent_id": "survival", "weight": 0.25}],
                            "con_children": [{"id": "b", "stakes": [{"agent_id": "survival", "weight": 0.125}]}],
                        }
                    ],
                },
            }
        },
    },
}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def stand_in(monkeypatch):
    pytest.importorskip("google.cloud.firestore")
    from tests.arena.firestore import firestore

    with firestore() as (store, address):
        monkeypatch.setenv("FIRESTORE_EMULATOR_HOST", address)  # With this the library seeks no credentials.
        yield store


@pytest.fixture(params=["files", "firestore"])
def connect(request, tmp_path):
    """Each call is another client of one store."""
    if request.param == "files":
        return lambda: JSONAdapter(tmp_path / "models")
    request.getfixturevalue("stand_in")
    return lambda: FirestoreAdapter.connect("test")


async def test_a_model_comes_back_as_it_was(connect, model):
    model.overrule("status", model.trees.get("status").all_nodes()[1].id, "flipped")
    await connect().save_world_model(model)
    assert (await connect().load_world_model("Ada")).to_json() == model.to_json()


async def test_what_is_not_there(connect):
    storage = connect()
    assert await storage.load_world_model("nobody") is None
    assert not await storage.delete_world_model("nobody")
    with pytest.raises(NotFound):
        await storage.update_agents("nobody", AgentSet())
    assert await storage.list_world_models() == []


async def test_updates_change_their_part_alone(connect, model):
    storage = connect()
    await storage.save_world_model(model)
    await storage.update_observations("Ada", ObservationStore([Observation(content=it) for it in ("It rained", "New")]))
    model.agents.add(Agent(tendency="play", allocation=0.2))
    await storage.update_agents("Ada", model.agents)
    loaded = await storage.load_world_model("Ada")
    assert (len(loaded.observations), len(loaded.trees), loaded.agents.get("play").allocation) == (7, 7, 0.2)
    assert loaded.updated_at > model.updated_at


async def test_any_name_is_only_a_name(connect):
    storage, names = connect(), sorted(["..", "../up", "a/b", "__x__", "Zoë 李", "a%2Fb", "x.json"])
    for name in names:
        await storage.save_world_model(WorldModel(name))
    assert await storage.list_world_models() == names
    assert await storage.delete_world_model("a/b")
    assert await storage.list_world_models() == [name for name in names if name != "a/b"]
    with pytest.raises(InvalidInput):
        await storage.load_world_model("x" * 300)


async def test_a_failed_edit_leaves_the_model_whole(connect, model):
    storage = connect()
    await storage.save_world_model(model)

    async def fail():
        async with storage.editing("Ada") as edited:
            edited.observations.add(Observation(content="Never saved"))
            raise InvalidInput

    with pytest.raises(InvalidInput):
        await fail()
    assert (await storage.load_world_model("Ada")).to_json() == model.to_json()


async def test_no_write_is_lost_to_another(connect):
    await connect().save_world_model(WorldModel("Ada"))
    clients = [connect(), connect()]
    writes = (clients[n % 2].update_observations("Ada", [Observation(content=f"Fact {n}")]) for n in range(6))
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert all(outcome is None or isinstance(outcome, Conflict) for outcome in outcomes)
    kept = {observation.content for observation in (await connect().load_world_model("Ada")).observations}
    assert kept == {f"Fact {n}" for n, outcome in enumerate(outcomes) if outcome is None} != set()


async def test_a_model_larger_than_a_firestore_document(connect):
    storage, model = connect(), WorldModel("Ada", metadata={"noise": random.Random(0).randbytes(1_100_000).hex()})
    await storage.save_world_model(model)
    assert (await storage.load_world_model("Ada")).metadata == model.metadata


async def test_firestore_keeps_no_stale_parts(stand_in, model):
    storage = FirestoreAdapter.connect("test")
    await storage.save_world_model(model)
    await storage.save_world_model(model)
    assert len(stand_in.documents) == 2
    await storage.delete_world_model("Ada")
    assert stand_in.documents == {}


async def test_firestore_out_of_reach(stand_in, monkeypatch):
    monkeypatch.setenv("FIRESTORE_EMULATOR_HOST", f"127.0.0.1:{free_port()}")
    with pytest.raises(StorageError, match="check the project"):
        await FirestoreAdapter.connect("test").load_world_model("Ada")


def test_a_file_without_a_version_opens(tmp_path):
    path = tmp_path / "old.json"
    path.write_text(json.dumps(ORIGINAL))
    for _ in ("as it was", "as it is saved"):
        model = WorldModel.load(path)
        tree = model.trees.get("t")
        assert (tree.score, tree.depth(), tree.get_node("a").is_contested) == (-0.625, 2, True)
        assert model.agents.allocations == {"survival": 0.7, "status": 0.3}
        assert model.agents.get("survival").cues
        model.save(path)
    assert json.loads(path.read_text())["format"] == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "not a whole world model"),
        ('{"format": 2}', "upgrade Beacon"),
        (
            json.dumps(ORIGINAL | {"trees": {"items": {"t": {"id": "t", "root_value": "", "nodes": [{}, {}]}}}}),
            "no node",
        ),
    ],
)
async def test_a_file_that_cannot_be_read_is_not_written_over(tmp_path, text, cause):
    (tmp_path / "Ada.json").write_text(text)
    with pytest.raises(UnusableFile, match=cause):
        await JSONAdapter(tmp_path).update_observations("Ada", [Observation(content="New")])
    assert (tmp_path / "Ada.json").read_text() == text


def test_a_tree_built_through_its_lists_is_saved_as_it_scores(tmp_path):
    reply = Node(stakes=[Stake("status", 0.25)])
    tree = Tree("She is proud")
    tree.root_node.con_children.append(Node(stakes=[Stake("meaning", 1)], con_children=[reply]))
    WorldModel("Ada", trees=TreeStore([tree])).save(tmp_path / "ada.json")
    (loaded,) = WorldModel.load(tmp_path / "ada.json").trees
    assert (tree.score, loaded.score, loaded.depth()) == (-0.75, -0.75, 2)
    tree.root_node.pro_children.append(late := Node(stakes=[Stake("status", 0.5)]))
    tree.overrule(late.id, "flipped")
    assert tree.score == -1.25


async def test_what_would_not_open_replaces_nothing(tmp_path, model):
    storage, path = JSONAdapter(tmp_path), tmp_path / "Ada.json"
    await storage.save_world_model(model)
    before = path.read_bytes()
    model.agents.get("status").allocation = 2
    with pytest.raises(InvalidInput, match=r"nothing was saved.*allocation"):
        await storage.update_agents("Ada", model.agents)
    with pytest.raises(InvalidInput, match="nothing was saved"):
        await storage.save_world_model(model)
    model.agents.normalize()
    model.trees.get("status").root_node.add_stake("status", float("nan"))
    with pytest.raises(InvalidInput, match=r"nothing was saved.*weight"):
        model.save(path)
    assert path.read_bytes() == before

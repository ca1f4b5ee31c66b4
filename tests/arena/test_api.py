import httpx2
import pytest
from fastapi.testclient import TestClient

from beacon.arena import ArenaSettings
from beacon.arena.api import create_app
from beacon.arena.schemas import WholeTree
from beacon.arena.workspace import Workspace
from tests.arena.planted import planted
from tests.conformance import assert_conforms
from tests.support import serving

FACTS = ["Wore the medal to the office +status", "Gave the medal away at the office -status", "It rained"]


@pytest.fixture
def ada(llm):
    """The routes of a profile with three observations."""
    with (
        Workspace(ArenaSettings.load()) as workspace,
        TestClient(create_app(workspace), base_url="http://127.0.0.1/users/ada") as client,
    ):
        assert client.post("/profile", json={"name": "Ada"}).json()["agents"]["connection"] == 0.2
        added = client.post("/observations", json={"observations": [*FACTS, FACTS[0]], "source_name": "talk"})
        assert added.json() == {"added": 3, "total_observations": 3}
        yield client


def test_a_profile_from_birth_to_deletion(ada, home):
    assert ada.get("http://127.0.0.1/health").json().items() > {"status": "healthy", "firestore": False}.items()
    assert ada.post("/profile", json={"name": "Other"}).status_code == 400
    document = {"document": "It rained. Rang Mum", "source_name": "diary", "source_metadata": {"context": "Home"}}
    reply = ada.post("/observations/extract", json=document).json()
    assert (reply["new_observations"], reply["duplicates"], reply["total_observations"]) == (1, 1, 4)
    (last,) = ada.get("/observations?limit=1&offset=3").json()
    assert (last["content"], last["source_id"], last["context"]) == ("Rang Mum", "diary", "home")
    assert ada.post("/debate").json()["winner"] == "status"
    profile = ada.get("/profile").json()
    assert (profile["name"], profile["observation_count"], profile["tree_count"]) == ("Ada", 4, 7)
    assert ada.get("/compare/ada").json()["similarity"] == pytest.approx(1)
    assert ada.delete("/profile").json() == {"status": "deleted"}
    assert [ada.get(path).status_code for path in ("/profile", "/trees", "/observations", "/report")] == [404] * 4
    assert [path for path in home.rglob("*") if path.is_file() and path.stat().st_size] == []


def test_a_tree_of_ones_own(ada):
    path = "/trees/" + ada.post("/trees", json={"root_value": "She lives for status"}).json()["id"]
    first, *_ = ada.get("/observations").json()
    assert ada.post(f"{path}/stake", json={"observation_ids": []}).status_code == 400
    assert ada.post(f"{path}/stake", json={"observation_ids": [first["id"]]}).json()["tree_score"] == 0.8
    staked = ada.post(f"{path}/stake", json={}).json()
    assert staked == {"anchors": 1, "relational_nodes": 1, "skipped": 1, "tree_score": 0.4, "tree_depth": 2}
    ada.post("/debate", json={"rule": "energy"})
    objection = ada.get(path).json()["root_node"]["pro_children"][0]["con_children"][0]
    assert objection["content"] == FACTS[1]
    scores = [ada.post(f"{path}/nodes/{objection['id']}/{it}").json()["score"] for it in ("strike", "flip", "restore")]
    assert scores == pytest.approx([0.8, 1.2, 0.4])
    assert ada.get("/trees/nothing").status_code == 404


def test_training(ada):
    labelled = [{"content": each.content, "label": each.label} for each in planted(60)]
    ada.post("/observations", json={"observations": labelled})
    assert ada.post("/train", json={"max_epochs": 3, "validation_split": 0.4}).json()["epochs"] == [1, 2, 3]
    history = ada.post("/train", json={"max_epochs": 5, "resume": True}).json()
    assert (history["epochs"][-1], history["validation"]["is_significant"]) == (5, True)
    assert ada.get("/profile").json()["agents"] == history["allocations"][-1]


def test_bad_requests_change_nothing(ada, home):
    before = (home / "arena" / "ada.json").read_bytes()
    for path, body in [
        ("/observations", {"observations": []}),
        ("/observations", {"observations": ["Fine", " "]}),
        ("/observations/extract", {"document": ""}),
        ("/trees", {"root_value": ""}),
        ("/debate", {"learning_rate": 2}),
        ("/train", {"min_allocation": 0.4}),
        ("/train", {"epoch": 3}),
    ]:
        assert ada.post(path, json=body).status_code == 422, body
    assert ada.delete("/profile", headers={"origin": "http://127.0.0.1:1"}).status_code == 403
    assert (home / "arena" / "ada.json").read_bytes() == before


def test_a_tree_s_schema_has_all_that_is_sent(ada):
    ada.post("/debate")
    tree = ada.get("/trees/status").json()
    assert WholeTree.model_validate(tree).model_dump() == tree


def test_metadata_cannot_multiply(ada):
    document = {"document": "It rained. " * 100, "source_metadata": {"a": "a" * 200_000}}
    ada.app.state.workspace.settings = ArenaSettings.load(arena_judge="local")
    refusal = ada.post("/observations/extract", json=document)
    assert (refusal.status_code, "limit of 16 MiB" in refusal.text) == (413, True)


@pytest.mark.slow
@pytest.mark.fuzz
def test_conformance(run, llm, journal):
    for name in ("ada", "bob"):
        run("add", journal, "--name", name)
        run("debate", "--name", name)
    node = run("show", "ada", "--tree", "status", "--json")["root_node"]["pro_children"][0]["id"]
    known = {
        "path.user_id": ["ada", "bob"],
        "path.other_id": ["bob"],
        "path.tree_id": ["status"],
        "path.node_id": [node],
    }
    # The stand-in's facts and claims need not suit what is generated, and a model's bad reply is a 502.
    asking = [f"POST /users/{{user_id}}/{route}" for route in ("observations/extract", "debate", "train")]
    with serving(command="arena serve") as server:
        assert_conforms(server.url, "--exclude-method", "DELETE", known=known, no_backend=asking, examples=8)
        for name in ("ada", "bob"):
            assert httpx2.get(f"{server.url}/users/{name}/report", timeout=60).is_success
        assert_conforms(server.url, "--include-method", "DELETE", known=known)


def test_a_label_in_parts(ada):
    ada.post("/observations", json={"observations": [{"content": "Lost", "tendency": "status", "position": "con"}]})
    assert ada.get("/observations").json()[-1]["label"] == "status:con"

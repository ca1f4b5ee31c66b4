import pytest
from fastapi.testclient import TestClient

from beacon.arena import ArenaSettings
from beacon.arena.api import create_app
from beacon.arena.workspace import Workspace
from tests.arena.planted import planted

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


def test_a_label_in_parts(ada):
    ada.post("/observations", json={"observations": [{"content": "Lost", "tendency": "status", "position": "con"}]})
    assert ada.get("/observations").json()[-1]["label"] == "status:con"

"""What the first release of `beacon arena` stored of a fictional profile, with the local judge. Never remake it."""

import asyncio
import json
import shutil
from pathlib import Path

import pytest

from beacon.arena import Arena, FirestoreAdapter, Judge, TrainConfig, Trainer, WorldModel, report
from tests.promises.test_ship_data import holds

SAMPLE = Path(__file__).parent / "samples" / "arena"


class SilentJudge(Judge):
    name = "MiniLM+DeBERTa"

    def weigh(self, texts, claims):
        raise AssertionError("a cached judgement was asked for again")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "arena")


def assert_whole(model):
    written = json.loads((SAMPLE / "Ines.json").read_bytes())
    del written["format"]
    assert holds(json.loads(model.to_json()), written)
    assert (len(model.observations), model.agents.get("craft").cues) == (11, ["wood and tools"])
    assert [node.ruling for node in model.trees.get("connection").all_nodes()] == [None, None, None, "struck"]
    assert model.trees.get("connection").score == pytest.approx(0.88, abs=0.01)
    assert (model.trees.get("own").depth(), model.trees.get("own").score) == (2, 0.5)
    assert model.history.validation.verdict in report.render(model)


def test_the_profile(folder):
    assert_whole(WorldModel.load(folder / "Ines.json"))


def test_the_run_resumes_from_its_checkpoint_on_the_cached_judgements(folder):
    model, work = WorldModel.load(folder / "Ines.json"), folder / "work" / "Ines"
    arena = Arena(SilentJudge(), rule="energy", work_dir=work)
    trainer = Trainer(TrainConfig(max_epochs=5, validation_split=0.3), arena, work / "checkpoint.json")
    trees, history = trainer.train(model.observations, model.agents, resume=True)
    assert (history.epochs, history.metrics[:3]) == ([1, 2, 3, 4, 5], model.history.metrics)
    assert [tree.score for tree in trees] == pytest.approx([tree.score for tree in model.trees if tree.tendency])


def test_the_profile_in_firestore(monkeypatch):
    types = pytest.importorskip("google.cloud.firestore_v1.types")
    from tests.arena.firestore import firestore

    async def load():
        return await FirestoreAdapter.connect("test").load_world_model("Ines")

    with firestore() as (store, address):
        monkeypatch.setenv("FIRESTORE_EMULATOR_HOST", address)
        documents = map(types.Document.from_json, (SAMPLE / "firestore.jsonl").read_text().splitlines())
        store.documents = {document.name: document for document in documents}
        assert_whole(asyncio.run(load()))

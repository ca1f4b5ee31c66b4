"""Valid files, made a little wrong. Each is refused with a `BeaconError`, or can be shown, saved and opened again."""

import json
from contextlib import suppress

import pytest
from pydantic_core import from_json

from beacon.arena import AgentSet, ArenaSettings, ObservationStore, TrainConfig, Trainer, WorldModel, report, to_argdown
from beacon.arena.reading import read_file
from beacon.arena.views import Profile, nested_json
from beacon.arena.world import checked_json
from beacon.core.errors import BeaconError
from tests.arena.planted import JOURNAL
from tests.arena.test_reading import DIARY
from tests.arena.test_storage import ORIGINAL
from tests.manual import blocks
from tests.mutation import ODD_TEXTS, mutated_bytes, mutated_json
from tests.support import effort

pytestmark = pytest.mark.fuzz

ENTRY = {"id": 1, "content": "Won", "timestamp": "2025-01-02", "tendency": "status", "position": "con", "context": "a"}
DATES = ["31/12/9999", "0001-01-01", "0000-00", "99999", "9" * 13, "May 0, 2025", "1 ſep 25 at 99:99 pm", "٣/٣/٢٠٢٥"]
PIECES = [*ODD_TEXTS, *DATES, '"', ",", ";", "\n", "\n# ", "\n---\n", "\n\n"]


def spoiled(chance, text):
    """With bytes changed, or with some of its words and cells replaced."""
    if chance.random() < 0.3:
        return mutated_bytes(chance, text.encode())
    for _ in range(chance.randint(1, 3)):
        text = text.replace(chance.choice(text.replace(",", " ").split()), chance.choice(PIECES), 1)
    return text.encode()


def assert_usable(model):
    for period in (None, "week"):
        from_json(Profile.of(model, period).model_dump_json(), allow_inf_nan=False)
    assert to_argdown(model)
    assert all(nested_json(tree) for tree in model.trees)
    assert len(WorldModel.from_json(checked_json(model), "it").observations) == len(model.observations)


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.csv", "a.json", "a.jsonl"])
def test_importers(chance, tmp_path, name):
    settings, entry, used = ArenaSettings.load(), ENTRY | {"metadata": {"label": "a"}, "embedding": [0.5]}, 0
    for _ in range(effort(60, 4000)):
        if ".json" in name:
            data = json.dumps(mutated_json(chance, entry if name == "a.jsonl" else {"observations": [entry]})).encode()
        else:
            data = spoiled(chance, JOURNAL if name == "a.csv" else DIARY)
        (tmp_path / name).write_bytes(data)
        with suppress(BeaconError):
            assert_usable(WorldModel("Ada", ObservationStore(read_file(tmp_path / name, settings).observations)))
            used += 1
    assert used


def test_sets_of_tendencies(chance, tmp_path):
    (sample,), used = blocks("arena.md", "yaml"), 0
    for _ in range(effort(100, 5000)):
        entries = mutated_json(chance, {"a": {"claim": "A", "cues": ["b"], "allocation": 0.5, "prior": 0}, "c": "C"})
        (tmp_path / "a.yaml").write_bytes(chance.choice([spoiled(chance, sample), json.dumps(entries).encode()]))
        with suppress(BeaconError):
            assert sum(AgentSet.load(tmp_path / "a.yaml").allocations.values()) == pytest.approx(1)
            used += 1
    assert used


def test_stored_models(chance, model, arena):
    config = TrainConfig(max_epochs=1, validation_split=0.4)
    model.trees, model.history = Trainer(config, arena).train(model.observations, model.agents)
    samples, used = [json.loads(model.to_json()), ORIGINAL], 0
    for _ in range(effort(80, 4000)):
        with suppress(BeaconError):
            opened = WorldModel.from_json(json.dumps(mutated_json(chance, chance.choice(samples))), "it")
            assert report.render(opened)
            for observation in opened.observations.all()[:1]:
                opened.forget(observation.id)
            assert_usable(opened)
            used += 1
    assert used

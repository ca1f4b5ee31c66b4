"""Ranking with the real embedding model."""

import json

import pytest

from beacon.core import embeddings, hub
from beacon.memory.index import index as index_module
from beacon.memory.memory import workspace_of
from tests.local_models import pulled
from tests.memory.repos import RETRY, write
from tests.support import beacon, eventually

PARAPHRASE = "how long does it pause between tries"


@pytest.fixture(autouse=True)
def own_settings():
    """The hub's client needs the real home."""


@pytest.mark.outside
def test_index_fetches_the_model_and_then_a_paraphrase_is_found(folder):
    indexed = beacon("memory", "index", "--cwd", folder)
    assert "Fetching the embedding model" in indexed.stderr
    assert indexed.stdout.endswith("ranked by words, symbols and meaning.\n")
    write(folder, {"shop/auth.py": 'def check(user, digest):\n    """Compare a password with its stored hash."""\n'})
    for query, path in ((PARAPHRASE, "shop/retry.py"), ("login credentials", "shop/auth.py")):
        assert json.loads(beacon("memory", "search", query, "--cwd", folder, "--json").stdout)[0]["path"] == path


@pytest.mark.outside
def test_words_are_ready_first_and_a_server_fills_in_the_rest(folder, make_memory):
    memory = make_memory(models_dir=pulled("embeddings"))
    assert "words only" in memory.ask("backoff", str(folder)).answer
    memory.start()
    eventually(lambda: "meaning]" in memory.ask(PARAPHRASE, str(folder)).answer)
    assert memory.search(PARAPHRASE, str(folder))[0].path == "shop/retry.py"
    assert memory.search("volcanic geology of Iceland", str(folder)) == []


@pytest.mark.outside
def test_an_edit_costs_only_its_own_vectors_and_old_ones_do_not_pile_up(folder, make_memory, monkeypatch):
    monkeypatch.setattr(index_module, "SPARE_VECTORS", 0)
    index = workspace_of(make_memory(models_dir=pulled("embeddings")), str(folder)).index
    passages = index.refresh().status.passages
    assert index.embed() == passages
    for value in range(3 * passages):
        write(folder, {"shop/retry.py": "\n" * value + RETRY.replace("= 3", f"= {value}.5")})
        assert index.refresh().search("MAX_ATTEMPTS", 1)[0].path == "shop/retry.py"
        assert index.embed() == 1
    assert len(index.refresh().vectors.keys) <= 2 * passages + 1


def test_with_no_hub_index_says_words_only(folder, tmp_path):
    result = beacon("memory", "index", "--cwd", folder, env={"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub")})
    assert (result.returncode, "ranked by words only" in result.stdout) == (0, True)
    assert "cannot fetch" in result.stderr


def test_a_broken_model_is_named_and_words_go_on(folder, memory):
    hub.folder_for(memory.settings.models, embeddings.MODEL).mkdir(parents=True)
    index = workspace_of(memory, str(folder)).index
    index.refresh()
    assert index.embed() == 0
    answer = memory.ask("widgets", str(folder)).answer
    assert "cannot be loaded" in answer
    assert "Sells widgets" in answer

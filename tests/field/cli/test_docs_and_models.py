import pytest

from beacon.core import embeddings, hub
from beacon.field.voice import conversion
from tests.local_models import pulled
from tests.support import beacon


def test_documents_are_added_searched_listed_and_removed(cli, tmp_path):
    (tmp_path / "water.md").write_text("# Water\nBoil it for one minute.")
    result = cli("docs", "add", tmp_path / "absent.pdf", tmp_path / "water.md")
    assert "absent.pdf: No such file" in result.failure
    assert "water.md can be searched" in result.out
    assert cli("docs", "search", "boiling").out == 'water.md, "Water"\n  Boil it for one minute.\n'
    assert [d["source"] for d in cli("docs", "list", "--json").json["documents"]] == ["reference", "added"]
    assert "Searching by words" in cli("docs", "status").out
    assert cli("docs", "remove", "water.md").failure is None
    assert cli("docs", "search", "boiling").out.startswith("Not found")


def test_nothing_is_fetched_unasked(cli, home):
    cli("docs", "search", "What is MIST?")
    assert [model["installed"] for model in cli("models", "list", "--json").json] == [False, False]
    assert not (home / "models").exists()


def test_a_hub_that_is_out_of_reach_is_one_line(tmp_path):
    result = beacon("models", "pull", "embeddings", env={"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)})
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith(f"beacon: cannot fetch {embeddings.MODEL}")


def test_a_folder_that_is_not_the_model_installs_nothing(cli, tmp_path, home):
    assert "lacks config.json" in cli("models", "pull", "speech", "--from", tmp_path).failure
    for name in conversion.FILES:
        (tmp_path / name).write_text("{}")
    assert "not a Whisper model" in cli("models", "pull", "speech", "--from", tmp_path).failure
    assert list((home / "models").iterdir()) == []


@pytest.mark.parametrize("name", ["../../x", "/x", "..\\x"])
def test_a_models_name_stays_in_the_folder(tmp_path, name):
    assert hub.folder_for(tmp_path, name) == tmp_path / "x"


@pytest.mark.outside
def test_adding_embeds_when_the_model_is_there(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("BEACON_MODELS_DIR", str(pulled("embeddings")))
    (tmp_path / "water.md").write_text("Boil it for one minute.")
    cli("docs", "add", tmp_path / "water.md")
    assert cli("docs", "status", "--json").json["method"] == "words+embeddings"

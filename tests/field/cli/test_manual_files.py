"""The examples of the pages on files, the library, voice and what-ifs."""

import shutil

import pytest

from beacon.field import Node
from tests.field.analysis.valley import VALLEY, supply
from tests.field.files.workbooks import book, saved
from tests.field.voice.recordings import SPOKEN
from tests.local_models import pulled
from tests.manual import blocks, commands
from tests.pdfs import pdf


@pytest.fixture
def follow(cli, tmp_path, monkeypatch):
    """Runs commands in an empty folder, and gives what each prints."""
    monkeypatch.chdir(tmp_path)

    def run(steps):
        results = [cli(*arguments) for arguments in steps]
        assert [result.failure for result in results] == [None] * len(steps)
        return [result.out for result in results]

    return run


def test_the_files_page(follow, tmp_path):
    for name, level in (("logstat.xlsx", 900), ("corrected.xlsx", 90)):
        (tmp_path / name).write_bytes(saved(book(["unit", "item", "on hand"], ["Alpha Co", "diesel", level])))
    printed = follow(commands("files.md"))
    assert [text.splitlines()[-1].split()[0] for text in printed if "replaced by" not in text] == [
        *("Would", "Added", "Added", "Retracted", "Wrote", "Wrote")
    ]


def test_each_layout_of_a_log_on_the_files_page(node):
    (block,) = blocks("files.md", "text")
    for layout in block.split("40%\n")[:-1]:
        (entry,) = node.importer.add(f"{layout}40%".encode(), "net.txt", dry_run=True).entries
        (record,) = entry.records
        assert (entry.reported_at.hour, entry.text, record.sender.lower()[:5]) == (6, "fuel is at 40%", "viper")


@pytest.mark.parametrize("with_model", [False, pytest.param(True, marks=pytest.mark.outside)])
def test_the_library_page(follow, tmp_path, monkeypatch, with_model):
    (tmp_path / "sop.pdf").write_bytes(pdf("A tourniquet can stay on for two hours."))
    (tmp_path / "notes.md").write_text("# Water\nBoil it.")
    if with_model:
        monkeypatch.setenv("BEACON_MODELS_DIR", str(pulled("embeddings")))
    _, found, answer, *_ = follow([step for step in commands("library.md") if with_model or step[0] != "models"])
    assert "sop.pdf, page 1" in found
    assert "security" in answer.lower()


@pytest.mark.outside
def test_the_voice_page(follow, tmp_path, monkeypatch):
    pulled("embeddings")
    monkeypatch.setenv("BEACON_MODELS_DIR", str(pulled("speech")))
    shutil.copyfile(SPOKEN, tmp_path / "call.wav")
    _, transcript, reply = follow(commands("voice.md"))
    assert "wounded" in transcript
    assert "MEDEVAC" in reply


def test_the_what_ifs(follow):
    with Node() as node:
        node.analysis.roads.import_geojson(VALLEY)
        node.recommend_reroute(from_="Larch", to="Pecan")
        for hours_ago, level in ((10, 1000), (0, 500)):
            supply(node, hours_ago, "on_hand", level)
    closed, more_use, late = follow([step for step in commands("analysis.md") if step[0] == "whatif"])
    assert "After   Route Iron" in closed
    assert "runs out" in more_use
    assert "before the resupply" in late

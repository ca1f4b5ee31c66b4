"""What the first release of `beacon memory` stored of a small workspace, with a scripted model. Never remake it."""

import json
import os
import shutil
from pathlib import Path

import pytest

from beacon.memory import Memory
from beacon.memory.memory import workspace_of
from beacon.memory.storage import database_path
from tests.memory.repos import sent, write
from tests.scripted_model import ScriptedModel

SAMPLE = Path(__file__).parent / "samples" / "memory"
FILES = {
    "README.md": "# Shop\n\nSells widgets.\n",
    "shop/retry.py": "MAX_ATTEMPTS = 3\n\n\ndef backoff_delay(attempt):\n    return min(2**attempt, 60)\n",
    "shop/cart.py": "class ShoppingCart:\n    def total(self):\n        return sum(self.prices)\n",
}
FACT = "README.md says that the shop sells widgets."
ANSWER = "See shop/retry.py:5: return min(2**attempt, 60)"


@pytest.fixture
def root(tmp_path, home, monkeypatch):
    """The workspace. Its databases are named after where it lies."""
    for name in [name for name in os.environ if name.startswith(("LIVE_MEMORY_", "CLAUDE_"))]:
        monkeypatch.delenv(name)
    root, data = write(tmp_path / "shop", FILES), shutil.copytree(SAMPLE, home / "memory")
    for kind in ("index", "window"):
        (data / f"{kind}.db").rename(database_path(data, root, kind))
    return root


def test_a_workspaces_databases_keep_their_names():
    assert database_path(Path("data"), Path("/shop"), "window").name == "26315ce1e9356d67.window.db"


def test_the_model_that_was_set(root):
    with Memory() as memory:
        config = memory.config()
    assert (config.provider, config.model, config.auth) == ("openai", "small", "api-key")
    assert config.base_url == json.loads((SAMPLE / "config.json").read_bytes())["base_url"]


def test_the_index_is_what_today_would_make_and_has_its_vectors(root, tmp_path):
    with Memory() as memory, Memory(home=tmp_path / "new") as new:
        stored, made = (workspace_of(each, str(root)).index.refresh() for each in (memory, new))
        assert max(stored.changed_at.values()) != max(made.changed_at.values())
        assert stored.table.passages.tolist() == made.table.passages.tolist()
        assert [stored.records[path].postings for path in FILES] == [made.records[path].postings for path in FILES]
        for vectors in (stored.vectors, stored.lexicon):
            vectors.catch_up()
        rows = stored.vectors.rows(stored.table.passages["key"].tolist())
        assert (sorted(rows), len(stored.lexicon.keys)) == ([0, 1, 2, 3, 4], 18)
        assert (stored.vectors.sum(rows[:1]) ** 2).sum() == pytest.approx(1, abs=0.02)


def test_the_totals_and_all_that_was_learned_which_still_ends_with_its_files(root):
    with ScriptedModel() as server, Memory(provider="openai", base_url=server.url, model="m") as memory:
        stats = memory.stats(str(root))
        assert (stats.questions_answered, stats.summaries_written, stats.input_tokens) == (1, 1, 2000)
        memory.ask("And?", str(root))
        assert all(
            part in sent(server) for part in (FACT, "How long is backoff_delay?", ANSWER, "The file shop/cart.py")
        )
        memory.ask("And now?", str(write(root, {"shop/retry.py": ""})))
        assert (FACT in sent(server), ANSWER in sent(server)) == (True, False)

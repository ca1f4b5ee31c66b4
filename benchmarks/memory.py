"""`beacon memory` with no model, on 5,000 Python files drawn from this environment's packages (about 43 MB).

They are searchable when `beacon memory index --words-only` returns. Passages are then embedded for ten seconds, and the
rest get random vectors, which cost as much to search as real ones. The real MCP client puts 40 questions to a server
over HTTP. Last, a value is edited or its file moved behind the server's back, and asked
about at once: the answer is current if it gives the new value and place, and no older one.
"""

import asyncio
import json
import random
import shutil
import statistics
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml
from mcp import Client

from beacon.core import embeddings
from beacon.memory import Memory
from beacon.memory.memory import workspace_of
from benchmarks.figures import Figure, percentile
from tests.local_models import pulled
from tests.support import beacon, serving

QUESTIONS = yaml.safe_load((Path(__file__).parent / "data" / "memory.yaml").read_bytes())
FILES = 5000
EMBEDDING_S = 10
EDITS = 20


def figures() -> Iterator[Figure]:
    installed, models = Path(sysconfig.get_path("purelib")), pulled("embeddings")
    with tempfile.TemporaryDirectory() as scratch:
        root, home = Path(scratch).resolve() / "files", Path(scratch) / "home"
        for file in random.Random(0).sample(sorted(installed.rglob("*.py")), FILES):
            (copy := root / file.relative_to(installed)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        env = {"BEACON_HOME": str(home), "BEACON_MODELS_DIR": str(models)}
        started = time.perf_counter()
        status = json.loads(beacon("memory", "index", "--words-only", "--json", "--cwd", root, env=env).stdout)
        yield Figure(f"{FILES:,} files searchable by words", time.perf_counter() - started, "s", at_most=15)
        yield Figure("Passages in them", status["passages"])
        yield Figure("Passages embedded a second, on one core", fill_vectors(root, home, models))
        with serving(command="memory serve", env=env) as server:
            yield from asyncio.run(ask_all(server.url, root))
            peak = Path(f"/proc/{server.process.pid}/status").read_text().partition("VmHWM:")[2]
        yield Figure("The server's peak memory", int(peak.split()[0]) / 1024, "MB", at_most=500)
        yield Figure("The index on disk", sum(file.stat().st_size for file in home.rglob("*.db")) / 1e6, "MB")


def fill_vectors(root: Path, home: Path, models: Path) -> float:
    """Gives the rate of real embedding."""
    with Memory(home=home, models_dir=models) as memory:
        index = workspace_of(memory, str(root)).index
        index.refresh()
        started = time.process_time()
        rate = index.embed(seconds=EMBEDDING_S) / (time.process_time() - started)
        snapshot, noise = index.refresh(), np.random.default_rng(0)
        keys = snapshot.table.passages["key"][snapshot.pending].tolist()
        for vectors, some in ((snapshot.vectors, keys), (snapshot.lexicon, range(30_000))):
            vectors.add(some, noise.normal(0, 0.05, (len(some), embeddings.DIMENSIONS)))
    return rate


async def ask_all(url: str, root: Path) -> list[Figure]:
    questions = [text for kinds in QUESTIONS["first"].values() for kind in kinds.values() for text in kind]
    async with Client(f"{url}/mcp") as client:

        async def ask(question: str) -> tuple[str, float]:
            started = time.perf_counter()
            result = await client.call_tool("ask_live_memory", {"question": question, "cwd": str(root), "timeout": 60})
            assert result.content[0].text.startswith("[excerpts"), result.content[0].text
            return result.content[0].text, (time.perf_counter() - started) * 1000

        await ask("warm up")
        warm = [(await ask(question))[1] for question in questions]
        file, current, after_edit = root / "limits0.py", 0, []
        file.write_text("UPLOAD_QUOTA = 7000\n")
        await ask("What is UPLOAD_QUOTA?")
        for number in range(1, EDITS + 1):
            if number % 4 == 0:
                file = file.rename(root / f"limits{number}.py")
            file.write_text(f"UPLOAD_QUOTA = {7000 + number}\n")
            answer, took = await ask("What is UPLOAD_QUOTA?")
            is_new = f"{file.name}:1" in answer and f"UPLOAD_QUOTA = {7000 + number}" in answer
            current += is_new and answer.count("UPLOAD_QUOTA =") == 1
            after_edit.append(took)
    return [
        Figure("A warm question, median", statistics.median(warm), "ms", at_most=100),
        Figure("A warm question, p95", percentile(warm, 95), "ms"),
        Figure("The first question after an edit, median", statistics.median(after_edit), "ms"),
        Figure(f"Answers current after an outside edit, of {EDITS}", current, at_least=EDITS),
    ]

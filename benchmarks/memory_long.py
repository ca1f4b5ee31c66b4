"""How well `beacon memory` ranks files for a question: NDCG@10, with every passage embedded.

The questions in `benchmarks/data/memory.yaml` are model-labelled, and two in five avoid the code's own words. The
ranking was tuned on the sets `first` (40 questions on werkzeug and click) and `tuning` (60 on flask, urllib3 and
jinja2). `test` (60 on rich, httpx and requests) was first run after that, but BM25's score shows that it is the
easiest. BM25 is SQLite's FTS5 with Porter stems, over windows of 40 lines.

`python -m benchmarks.memory_long PYTHON` scores semble, given the Python of an environment that has it.
"""

import argparse
import json
import math
import shutil
import sqlite3
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from beacon.core import embeddings, hub
from beacon.core.console import say_table
from beacon.memory import Memory
from beacon.memory.index.records import workers
from beacon.memory.index.words import IDENTIFIER
from beacon.memory.memory import workspace_of
from benchmarks.figures import Figure
from benchmarks.memory import QUESTIONS
from tests.local_models import pulled

HERE = Path(__file__).parent
CACHE = HERE.parent / ".cache" / "memory"
TARGETS = {"first": 0.85, "test": 0.80}

Engine = Callable[[Path, list[str]], list[list[str]]]
"""Gives the ranked paths for each question about a folder."""


def figures() -> Iterator[Figure]:
    for name in QUESTIONS:
        fused = scores(name, partial(by_beacon, meaning=True))
        yield Figure(f"`{name}`: Beacon", mean(fused), at_least=TARGETS.get(name))
        yield Figure(f"`{name}`: Beacon, where the code's words are avoided", statistics.mean(fused["paraphrase"]))
        yield Figure(f"`{name}`: Beacon, by words only", mean(scores(name, partial(by_beacon, meaning=False))))
        yield Figure(f"`{name}`: BM25", mean(scores(name, by_bm25)))


def scores(name: str, engine: Engine) -> dict[str, list[float]]:
    """Of each question of a set, by its kind."""
    found: dict[str, list[float]] = {}
    for requirement, kinds in QUESTIONS[name].items():
        asked = [(kind, question, wanted) for kind, some in kinds.items() for question, wanted in some.items()]
        ranked = engine(package(requirement), [question for _, question, _ in asked])
        for (kind, _, wanted), paths in zip(asked, ranked, strict=True):
            found.setdefault(kind, []).append(ndcg(paths, wanted.split()))
    return found


def mean(by_kind: dict[str, list[float]]) -> float:
    return statistics.mean(score for some in by_kind.values() for score in some)


def ndcg(paths: list[str], wanted: list[str]) -> float:
    gains = [1 / math.log2(place + 2) for place in range(10)]
    found = sum(gain for gain, path in zip(gains, dict.fromkeys(paths), strict=False) if path in wanted)
    return found / sum(gains[: len(wanted)])


def package(requirement: str) -> Path:
    folder = CACHE / requirement
    if not (folder / ".git").exists():
        install = ["uv", "pip", "install", "--quiet", "--no-deps", "--python", sys.executable, "--target", folder]
        subprocess.run([*install, requirement], check=True)
        subprocess.run(["git", "init", "--quiet", folder], check=True)  # Or it is an ignored part of this checkout.
    return folder


def by_beacon(folder: Path, questions: list[str], meaning: bool) -> list[list[str]]:
    with Memory(models_dir=pulled("embeddings"), memory_embeddings=meaning) as memory:
        index = workspace_of(memory, str(folder)).index
        index.refresh()
        index.embed(threads=workers())
        return [[hit.path for hit in memory.search(question, str(folder))] for question in questions]


def by_bm25(folder: Path, questions: list[str]) -> list[list[str]]:
    """SQLite's FTS5 with Porter stemming, over windows of 40 lines."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE windows USING fts5(path UNINDEXED, text, tokenize = porter)")
        for file in folder.rglob("*.py"):
            path, lines = file.relative_to(folder).as_posix(), file.read_text().splitlines()
            rows = [(path, "\n".join(lines[at : at + 40])) for at in range(0, len(lines), 40)]
            db.executemany("INSERT INTO windows VALUES (?, ?)", rows)
        select = "SELECT path FROM windows WHERE windows MATCH ? ORDER BY rank"
        queries = (" OR ".join(f'"{word}"' for word in IDENTIFIER.findall(question)) for question in questions)
        return [[path for (path,) in db.execute(select, (query,))] for query in queries]


def by_semble(folder: Path, questions: list[str], python: str, stand_in: bool) -> list[list[str]]:
    command = [python, HERE / "memory_semble.py", folder, *([stand_in_for_semble()] if stand_in else [])]
    return json.loads(subprocess.run(command, input=json.dumps(questions).encode(), stdout=subprocess.PIPE).stdout)


def stand_in_for_semble() -> Path:
    """For a machine that cannot fetch semble's own model: MiniLM's vector for each token, as Model2Vec makes them."""
    folder, models = CACHE / "static", pulled("embeddings")
    if not folder.exists():
        with hub.installing(folder) as staged:
            tokenizer = Path(shutil.copy(hub.folder_for(models, embeddings.MODEL) / "tokenizer.json", staged))
            vocabulary = json.loads(tokenizer.read_bytes())["model"]["vocab"]
            tokens = [token.removeprefix("##") for token in sorted(vocabulary, key=vocabulary.get)]
            vectors = embeddings.Embedder(models).embed(tokens)
            frequency = 1 / np.arange(2, len(tokens) + 2)
            weights = 1e-4 / (1e-4 + frequency / frequency.sum())
            np.save(staged / "vectors.npy", ((vectors - vectors.mean(axis=0)) * weights[:, None]).astype(np.float32))
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description="Score semble on the same questions.")
    parser.add_argument("python", help="the Python of an environment that has semble")
    parser.add_argument("--stand-in", action="store_true", help="give semble a model made from MiniLM, not its own")
    engine = partial(by_semble, **vars(parser.parse_args()))
    say_table([(name, f"{mean(scores(name, engine)):.2f}") for name in QUESTIONS])


if __name__ == "__main__":
    main()

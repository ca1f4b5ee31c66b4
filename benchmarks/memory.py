"""How right, how quick and how current `beacon memory` is: `python -m benchmarks.memory [ranking|scale|freshness]`.

Packages and their indexes are kept in .cache/memory, so a second run embeds nothing.
"""

import argparse
import asyncio
import json
import math
import random
import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import yaml
from mcp import Client

from beacon.core import embeddings, hub
from beacon.core.console import say, say_table
from beacon.memory.index.words import IDENTIFIER
from beacon.memory.memory import Memory
from tests.support import beacon, serving

HERE = Path(__file__).parent
CACHE = HERE.parent / ".cache" / "memory"
MODELS = HERE.parent / ".cache" / "models"
QUESTIONS = yaml.safe_load((HERE / "data" / "memory.yaml").read_bytes())
KINDS = ("paraphrase", "feature", "symbol", "cross_file")
FILES = 5000
EDITS = 20


def ndcg(paths: list[str], wanted: list[str]) -> float:
    gains = [1 / math.log2(place + 2) for place in range(10)]
    found = sum(gain for gain, path in zip(gains, dict.fromkeys(paths), strict=False) if path in wanted)
    return found / sum(gains[: len(wanted)])


def package(requirement: str) -> Path:
    folder = CACHE / requirement
    if not folder.exists():
        install = ["uv", "pip", "install", "--quiet", "--no-deps", "--python", sys.executable, "--target", folder]
        subprocess.run([*install, requirement], check=True)
    return folder


def by_beacon(folder: Path, questions: list[str], meaning: bool) -> list[list[str]]:
    settings = {"memory_embeddings": meaning, "memory_canonicalize_workspace": False}
    with Memory(home=CACHE / "home", models_dir=MODELS, **settings) as memory:
        index = memory.workspace(str(folder)).index
        index.refresh()
        index.embed()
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
    folder = CACHE / "static"
    if not folder.exists():
        with hub.installing(folder) as staged:
            tokenizer = Path(shutil.copy(hub.folder_for(MODELS, embeddings.MODEL) / "tokenizer.json", staged))
            vocabulary = json.loads(tokenizer.read_bytes())["model"]["vocab"]
            tokens = [token.removeprefix("##") for token in sorted(vocabulary, key=vocabulary.get)]
            vectors = embeddings.Embedder(MODELS).embed(tokens)
            frequency = 1 / np.arange(2, len(tokens) + 2)
            weights = 1e-4 / (1e-4 + frequency / frequency.sum())
            np.save(staged / "vectors.npy", ((vectors - vectors.mean(axis=0)) * weights[:, None]).astype(np.float32))
    return folder


def ranking(options: argparse.Namespace) -> None:
    engines = {
        "beacon": lambda *given: by_beacon(*given, meaning=True),
        "beacon, words only": lambda *given: by_beacon(*given, meaning=False),
        "BM25": by_bm25,
    }
    if options.semble:
        engines["semble"] = lambda *given: by_semble(*given, options.semble, options.stand_in)
    rows = [["NDCG@10", "questions", "all", *KINDS]]
    for split in options.split or QUESTIONS:
        for name, engine in engines.items():
            scores: dict[str, list[float]] = {kind: [] for kind in KINDS}
            for requirement, kinds in QUESTIONS[split].items():
                asked = [(kind, question, wanted) for kind in KINDS for question, wanted in kinds[kind].items()]
                found = engine(package(requirement), [question for _, question, _ in asked])
                for (kind, _, wanted), paths in zip(asked, found, strict=True):
                    scores[kind].append(ndcg(paths, wanted.split()))
            columns = [[score for some in scores.values() for score in some], *scores.values()]
            rows.append([name, split, *(f"{statistics.mean(column):.3f}" for column in columns)])
    say_table(rows)


def scale(options: argparse.Namespace) -> None:
    """On Python files drawn from this environment's packages."""
    installed = Path(sysconfig.get_path("purelib"))
    files = random.Random(0).sample(sorted(installed.rglob("*.py")), FILES)
    with tempfile.TemporaryDirectory() as scratch:
        root, home = Path(scratch).resolve() / "files", Path(scratch) / "home"
        for file in files:
            (copy := root / file.relative_to(installed)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        env = {"BEACON_HOME": str(home), "BEACON_MODELS_DIR": str(MODELS)}
        started, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        status = json.loads(beacon("memory", "index", "--words-only", "--json", "--cwd", root, env=env).stdout)
        wall, cpu = time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        rows = [
            ["files", f"{FILES}, {sum(file.stat().st_size for file in files) / 1e6:.0f} MB"],
            ["passages", status["passages"]],
            ["searchable", f"{wall:.1f} s ({cpu:.1f} s of CPU)"],
            ["embedding", f"{fill_vectors(root, home):.0f} passages/s on one core"],
        ]
        with serving(command="memory serve", env=env) as server:
            times, after_edit = asyncio.run(time_questions(server.url, root, copy))
            peak = Path(f"/proc/{server.process.pid}/status").read_text().partition("VmHWM:")[2]
        rows += [
            ["warm question", f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"],
            ["question after an edit", f"{after_edit:.0f} ms"],
            ["server's peak memory", f"{int(peak.split()[0]) / 1024:.0f} MB"],
            ["index on disk", f"{sum(file.stat().st_size for file in home.rglob('*.db')) / 1e6:.0f} MB"],
        ]
    say_table(rows)


def fill_vectors(root: Path, home: Path) -> float:
    """Embed for 20 s and give the rate. The rest get random vectors, which take the same time and memory to search."""
    with Memory(home=home, models_dir=MODELS) as memory:
        index = memory.workspace(str(root)).index
        index.refresh()
        started = time.process_time()
        rate = index.embed(seconds=20) / (time.process_time() - started)
        snapshot, noise = index.refresh(), np.random.default_rng(0)
        keys = snapshot.table.passages["key"][snapshot.pending].tolist()
        for vectors, some in ((snapshot.vectors, keys), (snapshot.lexicon, range(30_000))):
            vectors.add(some, noise.normal(0, 0.05, (len(some), embeddings.DIMENSIONS)))
    return rate


async def time_questions(url: str, root: Path, file: Path) -> tuple[list[float], float]:
    questions = [text for kinds in QUESTIONS["first"].values() for kind in kinds.values() for text in kind]
    async with Client(f"{url}/mcp") as client:

        async def timed(question: str) -> float:
            started = time.perf_counter()
            result = await client.call_tool("ask_live_memory", {"question": question, "cwd": str(root), "timeout": 60})
            assert result.content[0].text.startswith("[excerpts"), result.content[0].text
            return (time.perf_counter() - started) * 1000

        await timed("warm up")
        times = [await timed(question) for question in questions]
        file.write_text("def edited(): pass\n")
        return times, await timed("edited")


def freshness(options: argparse.Namespace) -> None:
    """Values are edited, and files moved, behind a running memory's back. Each question comes at once."""
    with tempfile.TemporaryDirectory() as scratch, Memory(home=Path(scratch) / "home", models_dir=MODELS) as memory:
        root = shutil.copytree(package(next(iter(QUESTIONS["first"]))), Path(scratch) / "files")
        file, current = root / "limits0.py", 0
        for number in range(EDITS + 1):
            if number % 4 == 0 and number:
                file = file.rename(root / f"limits{number}.py")
            file.write_text(f"UPLOAD_QUOTA = {7000 + number}\n")
            answer = memory.ask("What is UPLOAD_QUOTA?", str(root), use_model=False).answer
            is_new = f"{file.name}:1" in answer and str(7000 + number) in answer
            current += bool(number) and is_new and answer.count("UPLOAD_QUOTA =") == 1
    say(f"current after an outside edit: {current} of {EDITS}")


def main() -> None:
    parts = {part.__name__: part for part in (ranking, scale, freshness)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("--split", choices=QUESTIONS, action="append")
    parser.add_argument("--semble", metavar="PYTHON", help="the Python of an environment that has semble")
    parser.add_argument("--stand-in", action="store_true", help="give semble a model made from MiniLM, not its own")
    options = parser.parse_args()
    if not embeddings.is_installed(MODELS):
        embeddings.pull(MODELS)
    for part in [parts[options.part]] if options.part else parts.values():
        part(options)
        say()


if __name__ == "__main__":
    main()

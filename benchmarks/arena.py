"""Times are CPU seconds, the best of three, on synthetic observations with planted allocations and a tenth misjudged.
Their judgements are cached on disk, and nothing is kept in memory between runs, so each time includes reading the
cache, growing the trees and validating. After observations are added, the search for near-duplicates runs once more,
which is the one quadratic step.

The local judge is scored on 42 fictional notes, by whether a note's heaviest stake names its label. The notes are
short, clear and model-labelled, and were written after the judge was tuned: expect less of a real journal.
"""

import argparse
import json
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from beacon.arena import AgentSet, Arena, ArenaSettings, Node, Stake, TrainConfig, Trainer, Tree
from beacon.arena.debate import hear, propose
from beacon.arena.history import EPOCHS_TO_CONVERGE
from beacon.arena.judges.local import LocalJudge
from beacon.arena.reading import read_file
from beacon.arena.validation import wilson
from beacon.core.console import progress, say_table
from benchmarks.figures import Figure
from tests.arena.planted import PLANTED, MarkJudge, planted
from tests.local_models import MODELS

NOTES = Path(__file__).with_name("data") / "arena.csv"
SIZES = (5_000, 10_000, 20_000)
DEPTH = 5_000


def figures() -> Iterator[Figure]:
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            yield from _training(size, Arena(MarkJudge(), work_dir=folder))
    tree = Tree("claim", rule="energy")
    node = tree.root_node
    for _ in range(DEPTH):
        node = tree.add_node(node.id, Node(stakes=[Stake("status", 0.5)]), "con")
    yield Figure(f"Scoring a tree {DEPTH:,} deep", _cpu_s(lambda: tree.score), "s")
    with tempfile.TemporaryDirectory() as folder:
        yield from _notes(Arena(settings=_local(), work_dir=folder))


def _cpu_s(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, setup="gc.enable()", timer=time.process_time, repeat=3, number=1))


def _local() -> ArenaSettings:
    return ArenaSettings.load(arena_judge="local", models_dir=MODELS)


def _training(size: int, arena: Arena) -> Iterator[Figure]:
    observations = planted(size)

    def train(**config: float) -> dict[str, float]:
        return Trainer(TrainConfig(**config), arena).train(observations, AgentSet())[1].latest

    found = train(max_epochs=EPOCHS_TO_CONVERGE, validation_split=0)
    one = _cpu_s(lambda: train(max_epochs=1))
    yield Figure(f"Training of 1 epoch, {size:,} observations", one, "s", at_most=1 if size == 10_000 else None)
    if size == 10_000:
        yield Figure("The same, 10 epochs", _cpu_s(lambda: train(max_epochs=10, patience=10)), "s")
        yield Figure("A whole debate on them", _cpu_s(lambda: arena.run_full_debate(observations, AgentSet())), "s")
        error = max(abs(found[name] - share) for name, share in PLANTED.items())
        yield Figure("Worst error of a planted allocation", error, at_most=0.05)


def _notes(arena: Arena) -> Iterator[Figure]:
    notes = read_file(NOTES, arena.settings).observations
    claims = propose(arena, notes, AgentSet())
    list(arena.judge.weigh(["Load the models."], claims))
    started = time.process_time()
    evidence = hear(arena, notes, claims)
    speed = len(notes) / (time.process_time() - started)
    leans = [evidence.leans(number) for number in range(len(notes))]
    right = sum(0 < lean[note.label] == max(lean.values()) for lean, note in zip(leans, notes, strict=True))
    low, high = wilson(right, len(notes))
    yield Figure(f"Local judge: notes right (95% interval {low:.0%} to {high:.0%})", 100 * right / len(notes), "%")
    yield Figure("Local judge: notes in a second of one core", speed)


def perspectrum(folder: Path, part: str) -> Iterator[Figure]:
    """Lines of {claim_id, claim, statement, stance}. Even claims were tuned on, and odd ones are the test."""
    rows = [json.loads(line) for file in sorted(folder.glob("*.jsonl")) for line in file.read_bytes().splitlines()]
    rows = [row for row in rows if row["claim_id"] % 2 == (part == "test")]
    pairs = [(row["claim"].strip(), row["statement"].strip()) for row in rows]
    started, chances = time.process_time(), []
    with progress("Judging", len(rows)) as advance:
        for chance in LocalJudge(_local()).stances(pairs):
            chances.append(chance)
            advance(len(chances))
    speed = len(rows) / (time.process_time() - started)
    p_pro, pro = np.array(chances), np.array([row["stance"] == "pro" for row in rows])
    right = (p_pro >= 0.5) == pro
    # Statements on one claim resemble each other, so the interval resamples claims.
    _, claims = np.unique([row["claim_id"] for row in rows], return_inverse=True)
    hits, sizes = np.bincount(claims, right), np.bincount(claims)
    drawn = np.random.default_rng(0).integers(len(sizes), size=(10_000, len(sizes)))
    low, high = np.percentile(hits[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), [2.5, 97.5])
    yield Figure(f"Pairs, on {len(sizes)} claims and {pro.mean():.0%} pro", len(rows))
    yield Figure(f"Right (95% interval {low:.0%} to {high:.0%})", 100 * right.mean(), "%", at_least=72)
    yield Figure("Brier score", np.mean((p_pro - pro) ** 2))
    yield Figure("Pairs in a second of one core", speed)


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the local judge's stances on your copy of Perspectrum.")
    parser.add_argument("folder", type=Path, help="JSONL files of {claim_id, claim, statement, stance}")
    parser.add_argument("--part", choices=("tuning", "test"), default="test")
    options = parser.parse_args()
    if not any(options.folder.glob("*.jsonl")):
        parser.error(f"{options.folder} has no JSONL file")
    say_table([figure.cells() for figure in perspectrum(options.folder, options.part)])


if __name__ == "__main__":
    main()

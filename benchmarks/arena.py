"""The arena's speed and its local judge's accuracy: `python -m benchmarks.arena [--local] [--perspectrum FOLDER]`."""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from beacon.arena import AgentSet, Arena, ArenaSettings, Node, Stake, TrainConfig, Trainer, Tree
from beacon.arena.judges.local import LocalJudge
from beacon.arena.reading import read_file
from beacon.arena.validation import wilson
from beacon.core.console import progress, say, say_table
from tests.arena.planted import PLANTED, MarkJudge, planted

NOTES = Path(__file__).with_name("data") / "arena.csv"
SIZES = (5_000, 10_000, 20_000)
DEPTH = 5_000


def timed(work: Callable[[], object]) -> str:
    """The best of three."""
    times = []
    for _ in range(3):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return "{:.2f} s ({:.2f} CPU)".format(*min(times))


def epochs(size: int, home: Path) -> tuple[object, ...]:
    """From the cache on disk to new allocations, with nothing kept in memory between runs."""
    observations, agents = planted(size), AgentSet()
    arena = Arena(MarkJudge(), settings=ArenaSettings.load(home=home / str(size)))
    _, history = Trainer(TrainConfig(validation_split=0).to_the_end(), arena).train(observations, agents)
    one, ten = (Trainer(TrainConfig(max_epochs=count, patience=count), arena) for count in (1, 10))
    return (
        f"{size:,}",
        timed(lambda: arena.run_full_debate(observations, AgentSet())),
        timed(lambda: one.train(observations, AgentSet())),
        timed(lambda: ten.train(observations, AgentSet())),
        f"{max(abs(history.latest[name] - share) for name, share in PLANTED.items()):.3f}",
    )


def deep_tree() -> None:
    tree = Tree("claim", rule="energy")
    node = tree.root_node
    for _ in range(DEPTH):
        node = tree.add_node(node.id, Node(stakes=[Stake("status", 0.5)]), "con")
    say(f"Scoring a tree {DEPTH:,} deep: {timed(lambda: tree.score)}")


def notes(settings: ArenaSettings, home: Path) -> None:
    """How often an observation's heaviest stake is for the tendency of its label."""
    observations, started = read_file(NOTES, settings).observations, time.process_time()
    arena = Arena(settings=settings, work_dir=home / "notes")
    evidence = arena.hear(observations, arena.propose(observations, AgentSet()))
    leans = [evidence.leans(number) for number in range(len(observations))]
    best = [max(lean, key=lean.get) if max(lean.values()) > 0 else None for lean in leans]
    right, total = sum(name == each.label for name, each in zip(best, observations, strict=True)), len(best)
    (low, high), speed = wilson(right, total), total / (time.process_time() - started)
    say(f"Notes: {right} of {total} right ({low:.0%} to {high:.0%}), and {best.count(None)} not staked for any claim")
    say(f"{speed:.1f} observations per CPU second, with loading the models")


def perspectrum(settings: ArenaSettings, folder: Path, part: str) -> None:
    """Lines of {claim_id, claim, statement, stance}. Even claims were tuned on, and odd ones are the test."""
    rows = [json.loads(line) for file in sorted(folder.glob("*.jsonl")) for line in file.read_bytes().splitlines()]
    rows = [row for row in rows if row["claim_id"] % 2 == (part == "test")]
    pairs, started, chances = (
        [(row["claim"].strip(), row["statement"].strip()) for row in rows],
        time.process_time(),
        [],
    )
    with progress("Judging", len(rows)) as advance:
        for chance in LocalJudge(settings).stances(pairs):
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
    say(
        f"Perspectrum, {part}: {len(rows)} pairs on {len(sizes)} claims, {pro.mean():.3f} pro. Accuracy "
        f"{right.mean():.3f} ({low:.3f} to {high:.3f}), Brier score {np.mean((p_pro - pro) ** 2):.3f}, "
        f"{speed:.1f} pairs per CPU second"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--local", action="store_true", help="score the local judge on labelled notes")
    parser.add_argument("--perspectrum", type=Path, metavar="FOLDER", help="score its stances on Perspectrum")
    parser.add_argument("--part", choices=("tuning", "test"), default="test")
    options, settings = parser.parse_args(), ArenaSettings.load(arena_judge="local")
    with tempfile.TemporaryDirectory() as home:
        if options.local:
            notes(settings, Path(home))
        if options.perspectrum:
            perspectrum(settings, options.perspectrum, options.part)
        if not (options.local or options.perspectrum):
            head = ("Observations", "A debate", "Training, 1 epoch", "Training, 10 epochs", "Error of allocations")
            say_table([head, *(epochs(size, Path(home)) for size in SIZES)])
            deep_tree()


if __name__ == "__main__":
    main()

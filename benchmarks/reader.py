"""How fast the reader is: `python benchmarks/reader.py`."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from beacon.field.reader.reader import Reader

CORPUS = Path(__file__).parents[1] / "src/beacon/field/eval/corpus"
COLD = "from beacon.field.reader.reader import Reader; Reader().read('Bravo Co at 38SMB12345678, 2 wounded')"
LONGEST = 20_000


def milliseconds(reader: Reader, text: str) -> float:
    started = time.perf_counter()
    reader.read(text)
    return (time.perf_counter() - started) * 1000


def cold_start_seconds() -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", COLD], check=True)
    return time.perf_counter() - started


def main() -> None:
    lines = [line for path in sorted(CORPUS.glob("*.jsonl")) for line in path.read_text(encoding="utf-8").split("\n")]
    texts = [json.loads(line)["text"] for line in lines if line]
    reader = Reader()
    reader.read(texts[0])
    centiles = statistics.quantiles([milliseconds(reader, text) for text in texts], n=100)
    print(f"{len(texts)} corpus messages: p50 {centiles[49]:.1f} ms, p95 {centiles[94]:.1f} ms")
    print(f"new process, one message: {statistics.median(cold_start_seconds() for _ in range(5)):.2f} s")
    for name, text in (("reports", "\n".join(texts)), ("digits", "1 " * LONGEST), ("marks", ",.-" * LONGEST)):
        print(f"{LONGEST} characters of {name}: {milliseconds(reader, text[:LONGEST]) / 1000:.2f} s")


if __name__ == "__main__":
    main()

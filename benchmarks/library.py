"""How fast and how right the library is: `python -m benchmarks.library`.

The manuals are Debian 12's packages `debian-reference-en` and `debian-policy`, joined into one PDF of 504 pages.
"""

import argparse
import gzip
import io
import statistics
import sys
import tempfile
import time
from pathlib import Path

import pypdfium2
import yaml

from beacon.core import embeddings
from beacon.core.console import say, say_table
from beacon.field import Node
from beacon.field.doctrine.library import Library
from beacon.field.doctrine.views import Passage

QUESTIONS = Path(__file__).parent / "data" / "library.yaml"
MODELS = Path(__file__).parents[1] / ".cache" / "models"
MANUALS = (
    "debian-reference/debian-reference.en.pdf",
    "doc/debian-policy/policy.pdf.gz",
    "doc/debian-policy/fhs/fhs-3.0.pdf.gz",
)
PAGES = 504
NAME = "manuals.pdf"

Wanted = int | str | None


def joined_manuals(share: Path) -> bytes:
    joined, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for path in (share / name for name in MANUALS):
        if not path.exists():
            sys.exit(f"{path} is missing: apt-get install debian-reference-en debian-policy")
        data = path.read_bytes()
        joined.import_pages(pypdfium2.PdfDocument(gzip.decompress(data) if path.suffix == ".gz" else data))
    if len(joined) != PAGES:
        sys.exit(f"the manuals have {len(joined)} pages, but the questions are labelled for Debian 12's {PAGES}")
    joined.save(file)
    return file.getvalue()


def is_right(results: list[Passage], wanted: Wanted) -> bool:
    if wanted is None:
        return not results
    return any(wanted == found.heading or (found.document, found.page) == (NAME, wanted) for found in results)


def measure(library: Library, groups: dict[str, dict[str, Wanted]], failures: bool) -> list[str]:
    library.search("warm up")
    cells, times = [], []
    for questions in groups.values():
        right = 0
        for question, wanted in questions.items():
            started = time.perf_counter()
            results = library.search(question, 3).results
            times.append((time.perf_counter() - started) * 1000)
            right += is_right(results, wanted)
            if failures and not is_right(results, wanted):
                say(f"{question} Wanted {wanted}, got {[found.citation for found in results]}")
        cells.append(f"{right}/{len(questions)}")
    return [library.status().method, *cells, f"{statistics.median(times):.0f} ms", f"{max(times):.0f} ms"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("test", "tuning"), default="test")
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="where the packages are unpacked")
    parser.add_argument("--failures", action="store_true", help="list the questions that were missed")
    options = parser.parse_args()
    groups = yaml.safe_load(QUESTIONS.read_bytes())[options.split]
    data = joined_manuals(options.share)
    if not embeddings.is_installed(MODELS):
        embeddings.pull(MODELS)
    rows = [["method", *groups, "median", "slowest"]]
    with tempfile.TemporaryDirectory() as home:
        with Node(home=home) as node:
            started = time.perf_counter()
            document = node.library.add(data, NAME)
            say(f"{PAGES} pages, {document.passages} passages: searchable in {time.perf_counter() - started:.1f} s")
            rows.append(measure(node.library, groups, options.failures))
        with Node(home=home, models_dir=MODELS) as node:
            started = time.perf_counter()
            node.library.embed()
            say(f"embedded in {time.perf_counter() - started:.0f} s")
            rows.append(measure(node.library, groups, options.failures))
    say_table(rows)


if __name__ == "__main__":
    main()

"""Three real manuals (Debian 12's Reference, Policy Manual and filesystem standard, fetched with `apt-get download`)
are joined into one PDF of 504 pages, which is added beside the shipped reference. No military manual is measured.

The questions are model-written, avoid their page's wording, and have one right page each. They were fixed before the
ranking was tuned on 34 others. The reference has since gained words that four of its questions use, which flatters
it.
"""

import gzip
import io
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pypdfium2
import yaml

from beacon.core import hub
from beacon.field import Node
from beacon.field.doctrine.library import Library
from beacon.field.doctrine.views import Passage
from benchmarks.figures import Figure, percentile, seconds
from tests.local_models import pulled

QUESTIONS = Path(__file__).parent / "data" / "library.yaml"
CACHE = Path(__file__).parents[1] / ".cache" / "manuals"
PACKAGES = ("debian-reference-en=2.100", "debian-policy=4.6.2.0")
MANUALS = (
    "debian-reference/debian-reference.en.pdf",
    "doc/debian-policy/policy.pdf.gz",
    "doc/debian-policy/fhs/fhs-3.0.pdf.gz",
)
NAME = "manuals.pdf"
GROUPS = {
    "manuals": "right page in the top 3",
    "reference": "right section of the reference in the top 3",
    "unanswerable": '"not found" when there is no answer',
}

Wanted = int | str | None


def joined_manuals() -> bytes:
    if not CACHE.is_dir():
        with hub.installing(CACHE) as unpacked, tempfile.TemporaryDirectory() as folder:
            subprocess.run(["apt-get", "-qq", "download", *PACKAGES], cwd=folder, check=True)
            for package in Path(folder).glob("*.deb"):
                subprocess.run(["dpkg-deb", "--extract", package, unpacked], check=True)
    joined, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for path in (CACHE / "usr" / "share" / name for name in MANUALS):
        data = path.read_bytes()
        joined.import_pages(pypdfium2.PdfDocument(gzip.decompress(data) if path.suffix == ".gz" else data))
    joined.save(file)
    return file.getvalue()


def is_right(results: list[Passage], wanted: Wanted) -> bool:
    if wanted is None:
        return not results
    return any(wanted == found.heading or (found.document, found.page) == (NAME, wanted) for found in results)


def searches(library: Library) -> Iterator[Figure]:
    library.search("warm up")
    method, times = library.status().method, []
    for group, questions in yaml.safe_load(QUESTIONS.read_bytes())["test"].items():
        right = 0
        for question, wanted in questions.items():
            started = time.perf_counter()
            right += is_right(library.search(question, 3).results, wanted)
            times.append((time.perf_counter() - started) * 1000)
        target = 85 if (method, group) == ("words+embeddings", "manuals") else None
        what = f"{method}: {GROUPS[group]}, of {len(questions)}"
        yield Figure(what, 100 * right / len(questions), "%", at_least=target)
    yield Figure(f"{method}: a query, median", percentile(times, 50), "ms")
    yield Figure(f"{method}: a query, slowest", max(times), "ms", at_most=100)


def figures() -> Iterator[Figure]:
    data, models = joined_manuals(), pulled("embeddings")
    with Node() as node:
        yield Figure("504 pages are searchable by words in", seconds(lambda: node.library.add(data, NAME)), "s", 15)
        yield from searches(node.library)
    with Node(models_dir=models) as node:
        yield Figure("they are embedded in", seconds(node.library.embed), "s")
        yield from searches(node.library)

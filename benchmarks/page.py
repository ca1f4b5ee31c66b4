"""`docs/benchmarks.md`, which has a section for each benchmark: its method, then its latest figures."""

import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.hardware import hardware

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"


def update(name: str, method: str, figures: Sequence[Figure], order: Sequence[str]) -> None:
    """Replace one benchmark's section. The text before the first section is written by hand, but for its hardware."""
    opening, *parts = re.split(r"^## (\w+)\n", PAGE.read_text(encoding="utf-8"), flags=re.M)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    rows = [("Figure", "Measured", "Target"), ("---", "--:", "---"), *(figure.cells() for figure in figures)]
    sections[name] = f"{method.strip()}\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in rows)
    opening = re.sub(r"^Hardware: .*", f"Hardware: {hardware()}.", opening, flags=re.M)
    body = [f"## {title}\n\n{sections[title].strip()}" for title in order if title in sections]
    PAGE.write_text("\n\n".join([opening.strip(), *body]) + "\n", encoding="utf-8")

"""The machine that the figures are from."""

import os
import platform
import re
import sqlite3
from pathlib import Path

import psutil


def hardware() -> str:
    """One line: processor, memory and software."""
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"{_processor()}, {os.cpu_count()} cores, {memory:.0f} GiB; {platform.system()} {platform.machine()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    )


def _processor() -> str:
    described = Path("/proc/cpuinfo")
    text = described.read_text() if described.exists() else ""
    name = re.search(r"^model name\s*: (.+)", text, re.M)
    vectors = next((label for flag, label in (("avx512f", " (AVX-512)"), ("avx2", " (AVX2)")) if flag in text), "")
    return (name[1] if name else platform.processor() or "an unknown processor") + vectors

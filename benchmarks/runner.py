"""Running one benchmark, away from the user's own data and settings."""

import os
import tempfile
from importlib import import_module

from benchmarks.figures import Figure


def run(name: str) -> tuple[str, list[Figure]]:
    """A benchmark's method and figures. This changes the environment, so it wants a process of its own."""
    for variable in list(os.environ):
        if variable.startswith(("BEACON_", "AIP_", "OPENAI_", "ANTHROPIC_")):
            del os.environ[variable]
    with tempfile.TemporaryDirectory() as home:
        os.environ["BEACON_HOME"] = home
        module = import_module(f"benchmarks.{name}")
        return module.__doc__ or "", list(module.figures())

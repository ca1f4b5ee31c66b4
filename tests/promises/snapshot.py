"""Adds what is new to the snapshots, and refuses if something was broken: `python -m tests.promises.snapshot`."""

import json
import sys
from pathlib import Path

from tests.promises.breaks import breaks
from tests.promises.surfaces import surfaces

FOLDER = Path(__file__).with_name("snapshots")


def stored():
    return {path.stem: json.loads(path.read_bytes()) for path in sorted(FOLDER.glob("*.json"))}


def broken(current):
    return [f"{name}: {line}" for name, old in stored().items() for line in breaks(name, old, current[name])]


def _written(value, depth):
    """A line for each route, schema, command or name, so that a change reads well in a diff."""
    if not (depth and value):
        return json.dumps(value, sort_keys=True)
    return "{\n" + ",\n".join(f"{json.dumps(key)}: {_written(value[key], depth - 1)}" for key in sorted(value)) + "\n}"


if __name__ == "__main__":
    current = surfaces()
    if lines := broken(current):
        sys.exit("\n".join(["This would break programs that were written against a release:", *lines]))
    for name, surface in current.items():
        (FOLDER / f"{name}.json").write_text(_written(surface, 3 if name.startswith("openapi") else 1) + "\n")

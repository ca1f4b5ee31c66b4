"""The packages that the base install lacks, and how to add them to this very install."""

import json
import os
import shlex
import shutil
import sys
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from beacon.core.errors import InvalidInput

DISTRIBUTION = "beacon-fieldkit"


def lacking(extra: str, purpose: str, *packages: str) -> str | None:
    """One line on how to install what `purpose` needs; `None` if it is there."""
    try:
        present = all(find_spec(package) for package in packages)
    except ModuleNotFoundError:  # The parent of a dotted name is absent.
        present = False
    return None if present else f"{purpose} needs the {extra} extra: run `{_command(extra)}`"


def require(extra: str, purpose: str, *packages: str) -> None:
    """Refuse to go on without it."""
    if remedy := lacking(extra, purpose, *packages):
        raise InvalidInput(remedy)


def _command(extra: str) -> str:
    """Beacon is in no index, so the command names where this copy came from, as its installer noted (PEP 610)."""
    installed = distribution(DISTRIBUTION)
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    url = origin.get("url", "")
    path = Path(url2pathname(urlsplit(url).path))
    if origin.get("dir_info", {}).get("editable"):
        if Path(sys.prefix).resolve() == (path / ".venv").resolve() and shutil.which("make"):
            return _line("make", "-C", str(path), "install")
        wanted = ["--editable", f"{path}[{extra}]"]
    elif not url or (url.startswith("file:") and not path.exists()):
        wanted = [f"{DISTRIBUTION}[{extra}]=={installed.version}"]  # What is installed satisfies this.
    elif vcs := origin.get("vcs_info"):
        wanted = [f"{DISTRIBUTION}[{extra}] @ {vcs['vcs']}+{url}@{vcs['commit_id']}"]
    else:
        wanted = [f"{DISTRIBUTION}[{extra}] @ {url}"]
    # An environment that uv made has no pip, and the one on the PATH is then another Python's.
    if find_spec("pip"):
        return _line(sys.executable, "-m", "pip", "install", *wanted)
    return _line("uv", "pip", "install", "--python", sys.executable, *wanted)


def _line(*words: str) -> str:
    if os.name == "nt":
        return " ".join(f'"{word}"' if {" ", "["} & set(word) else word for word in words)
    return shlex.join(words)

"""Which names are left out: git's ignore rules, and a few that no repository can switch off."""

import fnmatch
import re
import sys
from collections.abc import Callable
from typing import NamedTuple

from wcmatch import glob

from beacon.core.errors import InvalidInput, TooLarge
from beacon.memory.repo.patterns import matcher

MOST_RULES = 10_000
KEY_FOLDERS = frozenset({".ssh", ".aws", ".gnupg"})
_TOOL_FOLDERS = ".git .hg .svn .jj node_modules __pycache__ .venv .tox .nox .mypy_cache .pytest_cache .ruff_cache"
_SECRETS = """.env .env.* *.env .envrc .netrc .npmrc .pypirc .pgpass .git-credentials
    id_rsa id_dsa id_ecdsa id_ed25519 *.pem *.key *.p12 *.pfx *.jks *.tfstate"""
_NAMES = (*KEY_FOLDERS, *_TOOL_FOLDERS.split(), *_SECRETS.split())
_NEVER = re.compile("|".join(map(fnmatch.translate, _NAMES)), re.IGNORECASE)
_SAMPLE = re.compile(r"\.env\.(example|sample|template|dist)")
# Such a name could forge a line of an answer, or cannot be written as JSON.
_UNPRINTABLE = re.compile("[\x00-\x1f\ud800-\udfff]")
# Git ignores case where the file system usually does.
_FLAGS = glob.IGNORECASE * (sys.platform in ("darwin", "win32"))


class _Rule(NamedTuple):
    matches: Callable[[str], bool]
    anchor: str | None
    """The folder that its pattern starts at; `None` if it is for a name at any depth."""
    folders_only: bool
    ignores: bool


class Rules:
    """The rules of the ignore file in `folder`, over those above it. Paths start at the top of the work tree."""

    def __init__(self, text: str, folder: str = "", above: "Rules | None" = None) -> None:
        lines = [line for line in text.split("\n") if line and not line.startswith("#")]
        if len(lines) > MOST_RULES:
            raise TooLarge(f"{folder}.gitignore has over {MOST_RULES:,} rules: shorten it")
        self._rules: list[_Rule] = [rule for line in reversed(lines) if (rule := _parse(line, folder))]
        self._rules += above._rules if above else []
        self._verdicts: dict[str, bool] = {}

    def hide(self, path: str) -> bool:
        """Whether to leave out a file, or a folder if `path` ends in a slash. Its parents are taken to be shown."""
        if (verdict := self._verdicts.get(path)) is None:
            name = path.rstrip("/").rpartition("/")[2]
            never = _UNPRINTABLE.search(name) or (_NEVER.match(name) and not _SAMPLE.fullmatch(name))
            verdict = self._verdicts[path] = bool(never) or self._ignore(path, name)
        return verdict

    def _ignore(self, path: str, name: str) -> bool:
        whole, is_folder = path.rstrip("/"), path.endswith("/")
        for matches, anchor, folders_only, ignores in self._rules:
            if (is_folder or not folders_only) and matches(name if anchor is None else whole.removeprefix(anchor)):
                return ignores
        return False


def _parse(line: str, folder: str) -> _Rule | None:
    bare = line.rstrip(" ")
    line = line[: len(bare) + bare.endswith("\\")]  # An escaped space stays.
    body = line.removeprefix("!").removesuffix("/")
    # To git, a malformed pattern matches nothing, and three stars are two.
    if not body or "//" in line or body.replace("\\\\", "").endswith("\\"):
        return None
    try:
        matches = matcher(re.sub(r"(?<!\\)\*{3,}", "**", body.removeprefix("/")), _FLAGS)
    except InvalidInput:
        return None
    return _Rule(matches, folder if "/" in body else None, line.endswith("/"), not line.startswith("!"))

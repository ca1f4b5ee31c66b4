"""Which names are left out: git's ignore rules, and a few that no repository can switch off."""

import fnmatch
import re
import sys
from typing import NamedTuple

from wcmatch import glob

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
_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX | glob.IGNORECASE * (sys.platform in ("darwin", "win32"))


class _Rule(NamedTuple):
    pattern: glob.WcMatcher[str]
    anchored: bool
    folders_only: bool
    ignores: bool


class Rules:
    """The rules of the ignore file in `folder`, over those above it. Paths start at the top of the work tree."""

    def __init__(self, text: str, folder: str = "", above: "Rules | None" = None) -> None:
        self._folder, self._above = folder, above
        self._rules = [rule for line in reversed(text.split("\n")) if (rule := _parse(line))]
        self._verdicts: dict[str, bool] = {}

    def hide(self, path: str) -> bool:
        """Whether to leave out a file, or a folder if `path` ends in a slash. Its parents are taken to be shown."""
        if (verdict := self._verdicts.get(path)) is None:
            name = path.rstrip("/").rpartition("/")[2]
            never = _UNPRINTABLE.search(name) or (_NEVER.match(name) and not _SAMPLE.fullmatch(name))
            verdict = self._verdicts[path] = bool(never) or self._ignore(path, name)
        return verdict

    def _ignore(self, path: str, name: str) -> bool:
        inner, is_folder = path.removeprefix(self._folder).rstrip("/"), path.endswith("/")
        for rule in self._rules:
            if (is_folder or not rule.folders_only) and rule.pattern.match(inner if rule.anchored else name):
                return rule.ignores
        return self._above is not None and self._above._ignore(path, name)


def _parse(line: str) -> _Rule | None:
    line = re.sub(r"(?<!\\) +$", "", line)
    body = line.removeprefix("!").removesuffix("/")
    if not body or line.startswith("#"):
        return None
    pattern = glob.compile(body.removeprefix("/"), flags=_FLAGS)
    return _Rule(pattern, "/" in body, line.endswith("/"), not line.startswith("!"))

"""Asking git about a repository without letting that repository run anything.

A repository's config can name programs for many jobs (fsmonitor, filters, textconv, gpg, lazy fetches), and the list
grows. So git is never pointed at it for real work: it gets a scratch repository that borrows the objects and index.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from beacon.core.errors import Conflict

TIMEOUT_S = 20


class Git:
    """The repository whose work tree is `root`."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def ignore_files(self) -> list[Path]:
        """The ignore files that lie outside the work tree, weakest first."""
        users = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "git" / "ignore"
        own = self._root / ".git" / "info" / "exclude"
        with suppress(Conflict):  # With no git to ask, they are in the usual places.
            own = self._root / self._look_up("rev-parse", "--git-path", "info/exclude")
            users = self._root / self._look_up("config", "--path", "core.excludesFile")
        return [users, own]

    def run(self, *arguments: str) -> str:
        """The output of a command that reads. Paths among its arguments are taken literally."""
        with self._scratch() as variables:
            return self._git(arguments, variables)

    @contextmanager
    def _scratch(self) -> Iterator[dict[str, str]]:
        if not (self._root / ".git").exists():
            raise Conflict("this workspace is not a git repository")
        places = ("--git-path", "objects", "--git-path", "index", "--git-path", "shallow")
        hashing, *found = self._look_up("rev-parse", "--show-object-format", *places).split("\n")
        objects, index, shallow = (self._root / place for place in found)
        head = self._look_up("rev-parse", "--revs-only", "HEAD") or "ref: refs/heads/unborn"
        with TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "refs").mkdir()
            (folder / "HEAD").write_text(f"{head}\n")
            (folder / "config").write_text(
                "[core]\nrepositoryFormatVersion = 1\nfileMode = false\nquotePath = false\n"
                f"[extensions]\nobjectFormat = {hashing}\n"
            )
            for file in (index, shallow, *index.parent.glob("sharedindex.*")):
                if file.is_file():
                    shutil.copy2(file, folder)
            yield {
                "GIT_DIR": name,
                "GIT_WORK_TREE": str(self._root),
                "GIT_OBJECT_DIRECTORY": str(objects),
                "GIT_CONFIG_GLOBAL": os.devnull,
                "GIT_CONFIG_NOSYSTEM": "1",
                "GIT_LITERAL_PATHSPECS": "1",
                "GIT_OPTIONAL_LOCKS": "0",
            }

    def _look_up(self, *arguments: str) -> str:
        """Ask the real repository for a name or a setting, which opens neither its index nor its objects."""
        return self._git(arguments, {"GIT_CEILING_DIRECTORIES": str(self._root.parent)}).strip()

    def _git(self, arguments: tuple[str, ...], variables: Mapping[str, str]) -> str:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        try:
            done = subprocess.run(
                ["git", "--no-pager", "-C", str(self._root), *arguments],
                env=inherited | dict(variables),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIMEOUT_S,
            )
        except subprocess.TimeoutExpired:
            raise Conflict(f"git took more than {TIMEOUT_S} s") from None
        except (OSError, ValueError) as error:
            raise Conflict(f"git could not be run: {error}") from None
        if done.returncode:
            raise Conflict(f"git failed: {done.stderr.decode(errors='replace').strip()[:300]}")
        return done.stdout.decode(errors="replace")

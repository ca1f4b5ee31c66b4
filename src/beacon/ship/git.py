"""The clone and its worktrees. The user's own checkout is never touched."""

import asyncio
import re
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from beacon.core.errors import BeaconError
from beacon.ship.folder import Folder
from beacon.ship.replies import Unreachable
from beacon.ship.settings import own_environment

BASE = "refs/beacon/base"
"""The base branch as last fetched. Refs of our own cannot collide with a fetch that the user makes."""
PUSHED = "refs/beacon/pushed"
PROMPT_FILE, RESULT_FILE, LOG_FILE = SCRATCH = ("BEACON_PROMPT.md", "BEACON_RESULT.md", "pane.log")

# Agents can write hooks, and a hook would run with the token in its environment.
_SETTINGS = (
    *(("core.hooksPath", "/dev/null"), ("core.fsmonitor", "false"), ("gc.auto", "0"), ("maintenance.auto", "false")),
    *(("http.lowSpeedLimit", "1"), ("http.lowSpeedTime", "60"), ("rerere.enabled", "false")),
)
_TIMEOUT_S = 900


class GitError(BeaconError):
    """A git command failed."""


class Diverged(GitError):
    """The branch on the forge has commits that Beacon did not make."""


class Git:
    """Runs git in one folder."""

    def __init__(self, path: Path, environment: Mapping[str, str]) -> None:
        self.path, self._environment = path, environment

    async def __call__(self, *arguments: str, stdin: str = "") -> str:
        result = await self.attempt(*arguments, stdin=stdin)
        if result.returncode:
            raise GitError(f"git {arguments[0]} failed: {_said(result)}")
        return result.stdout.rstrip("\n")

    async def works(self, *arguments: str) -> bool:
        return (await self.attempt(*arguments)).returncode == 0

    async def attempt(self, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        call = asyncio.ensure_future(asyncio.to_thread(self._run, arguments, stdin))
        try:
            return await asyncio.shield(call)
        except asyncio.CancelledError:
            await asyncio.wait([call])  # Git that is cut short leaves locks behind.
            raise

    def _run(self, arguments: Sequence[str], stdin: str) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                ["git", *arguments],
                cwd=self.path,
                env=self._environment,
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TIMEOUT_S,
                start_new_session=True,  # Nor may Ctrl-C reach it.
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise GitError(f"git {arguments[0]} failed: {error}") from None


class Worktree(Git):
    """An issue's workspace, or a disposable checkout."""

    @property
    def whole(self) -> bool:
        """Git writes the index last, so a checkout that was cut short has none."""
        return (self.path / ".git").is_file() and (self.private / "index").exists()

    @property
    def private(self) -> Path:
        return self.path / (self.path / ".git").read_text().removeprefix("gitdir:").strip()

    async def commit(self, branch: str, message: str) -> str:
        """Put all that an agent left on the branch, whatever the agent did with git. Returns the head."""
        (self.private / "index.lock").unlink(missing_ok=True)  # Left by an agent that was killed.
        await self("add", "--all")
        if (self.path / ".beacon").exists():  # Though it may be ignored, a person must hear of it.
            await self("add", "--force", ".beacon")
        await self("reset", "--quiet", BASE, "--", *SCRATCH)
        if (self.private / "MERGE_HEAD").exists() or not await self.works("diff", "--cached", "--quiet"):
            await self("commit", "--quiet", "--file=-", stdin=message)
        head, name = (await self("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")).split()
        if name != f"refs/heads/{branch}":
            await self("update-ref", f"refs/heads/{branch}", head)
            await self("symbolic-ref", "HEAD", f"refs/heads/{branch}")
        return head

    async def merge(self, ref: str) -> list[str]:
        """Merge, and name the files that are left in conflict."""
        result = await self.attempt("merge", "--quiet", "--ff", "--no-edit", "--no-verify-signatures", ref)
        if result.returncode == 0:
            return []
        if conflicts := _names(await self("diff", "--name-only", "-z", "--diff-filter=U")):
            return conflicts
        raise GitError(f"git merge failed: {_said(result)}")


class Repository:
    """`credentials` are git settings for the forge. Only fetch and push are given them."""

    def __init__(
        self, folder: Folder, base: str, guest: Mapping[str, str], credentials: Sequence[tuple[str, str]]
    ) -> None:
        self.base = base
        self._folder = folder
        self._local = _configured(guest, [*_SETTINGS, *_identity(folder.root)])
        self.git = Git(folder.root, self._local)
        self._remote = Git(folder.root, _configured(own_environment(), [*_SETTINGS, *credentials]))
        # Git fails on meeting a worktree that another git is still adding.
        self._turn = asyncio.Lock()
        self._fetch_began = 0.0

    async def fetch(self) -> str:
        """The head of the base branch. Callers that come together share one fetch."""
        asked = time.monotonic()
        async with self._turn:
            if self._fetch_began < asked:
                began = time.monotonic()
                result = await self._remote.attempt(
                    *("fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--refmap=", "origin"),
                    *(f"+refs/heads/{self.base}:{BASE}", f"+refs/heads/beacon/*:{PUSHED}/beacon/*"),
                )
                if result.returncode:
                    raise Unreachable(f"cannot fetch {self.base} from origin: {_said(result)}")
                self._fetch_began = began
            return await self.git("rev-parse", BASE)

    async def push(self, commit: str, branch: str) -> None:
        """Never by force."""
        result = await self._remote.attempt("push", "--no-follow-tags", "origin", f"{commit}:refs/heads/{branch}")
        if re.search(r"\((fetch first|non-fast-forward)\)", result.stderr):
            raise Diverged(f"someone else has pushed to {branch}")
        if result.returncode:
            refused = re.search(r"rejected|error: 40[13]|denied|Authentication failed", result.stderr)
            raise (GitError if refused else Unreachable)(f"cannot push {branch}: {_said(result)}")

    async def tip(self, ref: str) -> str | None:
        return (await self.git.attempt("rev-parse", "--quiet", "--verify", ref)).stdout.strip() or None

    async def contains(self, commit: str, ancestor: str) -> bool:
        return await self.git.works("merge-base", "--is-ancestor", ancestor, commit)

    async def has_merge(self, number: int, pull: int) -> bool:
        """Whether the base has the commit with which Beacon merges a pull request, whatever the forge says."""
        return bool(await self.git("log", "-1", "--basic-regexp", f"--grep=^issue-{number}: .* (#{pull})$", BASE, "--"))

    async def changed(self, commit: str, *filters: str) -> list[str]:
        """The files that a commit changes from the base. One that is moved counts under both names."""
        return _names(await self.git("diff", "--name-only", "-z", "--no-renames", *filters, f"{BASE}...{commit}"))

    async def diff(self, commit: str) -> str:
        return await self.git("diff", "--no-ext-diff", "--no-textconv", "--no-color", f"{BASE}...{commit}")

    def workspace(self, number: int) -> Worktree:
        return Worktree(self._folder.workspaces / f"issue-{number}", self._local)

    async def open_workspace(self, number: int, branch: str) -> Worktree:
        """The issue's workspace, with any earlier work: that in the folder, on the branch, or on the forge."""
        tree = self.workspace(number)
        if not tree.whole:
            if tree.path.exists() and not (tree.path / ".git").is_file():
                tree.path.rename(f"{tree.path}.{time.time_ns()}")  # No longer git's, but it may hold work.
            if not await self.tip(f"refs/heads/{branch}"):
                await self.git("branch", "--no-track", branch, await self.tip(f"{PUSHED}/{branch}") or BASE)
            await self._add(tree, branch)
        return tree

    async def checkout(self, number: int, commit: str) -> Worktree:
        """Exactly a commit, with nothing that an agent, a reviewer or a test run has left."""
        tree = self._checkout(number)
        usable = tree.whole and await tree.works("checkout", "--quiet", "--force", "--detach", commit)
        if not (usable and await tree.works("clean", "--quiet", "-ffdx")):
            await self._add(tree, "--detach", commit)
        return tree

    async def remove_worktrees(self, number: int) -> None:
        """With what the memory knows of them."""
        for tree in (self.workspace(number), self._checkout(number)):
            await self._remove(tree)
        await asyncio.to_thread(shutil.rmtree, self._folder.memory(number), ignore_errors=True)

    async def delete_branch(self, branch: str) -> None:
        async with self._turn:
            for place in ("refs/heads", "refs/remotes/origin", PUSHED):
                await self.git("update-ref", "-d", f"{place}/{branch}")

    def _checkout(self, number: int) -> Worktree:
        return Worktree(self._folder.checkouts / f"issue-{number}", self._local)

    async def _add(self, tree: Worktree, *what: str) -> None:
        await self._remove(tree)
        async with self._turn:
            await self.git("worktree", "add", "--quiet", "--force", "--force", "--no-checkout", str(tree.path), *what)
        await tree("reset", "--quiet", "--hard")

    async def _remove(self, tree: Worktree) -> None:
        # Moved aside in one step, since a workspace that is half deleted would pass for an agent's work.
        trash = tree.path.with_suffix(".trash")
        await asyncio.to_thread(shutil.rmtree, trash, ignore_errors=True)
        if tree.path.exists():
            tree.path.rename(trash)
            async with self._turn:
                await self.git.works("worktree", "remove", "--force", "--force", str(tree.path))
            await asyncio.to_thread(shutil.rmtree, trash, ignore_errors=True)


def _configured(environment: Mapping[str, str], settings: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Settings go by the environment, since anyone can read a command line."""
    first = int(environment.get("GIT_CONFIG_COUNT") or 0)
    added = {"GIT_CONFIG_COUNT": str(first + len(settings)), "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    for index, (key, value) in enumerate(settings, first):
        added |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return {**environment, **added}


def _identity(root: Path) -> list[tuple[str, str]]:
    """Commits are the user's, where git knows who that is."""
    defaults = (("user.name", "Beacon"), ("user.email", "beacon@localhost"))
    return [
        pair
        for pair in defaults
        if subprocess.run(["git", "config", pair[0]], cwd=root, capture_output=True).returncode
    ]


def _names(listing: str) -> list[str]:
    return [name for name in listing.split("\0") if name]


def _said(result: subprocess.CompletedProcess[str]) -> str:
    return re.sub(r"//[^/\s]*@", "//", " ".join((result.stderr or result.stdout).split()))[-500:]

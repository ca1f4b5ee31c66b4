"""What git knows of a workspace, less whatever concerns an ignored file."""

from collections.abc import Iterator

from beacon.memory.repo.tree import Tree

MAX_FILES_IN_A_DIFF = 100

# A submodule has a config of its own, and a rename would show a second file's text.
_PLAIN = ("--ignore-submodules=all", "--no-renames")


def changed_files(tree: Tree) -> list[str]:
    """The lines of `git status --porcelain`."""
    status = tree.git.run("status", "--porcelain", "-z", "--untracked-files=all", *_PLAIN)
    return [line for line in status.split("\0") if line and tree.shows(line[3:])]


def commits(tree: Tree, query: str, path: str, limit: int, diffs: bool) -> Iterator[str]:
    """The newest commits whose message holds `query` and that touch `path`, as lines."""
    only = ("--", path) if path else ("--",)
    search = ("--fixed-strings", "--regexp-ignore-case", f"--grep={query}", f"--max-count={limit}")
    for line in tree.git.run("log", "--format=%h %as %an: %s", "-z", *search, *only).split("\0")[:-1]:
        yield line
        if diffs:
            show = ("show", "--format=", "--diff-merges=first-parent", *_PLAIN, line.split()[0])
            touched = tree.git.run(*show, "--name-only", "-z", *only).split("\0")
            if shown := [name for name in touched if name and tree.shows(name)][:MAX_FILES_IN_A_DIFF]:
                yield from _sections_of(shown, tree.git.run(*show, "--", *shown))


def _sections_of(paths: list[str], diff: str) -> Iterator[str]:
    """Git takes a path for a folder too, so a file that became a folder would bring that folder's files along."""
    headers, wanted = {f"diff --git a/{path} b/{path}" for path in paths}, False
    for line in diff.split("\n"):
        if line.startswith("diff --git "):
            wanted = line in headers
        if wanted:
            yield line

import pytest

from beacon.memory.recall import tools
from tests.memory.repos import commit, git, use, write


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        (
            "Read",
            {"file_path": "shop/retry.py", "offset": 3, "limit": 1},
            "3\tMAX_ATTEMPTS = 3\n[the file has 8 lines]",
        ),
        ("Grep", {"pattern": "^max_att"}, "shop/retry.py:3:MAX_ATTEMPTS = 3"),
        ("Grep", {"pattern": "^max_att", "-i": False}, "Nothing found."),
        ("Grep", {"pattern": "backoff", "output_mode": "count", "path": None}, "shop/client.py:2\nshop/retry.py:1"),
        ("Grep", {"pattern": "shop", "glob": "*.{md,rst}", "output_mode": "files_with_matches"}, "README.md"),
        ("Grep", {"pattern": "e", "head_limit": 1, "path": "README.md"}, "README.md:3:Sells widgets."),
        ("Glob", {"pattern": "**/c*.py", "limit": 1}, "shop/cart.py\n[only the first 1 are shown]"),
        ("Glob", {"pattern": "r*", "path": "shop"}, "shop/retry.py"),
        ("find_paths", {"type": "dir"}, "shop/"),
        ("find_paths", {"type": "file", "max_depth": 1}, ".gitignore\nREADME.md"),
        ("find_paths", {"path": "shop", "name": "ca*"}, "shop/cart.py"),
        ("get_changed_files", {}, "Error: this workspace is not a git repository"),
        ("Read", {}, "Error: file_path: Field required"),
    ],
)
def test_results(folder, tool, arguments, expected):
    assert use(folder, tool, **arguments) == expected


def test_a_bad_or_endless_pattern_is_an_error(folder, monkeypatch):
    monkeypatch.setattr(tools, "GREP_TIMEOUT_S", 0.05)
    write(folder, {"a.txt": "a" * 200 + "!"})
    assert "malformed" in use(folder, "Grep", pattern="(")
    assert "too long" in use(folder, "Grep", pattern="(a|aa)+$")
    assert "cannot be used" in use(folder, "Glob", pattern="{1..99999}")


def test_output_is_capped(folder):
    write(folder, {"big.txt": ("é" * 999 + "\n") * 200})
    result = use(folder, "Read", file_path="big.txt")
    assert 190_000 < len(result.encode()) <= 200_000
    assert result.endswith("no room for more]")


def test_commits_are_found_by_message_and_path(repo):
    write(repo, {"shop/cart.py": "DISCOUNT = 5\n"})
    commit(repo, "Give a discount")
    assert use(repo, "git_search", query="DISCOUNT").endswith("Test: Give a discount")
    assert use(repo, "git_search", path="README.md").endswith("Open the shop")
    assert "+DISCOUNT = 5" in use(repo, "git_search", show_diff=True, max_results=1)


def test_a_repository_with_no_commit_has_a_status(folder):
    git(folder, "init", "--quiet")
    assert "?? shop/cart.py" in use(folder, "get_changed_files")

"""Nothing outside the workspace or ignored in it is read, nothing is written, and nothing of the repository's runs."""

import os
import shutil

import pytest

from beacon.core.errors import BeaconError
from beacon.memory.memory import workspace_of
from beacon.memory.recall import tools
from beacon.memory.repo.tree import Tree, find_root
from tests.memory.repos import SECRET, commit, git, sent, stored, use, write
from tests.scripted_model import calls, says


@pytest.fixture
def outside(tmp_path, folder):
    place = write(tmp_path / "shop-other", {"secret.py": f"password = '{SECRET}'\n"})
    (folder / "linked").symlink_to(place)
    (folder / "linked.py").symlink_to(place / "secret.py")
    (folder / "innocent.txt").symlink_to(folder / ".env")
    (folder / "loop").symlink_to(folder / "loop")
    return place


def test_there_are_only_tools_that_read(folder):
    names = ["Read", "Grep", "Glob", "find_paths", "get_changed_files", "git_search"]
    assert [tool.name for tool in tools.offered()] == names
    assert use(folder, "Write", file_path="a", content="b").startswith("Error: there is no tool")


def test_no_path_leads_out_or_to_an_ignored_file(repo, outside):
    ways = ["../shop-other/secret.py", f"{outside}/secret.py", "linked/secret.py", "linked.py", "innocent.txt", "loop"]
    ways += [".env", "shop/../.env", "private/notes.txt", ".git/config", "a\0b", "linked", "..", "private"]
    for way in ways:
        assert use(repo, "Read", file_path=way).startswith("Error: "), way
        for tool in ("Grep", "Glob", "find_paths"):
            assert use(repo, tool, pattern="*" if tool == "Glob" else ".", path=way).startswith("Error: "), (tool, way)


def test_no_pattern_leads_out(folder, outside):
    for pattern in ("../*/*.py", f"{outside}/*", "linked/*", "{..,linked}/**", "**/secret.py", "**/.env", "private/*"):
        assert use(folder, "Glob", pattern=pattern).startswith(("Error: ", "Nothing")), pattern
        assert SECRET not in use(folder, "Grep", pattern="password", glob=pattern)
    assert use(folder, "Grep", pattern=SECRET) == "Nothing found."


def test_a_link_within_the_workspace_is_read_as_its_target(folder):
    (folder / "alias.py").symlink_to("shop/retry.py")
    assert "MAX_ATTEMPTS" in use(folder, "Read", file_path="alias.py")


def test_a_file_swapped_for_a_link_or_a_pipe_after_the_walk_is_not_read(folder, outside):
    view = Tree(folder).walk()
    (folder / "README.md").unlink()
    os.mkfifo(folder / "README.md")
    shutil.rmtree(folder / "shop")
    (folder / "shop").symlink_to(write(outside, {"retry.py": SECRET}))
    assert (view.get("README.md"), view.get("shop/retry.py")) == (None, None)


def test_ignored_files_are_neither_indexed_nor_sent(repo, outside, with_model, server, home):
    memory = with_model()
    server.script(calls(("Read", {"file_path": ".env"}), ("Grep", {"pattern": "password"})), says("None."))
    assert memory.notify(str(repo), "read", [], [".env", "private/notes.txt", "linked.py", f"{outside}/secret.py"]) == 0
    memory.ask("What is the password?", str(repo))
    assert memory.search(SECRET, str(repo)) == []
    assert SECRET not in sent(server)
    assert "notes.txt" not in sent(server)
    assert SECRET.encode() not in stored(home)


def test_a_file_leaves_once_it_is_ignored(folder, memory):
    assert memory.search("prices", str(folder))
    write(folder, {"shop/.gitignore": "/car?.py\n"})
    assert memory.search("prices", str(folder)) == []


def test_the_walk_agrees_with_git(repo, tmp_path):
    rules = "*.tmp\n!keep.tmp\n/top\nbuild/\ndoc/**/draft*\ndata/*\n!data/ok/\n\\#hash\nspace \n[ab].o\n[\n!shop/\n"
    names = "a.tmp keep.tmp x/keep.tmp top x/top build/a x/build doc/a/b/draft1 doc/final data/a data/ok/b #hash space"
    names += " data/ok/c.tmp a.o c.o shop/z.tmp only/a.py only/a.txt only/d/b.py only/d/b.txt mine theirs x/y.log"
    write(repo, dict.fromkeys(names.split(), "x") | {".gitignore": rules + "private\n.env\n*.log"})
    write(
        repo, {"only/.gitignore": "*\r\n!*/\r\n!*.py\r\n", "x/.gitignore": "\ufeff!*.log", ".git/info/exclude": "mine"}
    )
    git(repo, "config", "core.excludesFile", str(write(tmp_path, {"ignores": "theirs\n"}) / "ignores"))
    tree, expected = Tree(repo), git(repo, "ls-files", "--cached", "--others", "--exclude-standard").splitlines()
    assert sorted(tree.walk().stamps) == sorted(expected)
    assert [name for name in names.split() if tree.shows(name) != (name in expected)] == []


def test_secrets_and_beacons_own_files_are_left_out_whatever_the_repository_says(tmp_path, make_memory):
    names = ".env.local .ENV deploy/id_rsa tls.pem node_modules/a.js env/pyvenv.cfg env/a.py state/beacon.toml"
    root = write(tmp_path / "bare", dict.fromkeys([*names.split(), ".env.example"], "") | {".gitignore": "!*"})
    tree = workspace_of(make_memory(home=root / "state"), str(root)).tree
    assert sorted(tree.walk().stamps) == [".env.example", ".gitignore"]


def test_history_shows_no_ignored_file(repo):
    write(repo, {"thing": "a file\n"})
    commit(repo, "Add the keys by mistake", ".env", "private/notes.txt")
    (repo / "thing").unlink()
    write(repo, {"thing/.env": SECRET, "thing/fine.txt": "fine\n"})
    git(repo, "mv", "private/notes.txt", "private/moved.txt")
    commit(repo, "Make a folder", "thing/.env")
    write(repo, {".env": "changed"})
    for path in ("", ".env", "private", "thing"):
        assert SECRET not in use(repo, "git_search", path=path, show_diff=True)
    assert "+fine" in use(repo, "git_search", show_diff=True)
    assert use(repo, "get_changed_files") == "Nothing found."


def test_no_argument_becomes_a_git_option(repo, tmp_path):
    target = tmp_path / "written"
    for text in (f"--output={target}", "--all", ":(top)*", ":!x"):
        assert use(repo, "git_search", query=text, show_diff=True) == "Nothing found."
        assert use(repo, "git_search", path=text, show_diff=True) == "Nothing found."
    assert not target.exists()


def test_a_repositorys_config_runs_no_program_and_nothing_is_written(repo, tmp_path, memory):
    write(repo, {".gitattributes": "* filter=f diff=d\n"})
    commit(repo, "Add attributes")
    marker, program = tmp_path / "ran", tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {marker}\n")
    program.chmod(0o755)
    keys = "core.fsmonitor core.pager filter.f.clean filter.f.smudge diff.d.textconv diff.external gpg.program"
    for key in keys.split():
        git(repo, "config", key, str(program))
    git(repo, "config", "log.showSignature", "true")
    shutil.copy(program, repo / ".git" / "hooks" / "post-index-change")
    write(repo, {"README.md": "# Shop\n\nSells gadgets.\n"})

    def stamps():
        return {path: path.stat().st_mtime_ns for path in repo.rglob("*")}

    before = stamps()
    memory.ask("What is sold?", str(repo))
    assert use(repo, "get_changed_files") == " M README.md"
    assert "+MAX_ATTEMPTS = 3" in use(repo, "git_search", show_diff=True)
    assert (marker.exists(), stamps()) == (False, before)
    git(repo, "status")
    assert marker.exists(), "plain git does run it"


def test_a_repositorys_config_cannot_move_the_work_tree(repo, outside):
    git(repo, "config", "core.worktree", str(outside))
    assert "secret.py" not in use(repo, "get_changed_files")


def test_cwd_is_taken_up_to_the_root(repo, tmp_path):
    inner = write(repo / "vendored", {".git": "gitdir: elsewhere"})
    assert find_root(str(repo / "shop")) == repo
    assert find_root(str(repo / "shop"), climb=False) == repo / "shop"
    assert (find_root(str(inner)), find_root(str(inner), outermost=True)) == (inner, repo)
    assert write(tmp_path / "user" / "notes", {"a": ""}) == find_root("~/notes")


def test_a_bad_cwd_is_refused(repo):
    for cwd in ("", ".", "shop", f"{repo}/absent", f"{repo}/README.md", "/a\0b"):
        with pytest.raises(BeaconError, match="cwd"):
            find_root(cwd)
    with pytest.raises(BeaconError, match="git's own"):
        find_root(f"{repo}/.git", climb=False)


def test_a_worktree_is_a_workspace_of_its_own(repo, tmp_path):
    other = tmp_path / "other"
    git(repo, "worktree", "add", "--quiet", str(other))
    write(other, {"new.py": "", "skipped.py": ""})
    write(repo, {".git/info/exclude": "skipped.py"})
    assert find_root(str(other / "shop")) == other
    assert use(other, "get_changed_files") == "?? new.py"
    assert "Open the shop" in use(other, "git_search", query="SHOP")


def test_a_part_of_a_work_tree_is_under_the_rules_above_it(repo, make_memory):
    write(repo, {".gitignore": "private/\n*.log\n/shop/cart.py\n", ".git/info/exclude": "client.py", "shop/a.log": ""})
    write(repo, {"shop/.gitignore": "/b.txt", "shop/b.txt": ""})
    memory = make_memory(memory_canonicalize_workspace=False)
    assert sorted(workspace_of(memory, str(repo / "shop")).tree.walk().stamps) == [".gitignore", "retry.py"]
    with pytest.raises(BeaconError, match="is ignored in the repository"):
        memory.search(SECRET, str(repo / "private"))


@pytest.mark.parametrize("place", ["", "shop"])
def test_the_excludes_of_an_inner_or_a_new_repository_count(folder, memory, place):
    assert memory.search("prices", str(folder))
    git(folder / place, "init", "--quiet")
    write(folder / place, {".git/info/exclude": "cart.py"})
    assert memory.search("prices", str(folder)) == []


def test_a_folder_of_keys_is_no_workspace(tmp_path, memory, home):
    for place in (home, home / "memory", tmp_path / ".aws", tmp_path / ".aws" / "sso"):
        write(place, {"credentials": SECRET})
        with pytest.raises(BeaconError, match="keys"):
            memory.ask(SECRET, str(place))

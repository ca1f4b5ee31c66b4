"""Each row of the limits page. A pattern that crawls would outlast the test's timeout at these sizes."""

import sys

import psutil
import pytest

from beacon.core.errors import BeaconError, TooLarge
from beacon.memory import memory as memory_module
from beacon.memory.answer import MAX_QUESTION
from beacon.memory.index import records, syntax
from beacon.memory.index.words import symbols_in
from beacon.memory.recall import citations
from beacon.memory.repo import ignore, tree
from beacon.memory.repo.tree import Source, Tree
from tests.memory.repos import SECRET, use, write


def test_a_question_a_path_and_a_notice_have_a_limit(folder, memory):
    assert "excerpts" in memory.ask("a" * MAX_QUESTION, str(folder)).answer
    for ask in (memory.ask, memory.search):
        with pytest.raises(TooLarge, match="32,000 characters"):
            ask("a" * (MAX_QUESTION + 1), str(folder))
    with pytest.raises(TooLarge, match="4,096 characters"):
        memory.stats("/.." * 2000)
    assert "4,096 characters" in use(folder, "Read", file_path="a/../" * 1000)
    with pytest.raises(TooLarge, match="1,000 files"):
        memory.notify(str(folder), "read", list(map(str, range(1001))), [])


def test_a_workspace_and_its_files_have_a_limit(folder, memory, monkeypatch):
    line = "zebra = 1\n"
    write(folder, {"large.py": line * (records.MAX_INDEXED_BYTES // len(line) + 1), "min.js": "zebra " * 2000})
    assert memory.search("zebra", str(folder)) == []
    assert use(folder, "Read", file_path="large.py", limit=1).startswith("1\tzebra")
    write(folder, {"large.py": b" " * (tree.MAX_FILE_BYTES + 1)})
    assert "8 MiB" in use(folder, "Read", file_path="large.py")
    monkeypatch.setattr(tree, "MAX_FILES", 3)
    with pytest.raises(TooLarge, match="over 3 files"):
        memory.search("zebra", str(folder))


def test_workspaces_that_were_not_used_lately_are_closed_and_lose_nothing(tmp_path, memory, monkeypatch):
    monkeypatch.setattr(memory_module, "WORKSPACES_OPEN", 2)
    roots = [write(tmp_path / name, {"a.py": "a = 1"}) for name in "abcd"]
    for root in roots:
        memory.ask("a", str(root))
    files = {file.path for file in psutil.Process().open_files() if file.path.startswith(str(memory.settings.data))}
    assert sum(path.endswith(".window.db") for path in files) == 2
    assert memory.stats(str(roots[0])).questions_answered == 1


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("a" * 1001, "1,000 characters"),
        ("((a{100}){100}){100}", "over 100,000"),
        ("(" * 20 + "a" + ")+" * 20, "over 100,000"),
        ("(?R)", "recursive"),
        ("(?ix)a{1 000}", "free-spaced"),
    ],
)
def test_an_expression_that_would_fill_memory_is_refused(folder, pattern, reason):
    assert reason in use(folder, "Grep", pattern=pattern)


def test_ordinary_expressions_are_not(folder):
    for pattern in (r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", r"(?<!x)\(?1zz(?=y)", "interface{}", r"(?i:zz)+\p{L}"):
        assert use(folder, "Grep", pattern=pattern) == "Nothing found."


@pytest.mark.parametrize("stars", ["*a" * 14 + "*b", "*?" * 14 + "*b", "**/a/" * 14 + "b"])
def test_a_glob_of_many_stars_does_not_crawl(folder, stars):
    write(folder, {"b" + "a" * 200: "", "a/" * 60 + "c": "", ".gitignore": stars})
    assert use(folder, "Glob", pattern=stars) == "Nothing found."


@pytest.mark.parametrize(
    ("more", "reason"),
    [("a\n" * ignore.MOST_RULES, "10,000 rules"), ("#" * tree.MAX_FILE_BYTES, "8 MiB"), (" " * 500_000 + "a", "1,000")],
    ids=["rules", "bytes", "line"],
)
def test_an_ignore_file_over_a_limit_is_not_passed_over(folder, more, reason):
    with pytest.raises(TooLarge, match=reason):
        Tree(write(folder, {".gitignore": f"private/\n{more}"})).walk()


def test_an_ignore_file_with_a_stray_byte_still_hides(folder):
    write(folder, {".gitignore": b"# \x81\0\r\nprivate/\r\n"})
    assert use(folder, "Grep", pattern=SECRET) == "Nothing found."


@pytest.mark.parametrize(
    ("name", "run"),
    [("a.cpp", "template<class T> "), ("a.ts", "declare "), ("A.java", "a<"), ("a.c", "/* "), ("a.py", "\\\n")],
)
def test_code_that_nests_without_end_or_makes_the_parser_crawl_is_still_cut(monkeypatch, name, run):
    monkeypatch.setattr(syntax, "MAX_PARSE_S", 0.1)
    source = Source(name, "", (run * 50 + "\n") * 200 + "int f(){} var a")
    assert syntax.passages(source)[-1].end == len(source.lines)


def test_a_parse_that_runs_out_of_time_leaves_windows(monkeypatch):
    source = Source("a.py", "", "def f():\n    pass\n" * 200)
    assert len(syntax.passages(source)) == 200
    monkeypatch.setattr(syntax, "MAX_PARSE_S", -1)
    assert len(syntax.passages(source)) == 10


@pytest.mark.parametrize("run", ["a", "A", "/", "\n", " ", "1", "[line at ", "`a", "is a!", "a/"])
def test_no_run_of_text_makes_a_check_crawl(folder, run):
    text, view = run * (200_000 // len(run)) + "!:1", Tree(folder).walk()
    assert len(symbols_in(text)) <= 1
    assert citations.check(text, view).good == 0
    assert citations.claims(text)
    assert citations.with_quotes(text, view.get) == text


def test_a_worker_that_dies_is_one_line_and_the_next_try_works(folder, memory, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(records, "BYTES_WORTH_A_POOL", 0)
        patch.setattr(records, "workers", lambda: 2)
        patch.setattr(records, "_start_worker", sys.exit)
        with pytest.raises(BeaconError, match="has died"):
            memory.search("backoff_delay", str(folder))
    assert memory.search("backoff_delay", str(folder))[0].path == "shop/retry.py"

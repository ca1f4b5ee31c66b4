import json
import os
import subprocess

import pytest

from beacon.memory.index import records
from beacon.memory.memory import workspace_of
from tests.memory.repos import RETRY, commit, git, stored, write
from tests.support import BEACON, beacon, eventually


def paths(memory, query, root, k=10):
    return [hit.path for hit in memory.search(query, str(root), k)]


def many(root, count):
    body = "".join(f"def helper_{number}(value):\n    return value + {number}\n\n" for number in range(20))
    return write(root, {f"many/m{number}.py": f"def only_in_{number}(): ...\n{body}" for number in range(count)})


def test_a_definition_comes_before_its_users_and_its_tests(folder, memory):
    write(
        folder, {"tests/test_retry.py": "def test_backoff_delay():\n    assert backoff_delay(1) < backoff_delay(2)\n"}
    )
    first, *rest = memory.search("backoff_delay", str(folder))
    assert (first.path, first.start_line, first.end_line) == ("shop/retry.py", 6, 8)
    assert {hit.path for hit in rest} == {"shop/client.py", "tests/test_retry.py"}
    assert paths(memory, "how long is the backoff delay", folder)[0] == "shop/retry.py"
    assert paths(memory, "which tests cover the backoff delay", folder)[0] == "tests/test_retry.py"


def test_words_find_parts_of_names_in_any_form_and_paths(folder, memory):
    assert paths(memory, "totals of shopping carts", folder, k=1) == ["shop/cart.py"]
    assert paths(memory, "client", folder) == ["shop/client.py"]


@pytest.mark.parametrize("query", ['"', "AND OR NOT (*", "'; DROP TABLE files --", "\ud800", "zebra " * 5000])
def test_any_query_is_only_words(folder, memory, query):
    assert paths(memory, query, folder) == []
    assert "Nothing in this workspace" in memory.ask(query, str(folder)).answer


def test_an_empty_workspace_has_no_answer(tmp_path, memory):
    (tmp_path / "empty").mkdir()
    assert "Nothing in this workspace" in memory.ask("backoff_delay", str(tmp_path / "empty")).answer


def test_excerpts_are_marked_and_give_the_definition_and_its_users(folder, memory):
    answer = memory.ask("backoff_delay", str(folder))
    assert answer.answer.startswith("[excerpts, not a written answer: no model is in use; ranked by words only")
    assert "shop/retry.py:6-8\n6\tdef backoff_delay(attempt):" in answer.answer
    assert "Uses of backoff_delay:\nshop/client.py:1: from" in answer.answer
    assert "shop/client.py:5: sleep(backoff_delay(1))" in answer.answer
    assert (answer.model, answer.cost_usd) == (None, 0)


@pytest.mark.parametrize("budget", [1, 400, 1000])
def test_excerpts_keep_to_the_budget_and_show_the_line_that_matters(folder, memory, budget):
    filler = "    filler = 'neither here nor there, and rather long about it too'\n" * 25
    write(folder, {f"long{n}.py": f"def long{n}():\n{filler}    needle = {n}\n{filler}" for n in range(9)})
    result = str(memory.ask("needle", str(folder), max_answer_tokens=budget))
    assert len(result) <= 4 * max(budget, 256)
    assert "27\t    needle = " in result


@pytest.mark.parametrize(
    "data",
    [
        RETRY.replace("\n", "\r\n").encode("utf-8-sig"),
        RETRY.encode("utf-16"),
        RETRY.replace("Trying", "Café\f").encode("cp1252"),
        RETRY.rstrip().replace("\n", "\r").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(folder, memory, data):
    write(folder, {"shop/retry.py": data})
    assert "shop/retry.py:6-8\n6\tdef backoff_delay(attempt):\n" in memory.ask("backoff_delay", str(folder)).answer


def test_binary_generated_and_oddly_named_files_do_no_harm(folder, memory):
    write(folder, {"a.bin": b"needle\0\1\2\xff" * 9, "b.js": "needle;" * 5000, "uv.lock": "needle", "c\nd": "needle"})
    write(folder, {os.fsdecode(b"\xff.txt"): "needle", "naïve file.txt": "needle"})
    assert paths(memory, "needle", folder) == ["naïve file.txt"]


def test_edits_deletes_and_branch_switches_count_at_once(repo, memory, monkeypatch):
    monkeypatch.setattr(records, "SETTLE_NS", 0)
    file = repo / "shop" / "retry.py"
    git(repo, "switch", "--quiet", "--create", "other")
    for value in range(10, 30):
        before = file.stat()
        file.write_text(RETRY.replace("= 3", f"= v{value}"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert f"MAX_ATTEMPTS = v{value}" in memory.ask("MAX_ATTEMPTS", str(repo)).answer
    assert paths(memory, "v29", repo) == ["shop/retry.py"]
    file.unlink()
    commit(repo, "Give up")
    assert paths(memory, "MAX_ATTEMPTS", repo) == []
    git(repo, "switch", "--quiet", "main")
    assert "MAX_ATTEMPTS = 3" in memory.ask("MAX_ATTEMPTS", str(repo)).answer


def test_a_second_edit_within_one_tick_of_a_coarse_clock_counts(folder, memory, monkeypatch):
    index = workspace_of(memory, str(folder)).index
    monkeypatch.setattr(records, "SETTLE_NS", 10**15)
    view = index.refresh().view
    monkeypatch.setattr(workspace_of(memory, str(folder)).tree, "walk", lambda: view)
    write(folder, {"README.md": "# Shop\n\nSells gadgets.\n"})
    assert paths(memory, "gadgets", folder) == ["README.md"]


def test_no_word_of_a_file_is_stored(folder, memory, home):
    memory.notify(str(folder), "read", [], ["shop/retry.py"])
    memory.ask("backoff_delay", str(folder))
    assert b"shop/retry.py" in stored(home)
    assert [word for word in (b"backoff", b"attempt", b"widget", b"shopping") if word in stored(home).lower()] == []


def test_an_index_is_used_again_and_freed_when_idle(folder, make_memory, tmp_path):
    first = workspace_of(make_memory(), str(folder)).index.refresh().changed_at
    memory = make_memory()
    index = workspace_of(memory, str(folder)).index
    assert index.refresh().changed_at == first
    for name in "abc":
        workspace_of(memory, str(write(tmp_path / name, {"a": ""})))
    assert index.last() is None
    assert paths(memory, "widgets", folder) == ["README.md"]


def test_several_cores_make_the_same_index_and_import_nothing_from_it(folder, make_memory, tmp_path, monkeypatch):
    monkeypatch.chdir(write(folder, {"signal.py": "raise SystemExit(9)"}))
    alone = make_memory(home=tmp_path / "alone").search("backoff attempts", str(folder))
    monkeypatch.setattr(records, "BYTES_WORTH_A_POOL", 0)
    monkeypatch.setattr(records, "workers", lambda: 2)
    assert make_memory().search("backoff attempts", str(folder)) == alone


@pytest.mark.parametrize("kept", [0, 4096])
def test_a_damaged_store_is_set_aside(folder, make_memory, home, kept, caplog):
    with make_memory() as memory:
        memory.ask("widgets", str(folder))
    for file in home.rglob("*.db"):
        file.write_bytes(file.read_bytes()[:kept].ljust(file.stat().st_size, b"x"))
    assert "Sells widgets" in make_memory().ask("widgets", str(folder)).answer
    assert len(list(home.rglob("*.damaged"))) == caplog.text.count("was damaged") == 2


@pytest.mark.outside
def test_a_killed_process_and_two_at_once_leave_a_whole_index(folder, home):
    many(folder, 1500)
    command = [*BEACON, "memory", "index", "--words-only", "--json", "--cwd", folder]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as killed:
        eventually(lambda: any(file.stat().st_size > 1 << 20 for file in home.rglob("*.index.db*")), timeout=120)
        killed.kill()
    pair = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert [json.loads(process.communicate()[0])["files"] for process in pair] == [1505, 1505]
    assert "many/m1499.py" in beacon("memory", "search", "only_in_1499", "-k", 1, "--cwd", folder).stdout
    assert not list(home.rglob("*.damaged"))

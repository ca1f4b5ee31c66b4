import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from beacon.core.errors import StorageError
from beacon.core.sqlite import Database
from tests.support import eventually

# A note by an unknown author is accepted until the commit, which then fails.
SCHEMA = """
    CREATE TABLE authors (name TEXT PRIMARY KEY);
    CREATE TABLE notes (text TEXT, author TEXT REFERENCES authors DEFERRABLE INITIALLY DEFERRED)
"""


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "notes.db", 7, [SCHEMA])) as opened:
        yield opened


def note(text, then=lambda db: None, author=None):
    def write(db):
        db.execute("INSERT INTO notes VALUES (?, ?)", (text, author))
        then(db)

    return write


def fail(db):
    raise ValueError("changed my mind")


def on_disk(database):
    with closing(sqlite3.connect(database.path)) as other:
        return [text for (text,) in other.execute("SELECT text FROM notes")]


def together(database, *writes):
    """Line the writes up behind the first. For each: its error, or what was on disk when it returned."""
    lined_up = threading.Event()

    def run(write):
        with database.write() as db:
            lined_up.wait()
            write(db)
        return on_disk(database)

    with ThreadPoolExecutor(len(writes)) as pool:
        futures = []
        for write in writes:
            futures.append(pool.submit(run, write))
            eventually(lambda: len(database._threads._line) == len(futures))
        lined_up.set()
    return [future.exception() or future.result() for future in futures]


def test_waiting_writers_share_one_commit_and_none_returns_before_it(database):
    commits = []

    def count():
        commits.append(on_disk(database))

    writes = [note(text, lambda db: database.on_commit(count)) for text in "abc"]
    assert together(database, *writes) == [["a", "b", "c"]] * 3
    assert commits == [["a", "b", "c"]]


@pytest.mark.parametrize("failing", range(3))
def test_a_writer_that_fails_is_undone_alone(database, failing):
    called = []

    def call_back_and_fail(db):
        database.on_commit(lambda: called.append(True))
        fail(db)

    writes = [note("lost", call_back_and_fail) if place == failing else note("kept") for place in range(3)]
    results = together(database, *writes)
    assert isinstance(results.pop(failing), ValueError)
    assert (results, called) == ([["kept", "kept"]] * 2, [])


def test_a_commit_that_fails_is_reported_to_every_writer(database):
    database._writer.execute("PRAGMA foreign_keys = ON")
    results = together(database, note("a"), note("b", author="nobody"), note("c"))
    assert [type(result) for result in results] == [sqlite3.IntegrityError] * 3
    assert together(database, note("later")) == [["later"]]


def test_when_sqlite_drops_the_transaction_the_earlier_writers_hear_of_it(database):
    results = together(database, note("a"), note("b", lambda db: db.rollback()), note("c"))
    assert [type(result) for result in results[:2]] == [StorageError] * 2
    assert results[2] == ["c"]


def test_a_callback_that_fails_does_not_call_the_commit_a_failure(database, caplog):
    called = []
    first = note("a", lambda db: database.on_commit(lambda: fail(db)))
    second = note("b", lambda db: database.on_commit(lambda: called.append(True)))
    assert (together(database, first, second), called) == ([["a", "b"]] * 2, [True])
    assert "changed my mind" in caplog.text

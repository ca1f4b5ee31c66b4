import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from beacon.core import sqlite
from beacon.core.errors import Conflict, StorageError
from beacon.core.sqlite import Database

FIRST = "CREATE TABLE notes (text TEXT)"
SECOND = "ALTER TABLE notes ADD COLUMN author TEXT DEFAULT 'unknown'"


@pytest.fixture
def path(tmp_path):
    with closing(Database(tmp_path / "notes.db", 7, [FIRST])) as database:
        add(database, "kept")
    return tmp_path / "notes.db"


def add(database, text):
    with database.write() as db:
        db.execute("INSERT INTO notes (text) VALUES (?)", (text,))


def notes(database):
    with database.read() as db:
        return [tuple(row) for row in db.execute("SELECT * FROM notes")]


def test_commits_are_durable(path):
    with closing(Database(path, 7, [FIRST])) as database, database.write() as db:
        pragmas = [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous", "fullfsync")]
    assert pragmas == ["wal", 2, 1]


def test_a_migration_keeps_the_data_and_stops_writers_of_the_older_release(path):
    with closing(Database(path, 7, [FIRST])) as old, closing(Database(path, 7, [FIRST, SECOND])) as new:
        assert notes(new) == [("kept", "unknown")]
        with pytest.raises(StorageError, match="format 2, newer than this release's 1"):
            add(old, "late")
    with pytest.raises(StorageError, match="upgrade Beacon"):
        Database(path, 7, [FIRST])


def test_a_migration_that_fails_changes_nothing(path):
    with pytest.raises(sqlite3.OperationalError):
        Database(path, 7, [FIRST, f"{SECOND}; SELECT nonsense"])
    with closing(Database(path, 7, [FIRST])) as database:
        assert notes(database) == [("kept",)]


def test_another_programs_database_is_left_alone(path):
    with pytest.raises(StorageError, match="belongs to another program"):
        Database(path, 8, [FIRST])


def test_a_corrupt_file_is_named_as_such(path):
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(StorageError, match="corrupt"):
        Database(path, 7, [FIRST])


def test_a_locked_database_is_named_as_such_and_recovers(path, monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_TIMEOUT_S", 0.05)
    with closing(Database(path, 7, [FIRST])) as database, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="locked by another program"):
            add(database, "refused")
        other.rollback()
        add(database, "later")
        assert notes(database) == [("kept",), ("later",)]


def test_a_full_disk_is_named_as_such_and_recovers(path):
    with closing(Database(path, 7, [FIRST])) as database:
        with database.write() as db:
            db.execute("PRAGMA max_page_count = 3")
        with pytest.raises(StorageError, match="disk is full"):
            add(database, "x" * 100_000)
        add(database, "small")
        assert notes(database) == [("kept",), ("small",)]


@pytest.mark.parametrize("folder_mode", [0o777, 0o555])
def test_a_read_only_database_is_named_as_such(path, folder_mode):
    # Permissions do not bind root, so the child gives that up once it has imported everything.
    script = """
import os, pathlib, sys
from beacon.core.sqlite import Database
if os.geteuid() == 0:
    os.setuid(65534)
with Database(pathlib.Path(sys.argv[1]), 7, [""]).write() as db:
    db.execute("INSERT INTO notes VALUES ('x')")
"""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(path, folder))
        copy.chmod(0o444)
        Path(folder).chmod(folder_mode)
        result = subprocess.run([sys.executable, "-c", script, os.fspath(copy)], capture_output=True, text=True)
    assert "StorageError" in result.stderr.splitlines()[-1]
    assert "read-only" in result.stderr.splitlines()[-1]


def test_a_backup_is_whole_and_overwrites_nothing(path, tmp_path):
    target = tmp_path / "safe" / "backup.db"
    with closing(Database(path, 7, [FIRST])) as database:
        add(database, "still in the write-ahead log")
        database.backup(target)
        with pytest.raises(Conflict, match="exists"):
            database.backup(target)
    with closing(Database(target, 7, [FIRST])) as copy:
        assert len(notes(copy)) == 2

"""Where a workspace's two databases lie, and opening one that may have been damaged."""

import hashlib
import logging
import os
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from beacon.core.errors import StorageError
from beacon.core.sqlite import Database

log = logging.getLogger(__name__)


def database_path(data: Path, root: Path, kind: str) -> Path:
    """The file of this kind for the workspace at `root`."""
    return data / f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}.{kind}.db"


def open_database(path: Path, application_id: int, migrations: Sequence[str]) -> Database:
    """All that is kept can be learned again from the workspace, so a damaged file is set aside for a new one."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"cannot make {path.parent}: {error.strerror}; set BEACON_MEMORY_DATA_DIR") from None
    try:
        return _checked(Database(path, application_id, migrations))
    except StorageError as error:
        if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF not in (
            sqlite3.SQLITE_CORRUPT,
            sqlite3.SQLITE_NOTADB,
        ):
            raise
    log.warning("%s was damaged; it is kept as %s, and a new one is started", path, path.with_suffix(".damaged").name)
    path.replace(path.with_suffix(".damaged"))
    for suffix in ("-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    return Database(path, application_id, migrations)


def _checked(database: Database) -> Database:
    try:
        with database.read() as db:
            # Counting walks every page of a table's tree, which is far quicker than SQLite's own checks.
            for (table,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
                db.execute(f"SELECT count(*) FROM {table}").fetchone()
    except StorageError:
        database.close()
        raise
    return database

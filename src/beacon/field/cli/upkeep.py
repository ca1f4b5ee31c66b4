"""`beacon backup` and `beacon verify`."""

from pathlib import Path
from typing import Annotated

import typer

from beacon.core.console import JsonFlag, progress, say, say_json
from beacon.core.errors import StorageError
from beacon.core.text import counted
from beacon.field.cli.options import DbOption, open_node, require_database
from beacon.field.log.verify import verify as verify_log


def backup(
    file: Annotated[Path, typer.Argument(help="A new file for the copy.")],
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Copy the database, even while a server uses it. The copy holds no signing key."""
    require_database(db)
    with open_node(db) as node:
        node.log.database.backup(file)
    size = file.stat().st_size
    return say_json({"file": file, "bytes": size}) if as_json else say(f"Wrote {file} ({size:,} bytes).")


def verify(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """Check the file and every event's hash and signature, then rebuild all records from the events."""
    require_database(db)
    with open_node(db) as node, progress("Checking events", node.log.head()) as advance:
        verdict = verify_log(node.log, advance)
    if as_json:
        say_json(verdict)
    elif verdict.ok:
        repairs = f"{counted(verdict.repaired, 'row')} differed and are mended" if verdict.repaired else "none differed"
        say(f"OK: {counted(verdict.events, 'event')} checked; {counted(verdict.records, 'record')} rebuilt, {repairs}.")
    else:
        say("\n".join(verdict.problems[:20]))
    if not verdict.ok:
        raise StorageError(f"the log is corrupt ({counted(len(verdict.problems), 'problem')}): restore a backup")

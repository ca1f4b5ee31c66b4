"""The log in a sealed file, for when there is no link at all.

After its first line, the file is a row of blocks, each a four-byte length and sealed bytes. A block holds the
number of events in the whole file and some of them, so every block that survives can be used alone.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from beacon.core.errors import Conflict, StorageError, UnusableFile
from beacon.core.files import replacing
from beacon.core.text import counted
from beacon.field.links.mesh.ledger import Ledger
from beacon.field.links.mesh.packing import MAX_UNPACKED_BYTES, Packer, Signed, unpack
from beacon.field.links.mesh.seal import Dropped, Pool, Seal
from beacon.field.links.mesh.views import Fault
from beacon.field.links.mesh.wire import Cursor, varint
from beacon.field.log.records import View
from beacon.field.log.store import Log

_TITLE = b"Beacon sealed events, format "
FIRST_LINE = _TITLE + b"1\n"
BLOCK_BYTES = 256 << 10

Progress = Callable[[int], None]
"""Is told how many events an export has written, or how many bytes an import has read."""


class Exported(View):
    """What an export wrote."""

    file: Path
    events: int
    bytes: int


class Imported(View):
    """What an import found."""

    events: int
    new: int


def export(log: Log, pool: Pool, path: Path, progress: Progress = lambda _: None) -> Exported:
    """Write every event. An earlier export is replaced, and no other file is."""
    try:
        if path.exists() and not _starts(path, _TITLE):
            raise Conflict(f"{path} exists and is no export of the mesh: choose a new file")
        with replacing(path) as file:
            events = _write(log, Seal(pool, "file"), file, progress)
        return Exported(file=path, events=events, bytes=path.stat().st_size)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None


def take_in(log: Log, pool: Pool, path: Path, progress: Progress = lambda _: None) -> Imported:
    """Store the events of a file. Of a damaged one, all that is intact is stored before the error is raised."""
    seal, ledger, dropped = Seal(pool, "file"), Ledger(log), Counter[Fault]()
    total, read, new = None, 0, 0
    try:
        if not _starts(path, _TITLE):
            raise UnusableFile(f"{path} was not written by `beacon mesh export`; other files go to `beacon import`")
        if not _starts(path, FIRST_LINE):
            raise UnusableFile(f"{path} is in a later format than this release can open: upgrade Beacon")
        with path.open("rb") as file:
            for block in _blocks(file):
                try:
                    cursor = Cursor(seal.open(block))
                    total, events = cursor.varint(), unpack(cursor.rest())
                except Dropped as refusal:
                    dropped[refusal.fault] += 1
                    continue
                refused = Counter[Fault]()
                new += len(ledger.store(events, refused))
                read += len(events) - refused.total()
                progress(file.tell())
    except OSError as error:
        raise UnusableFile(f"cannot read {path}: {error.strerror}") from None
    if total is None:
        raise UnusableFile(f"{path} cannot be opened: {_why_not(dropped, pool)}")
    if (lost := total - read) > 0:
        raise UnusableFile(
            f"{path} is damaged or cut short: {lost:,} of its {counted(total, 'event')} cannot be read; "
            f"the rest are stored ({new:,} new). Export it again"
        )
    return Imported(events=total, new=new)


def _write(log: Log, seal: Seal, file: BinaryIO, progress: Progress) -> int:
    file.write(FIRST_LINE)
    with log.database.read() as db:
        (total,) = db.execute("SELECT count(*) FROM events").fetchone()

        def write_block(events: list[Signed]) -> None:
            block = seal.close(varint(total) + b"".join(map(Packer().pack, events)))
            file.write(len(block).to_bytes(4) + block)

        events, size = list[Signed](), 0
        for done, row in enumerate(db.execute("SELECT body, signature FROM events ORDER BY seq")):
            if size >= BLOCK_BYTES:
                write_block(events)
                progress(done)
                events, size = [], 0
            events.append(Signed(*row))
            size += len(row["body"])
        write_block(events)
    return int(total)


def _starts(path: Path, text: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(text)) == text


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    file.seek(len(FIRST_LINE))
    while 0 < (size := int.from_bytes(file.read(4))) <= MAX_UNPACKED_BYTES:
        yield file.read(size)


def _why_not(dropped: Counter[Fault], pool: Pool) -> str:
    if dropped["other_kind"]:
        theirs, ours = ("real", "an exercise") if pool.exercise else ("exercise", "a real")
        return f"it holds {theirs} data and this is {ours} database, and the two never mix"
    if dropped["other_pool"]:
        return f"it comes from another pool than {pool.mesh_id!r}: check BEACON_MESH_ID"
    if dropped["wrong_key"]:
        return "it is damaged, or was sealed with another key than BEACON_MESH_KEY"
    return "it is damaged or cut short: export it again"

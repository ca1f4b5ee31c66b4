"""Reading users' files within limits and as people save them, and writing files that a crash cannot leave half done."""

import codecs
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from beacon.core.errors import StorageError, TooLarge, UnusableFile

MAX_BYTES = 256 << 20
"""For a file whose reader sets no limit of its own."""

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """A user's file, or an error that says why not. A device or a pipe is read no further than the limit."""
    try:
        with path.open("rb") as file:
            require_size(os.fstat(file.fileno()).st_size, str(path), limit)
            return _read(file, str(path), limit)
    except OSError as error:
        raise UnusableFile(f"cannot read {path}: {error.strerror}") from None


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """A user's text file; see `decode_text`."""
    return decode_text(read_bytes(path, limit), str(path))


def read_input(path: Path, limit: int = MAX_BYTES) -> tuple[bytes, str]:
    """The bytes and the name of a command's FILE, for which `-` is standard input."""
    if str(path) == "-":
        return _read(sys.stdin.buffer, "standard input", limit), "standard input"
    return read_bytes(path, limit), path.name


def require_size(size: int, name: str, limit: int) -> None:
    """Refuse a file of more than `limit` bytes."""
    if size > limit:
        raise TooLarge(f"{name} is larger than the limit of {in_mebibytes(limit)}")


def in_mebibytes(size: int) -> str:
    """Or in bytes, if that would be no whole number."""
    return f"{size:,} bytes" if size % (1 << 20) else f"{size >> 20} MiB"


def decode_text(data: bytes, name: str) -> str:
    """Decode UTF-8, UTF-16, UTF-32 or Windows-1252, with `\\n` for every kind of line end."""
    for encoding in _likely_encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise UnusableFile(f"{name} is not a text file: save it as UTF-8")


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file to fill, which takes the place of `path` once it is whole and on disk."""
    partial = path.parent / f".{os.urandom(8).hex()}.part"
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def write_private(path: Path, data: bytes) -> None:
    """Replace a file in one step, readable by its owner alone."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from None
    with replacing(path, 0o600) as file:
        file.write(data)


def _read(file: BinaryIO, name: str, limit: int) -> bytes:
    data = file.read(limit + 1)
    require_size(len(data), name, limit)
    return data


def _likely_encodings(data: bytes) -> tuple[str, ...]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return (encoding,)
    # UTF-16 without a mark: in Latin text, nearly every second byte is zero.
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if data[offset::2].count(0) > 0.4 * len(data):
            return (encoding,)
    return "utf-8-sig", "cp1252"

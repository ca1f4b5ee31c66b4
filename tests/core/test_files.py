import io
import stat
import struct
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from beacon.core.errors import StorageError, TooLarge, UnusableFile
from beacon.core.files import MAX_MEMBERS, read_bytes, read_input, replacing, unzip, write_private


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_a_file_is_read_up_to_its_limit_and_no_further(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"12345")
    assert read_input(path, 5) == (b"12345", "file")
    with pytest.raises(TooLarge, match="file is larger than the limit of 4 bytes"):
        read_bytes(path, 4)
    with pytest.raises(UnusableFile, match="cannot read"):
        read_bytes(tmp_path)


def test_a_source_with_no_end_is_refused(monkeypatch):
    with pytest.raises(TooLarge, match="1 MiB"):
        read_bytes(Path("/dev/zero"), 1 << 20)
    with Path("/dev/zero").open() as endless:
        monkeypatch.setattr("sys.stdin", endless)
        with pytest.raises(TooLarge, match="standard input"):
            read_input(Path("-"), 1 << 20)


def test_an_archive_is_unpacked_within_its_limits():
    assert unzip(zipped({"a": b"123", "b": b""}), "a.zip", 3) == {"a": b"123", "b": b""}
    with pytest.raises(TooLarge, match="unpacks to more than the limit of 2 bytes"):
        unzip(zipped({"a": b"123"}), "a.zip", 2)
    with pytest.raises(TooLarge, match="2,000 files"):
        unzip(zipped({str(number): b"" for number in range(MAX_MEMBERS + 1)}), "a.zip", 2)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_an_archive_that_understates_its_size_is_never_unpacked(method):
    size = 8 << 20
    bomb = zipped({"a": bytes(size)}, method).replace(struct.pack("<I", size), struct.pack("<I", 100))
    tracemalloc.start()
    try:
        with pytest.raises(UnusableFile):
            unzip(bomb, "a.zip", 1000)
        assert tracemalloc.get_traced_memory()[1] < size / 4
    finally:
        tracemalloc.stop()


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "folder" / "file"
    write_private(path, b"old")
    with pytest.raises(StorageError, match="No space"), replacing(path):
        raise OSError(28, "No space left on device")
    assert [(file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) for file in path.parent.iterdir()] == [
        (b"old", 0o600)
    ]

import stat
from pathlib import Path

import pytest

from beacon.core.errors import StorageError, TooLarge, UnusableFile
from beacon.core.files import read_bytes, read_input, replacing, write_private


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


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "folder" / "file"
    write_private(path, b"old")
    with pytest.raises(StorageError, match="No space"), replacing(path):
        raise OSError(28, "No space left on device")
    assert [(file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) for file in path.parent.iterdir()] == [
        (b"old", 0o600)
    ]

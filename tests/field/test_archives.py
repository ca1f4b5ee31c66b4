import io
import struct
import tracemalloc
import zipfile

import pytest

from beacon.core.errors import TooLarge, UnusableFile
from beacon.field.archives import MAX_MEMBERS, unzip


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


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

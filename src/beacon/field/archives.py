"""Unpacking users' zip archives within limits."""

import io

from beacon.core.errors import TooLarge, UnusableFile
from beacon.core.files import in_mebibytes

MAX_MEMBERS = 2000


def unzip(data: bytes, name: str, limit: int) -> dict[str, bytes]:
    """The members of a zip archive, which may unpack to `limit` bytes in all, whatever its headers claim."""
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBERS:
                raise TooLarge(f"{name} holds more than the limit of {MAX_MEMBERS:,} files")
            if sum(member.file_size for member in members) > limit:
                raise TooLarge(f"{name} unpacks to more than the limit of {in_mebibytes(limit)}")
            # `zipfile` bounds its work only for these two methods, and only in a read that is given a size.
            if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
                raise UnusableFile(f"{name} is packed by an unusual method: save it again")
            return {member.filename: archive.open(member).read(member.file_size) for member in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError):
        raise UnusableFile(f"{name} is damaged, or needs a password: save it again") from None

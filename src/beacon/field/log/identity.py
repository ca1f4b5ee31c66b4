"""This node's signing key, which lives outside the database so that no copy or backup can reuse its numbers."""

import hashlib
import struct
from dataclasses import dataclass
from pathlib import Path

from nacl.signing import SigningKey

from beacon.core.errors import StorageError
from beacon.core.files import write_private

_FILE = struct.Struct(">32sQ")  # The seed, then the highest number signed with it.


@dataclass(frozen=True)
class Identity:
    """A key and how far it has counted."""

    key: SigningKey
    last_number: int

    @property
    def origin(self) -> str:
        """The public key, as events name it."""
        return bytes(self.key.verify_key).hex()


class KeyFile:
    """The identity of the database at one path. Use it only under the database's write lock."""

    def __init__(self, folder: Path, database: Path) -> None:
        # Named by the path, so that a copy elsewhere finds no key and takes a new origin.
        self._path = folder / f"{hashlib.blake2b(bytes(database.resolve()), digest_size=12).hexdigest()}.key"
        self._key: SigningKey | None = None

    def load(self) -> Identity:
        """The current identity; a new one if the file is gone or damaged."""
        try:
            seed, last_number = _FILE.unpack(self._path.read_bytes())
        except (FileNotFoundError, struct.error):
            return self.renew()
        except OSError as error:
            raise StorageError(f"cannot read the node's key {self._path}: {error.strerror}") from None
        if self._key is None or bytes(self._key) != seed:
            self._key = SigningKey(seed)
        return Identity(self._key, last_number)

    def renew(self) -> Identity:
        """Take a new origin."""
        self._key = SigningKey.generate()
        write_private(self._path, _FILE.pack(bytes(self._key), 0))
        return Identity(self._key, 0)

    def mark(self, identity: Identity) -> None:
        """Note how far the key has counted: a database found behind this mark is a restored one."""
        # Not synced: a mark lost with the power only leaves the fork for the first peer to reveal.
        try:
            with self._path.open("r+b") as file:
                file.write(_FILE.pack(bytes(identity.key), identity.last_number))
        except OSError as error:
            raise StorageError(f"cannot write the node's key {self._path}: {error.strerror}") from None

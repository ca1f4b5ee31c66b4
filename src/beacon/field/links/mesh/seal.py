"""The pool key: everything that leaves a node is encrypted and authenticated with it."""

import os
import re

from nacl.encoding import RawEncoder
from nacl.exceptions import CryptoError
from nacl.hash import blake2b
from nacl.secret import Aead

from beacon.core.errors import Conflict
from beacon.field.links.mesh.views import Fault

FORMAT = b"\xb1"
"""The first byte of all that is sealed: 0xB0 plus the version of the format."""
_LABEL_BYTES = 3
OVERHEAD = _LABEL_BYTES + Aead.NONCE_SIZE + Aead.MACBYTES


class Dropped(Exception):
    """Something that arrived is of no use."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def new_key() -> str:
    """A pool key, as settings hold it."""
    return os.urandom(Aead.KEY_SIZE).hex()


class Pool:
    """The nodes that share an id, a key and a kind of database. All three go into every key that is used."""

    def __init__(self, mesh_id: str, key: str | None, exercise: bool) -> None:
        if not key:
            raise Conflict("the mesh needs a key: run `beacon mesh keygen` once, and give every node BEACON_MESH_KEY")
        if not re.fullmatch("[0-9a-fA-F]{64}", key.strip()):
            raise Conflict("BEACON_MESH_KEY is not a key: give all 64 characters that `beacon mesh keygen` prints")
        self.mesh_id = mesh_id
        self.exercise = exercise
        self._key = bytes.fromhex(key)

    def secret(self, purpose: str) -> bytes:
        """A key for one purpose."""
        context = f"{purpose}/{self.exercise:d}/{self.mesh_id}".encode()
        return blake2b(context, key=self._key, person=b"beacon-mesh", encoder=RawEncoder)


class Seal:
    """XChaCha20-Poly1305 under a random nonce, behind a label that lets a node say why it cannot open something."""

    def __init__(self, pool: Pool, purpose: str) -> None:
        self._box = Aead(pool.secret(purpose))
        self._label = _label(pool.mesh_id, pool.exercise)
        self._other_kind = _label(pool.mesh_id, not pool.exercise)

    def close(self, plain: bytes) -> bytes:
        """Encrypt."""
        return self._label + self._box.encrypt(plain, self._label)

    def open(self, sealed: bytes) -> bytes:
        """Decrypt, or raise `Dropped`."""
        label = sealed[:_LABEL_BYTES]
        if len(sealed) < OVERHEAD or not 0xB0 < label[0] <= 0xBF:
            raise Dropped("malformed")
        if not label.startswith(FORMAT):
            raise Dropped("other_format" if label[1:] == self._label[1:] else "malformed")
        if label != self._label:
            raise Dropped("other_kind" if label == self._other_kind else "other_pool")
        try:
            return self._box.decrypt(sealed[_LABEL_BYTES:], label)
        except CryptoError:
            raise Dropped("wrong_key") from None


def _label(mesh_id: str, exercise: bool) -> bytes:
    high, low = blake2b(mesh_id.encode(), encoder=RawEncoder)[:2]
    return FORMAT + bytes([high, low ^ exercise])

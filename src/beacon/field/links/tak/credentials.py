"""The TLS context of a TAK connection, from certificate files or a connection data package.

pytak's own reads no trust store from a package, and finds the client's certificate in only some packages.
"""

import ssl
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
    pkcs12,
)

from beacon.core.errors import UnusableFile
from beacon.core.files import decode_text, read_bytes, require_size
from beacon.field.archives import unzip
from beacon.field.links.tak.markup import parse_xml

USUAL_PASSWORD = "atakatak"
MAX_PACKAGE_BYTES = 32 << 20
MAX_PART_BYTES = 1 << 20
"""Of its preferences, and of a file of certificates."""


@dataclass(frozen=True)
class Store:
    """A file of certificates, perhaps with a key: PEM or PKCS#12."""

    name: str
    data: bytes
    password: str | None

    def opened(self) -> tuple[PrivateKeyTypes | None, list[x509.Certificate]]:
        """Its key, and its certificates with that key's own first."""
        require_size(len(self.data), self.name, MAX_PART_BYTES)
        for password in [self.password] if self.password else [None, USUAL_PASSWORD]:
            try:
                return self._opened(password.encode() if password else None)
            except (ValueError, TypeError, UnsupportedAlgorithm, x509.InvalidVersion):
                continue
        raise UnusableFile(f"{self.name} is not PEM or PKCS#12, or needs another password: set BEACON_TAK_PASSWORD")

    def _opened(self, password: bytes | None) -> tuple[PrivateKeyTypes | None, list[x509.Certificate]]:
        if b"-----BEGIN" in self.data:
            key = None
            if b"PRIVATE KEY-----" in self.data:
                key = load_pem_private_key(self.data, password if b"ENCRYPTED" in self.data else None)
            return key, x509.load_pem_x509_certificates(self.data) if b"CERTIFICATE-----" in self.data else []
        with warnings.catch_warnings(action="ignore"):  # Java's key stores are BER, which is read all the same.
            key, own, others = pkcs12.load_key_and_certificates(self.data, password)
        return key, [own, *others] if own else others


@dataclass(frozen=True)
class Package:
    """What a connection data package gives."""

    url: str | None = None
    client: Store | None = None
    authority: Store | None = None


def read_package(path: Path, password: str | None) -> Package:
    """Open a package in memory. `password` is for one that states none."""
    members = _members(read_bytes(path, MAX_PACKAGE_BYTES), str(path))
    preferences = {name: data for name, data in members.items() if name.endswith(".pref")}
    require_size(sum(map(len, preferences.values())), f"the text of the preferences in {path}", MAX_PART_BYTES)
    trees = [parse_xml(decode_text(data, f"{name} in {path}").strip()) for name, data in preferences.items()]
    if any(tree is None for tree in trees):
        raise UnusableFile(f"the preferences in {path} are not plain XML: give the zip that ATAK would import")
    entries = [entry for tree in trees if tree is not None for entry in tree.iter("entry")]
    # Some servers number these keys after the connection, and some do not.
    stated = {entry.get("key", "").removesuffix("0"): (entry.text or "").strip() for entry in entries}
    if stated.get("connectString", "").count(":") < 2:
        raise UnusableFile(f"{path} names no server: its preferences lack connectString0")

    def store(location: str, password_key: str) -> Store | None:
        if not (name := _bare(stated.get(location, ""))):
            return None
        if name not in members:
            raise UnusableFile(f"{path} lacks {name}, which its preferences name")
        return Store(f"{name} in {path}", members[name], stated.get(password_key) or password)

    address, _, protocol = stated["connectString"].rpartition(":")
    client, authority = store("certificateLocation", "clientPassword"), store("caLocation", "caPassword")
    return Package(f"{protocol}://{address}", client, authority)


def tls_context(client: Store | None, key: Store | None, authority: Store | None) -> ssl.SSLContext:
    """A context that always checks the server's certificate: against `authority`, else the system's."""
    trusted = _pem(authority.opened()[1]).decode() if authority else None
    if authority and not trusted:
        raise UnusableFile(f"{authority.name} holds no certificate")
    try:
        context = ssl.create_default_context(cadata=trusted)
    except ssl.SSLError as error:
        raise UnusableFile(f"the server's authority cannot be used: {error.reason}") from None
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # TAK's own scripts leave out extensions that this demands.
    if client is None:
        return context
    private, chain = client.opened()
    private = key.opened()[0] if key else private
    if not (private and chain):
        raise UnusableFile(f"{client.name} needs a certificate with its private key: set BEACON_TAK_KEY")
    with tempfile.TemporaryDirectory() as folder:  # `ssl` reads a key only from a file.
        path = Path(folder, "client.pem")
        path.write_bytes(private.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) + _pem(chain))
        try:
            context.load_cert_chain(path)
        except ssl.SSLError as error:
            raise UnusableFile(f"{client.name} cannot be used with its key: {error.reason}") from None
    return context


def _members(data: bytes, name: str) -> dict[str, bytes]:
    """By their bare names. TAK Server wraps the package in a second zip."""
    if not data.startswith(b"PK"):
        raise UnusableFile(f"{name} is not a connection data package: give the zip that ATAK would import")
    members = _by_bare_name(unzip(data, name, MAX_PACKAGE_BYTES))
    inner = next((each for each in members if each.endswith(".zip")), None)
    if inner and not any(each.endswith(".pref") for each in members):
        members |= _by_bare_name(unzip(members[inner], f"{inner} in {name}", MAX_PACKAGE_BYTES))
    return members


def _by_bare_name(members: dict[str, bytes]) -> dict[str, bytes]:
    bare = {_bare(name): content for name, content in members.items()}
    return {name: content for name, content in bare.items() if not name.startswith("._")}  # macOS adds these.


def _bare(location: str) -> str:
    return PurePosixPath(location.replace("\\", "/")).name


def _pem(certificates: list[x509.Certificate]) -> bytes:
    return b"".join(certificate.public_bytes(Encoding.PEM) for certificate in certificates)

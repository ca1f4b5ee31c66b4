"""The TLS context of a TAK connection, from certificate files or a connection data package.

pytak's own reads no trust store from a package, and finds the client's certificate in only some packages.
"""

import io
import ssl
import tempfile
import warnings
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import ParseError

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
    pkcs12,
)
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from beacon.core.errors import UnusableFile
from beacon.core.files import decode_text, read_bytes

USUAL_PASSWORD = "atakatak"
MAX_MEMBER_BYTES = 8 << 20


@dataclass(frozen=True)
class Store:
    """A file of certificates, perhaps with a key: PEM or PKCS#12."""

    name: str
    data: bytes
    password: str | None

    def opened(self) -> tuple[PrivateKeyTypes | None, list[x509.Certificate]]:
        """Its key, and its certificates with that key's own first."""
        for password in [self.password] if self.password else [None, USUAL_PASSWORD]:
            try:
                return self._opened(password.encode() if password else None)
            except (ValueError, TypeError):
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
    try:
        members = _members(read_bytes(path))
        texts = [decode_text(data, name) for name, data in members.items() if name.endswith(".pref")]
        entries = [entry for text in texts for entry in fromstring(text.strip()).iter("entry")]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ParseError, DefusedXmlException):
        raise UnusableFile(f"{path} is not a connection data package: give the zip that ATAK would import") from None
    # Some servers number these keys after the connection, and some do not.
    stated = {entry.get("key", "").removesuffix("0"): (entry.text or "").strip() for entry in entries}
    if stated.get("connectString", "").count(":") < 2:
        raise UnusableFile(f"{path} names no server: its preferences lack connectString0")

    def store(location: str, password_key: str) -> Store | None:
        if not (name := PurePosixPath(stated.get(location, "").replace("\\", "/")).name):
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
    context = ssl.create_default_context(cadata=trusted)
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


def _members(data: bytes, nested: bool = False) -> dict[str, bytes]:
    """By their bare names. TAK Server wraps the package in a second zip."""
    members: dict[str, bytes] = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for info in archive.infolist():
            name = PurePosixPath(info.filename.replace("\\", "/")).name
            if info.is_dir() or info.file_size > MAX_MEMBER_BYTES or name.startswith("._"):
                continue
            content = archive.read(info)
            members |= _members(content, nested=True) if name.endswith(".zip") and not nested else {name: content}
    return members


def _pem(certificates: list[x509.Certificate]) -> bytes:
    return b"".join(certificate.public_bytes(Encoding.PEM) for certificate in certificates)

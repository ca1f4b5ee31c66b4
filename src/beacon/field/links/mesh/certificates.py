"""Certificates for `tls/` and `quic/`, so that a pool needs no set-up beyond its key.

Every node derives the same authority from the pool key, and signs a certificate of its own with it.
"""

from datetime import UTC, datetime
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from beacon.field.links.mesh.seal import Pool

# Valid at any date, since a node with a wrong clock must still join. A new pool key is what ends them.
_ALWAYS = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)


class Credentials(NamedTuple):
    """Each as PEM."""

    authority: bytes
    certificate: bytes
    key: bytes


def pool_credentials(pool: Pool) -> Credentials:
    """The pool's authority, and a new certificate under it."""
    authority, own = Ed25519PrivateKey.from_private_bytes(pool.secret("authority")), Ed25519PrivateKey.generate()
    return Credentials(
        _signed(authority, authority),
        _signed(own, authority),
        own.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
    )


def _signed(subject: Ed25519PrivateKey, authority: Ed25519PrivateKey) -> bytes:
    builder = x509.CertificateBuilder(
        _name("Beacon pool"),
        _name("Beacon pool" if subject is authority else "Beacon node"),
        subject.public_key(),
        x509.random_serial_number(),
        *_ALWAYS,
    ).add_extension(x509.BasicConstraints(ca=subject is authority, path_length=None), critical=True)
    return builder.sign(authority, None).public_bytes(Encoding.PEM)


def _name(text: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])

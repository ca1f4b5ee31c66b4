"""The server's TLS certificate: making one, and checking one that is given."""

import ipaddress
import ssl
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID

from beacon.core.errors import InvalidInput, UnusableFile
from beacon.core.files import read_bytes, write_private
from beacon.field.times import utc_now

# Apple's devices refuse a server certificate that lasts over 825 days.
LASTS = timedelta(days=820)


class Made(NamedTuple):
    """The files of a new certificate."""

    certificate: Path
    key: Path
    authority: Path
    """What a phone installs in order to trust the server."""


def make_certificate(folder: Path, names: Iterable[str]) -> Made:
    """Write a certificate for these names and addresses, under an authority of its own.

    Phones install only authorities. This one's key is never stored, so it can vouch for no other site.
    """
    signer, key = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
    issuer = _name(f"Beacon authority {x509.random_serial_number() % 16**8:08x}")
    start = utc_now() - timedelta(days=1)  # A phone's clock may be behind.

    def signed(subject: x509.Name, holder: ec.EllipticCurvePrivateKey, *extensions: x509.ExtensionType) -> bytes:
        builder = x509.CertificateBuilder(
            issuer, subject, holder.public_key(), x509.random_serial_number(), start, start + LASTS
        )
        builder = builder.add_extension(x509.BasicConstraints(ca=holder is signer, path_length=None), critical=True)
        for extension in (
            x509.SubjectKeyIdentifier.from_public_key(holder.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
            *extensions,
        ):
            builder = builder.add_extension(extension, critical=False)
        return builder.sign(signer, hashes.SHA256()).public_bytes(Encoding.PEM)

    unused = ("content_commitment", "key_encipherment", "data_encipherment", "key_agreement", "encipher_only")
    usage = dict.fromkeys((*unused, "decipher_only", "digital_signature"), False)
    authority = signed(issuer, signer, x509.KeyUsage(key_cert_sign=True, crl_sign=True, **usage))
    own = signed(
        _name("Beacon"),
        key,
        x509.SubjectAlternativeName(map(_general_name, names)),
        x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]),
    )
    made = Made(folder / "certificate.pem", folder / "key.pem", folder / "authority.crt")
    write_private(made.key, key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    write_private(made.certificate, own + authority)
    write_private(made.authority, authority)
    return made


def certified_names(certificate: Path, key: Path | None) -> list[str]:
    """The names and addresses in a certificate, once it is known that a server can use it with this key."""
    pem = read_bytes(certificate)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
        extensions = x509.load_pem_x509_certificates(pem)[0].extensions
    except (OSError, ValueError):
        raise UnusableFile(
            f"{certificate} must be a PEM certificate, and {key or certificate} hold its unencrypted key: "
            "give both with --tls-cert and --tls-key, or make them with `beacon init --tls`"
        ) from None
    alternatives = (each.value for each in extensions if isinstance(each.value, x509.SubjectAlternativeName))
    return [str(name.value) for names in alternatives for name in names]


def _name(text: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])


def _general_name(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        pass
    try:
        return x509.DNSName(name.encode("idna").decode())
    except UnicodeError:
        raise InvalidInput(f"{name!r} cannot be a host name in a certificate") from None

import io
import random
import ssl
import zipfile
from datetime import timedelta

import pytest
import time_machine
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, pkcs12
from hypothesis import given, settings
from hypothesis import strategies as st

from beacon.core.errors import BeaconError, UnusableFile
from beacon.field.archives import unzip
from beacon.field.links.tak.credentials import read_package
from beacon.field.links.tak.wire import Endpoint
from beacon.field.settings import Settings
from beacon.field.times import utc_now
from tests.field.links.tak.far_side import CASEVAC, FarSide
from tests.mutation import mutated_bytes
from tests.support import GRID, effort, eventually

PASSWORD = "100% secret"


def issue(name, issuer=None):
    """A key and a certificate as bare as TAK's own scripts make them."""
    key, subject = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={name}")
    signer, signed_by = (issuer[0], issuer[1].subject) if issuer else (key, subject)
    valid = utc_now() - timedelta(days=1), utc_now() + timedelta(days=1)
    builder = x509.CertificateBuilder(signed_by, subject, key.public_key(), x509.random_serial_number(), *valid)
    builder = builder.add_extension(x509.BasicConstraints(ca=not issuer, path_length=None), critical=True)
    return key, builder.sign(signer, hashes.SHA256())


def p12(key, certificate, others):
    """With the ciphers of old packages."""
    legacy = PrivateFormat.PKCS12.encryption_builder().key_cert_algorithm(pkcs12.PBES.PBESv1SHA1And3KeyTripleDESCBC)
    return pkcs12.serialize_key_and_certificates(b"x", key, certificate, others, legacy.build(PASSWORD.encode()))


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    authority = issue("authority")
    pairs = {"ca": authority, "other": issue("other")} | {n: issue(n, authority) for n in ("takserver", "client")}
    for name, (key, certificate) in pairs.items():
        (tmp_path / f"{name}.pem").write_bytes(certificate.public_bytes(Encoding.PEM))
        (tmp_path / f"{name}.key").write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    (tmp_path / "client.p12").write_bytes(p12(*pairs["client"], [authority[1]]))
    (tmp_path / "trust.p12").write_bytes(p12(None, None, [authority[1]]))
    (tmp_path / "other.p12").write_bytes(p12(None, None, [pairs["other"][1]]))
    return tmp_path


@pytest.fixture
def far(files):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile="ca.pem")
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.verify_mode = ssl.CERT_REQUIRED
    context.load_cert_chain("takserver.pem", "takserver.key")
    with FarSide(context=context) as far_side:
        yield far_side


def package(files, far, number="0", trust="trust.p12", wrapped=False, encoding="utf-8"):
    entries = {
        "connectString0": f"127.0.0.1:{far.port}:ssl",
        f"caLocation{number}": "/storage/emulated/0/atak/cert/trust.p12",
        f"caPassword{number}": PASSWORD,
        f"certificateLocation{number}": "cert/client.p12",
        f"clientPassword{number}": PASSWORD,
    }
    body = "\r\n".join(f'<entry key="{key}">{value}</entry>' for key, value in entries.items())
    preferences = f"<?xml version='1.0' encoding='ASCII'?><preferences><preference>{body}</preference></preferences>"
    members = {"MANIFEST/manifest.xml": "<MissionPackageManifest/>", "a1/server.pref": preferences.encode(encoding)}
    members |= {"a1/client.p12": (files / "client.p12").read_bytes(), "a1/trust.p12": (files / trust).read_bytes()}
    (files / "package.zip").write_bytes(zipped({"b2/inner.zip": zipped(members)}) if wrapped else zipped(members))
    return "package.zip"


def started(make_node, **settings):
    node = make_node(**settings)
    node.start()
    node.confirm(node.request_medevac(grid=GRID).event_uuid)
    return node


PEM = {"tak_cert": "client.pem", "tak_key": "client.key", "tak_ca": "ca.pem", "tak_server_name": "takserver"}
P12 = PEM | {"tak_cert": "client.p12", "tak_key": None, "tak_ca": "trust.p12", "tak_password": PASSWORD}


@pytest.mark.parametrize("settings", [PEM, P12], ids=["pem", "p12"])
def test_a_client_certificate(make_node, far, settings):
    started(make_node, tak_url=far.url, **settings)
    far.wait_for(CASEVAC)


@pytest.mark.parametrize("shape", [{}, {"number": "", "wrapped": True, "encoding": "utf-16"}])
def test_a_data_package_needs_nothing_else(make_node, files, far, shape):
    started(make_node, tak_package=package(files, far, **shape))
    far.wait_for(CASEVAC)


def test_events_keep_going_to_a_server_that_says_nothing(make_node, far):
    node = started(make_node, tak_url=far.url, **PEM)
    for _ in range(3):
        node.confirm(node.request_medevac(grid=GRID).event_uuid)
    eventually(lambda: len({event.get("uid") for event in far.events(CASEVAC)}) == 4)
    assert far.connections == 1


def test_a_package_trusts_only_its_own_authority(make_node, files, far):
    node = started(make_node, tak_package=package(files, far, trust="other.p12"))
    eventually(lambda: "not trusted" in (node.tak.status().detail or ""))
    assert far.data == b""


@pytest.mark.parametrize(
    ("settings", "state", "remedy"),
    [
        (PEM | {"tak_ca": "other.pem"}, "down", "BEACON_TAK_CA"),
        (PEM | {"tak_server_name": None}, "down", "BEACON_TAK_SERVER_NAME"),
        (PEM | {"tak_cert": "other.pem", "tak_key": "other.key"}, "down", "tls://127.0.0.1"),
        (PEM | {"tak_key": None}, "error", "BEACON_TAK_KEY"),
        (PEM | {"tak_key": "other.key"}, "error", "with its key"),
        (PEM | {"tak_cert": "absent.pem"}, "error", "cannot read"),
        (P12 | {"tak_password": None}, "error", "BEACON_TAK_PASSWORD"),
        ({"tak_package": "ca.pem"}, "error", "not a connection data package"),
    ],
)
def test_each_fault_is_named_and_loses_nothing(make_node, far, settings, state, remedy):
    node = started(make_node, tak_url=far.url, **settings)
    eventually(lambda: node.tak.status().state == state)
    assert remedy in node.tak.status().detail
    assert far.data == b""
    eventually(lambda: node.tak.status().backlog == 1)


def test_a_wrong_clock_is_named(make_node, far, files):
    with time_machine.travel(0):
        authority = issue("authority")
        key, certificate = issue("takserver", authority)
    (files / "old.pem").write_bytes(authority[1].public_bytes(Encoding.PEM))
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (files / "server.pem").write_bytes(private + certificate.public_bytes(Encoding.PEM))
    far._context.load_cert_chain("server.pem")
    node = started(make_node, tak_url=far.url, **PEM | {"tak_ca": "old.pem"})
    eventually(lambda: "check this machine's clock" in (node.tak.status().detail or ""))


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        (lambda: {str(n): bytes(1 << 20) for n in range(33)}, "unpacks to more than the limit of 32 MiB"),
        (lambda: {"inner.zip": zipped({"a": bytes(33 << 20)})}, "unpacks to more than the limit of 32 MiB"),
        (lambda: {f"{n}.pref": b"<a/>" * 100_000 for n in range(3)}, "larger than the limit of 1 MiB"),
        (lambda: {"a.pref": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}, "not plain XML"),
    ],
)
def test_a_package_that_is_a_bomb_is_refused(tmp_path, members, cause):
    (tmp_path / "package.zip").write_bytes(zipped(members()))
    with pytest.raises(BeaconError, match=cause):
        read_package(tmp_path / "package.zip", None)


@pytest.mark.fuzz
def test_an_odd_package_gives_an_endpoint_or_a_cause(files, far):
    whole, outcomes = (files / package(files, far)).read_bytes(), set()
    members, chosen = unzip(whole, "package", 1 << 20), Settings.load(tak_package=files / "package.zip")

    @settings(max_examples=effort(60, 10_000))
    @given(st.integers(0, 2**32).map(random.Random))
    def survives(chance):
        name = chance.choice(list(members))
        inside = zipped(members | {name: mutated_bytes(chance, members[name])})
        (files / "package.zip").write_bytes(inside if chance.random() < 0.6 else mutated_bytes(chance, whole))
        try:
            outcomes.add(type(Endpoint.of(chosen)))
        except BeaconError as refusal:
            outcomes.add(type(refusal))

    survives()
    assert outcomes >= {Endpoint, UnusableFile}

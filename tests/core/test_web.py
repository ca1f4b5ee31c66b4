"""The limits of every app's server."""

import socket

import httpx2
import pytest
from fastapi import Body, UploadFile
from fastapi.sse import EventSourceResponse
from fastapi.testclient import TestClient

from beacon.core.web import new_app
from tests.support import serving

JSON = {"content-type": "application/json"}
FORM = {"content-type": "multipart/form-data; boundary=b"}


@pytest.fixture
def http():
    app = new_app(uploads=["/upload"])

    @app.post("/echo")
    def echo(value: object = Body()):
        return value

    @app.post("/numbers")
    def numbers(values: list[int]):
        return values

    @app.post("/upload")
    def upload(file: UploadFile):
        return file.size

    @app.get("/stream", response_class=EventSourceResponse)
    async def stream():
        yield 1

    return TestClient(app, base_url="http://127.0.0.1")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("[" * 33 + "]" * 33, "more than 32 deep"),
        ('{"a":' * 100_000, "more than 32 deep"),
        ("[NaN]", "NaN is not a finite number"),
        ('{"a": [-Infinity]}', "-Infinity is not a finite number"),
        ("[1e999]", "1e999 is not a finite number"),
        (f"[{2**63}]", "64 bits"),
        (f"[{'9' * 500_000}]", "64 bits"),
    ],
    ids=lambda value: value[:20],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_json_that_could_not_be_stored_is_refused(http, body, cause, encoding):
    reply = http.post("/echo", content=body.encode(encoding), headers=JSON)
    assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)


@pytest.mark.parametrize("body", ["[" * 32 + "]" * 32, f"[{2**63 - 1},{-(2**63)},0.5]", '["NaN","\\u0000","😀"]'])
def test_json_at_the_limits_passes(http, body):
    assert http.post("/echo", content=body, headers=JSON).text == body


def test_lone_surrogates_are_replaced_at_any_depth(http):
    body = b'{"\\ud83d": [{"a": "\\udc00 \\ud83d\\ude00 \xed\xa0\xbd"}]}'
    assert http.post("/echo", content=body, headers=JSON).json() == {"\ufffd": [{"a": "\ufffd 😀 \ufffd"}]}


def test_only_a_route_for_files_takes_a_large_form(http):
    files = {"file": bytes(2 << 20)}
    assert http.post("/upload", files=files).json() == 2 << 20
    for reply in (http.post("/echo", files=files), http.post("/upload", content=files["file"], headers=JSON)):
        assert (reply.status_code, reply.json()) == (413, {"detail": "the request is larger than 1 MiB"})


def test_an_upload_is_capped_whether_or_not_it_states_its_length(http):
    head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    stated = http.post("/upload", content=head, headers=FORM | {"content-length": str(65 << 20)})
    for reply in (stated, http.post("/upload", content=iter([head, bytes(64 << 20)]), headers=FORM)):
        assert (reply.status_code, reply.json()) == (413, {"detail": "the request is larger than 64 MiB"})


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n' * 1001, "1000"),
        (b'--b\r\nContent-Disposition: form-data; name="a"; filename="a"\r\n\r\n1\r\n' * 1001, "1000"),
        (b'--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n' + bytes(2 << 20), "1024KB"),
        (b"--b\r\n" + b"a" * (2 << 20), ""),
        (b"--b\r\n" + b"a: b\r\n" * 300_000, ""),
        (b"--b\r\nContent-Disposition: form-data\r\n\r\n1\r\n--b--", "name"),
        (b"no boundary at all", ""),
    ],
    ids=["fields", "files", "long field", "long header", "headers", "nameless", "garbage"],
)
def test_a_malformed_form_is_refused(http, body, cause):
    reply = http.post("/upload", content=body, headers=FORM)
    assert (reply.status_code, cause in reply.json()["detail"]) == (422, True)


def test_a_refusal_stays_short_however_much_is_wrong(http):
    detail = http.post("/numbers", json=["a"] * 5000).json()["detail"]
    assert (detail.endswith("and 4,990 more"), len(detail) < 1500) == (True, True)


def test_a_streams_failures_are_documented_as_json(http):
    schema = http.get("/openapi.json").json()
    assert list(schema["paths"]["/stream"]["get"]["responses"]["4XX"]["content"]) == ["application/json"]
    assert schema["components"]["schemas"]["Problem"]["required"] == ["detail"]


def test_a_real_server_takes_broken_http_without_a_traceback(capfd):
    start = b"POST /agent/run HTTP/1.1\r\nHost: localhost\r\n"
    lengths = (b"abc", b"-1", b"1e3", b"\xb2", b"9" * 5000, b"1, 2", b"2000000")
    with serving() as server:

        def first_line(request):
            with socket.create_connection(("127.0.0.1", httpx2.URL(server.url).port), timeout=60) as connection:
                connection.sendall(request)
                connection.shutdown(socket.SHUT_WR)
                return connection.recv(12)

        statuses = [first_line(start + b"Content-Length: " + length + b"\r\n\r\n")[9:] for length in lengths]
        assert statuses == [b"400"] * 6 + [b"413"]
        assert first_line(start + b"Content-Length: 100\r\n\r\n{") == b""
        assert first_line(start + b"A: " + b"a" * 70_000)[9:] == b"400"
        assert httpx2.get(f"{server.url}/health", timeout=60).status_code == 200
    assert "Traceback" not in capfd.readouterr().err

"""The example of the page on operators and HTTPS, kept to loopback."""

import ssl

import httpx2

from tests.manual import commands
from tests.support import serving


def test_another_device_can_sign_in(cli, home):
    add, init, serve = commands("security.md")
    headers = {"authorization": f"Bearer {cli(*add).out.strip()}"}
    assert cli(*init).failure is None
    trust = ssl.create_default_context(cafile=home / "tls" / "authority.crt")
    with (
        serving(command=" ".join(serve).replace("0.0.0.0", "127.0.0.1")) as server,
        httpx2.Client(base_url=server.url, verify=trust, timeout=60, trust_env=False) as http,
    ):
        assert (server.url[:6], http.get("/state").status_code) == ("https:", 401)
        assert http.get("/session", headers=headers).json()["name"] == "Okafor"

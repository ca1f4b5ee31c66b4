import re

import pytest
from fastapi.testclient import TestClient

from beacon.field.api.app import create_app

TILES = b"PMTiles\x03" + bytes(range(200))


@pytest.fixture
def client_with(make_node):
    return lambda **settings: TestClient(create_app(make_node(**settings)), base_url="http://127.0.0.1")


def test_the_page_comes_with_its_policy_and_only_its_own_files(client):
    page = client.get("/")
    assert "default-src 'none'; script-src 'self'" in page.headers["content-security-policy"]
    assert page.headers["cache-control"] == "no-cache"
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(addresses) >= 3
    for address in addresses:
        assert address.startswith("/assets/")
        assert "immutable" in client.get(address).headers["cache-control"]
    script = client.get(next(address for address in addresses if address.endswith(".js")))
    assert (script.headers["content-type"].split(";")[0], script.headers["content-encoding"]) == (
        "application/javascript",
        "gzip",
    )


@pytest.mark.parametrize("path", ["/nothing", "/assets/none.js", "/assets/..%2Findex.html", "/map/basemap.pmtiles"])
def test_other_paths_are_the_apis_404(client, path):
    response = client.get(path)
    assert (response.status_code, list(response.json())) == (404, ["detail"])


def test_a_basemap_is_served_in_ranges(client_with, tmp_path):
    (tmp_path / "base.pmtiles").write_bytes(TILES)
    client = client_with(basemap=tmp_path / "base.pmtiles", area="38SMB")
    setup = client.get("/map").json()
    assert (setup["basemap"], setup["problem"], round(setup["centre"][0])) == (True, None, 33)
    part = client.get("/map/basemap.pmtiles", headers={"range": "bytes=10-19"})
    assert (part.status_code, part.content) == (206, TILES[10:20])


@pytest.mark.parametrize(("content", "cause"), [(None, "cannot be read"), (b"SQLite format 3", "not a PMTiles file")])
def test_a_bad_basemap_is_named_and_never_served(client_with, tmp_path, content, cause):
    if content:
        (tmp_path / "base.pmtiles").write_bytes(content)
    client = client_with(basemap=tmp_path / "base.pmtiles")
    setup = client.get("/map").json()
    assert not setup["basemap"]
    assert cause in setup["problem"]
    assert client.get("/map/basemap.pmtiles").status_code == 415

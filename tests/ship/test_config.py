"""Reading the configuration, and finding the forge and its token."""

import pytest

from beacon.core.errors import BeaconError, InvalidInput
from beacon.ship.config import Config, load_config
from beacon.ship.folder import Folder
from beacon.ship.forges.site import site_of
from beacon.ship.settings import ShipSettings


@pytest.fixture
def load(tmp_path):
    def load(config=b"{}", **files):
        folder = Folder(tmp_path)
        folder.create()
        folder.config.write_bytes(config)
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return load_config(folder)

    return load


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_it_is_read_as_windows_saves_it(load, encoding):
    assert load('{\r\n"ready_label": "prêt"}'.encode(encoding)).ready_label == "prêt"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (b'{"forge": "gitea",}', "not valid JSON.*line 1"),
        (b"[]", "one JSON object"),
        (b'{"forge": "gitlab"}', "forge: Input should be 'github' or 'gitea'"),
        (b'{"agents": {"a": {"command": []}}}', "agents.a.command"),
        (rb'{"test_command": "a\u0000"}', "test_command"),
        (b'{"quota_rest_ms": 99999999999999999999}', "quota_rest_ms: Input should be less"),
        (b'{"requireCI": false}', "did you mean require_ci"),
    ],
)
def test_faults_are_named(load, text, told):
    with pytest.raises(BeaconError, match=told):
        load(text)


def test_the_file_outranks_the_front_matter(load):
    matter = "---\nrouting:\n  docs: [gemini]\nmax_concurrent_agents: 6\nstall_timeout_ms: 5\n---\n# Notes"
    config = load(b'{"stall_timeout_ms": 7}', **{"BEACON.md": matter})
    assert (config.routing, config.max_concurrent, config.stall_timeout_ms) == ({"docs": ["gemini"]}, 6, 7)


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"package.json": '{"scripts": {"test": "jest"}}', "Makefile": "test:"}, "npm test"),
        ({"package.json": r'{"scripts": {"test": "echo \"Error: no test\""}}', "Makefile": "test: a"}, "make test"),
        ({"Makefile": "test := 1", "setup.py": ""}, "pytest"),
        ({}, None),
    ],
)
def test_the_test_command_is_detected(load, files, command):
    assert load(**files).test_command == command


@pytest.mark.parametrize(
    ("remote", "kind", "url"),
    [
        ("git@github.com:dev/my.app.git", "github", "https://api.github.com"),
        ("https://github.com/dev/my.app/", "github", "https://api.github.com"),
        ("ssh://git@github.example.org:22/dev/my.app.git", "github", "https://github.example.org/api/v3"),
        ("http://dev:secret@127.0.0.1:3000/dev/my.app.git", "gitea", "http://127.0.0.1:3000"),
        ("https://example.org/git/dev/my.app.git", "gitea", "https://example.org/git"),
    ],
)
def test_the_forge_is_detected(remote, kind, url):
    site = site_of(remote, Config())
    assert (site.kind, site.url, site.repo) == (kind, url, "dev/my.app")


@pytest.mark.parametrize("url", ["http://[::1", "http://127.0.0.1:99999", "http://:1", "http://127.0.0.1/\x01"])
def test_a_malformed_address_is_refused(url):
    with pytest.raises(InvalidInput, match="not a forge's address"):
        site_of("", Config(forge_url=url, repo="dev/app"))


def test_a_local_remote_shows_no_forge():
    with pytest.raises(InvalidInput, match="set forge_url and repo"):
        site_of("/srv/dev/app.git", Config())


def test_a_token_is_found_in_order_and_goes_only_to_its_own_forge(install, monkeypatch):
    github, gitea = (site_of(f"https://{host}/dev/app", Config()) for host in ("github.com", "example.org"))
    install("gh", 'echo "gho_for_$4"')
    assert github.token(ShipSettings.load()) == "gho_for_github.com"
    monkeypatch.setenv("GH_TOKEN", "ghp_second")
    assert github.token(ShipSettings.load()) == "ghp_second"
    with pytest.raises(InvalidInput, match="no token for example"):
        gitea.token(ShipSettings.load())
    monkeypatch.setenv("BEACON_FORGE_TOKEN", "first\n")
    assert github.token(ShipSettings.load()) == "first"
    assert github.git_credentials("first")[-1][0] == "http.https://github.com/.extraHeader"
    assert site_of("https://example.org/dev/app", Config(forge_url="https://github.com")).git_credentials("a") == []

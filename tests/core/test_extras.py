"""The advice for installs that tests/test_package.py does not make."""

import json
import shlex
import sys

import pytest

from beacon.core.extras import lacking


@pytest.fixture
def advice(tmp_path, monkeypatch):
    """The words of the command for a Beacon whose installer noted this origin."""

    def given(origin):
        info = tmp_path / "site" / "beacon_fieldkit-9.9.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Name: beacon-fieldkit\nVersion: 9.9\n")
        if origin:
            (info / "direct_url.json").write_text(json.dumps(origin))
        monkeypatch.syspath_prepend(info.parent)
        return shlex.split(lacking("voice", "speech", "no_such_package.part").split("`")[1])

    return given


@pytest.fixture
def checkout(tmp_path):
    return {"url": (tmp_path / "my beacon").as_uri(), "dir_info": {"editable": True}}


def test_what_is_there_needs_no_advice():
    assert lacking("voice", "speech", "json", "xml.dom") is None


def test_the_environment_that_make_built_is_left_to_make(advice, checkout, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "my beacon" / ".venv"))
    assert advice(checkout) == ["make", "-C", str(tmp_path / "my beacon"), "install"]


def test_another_editable_install_stays_editable(advice, checkout, tmp_path):
    words = advice(checkout)
    assert (sys.executable in words, words[-2:]) == (True, ["--editable", f"{tmp_path / 'my beacon'}[voice]"])


@pytest.mark.parametrize("origin", [None, {"url": "file:///gone/beacon.whl", "archive_info": {}}])
def test_with_no_source_at_hand_the_installed_version_is_named(advice, origin):
    assert advice(origin)[-1] == "beacon-fieldkit[voice]==9.9"

import pytest
from pydantic import Field

from beacon.core.errors import BeaconError, InvalidInput, UnusableFile
from beacon.core.files import decode_text
from beacon.core.settings import AppSettings


class Example(AppSettings):
    colour: str = "default"
    size: int = 1


def test_flag_then_variable_then_file_then_default(monkeypatch):
    assert Example.load().colour == "default"
    Example.load().save({"colour": "file", "another_apps_key": 1})
    Example.load().save({"size": 2})
    assert (Example.load(colour=None).colour, Example.load().size) == ("file", 2)
    monkeypatch.setenv("BEACON_COLOUR", "variable")
    assert Example.load().colour == "variable"
    assert Example.load(colour="flag").colour == "flag"


def test_a_tilde_in_the_home_folder_is_the_users_for_every_file(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("BEACON_HOME", "~/post")
    monkeypatch.chdir(tmp_path)
    assert Example.load().save({"size": 2}) == tmp_path / "post" / "beacon.toml"
    assert Example.load().size == 2


def test_a_bad_value_or_file_is_named(monkeypatch, home):
    monkeypatch.setenv("BEACON_SIZE", "large")
    with pytest.raises(InvalidInput, match=r"BEACON_SIZE or beacon\.toml\): size: Input should be a valid integer"):
        Example.load()
    with pytest.raises(InvalidInput, match="no such setting: color"):
        Example.load(color="red")
    home.mkdir()
    (home / "beacon.toml").write_text("colour = ")
    with pytest.raises(InvalidInput, match=r"beacon\.toml is not valid TOML"):
        Example.load()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a = " + "[" * 30_000, "too deep"), ("a = " + "9" * 5000, "not valid TOML"), ("#" * 70_000, "65,536 bytes")],
    ids=["deep", "digits", "large"],
)
def test_a_settings_file_beyond_the_limits_is_refused(home, text, cause):
    home.mkdir()
    (home / "beacon.toml").write_text(text)
    with pytest.raises(BeaconError, match=cause):
        Example.load()


def test_a_setting_with_a_variable_of_its_own_is_named_by_that(monkeypatch):
    class Other(AppSettings):
        wait_s: int = Field(1, validation_alias="OTHER_WAIT")

    monkeypatch.setenv("OTHER_WAIT", "long")
    with pytest.raises(InvalidInput, match=r"\(flag, OTHER_WAIT or beacon\.toml\): wait_s: Input"):
        Other.load()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    assert decode_text("Café – 5°\r\nnext\r".encode(encoding), "notes") == "Café – 5°\nnext\n"


def test_a_binary_file_is_not_text():
    with pytest.raises(UnusableFile, match="photo is not a text file"):
        decode_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "photo")

import pytest

from beacon.core.errors import BeaconError
from beacon.field.reader.reader import Reader
from beacon.field.reader.vocabulary import MAX_FILE_BYTES, Vocabulary


@pytest.fixture(scope="module")
def shipped():
    return Vocabulary.load()


@pytest.mark.parametrize(
    "names",
    [("JP-8", "jp8", "jp eight"), ("MREs", "MRE", "m r e's"), ("5.56", "556", "five five six"), ("diesel", "deisel")],
)
def test_spellings_of_an_item_share_a_key(shipped, names):
    assert len({shipped.item_key(name) for name in names}) == 1


def test_different_items_keep_apart(shipped):
    assert len({shipped.item_key(name) for name in ("JP-8", "JP-5", "diesel", "5.56", "7.62", "widgets")}) == 6


def test_classes_and_measures(shipped):
    assert [shipped.supply_class(name) for name in ("MREs", "truck tyres", "widgets")] == ["I", "IX", None]
    assert [shipped.uom(word) for word in ("Litres", "rds", "DOS", "furlongs")] == ["l", "rounds", "days", None]


def test_a_unit_adds_its_own_names(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text('\ufeffunits = ["Moss 4"]\n[items]\nIV = [["blue boxes", "BBX"], "water"]\n', encoding="utf-8")
    vocabulary = Vocabulary.load(path)
    assert vocabulary.item_key("BBX") == vocabulary.item_key("blue box")
    assert vocabulary.supply_class("water") == "IV"
    (draft,) = Reader(vocabulary=vocabulary).read("Moss 4 needs 12 BBX").records
    assert (draft.fields["unit"], draft.fields["supply_class"]) == ("Moss 4", "IV")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"units = [", "not valid TOML"),
        (b"\0\xff\0", "not a text file"),
        pytest.param(b"units = " + b"[" * 5000, "nested too deep", id="deep"),
        pytest.param(b"#" * (MAX_FILE_BYTES + 1), "limit of 1 M", id="large"),
        (b"callsigns = []", "takes only units, items and measures"),
        (b"units = [3]", "units must be a list of names"),
        (b"items = 3", "items must be a table"),
        (b"[items]\nXI = ['x']", "items.XI is not one of"),
        (b"[items]\nI = 'rice'", "items.I must be a list"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, content, cause):
    path = tmp_path / "ours.toml"
    path.write_bytes(content)
    with pytest.raises(BeaconError, match=cause) as error:
        Vocabulary.load(path)
    assert "ours.toml" in str(error.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BeaconError, match=r"cannot read .*absent\.toml"):
        Vocabulary.load(tmp_path / "absent.toml")


def test_a_name_on_the_roster_is_read_as_a_unit(reader):
    text = "top up needs 20 gal diesel"
    assert reader.knowing(["Top Up"]).read(text).records[0].fields["unit"] == "top up"
    assert "unit" not in reader.read(text).records[0].fields

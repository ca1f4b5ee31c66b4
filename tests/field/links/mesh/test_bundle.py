import pytest

from beacon.core.errors import Conflict, UnusableFile
from beacon.field.links.mesh import bundle
from tests.support import GRID


@pytest.fixture
def exported(make_node, key, tmp_path, monkeypatch):
    """A file of several blocks."""
    monkeypatch.setattr(bundle, "BLOCK_BYTES", 1500)
    node = make_node("alpha")
    with node.log.write():
        for patients in range(1, 21):
            node.request_medevac(grid=GRID, unit="Viper Company", patients=patients)
    node.mesh.export(tmp_path / "stick.beacon")
    return tmp_path / "stick.beacon"


def test_a_file_carries_the_log_sealed_and_can_be_read_twice(exported, cli, tmp_path):
    assert b"Viper" not in exported.read_bytes()
    results = [cli("mesh", "import", exported, "--db", tmp_path / "bravo.db", "--json").json for _ in range(2)]
    assert results == [{"events": 20, "new": 20}, {"events": 20, "new": 0}]
    alpha, bravo = (cli("mesh", "status", "--db", tmp_path / f"{n}.db", "--json").json for n in ("alpha", "bravo"))
    assert alpha["log_digest"] == bravo["log_digest"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"mesh_key": "ab" * 32}, "another key"), ({"mesh_id": "x"}, "another pool"), ({"mode": "exercise"}, "never mix")],
)
def test_only_the_pool_can_open_it(exported, make_node, settings, cause):
    node = make_node("bravo", **settings)
    with pytest.raises(UnusableFile, match=cause):
        node.mesh.take_in(exported)
    assert node.log.head() == 0


@pytest.mark.parametrize("damage", [lambda data: data[:-900], lambda data: data[:100] + b"x" * 9 + data[109:]])
def test_what_is_intact_in_a_damaged_file_is_kept(exported, make_node, damage):
    exported.write_bytes(damage(exported.read_bytes()))
    node = make_node("bravo")
    with pytest.raises(UnusableFile, match="damaged or cut short") as failure:
        node.mesh.take_in(exported)
    assert 10 <= node.log.head() < 20
    assert f"{20 - node.log.head()} of its 20 events" in str(failure.value)


def test_an_export_replaces_only_an_earlier_export(exported, make_node):
    node = make_node("bravo")
    assert node.mesh.export(exported).events == node.mesh.take_in(exported).events == 0
    with pytest.raises(Conflict, match="choose a new file"):
        node.mesh.export(node.settings.database)


def test_other_files_and_missing_ones(cli, key, tmp_path):
    (tmp_path / "log.csv").write_text("a,b\n")
    assert "there is no database" in cli("mesh", "export", tmp_path / "out").failure
    assert "was not written by" in cli("mesh", "import", tmp_path / "log.csv").failure
    assert "cannot read" in cli("mesh", "import", tmp_path / "none").failure
    assert "cannot write" in cli("mesh", "export", tmp_path / "no" / "folder").failure


def test_a_new_database_can_join_an_exercise(make_node, cli, key, tmp_path):
    node = make_node(mode="exercise")
    node.request_fires(grid=GRID)
    assert "Wrote 1 event" in cli("mesh", "export", tmp_path / "out", "--db", node.settings.database).out
    assert cli("mesh", "import", tmp_path / "out", "--exercise").out == "Read 1 event; 1 were new.\n"

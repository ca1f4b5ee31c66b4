import json
import signal
import subprocess

import pytest

from beacon.field import Node
from tests.support import BEACON, REPORT, eventually

SHEET = "unit;item;on hand;uom;date\nÉquipe 1;diesel;1400,5;gal;08/03/2026\n"


@pytest.fixture
def interruptible():
    """A shell's background job ignores SIGINT, and children inherit that unless there is a handler."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "logstat.csv"
    path.write_text(SHEET, encoding="cp1252")
    return path


def test_import_previews_adds_lists_and_retracts(cli, sheet):
    assert "row 2: the date '08/03/2026' is ambiguous" in cli("import", sheet).failure
    run = ("import", sheet, "--date-order", "dmy")
    assert "08 Mar 2026 00:00 UTC  consumption  Équipe 1  diesel 1,400.5 gal on hand" in cli(*run, "--dry-run").out
    assert "Nothing has been imported" in cli("import", "--list").out
    assert "Added 1 record" in cli(*run).out
    assert "Nothing is new" in cli(*run).out
    assert "Retracted 1 record" in cli(*run, "--replace", "logstat.csv").out
    assert "Would retract 1 record" in cli("import", "--retract", "logstat.csv", "--dry-run").out
    assert cli("import", "--retract", "logstat.csv", "--json").json["records"] == 1
    assert "replaced by" in cli("import", "--list").out
    assert cli("state", "--json").json["consumption"] == []


@pytest.mark.slow
@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_long_import_lets_a_report_through_and_is_finished_after_it_is_stopped(cli, sheet, ending):
    sheet.write_text("unit,item,used\n" + "".join(f"Alpha,diesel,{amount}\n" for amount in range(5000)))
    with Node() as node:
        node.desk.read(REPORT)
        with subprocess.Popen([*BEACON, "import", sheet], stderr=subprocess.PIPE, text=True) as process:
            (known,) = eventually(node.importer.imports.all, timeout=120)
            node.ask(REPORT)
            process.send_signal(ending)
            assert ("imported in part" in process.stderr.read()) == (ending == signal.SIGINT)
        assert "unfinished" in cli("import", "--list").out
        assert cli("import", sheet, "--json").json["id"] == known.id
        assert [(one.records, one.unfinished) for one in node.importer.imports.all()] == [(5000, None)]
        assert (sum(1 for _ in node.catalogue.each(batch=known.id)), len(node.pending())) == (5000, 1)


def test_import_says_what_it_lacks(cli, tmp_path):
    assert "give one of FILE" in cli("import").failure
    assert "cannot read" in cli("import", tmp_path / "absent.csv").failure


def test_export_takes_its_format_from_the_name(cli, sheet, tmp_path, home):
    assert "no database" in cli("export").failure
    cli("import", sheet, "--date-order", "dmy")
    assert json.loads(cli("export", "--format", "jsonl").out)["fields"]["unit"] == "Équipe 1"
    for name, start in {
        "a.csv": "\ufeffreported_at,",
        "a.html": "<!doctype",
        "a.txt": "SHIFT",
        "a.geojson": "{",
    }.items():
        assert cli("export", tmp_path / name).failure is None
        assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
    assert "tells no format" in cli("export", tmp_path / "a.doc").failure
    assert "cannot write" in cli("export", tmp_path / "absent" / "a.csv").failure
    assert "database itself" in cli("export", home / "field.db", "--format", "csv").failure

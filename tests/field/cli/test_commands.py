import io
import json
import re
import subprocess
import sys

import pytest

from beacon.cli import COMMANDS
from beacon.core.files import read_input
from tests.support import GRID, REPORT, beacon


def test_the_operators_loop(cli):
    asked = cli("ask", REPORT).out
    assert re.search(r"1 Pickup site +38S MB 1234 5678", asked)
    assert re.search(r"Missing: +frequency, equipment, litter, security, marking", asked)
    uuid = re.search(r"beacon confirm (\w+)", asked)[1]
    assert uuid in cli("pending").out
    assert "1L 1A" in cli("edit", uuid, "litter=1", "ambulatory=1", "equipment=hoist, ventilator").out
    assert "you saw version 1" in cli("confirm", uuid, "--version", 1).failure
    assert cli("confirm", uuid, "--json").json["status"] == "confirmed"
    assert cli("pending", "--json").json == []
    cli("stage", uuid, "dispatched")
    assert "[confirmed, dispatched]" in cli("state").out
    assert REPORT in cli("show", uuid).out
    assert cli("retract", uuid, "--json").json["status"] == "retracted"


def test_reading_stores_nothing(cli, home):
    (record,) = cli("read", REPORT, "--json").json["records"]
    assert record["fields"].items() >= {"unit": "Bravo Co", "grid": GRID, "patients": 2, "urgent_surgical": 2}.items()
    assert "MEDEVAC 9-LINE" in cli("read", REPORT).out
    assert not home.exists()


def test_a_bad_line_costs_no_other_line(cli, tmp_path):
    lines = [json.dumps({"id": "a", "text": REPORT}), "", "{oops", '{"id": "c"}', json.dumps({"id": 4, "text": ""})]
    (tmp_path / "in.jsonl").write_text("\r\n".join(lines), encoding="utf-16")
    result = cli("read", "--jsonl", tmp_path / "in.jsonl")
    results = [json.loads(line) for line in result.out.splitlines()]
    assert [(r["id"], len(r["records"]), "error" in r) for r in results] == [
        ("a", 1, False),
        (None, 0, True),
        ("c", 0, True),
        (4, 0, False),
    ]
    assert "line 3: it is not JSON" in result.failure


@pytest.mark.parametrize("arguments", [["read", "-"], ["read", "--jsonl", "-"], ["ask", "-"]], ids=" ".join)
def test_standard_input_is_read_no_further_than_the_limit(cli, monkeypatch, arguments):
    monkeypatch.setattr(read_input, "__defaults__", (100,))
    monkeypatch.setattr("sys.stdin", stdin := io.TextIOWrapper(io.BytesIO(b"x" * 1000)))
    assert "standard input is larger than the limit" in cli(*arguments).failure
    assert stdin.buffer.tell() == 101


def test_init_is_remembered(cli):
    cli("init", "--name", "cp-north", "--timezone", "Europe/Riga", "--area", "38S MB", "--unit", "Bravo Co=Viper 6")
    cli("init", "--lettering", "nato")
    assert "cp-north" in cli("state").out
    assert cli("roster", "add", "viper six", "Viper 7", "--json").json == {
        "name": "Bravo Co",
        "aliases": ["Viper 6", "Viper 7"],
    }
    assert "not a time zone" in cli("init", "--timezone", "Mars/Olympus").failure
    saved = cli("init", "--json").json
    assert (saved["timezone"], saved["lettering"], saved["area"]) == ("Europe/Riga", "nato", "38SMB5050")


def test_seed_makes_an_exercise_and_refuses_real_reports(cli, tmp_path):
    drill = tmp_path / "drill.db"
    counts = cli("seed", "--db", drill, "--json").json["counts"]
    assert counts["pending"] > 0
    assert cli("seed", "--db", drill, "--json").json["counts"] == counts
    assert cli("seed", "--db", drill).out.endswith(f"beacon pending --db {drill}\n")
    assert "EXERCISE" in cli("pending", "--db", drill).err
    cli("ask", REPORT)
    assert "holds real reports" in cli("seed").failure


def test_a_backup_verifies_and_holds_the_same(cli, tmp_path):
    assert "no database" in cli("verify").failure
    cli("ask", REPORT, "--auto-confirm")
    cli("backup", tmp_path / "copy.db")
    assert cli("verify", "--db", tmp_path / "copy.db", "--json").json["ok"]
    assert cli("state", "--db", tmp_path / "copy.db", "--json").json == cli("state", "--json").json


@pytest.mark.parametrize(
    "command",
    "state; pending; show abc; confirm abc; inbox; insights; forecast; thresholds; retry; roster list; operator list;"
    "operator revoke x; supply pack MRE case --remove; docs list; mesh status; links status; verify".split(";"),
)
def test_a_mistyped_database_is_refused_and_not_made(cli, command, tmp_path):
    assert "there is no database at" in cli(*command.split(), "--db", tmp_path / "feild.db").failure
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["ask hello", "init", "roster add Bravo", "operator add Lind"])
def test_a_command_that_adds_something_starts_a_database(cli, command, tmp_path):
    assert cli(*command.split(), "--db", tmp_path / "new.db").failure is None
    assert cli("state", "--db", tmp_path / "new.db").failure is None


def test_the_usual_database_can_be_read_before_anything_is_in_it(cli):
    assert cli("pending", "--json").json == []


def test_a_mistyped_command_gets_a_suggestion(cli):
    assert "Did you mean 'pending'?" in cli("pendng").err
    assert "No such command 'xyzzy'.\n" in cli("xyzzy").err


def test_a_message_cannot_steer_the_terminal(cli):
    uuid = cli("ask", "radio check \x1b[2J [bold]over", "--json").json["report_uuid"]
    listing = cli("inbox").out
    assert ("\x1b" in listing, "[bold]over" in listing) == (False, True)
    cli("inbox", "--done", uuid[:8])
    assert "empty" in cli("inbox").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ask", ""], "empty"),
        (["ask", "x" * 20_001], "20,000"),
        (["ask", REPORT, "--at", "noon"], "ISO time"),
        (["read"], "give a message"),
        (["read", "--jsonl", "nowhere.jsonl"], "No such file"),
        (["confirm", "abc"], "no record has the id"),
        (["edit", "abc", "litter"], "NAME=VALUE"),
        (["state", "--db", "."], "cannot be opened"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_its_cause(cli, arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cause in cli(*arguments).failure


def test_an_error_is_one_line_on_stderr(tmp_path):
    (tmp_path / "bad.db").write_bytes(b"junk" * 100)
    result = beacon("ask", "-", "--db", tmp_path / "bad.db", input=REPORT)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)
    assert "corrupt" in result.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    assert cli(command, "--help").out.startswith(f"Usage: beacon {command}")


def test_help_imports_no_app():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "beacon", "--help"], capture_output=True, text=True
    )
    assert "confirm" in result.stdout
    assert not re.search(r"beacon\.field|pydantic|fastapi", result.stderr)

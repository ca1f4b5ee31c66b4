"""What the pages are built from."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hatch_build

ROOT = Path(__file__).parents[2]
WEB = ROOT / "web"


@pytest.mark.outside
def test_the_generated_types_are_those_of_the_api(tmp_path):
    schema, types = tmp_path / "openapi.json", tmp_path / "schema.d.ts"
    schema.write_bytes(subprocess.check_output([sys.executable, "-m", "beacon.field.api.schema"]))
    hatch_build.npm(
        WEB, "exec", "--", "openapi-typescript", str(schema), "--default-non-nullable=false", "-o", str(types)
    )
    current = types.read_text() == (WEB / "field" / "src" / "api" / "schema.d.ts").read_text()
    assert current, "the API has changed: run `python hatch_build.py types`"


@pytest.mark.outside
def test_the_pages_build_with_the_node_of_the_python_package(tmp_path, monkeypatch):
    shutil.copytree(WEB, tmp_path / "web", ignore=shutil.ignore_patterns("node_modules"))
    monkeypatch.setattr(hatch_build, "has_node", lambda: False)
    hatch_build.build(tmp_path)
    assert (tmp_path / hatch_build.OUTPUT / "index.html").exists()
    assert (tmp_path / hatch_build.AIR_OUTPUT / "index.html").exists()


def test_the_lock_file_names_no_download_address():
    packages = json.loads((WEB / "package-lock.json").read_text())["packages"]
    assert [name for name, package in packages.items() if "://" in package.get("resolved", "")] == []


def test_a_build_is_current_until_a_source_changes(tmp_path):
    shutil.copytree(WEB, tmp_path / "web", ignore=shutil.ignore_patterns("node_modules"))
    assert not hatch_build.is_current(tmp_path)
    (tmp_path / hatch_build.OUTPUT).mkdir(parents=True)
    (tmp_path / hatch_build.STAMP).write_text(hatch_build.digest(hatch_build.sources(WEB)))
    assert hatch_build.is_current(tmp_path)
    (tmp_path / "web" / "field" / "index.html").write_text("changed")
    assert not hatch_build.is_current(tmp_path)

import json
import re

import pytest

from scripts import commands_page, settings_page
from tests.manual import PAGES, blocks, commands
from tests.support import beacon


def test_the_operators_guide_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    uuid = None
    for arguments in commands("operating.md"):
        if "ID" in arguments and uuid is None:
            (uuid,) = (record["event_uuid"] for record in json.loads(beacon("pending", "--json").stdout))
        result = beacon(*(uuid if argument == "ID" else argument for argument in arguments))
        assert result.returncode == 0, f"{arguments}: {result.stderr}"
    record = json.loads(beacon("show", uuid, "--json").stdout)
    assert (record["stage"], record["missing"]) == ("dispatched", ["security"])
    (example,) = blocks("operating.md", "python")
    exec(example)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_commands_page_is_current():
    assert commands_page.PAGE.read_text() == commands_page.page(), "run `make generate`"


def test_the_settings_page_is_current_and_explains_each():
    assert settings_page.PAGE.read_text() == settings_page.page(), "run `make generate`"
    assert "|  |\n" not in settings_page.page()

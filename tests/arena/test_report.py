import shutil

import pytest
from playwright.sync_api import expect

from beacon.arena import Arena, Observation, WorldModel, report
from tests.arena.planted import MarkJudge
from tests.support import serving
from tests.web.screen import PHONE, Screen, chromium

pytestmark = pytest.mark.outside

MARKUP = '<img src=x onerror="alert(1)"></script> medal office +status=0.3'


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with chromium() as browser:
        yield browser


def click(screen, node, name):
    screen.page.locator(f'li[data-id="{node.id}"] > .stake').get_by_role("button", name=name).click()


@pytest.mark.parametrize("rule", ["plain", "energy"])
def test_a_file_rescores_as_the_library_does(browser, model, tmp_path, rule):
    model.observations.add(Observation(content=MARKUP))
    model.trees, _ = Arena(MarkJudge(), rule=rule).run_full_debate(model.observations, model.agents)
    (tmp_path / "report.html").write_text(report.render(model), encoding="utf-8")
    screen = Screen(browser, (tmp_path / "report.html").as_uri(), **PHONE)
    tree, shown = model.trees.get("status"), screen.page.locator('.tree[data-id="status"]')
    expect(shown.get_by_text(MARKUP)).to_be_hidden()
    shown.locator("> summary").click()
    expect(shown.get_by_text(MARKUP)).to_be_visible()
    for node in tree.all_nodes()[1:]:
        for name, ruling in (("Strike", "struck"), ("Strike", None), ("Flip", "flipped")):
            click(screen, node, name)
            tree.overrule(node.id, ruling)
            assert float(shown.locator("output").inner_text()) == pytest.approx(tree.score, abs=0.0051)
    expect(screen.page.locator("#notice")).to_contain_text(f"beacon arena flip {node.id} --name Ada")
    assert screen.page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    assert screen.faults() == []


def test_a_served_report_saves_rulings(browser, model, home):
    model.save(home / "arena" / "Ada.json")
    node = model.trees.get("connection").all_nodes()[1]
    with serving(command="arena serve") as server:
        screen = Screen(browser, server.url)
        screen.page.get_by_role("link", name="Ada").click()
        click(screen, node, "Strike")
        expect(screen.page.locator("output").first).to_have_text("0.80")
    assert WorldModel.load(home / "arena" / "Ada.json").trees.get("connection").score == 0.8
    assert screen.faults() == []
    click(screen, node, "Flip")
    expect(screen.page.locator("#notice")).to_contain_text("Not saved")
    expect(screen.page.locator("output").first).to_have_text("0.80")

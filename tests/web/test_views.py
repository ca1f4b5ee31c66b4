"""Every view, on the scripted exercise."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import REPORT
from tests.web.screen import LAPTOP, PHONE

pytestmark = pytest.mark.outside

VIEWS = {
    "Picture": "Critical",
    "MEDEVAC": "Picked up",
    "Supply": "80% interval",
    "Log": "Recon Team",
    "What if": "Nothing here is stored",
    "Library": "Documents",
}
SYSTEM = {"Agent": "Trace", "Mesh": "No peer has been heard", "Roster": "Viper 6", "Limits": "Pack sizes"}


@pytest.mark.parametrize(("device", "theme"), [(LAPTOP, "dark"), (PHONE, "light")], ids=["laptop", "phone"])
def test_every_view_fits_and_is_accessible(demo, visit, device, theme):
    screen = visit(demo.url, color_scheme=theme, **device).live()
    expect(screen.page.get_by_role("complementary", name="Exercise")).to_contain_text("fictional data")
    flaws = {"queue": screen.flaws()}
    screen.open_decision("Call for fire")
    flaws["card"] = screen.flaws()
    screen.button("Edit").click()
    flaws["editing"] = screen.flaws()
    for show, parts in ((screen.view, VIEWS), (screen.system, SYSTEM)):
        for name, text in parts.items():
            show(name)
            expect(screen.page.locator(".view")).to_contain_text(text)
            flaws[name] = screen.flaws()
    assert {name: found for name, found in flaws.items() if found} == {}


def test_night_colours_are_legible_and_remembered(demo, visit):
    screen = visit(demo.url, color_scheme="light").live()
    screen.button("Switch to night colours").click()
    screen.page.reload()
    screen.view("Supply")
    expect(screen.page.locator("html")).to_have_attribute("data-theme", "night")
    expect(screen.region("Time left")).to_contain_text("Bravo Co")
    assert screen.flaws() == []


def test_a_phone_reports_and_confirms_by_touch(server, visit):
    screen = visit(server.url, **PHONE).live()
    screen.page.get_by_label("Report text").fill(REPORT)
    expect(screen.line("Precedence")).to_contain_text("2 urgent surgical")
    screen.button("Send").tap()
    screen.region("Decisions").get_by_role("button", name="Bravo Co").tap()
    expect(screen.button("Confirm")).to_be_in_viewport(ratio=1)
    assert screen.button("Confirm").bounding_box()["height"] >= 44
    screen.button("Confirm").tap()
    expect(screen.card.locator("header")).to_contain_text("Confirmed")
    screen.button("Close").tap()
    expect(screen.region("Decisions")).to_contain_text("Nothing to decide")


def test_supply_insights_and_what_if(demo, visit):
    screen = visit(demo.url).live()
    page = screen.page
    expect(screen.region("Map pane")).to_contain_text("This browser cannot draw the map")
    insight = screen.region("Insights").get_by_role("listitem").filter(has_text="Bravo Co is running out of diesel")
    insight.get_by_title("Open this record").click()
    expect(screen.card.get_by_role("heading", level=2)).to_contain_text("Supply report Bravo Co")
    screen.button("Widen this view").click()
    insight.get_by_role("button", name="Acknowledge").click()
    expect(insight).to_contain_text("Seen")
    insight.get_by_role("button", name="Dismiss").click()
    expect(insight).to_have_count(0)

    screen.view("Supply")
    page.get_by_role("row", name="Alpha Co").get_by_title(re.compile("^Diesel")).click()
    expect(screen.region("Burndown").get_by_role("figure")).to_have_accessible_name("Alpha Co, diesel")

    screen.view("What if")
    page.get_by_label("If this closes").fill("Route Flint")
    page.get_by_label("If use rises by").fill("100")
    screen.button("Compare").click()
    ways = page.get_by_role("row", name="Ashford to Highfold").get_by_role("cell")
    expect(ways.first).to_contain_text("by Route Willow, Route Flint")
    expect(ways.last).not_to_contain_text("by Route Willow, Route Flint")
    expect(page.get_by_role("row", name="Alpha Co, diesel")).to_be_visible()


def test_the_log_is_searched_retracted_printed_and_replayed(demo, visit):
    screen = visit(demo.url, script="window.print = () => {}").live()
    page = screen.page
    screen.view("Log")
    page.get_by_label("Search the log").fill("pickups")
    row = screen.region("Log").get_by_role("listitem")
    expect(row).to_have_count(1)
    row.click()
    screen.button("Print").click()
    expect(page.locator("#paper")).to_contain_text(re.compile("FICTIONAL DATA.*SALUTE REPORT", re.S))
    screen.button("Retract").click()
    page.keyboard.press("Enter")
    expect(row).to_contain_text("Retracted")

    screen.button("Replay").click()
    board = screen.region("MEDEVAC board")
    expect(board).to_contain_text("Bravo Co")
    page.get_by_label("Time to replay").fill("-715")
    expect(board).to_contain_text("Nobody awaits evacuation")
    expect(screen.region("Decisions")).to_contain_text("Bravo Co")
    screen.button("Back to live").click()
    expect(board).to_contain_text("Bravo Co")


def test_the_exercise_is_steered_and_its_clock_runs_the_countdowns(demo, visit):
    screen = visit(demo.url).live()
    countdown = screen.card.get_by_title("Due at")
    expect(countdown).to_have_text(re.compile(r"5\d min left"))
    screen.page.get_by_label("Speed").select_option("300")
    expect(countdown).to_have_text(re.compile(r"^[1-3]\d min left"))
    screen.button("Pause").click()
    screen.button("Start again").click()
    screen.button("Erase and restart").click()
    expect(screen.region("Decisions").get_by_title("Due at")).to_have_text([re.compile(r"5\d min left")])


def test_a_sheet_is_previewed_imported_exported_and_retracted(screen, http, tmp_path):
    sheet = tmp_path / "logstat.csv"
    sheet.write_text("unit;item;on hand;uom;date\nAlpha Co;diesel;900;gal;03/04/2026 08:00\n")
    page = screen.page
    screen.allow("415")
    screen.view("Log")
    screen.button("Files").click()
    page.get_by_label("Choose a log or a sheet").set_input_files(sheet)
    expect(screen.region("Import").get_by_role("alert")).to_contain_text("03/04/2026")
    page.get_by_label("Dates").select_option("dmy")
    expect(screen.region("Import")).to_contain_text("Alpha Co: diesel 900 gal on hand")
    assert http.get("/records").json()["items"] == []
    assert screen.flaws() == []
    screen.button("Import").click()
    expect(screen.region("Import")).to_contain_text("Imported 1 record")

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "2026-04-03" in download.value.path().read_text()
    with page.expect_popup() as handover:
        page.get_by_role("link", name="Shift handover").click()
    expect(handover.value.locator("body")).to_contain_text("Alpha Co")
    screen.button("Retract").click()
    screen.button("Retract 1 record").click()
    expect(page.get_by_role("list", name="Earlier imports")).to_contain_text("Retracted")


def test_the_roster_is_edited(screen, http):
    screen.system("Roster")
    screen.page.get_by_label("Unit", exact=True).fill("Bravo Co")
    screen.page.get_by_label("Other names").fill("Viper 6, Viper 2-6,")
    screen.button("Save").click()
    expect(screen.button("Remove Bravo Co")).to_be_visible()
    assert http.get("/roster").json() == [{"name": "Bravo Co", "aliases": ["Viper 6", "Viper 2-6"]}]
    screen.button("Remove Bravo Co").click()
    expect(screen.region("Roster")).to_contain_text("No units yet")

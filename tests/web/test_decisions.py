"""A report's way from the box to a decision."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support import GRID, REPORT, eventually

pytestmark = pytest.mark.outside

HOSTILE = "<img src=x onerror=alert(1)><script>alert(2)</script>"
COUNT_TONES = """
window.tones = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (...when) {
    window.tones++;
    window.audio = this.context;
    start.apply(this, when);
};
"""


def test_a_report_is_previewed_sent_edited_and_confirmed(screen, http):
    page = screen.page
    page.get_by_label("Report text").fill(f"🚑🚑 {REPORT}")
    expect(screen.line("Pickup site")).to_contain_text("38S MB 1234 5678")
    assert http.get("/state").json()["seq"] == 0
    page.get_by_label("Sender").fill("Viper 6")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status", name="Read-back")).to_contain_text("Viper 6, this is Beacon. I read back MEDEVAC")

    screen.open_decision("Bravo Co")
    screen.line("Pickup site").hover()
    expect(screen.card.locator("mark[data-lit=true]")).to_have_text(GRID)  # Each emoji is one code point.
    expect(screen.line("Radio")).to_contain_text("missing")
    screen.line("Radio").get_by_role("button").click()
    page.keyboard.type("fast\n")
    expect(screen.card.get_by_role("alert")).to_contain_text("frequency")
    screen.allow("422")
    page.get_by_label("Frequency").fill("38.25")
    page.keyboard.press("Enter")
    expect(screen.line("Radio")).to_contain_text("38.25 MHz")

    expect(screen.button("Confirm")).to_be_enabled()
    page.keyboard.press("c")
    expect(screen.card.locator("header")).to_contain_text("Confirmed")
    expect(screen.card).to_contain_text("Only on this laptop: pass it by voice")
    screen.region("MEDEVAC board").get_by_role("button", name="Mark dispatched").click()
    expect(screen.card.locator("header")).to_contain_text("Dispatched")
    (record,) = http.get("/state").json()["medevacs"]
    assert (record["fields"]["frequency"], record["stage"], record["sender"]) == (38.25, "dispatched", "Viper 6")


def test_a_blank_form_is_entered_and_rejected_with_a_reason(screen, http):
    screen.page.get_by_label("Blank form").select_option("medevac")
    screen.page.keyboard.type("Charlie Co")
    screen.page.get_by_label("hoist").check()
    screen.page.get_by_label("Urgent", exact=True).fill("3")
    screen.button("Save").click()
    expect(screen.card).to_contain_text("it has no pickup site")
    expect(screen.button("Confirm")).to_be_disabled()
    screen.page.keyboard.press("r")
    screen.page.get_by_label("Reason").fill("a drill")
    screen.page.keyboard.press("Enter")
    expect(screen.region("History")).to_contain_text("rejected: a drill")
    (record,) = http.get("/records").json()["items"]
    assert (record["status"], record["fields"]["equipment"], record["fields"]["urgent"]) == ("rejected", ["hoist"], 3)


def test_a_call_for_fire_takes_a_second_step(screen, enter, http):
    uuid = enter("fires", unit="Kestrel 1", grid=GRID, mission="adjust_fire")["event_uuid"]
    screen.open_decision("Kestrel 1")
    expect(screen.card).to_contain_text("Beacon tasks nobody")
    for key in ("c", "c", "Enter", "Enter"):
        screen.page.keyboard.press(key)
    expect(screen.button("Confirm the call for fire")).to_be_disabled()
    assert http.get(f"/records/{uuid}").json()["status"] == "pending"
    screen.page.get_by_label("I have checked").check()
    screen.button("Confirm the call for fire").click()
    expect(screen.card.locator("header")).to_contain_text("Confirmed")


def test_a_second_browser_sees_a_change_and_cannot_decide_past_it(server, screen, visit, enter, http):
    uuid = enter("medevac", unit="Bravo Co", grid=GRID, priority=2)["event_uuid"]
    other = visit(server.url).live()
    screen.open_decision("Bravo Co")
    screen.line("Precedence").get_by_role("button").click()
    screen.page.get_by_label("Priority").fill("5")
    screen.button("Save").click()

    expect(other.card.get_by_role("alert")).to_contain_text("has changed since you opened it")
    expect(other.line("Precedence")).to_contain_text("2 priority")
    other.page.keyboard.press("c")
    expect(other.button("Confirm")).to_be_disabled()
    assert http.get(f"/records/{uuid}").json()["status"] == "pending"
    other.button("Show the change").click()
    expect(other.line("Precedence").locator("del")).to_have_text("2 priority")
    expect(other.line("Precedence").locator("ins")).to_have_text("5 priority")
    other.button("Confirm").click()
    expect(screen.region("Decisions")).to_contain_text("Nothing to decide")


def test_an_arrival_moves_neither_the_focus_nor_the_card(screen, enter):
    enter("medevac", unit="Alpha Co", grid=GRID, routine=1)
    screen.open_decision("Alpha Co")
    screen.line("Radio").get_by_role("button").click()
    screen.page.keyboard.type("44.")
    enter("medevac", unit="Delta Co", grid="38SMB22223333", urgent=4)
    expect(screen.region("Decisions").get_by_role("listitem").first).to_contain_text("Delta Co")
    screen.page.keyboard.type("5")
    expect(screen.page.get_by_label("Frequency")).to_have_value("44.5")
    expect(screen.card.get_by_role("heading", level=2)).to_contain_text("Alpha Co")


def test_a_card_that_is_out_of_sight_ignores_the_keys(screen, enter, http):
    uuid = enter("medevac", unit="Alpha Co", grid=GRID, routine=1)["event_uuid"]
    screen.open_decision("Alpha Co")
    screen.button("Widen this view").click()
    screen.page.keyboard.press("c")
    screen.button("Bring the card back").click()
    expect(screen.button("Confirm")).to_be_enabled()
    assert http.get(f"/records/{uuid}").json()["status"] == "pending"


def test_amendments_and_repeats_wait_for_a_person(screen, enter, http):
    uuid = enter("medevac", unit="Bravo Co", grid=GRID, urgent=2)["event_uuid"]
    http.post(f"/agent/confirm/{uuid}")
    http.patch(f"/records/{uuid}", json={"fields": {"marking": "smoke"}})
    screen.open_decision("Amendment")
    expect(screen.line("Marking").locator("ins")).to_have_text("smoke")
    screen.button("Confirm amendment").click()
    eventually(lambda: http.get(f"/records/{uuid}").json()["fields"].get("marking") == "smoke")

    enter("medevac", unit="Bravo Co", grid=GRID, urgent=2)
    screen.open_decision("Repeat?")
    screen.button("Merge").click()
    expect(screen.card).to_contain_text(f"Merged into {uuid[:8]}")


def test_casualty_traffic_sounds_until_it_is_acknowledged(server, visit, enter, http):
    screen = visit(server.url, script=COUNT_TONES).live()
    page, alarm = screen.page, screen.page.get_by_role("alert", name="Alarm")
    enter("medevac", unit="Bravo Co", grid=GRID, urgent=1)
    expect(alarm).to_contain_text("New MEDEVAC: Bravo Co")
    screen.view("Log")
    eventually(lambda: page.evaluate("window.tones") > 3)  # More than one chime.
    page.keyboard.press("a")
    expect(alarm).to_be_hidden()
    eventually(lambda: page.evaluate("window.audio.state") == "closed")
    page.reload()
    expect(screen.region("Decisions")).to_contain_text("Bravo Co")
    expect(alarm).to_be_hidden()

    enter("medevac", (datetime.now(UTC) - timedelta(hours=2)).isoformat(), unit="Echo Co", place="the mill", urgent=3)
    expect(alarm).to_contain_text("MEDEVAC overdue: Echo Co")
    expect(screen.region("MEDEVAC board")).to_contain_text(re.compile(r"1 h 0\d overdue"))
    page.keyboard.press("a")

    http.post("/agent/run", json={"text": "krrsh tourniquet krrsh", "sender": "Mule 3"})
    alarm.get_by_role("button", name="Unread casualty traffic: Mule 3").click()
    page.get_by_label("What was done").fill("asked to say again")
    screen.button("Done").click()
    expect(alarm).to_be_hidden()
    expect(screen.region("Inbox")).to_contain_text("Every message was read")


def test_hostile_text_stays_text(screen, enter, http):
    long_word = "W" * 190
    enter("medevac", unit=HOSTILE, place=long_word, urgent=1, remarks=HOSTILE)
    enter("consumption", unit=HOSTILE, item=long_word, measure="on_hand", quantity=0)
    http.put("/roster", json={"name": HOSTILE, "aliases": [long_word]})
    screen.report(f"{REPORT} {HOSTILE}")
    screen.open_decision("Bravo Co")
    expect(screen.card.locator("blockquote")).to_have_text(f"{REPORT} {HOSTILE}")
    screen.open_decision("onerror")
    expect(screen.line("Remarks")).to_contain_text(HOSTILE)
    for view in ("Picture", "Supply", "Log"):
        screen.view(view)
        expect(screen.page.locator(".view")).to_contain_text(HOSTILE)
        assert screen.page.locator("main img, main script").count() == 0
        assert screen.flaws() == []

    # Were markup ever to get in, the policy would keep it from running.
    screen.allow("Content Security Policy")
    screen.page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
    assert screen.page.evaluate("'ran' in window") is False

"""The node goes away, and comes back."""

from datetime import UTC, datetime

import httpx2
import pytest
from playwright.sync_api import expect

from tests.support import REPORT, beacon, eventually, free_port, serving

pytestmark = pytest.mark.outside


def records(server):
    return httpx2.get(f"{server.url}/records", timeout=60).json()["items"]


def test_reports_outlive_a_restart_and_a_reload_and_the_page_catches_up(visit):
    port = free_port()
    with serving(port=port) as server:
        screen = visit(server.url).live()
        screen.allow("net::ERR_")
        eventually(lambda: screen.page.evaluate("navigator.serviceWorker.controller !== null"))
    unsent = screen.page.get_by_role("list", name="Unsent reports").get_by_role("listitem")
    expect(screen.page.get_by_role("alert")).to_contain_text("No connection to the node")
    screen.report(REPORT)
    screen.report("Alpha Co has 900 gal of diesel on hand")
    screen.page.get_by_label("Report text").fill("half a sent")
    screen.page.reload()
    expect(unsent).to_have_count(2)
    expect(screen.page.get_by_label("Report text")).to_have_value("half a sent")
    assert beacon("ask", "Delta Co at 38SMB22223333, 4 wounded priority").returncode == 0

    back_at = datetime.now(UTC)
    with serving(port=port) as server:
        expect(unsent).to_have_count(0)
        expect(screen.region("Decisions").get_by_role("listitem")).to_have_count(2)
        assert [record["fields"]["unit"] for record in records(server)] == ["Delta Co", "Alpha Co", "Bravo Co"]
        assert all(datetime.fromisoformat(record["reported_at"]) < back_at for record in records(server))
        screen.open_decision("Delta Co")
        expect(screen.line("Precedence")).to_contain_text("4 priority")


def test_a_report_whose_reply_was_lost_is_stored_once(server, screen):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    screen.allow("net::ERR_FAILED")
    screen.context.route("**/agent/run", lose_the_reply, times=1)
    screen.report(REPORT)
    expect(screen.page.get_by_role("status", name="Read-back")).to_contain_text("I read back MEDEVAC")
    assert len(records(server)) == 1


def test_a_refused_report_is_kept_with_the_reason(screen):
    screen.allow("413")
    text = "word " * 4100
    screen.report(text)
    expect(screen.page.get_by_role("list", name="Unsent reports")).to_contain_text("the limit is 20,000")
    screen.button("Edit").click()
    expect(screen.page.get_by_label("Report text")).to_have_value(text)

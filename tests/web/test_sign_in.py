"""Named operators, in the browser."""

import pytest
from playwright.sync_api import expect

from beacon.field import Node
from tests.support import GRID, REPORT
from tests.web.screen import PHONE

pytestmark = pytest.mark.outside

LOOKING = {
    *("AcknowledgeA", "Close", "Search", "Replay", "Records", "Files", "CSV", "GeoJSON", "JSON Lines"),
    *("Agent", "Mesh", "Links", "Roster", "Limits", "Next decisionJ", "Widen this view"),
    *("Switch to night colours", "Shift handover, to print", "Print"),
}


@pytest.fixture
def node(server):
    with Node() as node:
        yield node


def sign_in(screen, token):
    screen.allow("401")
    screen.page.get_by_label("Your token").fill(token)
    screen.button("Sign in").click()
    return screen


def test_an_operator_signs_in_decides_and_signs_out(node, server, visit):
    token = node.operators.add("Okafor", "operator")
    uuid = node.request_medevac(unit="Bravo Co", grid=GRID).event_uuid
    screen = sign_in(visit(server.url, **PHONE), "bcn_wrong é")
    expect(screen.page.get_by_role("alert")).to_contain_text("wrong, or revoked")
    assert screen.flaws() == []
    sign_in(screen, f' "{token}" ').live()
    screen.page.reload()
    screen.live().open_decision("Bravo Co")
    screen.button("Confirm").click()
    expect(screen.card.get_by_role("region", name="History")).to_contain_text("Okafor")
    assert node.record(uuid).decided_by == "Okafor"
    assert token not in screen.page.evaluate("document.cookie + JSON.stringify(localStorage)")
    screen.button("Sign out").click()
    expect(screen.page.get_by_label("Your token")).to_be_visible()


def test_lower_roles_are_not_offered_what_they_may_not_do(node, server, visit):
    node.request_medevac(unit="Bravo Co", grid=GRID)
    for role, boxes in (("reporter", 1), ("viewer", 0)):
        token = node.operators.add(f"A {role}", role)
        screen = sign_in(visit(server.url), token).live()
        screen.open_decision("Bravo Co")
        expect(screen.card).to_contain_text("Only an operator")
        expect(screen.button("Confirm")).to_have_count(0)
        expect(screen.page.get_by_label("Report text")).to_have_count(boxes)
        assert screen.flaws() == []


def controls(screen):
    """The names of the buttons and file pickers on every view, and on the cards of a repeat and an unread message."""
    found = set()

    def note(sign):
        expect(screen.page.locator("main")).to_contain_text(sign)
        names = "all => all.map((each) => each.ariaLabel ?? each.textContent)"
        found.update(screen.page.locator(".button").evaluate_all(names))

    screen.open_decision("Repeat?")
    note("is running out")
    screen.region("Inbox").get_by_role("button").first.click()
    note("Ask the sender")
    screen.view("Log")
    screen.button("Files").click()
    note("km of road")
    screen.view("Library")
    note("beacon-forms.md")
    for part, sign in {"Agent": "Waiting", "Mesh": "Peers", "Roster": "Viper 6", "Limits": "Capacities"}.items():
        screen.system(part)
        note(sign)
    assert screen.flaws() == []
    return found


def test_no_view_offers_a_lower_role_what_the_node_would_refuse(demo, visit, home):
    with Node(home / "demo.db") as node:
        for sender in ("Cobra 6", "Anvil 6"):
            node.ask(REPORT, sender=sender)
        tokens = [node.operators.add(f"A {role}", role) for role in ("viewer", "reporter", "operator")]
    viewer, reporter, operator = (controls(sign_in(visit(demo.url), token).live()) for token in tokens)
    assert viewer - LOOKING == set()
    assert reporter - LOOKING == {"Send", "Give an earlier time", "Push to talk", "Reword", "Say"}
    assert operator > {"Merge", "Done", "Dismiss", "Play", "Add a manual", "Enable", "Remove Bravo Co"}


def test_a_revoked_page_closes_and_keeps_its_unsent_report(node, server, visit):
    token = node.operators.add("Lind", "reporter")
    screen = sign_in(visit(server.url), token).live()
    screen.page.get_by_label("Report text").fill(REPORT)
    # Revoked just as the report sets out.
    screen.page.route("**/agent/run", lambda route: (node.operators.revoke("Lind"), route.continue_()), times=1)
    screen.button("Send").click()
    expect(screen.page.get_by_role("form", name="Sign in")).to_contain_text("1 report will be sent")
    sign_in(screen, node.operators.add("Lind", "reporter")).live()
    expect(screen.region("Decisions")).to_contain_text("Bravo Co")

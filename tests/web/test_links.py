"""The links' panel, chips and map layers."""

import httpx2
import pytest
from playwright.sync_api import expect

from tests.field.links.aip.stand_in import StandIn, invalid
from tests.field.links.tak.far_side import FarSide, position
from tests.support import GRID, eventually, serving
from tests.web.screen import PHONE
from tests.web.test_map import share_of

pytestmark = pytest.mark.outside

WEBGL = True
FRIENDLY = (128, 224, 255)


@pytest.fixture
def far():
    with FarSide() as far_side:
        yield far_side


@pytest.fixture
def foundry():
    with StandIn() as stand_in:
        stand_in.listed["Base"] = [{"__primaryKey": 1, "name": "Camp Larch", "location": "33.26,44.52"}]
        yield stand_in


@pytest.fixture
def server(far, foundry):
    settings = {name.upper(): value for name, value in foundry.settings.items()} | {"BEACON_TAK_URL": far.url}
    with serving(env=settings) as server:
        yield server


def test_a_refused_record_is_shown_and_retried_and_an_outage_counts_its_backlog(far, foundry, server, visit, enter):
    foundry.judge = lambda parameters: invalid("<b>no such unit</b>")
    uuid = enter("consumption", unit="Bravo Co", item="JP-8", quantity=450, uom="gal")["event_uuid"]
    screen = visit(server.url, **PHONE).live()
    screen.status.get_by_role("button", name="Foundry connected, 1 set aside").click()
    expect(screen.region("Foundry")).to_contain_text("INVALID: <b>no such unit</b>")
    assert screen.flaws() == []
    foundry.judge = lambda parameters: None
    screen.button("Retry").click()
    eventually(lambda: uuid in foundry.objects)
    expect(screen.status).not_to_contain_text("set aside")

    far.__exit__()
    expect(screen.region("TAK")).to_contain_text("connection refused")
    enter("event", type="drone", grid=GRID)
    expect(screen.status).to_contain_text("TAK down, 1 to send")


def test_a_card_says_how_the_links_stand_that_carry_it(foundry, server, visit, enter):
    foundry.judge = lambda parameters: invalid("no such unit")
    enter("medevac", unit="Bravo Co", grid=GRID, urgent=1)
    screen = visit(server.url).live()
    expect(screen.card).to_contain_text("Only on this laptop")
    screen.button("Confirm").click()
    expect(screen.card).to_contain_text("Nothing is left to send to TAK. Foundry refused it. Check by voice")


def test_each_link_has_a_layer_on_the_map(far, server, visit):
    far.send(position(lasts=3600))
    eventually(lambda: httpx2.get(f"{server.url}/tak/status").json()["positions"])
    eventually(lambda: httpx2.get(f"{server.url}/aip/entities", timeout=60).json()["entities"])
    screen = visit(server.url, reduced_motion="reduce").live()
    for shown, hidden in (("TAK layer", "Foundry layer"), ("Foundry layer", "TAK layer")):
        screen.button(hidden).click()
        screen.button("Show everything").click()
        eventually(lambda: share_of(screen, FRIENDLY) > 0, timeout=60)
        screen.button(shown).click()
        eventually(lambda: share_of(screen, FRIENDLY) == 0, timeout=60)
        screen.button(shown).click()
        screen.button(hidden).click()

"""The web app, in a real Chromium at the size of a phone."""

import subprocess
import sys

import httpx2
import pytest
from playwright.sync_api import expect

import hatch_build
from tests.scripted_model import ScriptedModel
from tests.support import eventually, serving
from tests.web.conftest import browser, visit  # noqa: F401
from tests.web.screen import PHONE
from tests.web.test_build import WEB

pytestmark = pytest.mark.outside

NOTIFICATIONS = "navigator.serviceWorker.ready.then((w) => w.getNotifications()).then((all) => all.map((n) => n.body))"


@pytest.fixture
def server(meteo):
    with serving(command="air serve") as server:
        save(server)
        yield server


@pytest.fixture
def screen(server, visit):  # noqa: F811
    return visit(server.url, **PHONE, permissions=["notifications"])


def save(server, **preferences):
    httpx2.post(f"{server.url}/api/settings", json={"language": "English"} | preferences).raise_for_status()


def say(screen, message):
    screen.page.get_by_label("Message").fill(message)
    screen.button("Send").click()
    return screen.page.get_by_role("article", name="Reply").last


def test_a_chat_shows_the_pill_the_chart_and_the_credit(screen):
    reply = say(screen, "air in Coburg? <img src=x onerror=alert(1)>")
    screen.button("Coburg, Germany").click()
    expect(screen.page.get_by_label("Air now")).to_contain_text("Coburg 44 moderate")
    expect(reply.locator(".bar")).to_have_count(48)
    expect(reply.get_by_role("link", name="Open-Meteo")).to_be_visible()
    for text in ("US AQI", "Main pollutant", "Best 05:00–07:00", "Modelled values", "Written from a template"):
        expect(reply).to_contain_text(text)
    assert screen.flaws() == []


def test_settings_hold_at_once_and_the_key_never_comes_back(screen):
    page = screen.page
    say(screen, "change my language")
    screen.button("Open settings").click()
    with ScriptedModel() as model:
        page.get_by_label("City", exact=True).fill("Madras")
        page.get_by_label("Language").select_option("Tamil")
        page.get_by_label("Strict Amma").check()
        page.get_by_label("Tell me when").uncheck()
        page.get_by_label("API key").fill("sk-secret")
        page.get_by_label("Model server URL").fill(model.url)
        screen.button("Save").click()
        expect(page.get_by_text("Saved for Chennai, India.")).to_be_visible()
        expect(page.get_by_placeholder("A key is saved")).to_have_value("")
        screen.button("Test").click()
        expect(page.get_by_text("The model answered: Done.")).to_be_visible()
        assert model.headers[-1]["authorization"] == "Bearer sk-secret"
    assert screen.flaws() == []
    assert "sk-secret" not in page.evaluate("JSON.stringify(localStorage)")
    screen.button("Chat").click()
    expect(say(screen, "hello")).to_contain_text("அம்மா")


def test_a_notification_comes_only_from_the_users_threshold(server, screen):
    page = screen.page
    save(server, city="Chennai", preferences={"notify_aqi_threshold": 60})
    page.reload()
    expect(page.get_by_label("Air now")).to_contain_text("Chennai")
    assert (page.evaluate(NOTIFICATIONS), page.get_by_role("article").count()) == ([], 0)
    screen.button("Settings").click()
    page.get_by_label("From a European AQI").select_option("40")
    screen.button("Save").click()
    assert "European AQI 44" in eventually(lambda: page.evaluate(NOTIFICATIONS))[0]


def test_the_worker_nudges_when_the_browser_wakes_it(server, screen):
    session, registrations = screen.context.new_cdp_session(screen.page), []
    screen.page.evaluate("navigator.serviceWorker.ready")
    save(server, city="Delhi", preferences={"notify_aqi_threshold": 40, "nudge_interval_minutes": 180})
    session.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    session.send("ServiceWorker.enable")
    eventually(lambda: screen.page.title() and registrations)
    event = {"origin": server.url, "registrationId": registrations[0]["registrationId"], "tag": server.url}
    session.send("ServiceWorker.dispatchPeriodicSyncEvent", event)
    assert "Delhi" in eventually(lambda: screen.page.evaluate(NOTIFICATIONS))[0]


def test_it_is_installable_clears_old_caches_and_opens_offline(server, visit):  # noqa: F811
    old_cache = "if (!navigator.serviceWorker.controller) caches.open('beacon-air-old')"
    screen = visit(server.url, script=old_cache, **PHONE)
    page = screen.page
    expect(say(screen, "Madurai")).to_contain_text("31.2")
    eventually(lambda: page.evaluate("Boolean(navigator.serviceWorker.controller)"))
    (cache,) = page.evaluate("caches.keys()")
    assert cache != "beacon-air-old"
    errors = screen.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    server.process.kill()
    server.process.wait()
    screen.allow("ERR_CONNECTION")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Offline")
    expect(page.get_by_label("Air now")).to_contain_text("Madurai")
    expect(say(screen, "Delhi")).to_contain_text("cannot be reached")
    expect(page.get_by_label("Message")).to_have_value("Delhi")


def test_the_backend_is_a_setting(server, screen, meteo, tmp_path):
    meteo.now["european_aqi"] = 160
    environment = {"BEACON_AIR_ORIGINS": server.url, "BEACON_HOME": str(tmp_path / "other")}
    with serving(command="air serve", env=environment) as other:
        screen.allow(other.url)
        screen.button("Settings").click()
        screen.page.get_by_label("Backend URL").fill(f"{other.url}/")
        screen.button("Connect").click()
        expect(screen.page.get_by_text("Connected.")).to_be_visible()
        screen.page.reload()
        expect(say(screen, "Delhi")).to_contain_text("Delhi la kaathu hazardous")
        assert screen.flaws() == []


def test_the_generated_types_are_those_of_the_api(tmp_path):
    schema, types = tmp_path / "openapi.json", tmp_path / "schema.d.ts"
    schema.write_bytes(subprocess.check_output([sys.executable, "-m", "beacon.air.schema"]))
    hatch_build.npm(
        WEB, "exec", "--", "openapi-typescript", str(schema), "--default-non-nullable=false", "-o", str(types)
    )
    assert types.read_text() == (WEB / "air" / "src" / "schema.d.ts").read_text(), "run `make generate`"

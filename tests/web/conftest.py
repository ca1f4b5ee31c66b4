import shutil

import httpx2
import pytest

from tests.support import serving
from tests.web.screen import Screen, chromium


@pytest.fixture(scope="module")
def browser(request):
    """One for each module: Playwright holds an event loop open, which tests of other things must not meet."""
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    with chromium(webgl=getattr(request.module, "WEBGL", False)) as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens the page in a browser of its own. A console error or a request to another host fails the test.

    Name it after the server among a test's arguments, so that the pages close before that stops.
    """
    screens = []

    def open_screen(url, **options):
        screens.append(Screen(browser, url, **options))
        return screens[-1]

    yield open_screen
    for screen in screens:
        screen.context.close()
    assert [fault for screen in screens for fault in screen.faults()] == []


@pytest.fixture
def server():
    with serving() as server:
        yield server


@pytest.fixture
def demo():
    with serving("--paused", command="demo") as server:
        yield server


@pytest.fixture
def http(server):
    with httpx2.Client(base_url=server.url, timeout=60) as client:
        yield client


@pytest.fixture
def enter(http):
    def enter(kind, at=None, **fields):
        return http.post("/records", json={"kind": kind, "fields": fields, "at": at}).raise_for_status().json()

    return enter


@pytest.fixture
def screen(server, visit):
    return visit(server.url).live()

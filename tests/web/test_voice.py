"""Push-to-talk, from Chromium's microphone to real Whisper."""

import re
import shutil
import subprocess

import httpx2
import pytest
from playwright.sync_api import expect

from tests.local_models import pulled
from tests.support import serving
from tests.web.screen import Screen, chromium

pytestmark = pytest.mark.outside


def test_what_is_said_lands_in_the_box_and_is_not_sent(tmp_path):
    if not (shutil.which("chromium") and shutil.which("espeak-ng")):
        pytest.skip("this needs chromium and espeak-ng")
    speech = tmp_path / "speech.wav"
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", speech, "Bravo company needs water."], check=True)
    microphone = ("--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={speech}")
    with serving(env={"BEACON_MODELS_DIR": str(pulled("speech"))}) as server, chromium(*microphone) as browser:
        screen = Screen(browser, server.url, permissions=["microphone"]).live()
        screen.button("Push to talk").hover()
        screen.page.mouse.down()
        expect(screen.region("Report")).to_contain_text("Listening")
        screen.page.wait_for_timeout(5000)
        screen.page.mouse.up()
        expect(screen.page.get_by_label("Report text")).to_have_value(re.compile("bravo", re.I), timeout=200_000)
        assert httpx2.get(f"{server.url}/state", timeout=60).json()["seq"] == 0
        assert screen.faults() == []

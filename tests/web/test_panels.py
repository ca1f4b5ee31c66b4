"""The agent, the library and the mesh, through their panels."""

import socket

import httpx2
import pytest
from playwright.sync_api import expect

from tests.support import GRID, REPORT, beacon, serving

pytestmark = pytest.mark.outside


def free_udp_address():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return f"udp/127.0.0.1:{probe.getsockname()[1]}"


def test_the_queue_is_paused_and_resumed_and_the_trace_follows(screen, http):
    screen.status.get_by_role("button", name="Agent").click()
    screen.button("Pause the queue").click()
    expect(screen.status).to_contain_text("Agent paused")
    http.post("/agent/enqueue", json={"text": REPORT})
    expect(screen.status).to_contain_text("paused, 1 waiting")
    expect(screen.page.get_by_role("list", name="Messages in the queue")).to_contain_text(REPORT)
    screen.button("Resume the queue").click()
    expect(screen.region("Trace")).to_contain_text("PROPOSE")
    expect(screen.region("Decisions")).to_contain_text("Bravo Co")


def test_a_manual_is_added_searched_and_removed(screen, tmp_path):
    manual = tmp_path / "sop.md"
    manual.write_text("# Generators\n\nRefuel each generator at dawn, and <b>never</b> while it runs.\n")
    screen.view("Library")
    screen.page.get_by_label("Add a manual").set_input_files(manual)
    expect(screen.button("Remove sop.md")).to_be_visible()
    screen.page.get_by_label("Ask the manuals").fill("refuel generator")
    screen.button("Search").click()
    expect(screen.region("Search").get_by_role("listitem").first).to_contain_text("<b>never</b> while it runs")
    screen.button("Remove sop.md").click()
    expect(screen.button("Remove sop.md")).to_be_hidden()
    screen.button("Search").click()
    expect(screen.region("Search")).to_contain_text("Not found")


def test_without_a_speech_model_the_microphone_says_what_to_do(screen):
    screen.button("Push to talk").click()
    expect(screen.region("Report").get_by_role("alert")).to_contain_text("beacon models pull")


def test_the_mesh_is_enabled_and_a_card_names_the_peer_that_holds_it(visit, tmp_path):
    address, key = free_udp_address(), {"BEACON_MESH_KEY": beacon("mesh", "keygen").stdout.strip()}
    there = key | {"BEACON_MESH": "1", "BEACON_MESH_LISTEN": address, "BEACON_NODE_NAME": "aid-post"}
    here = key | {"BEACON_MESH_LISTEN": free_udp_address(), "BEACON_MESH_PEERS": address}
    with serving("--db", tmp_path / "peer.db", env=there) as peer, serving(env=here) as server:
        form = {"kind": "medevac", "fields": {"unit": "Bravo Co", "grid": GRID, "urgent": 1}}
        httpx2.post(f"{server.url}/records", json=form, timeout=60)
        screen = visit(server.url).live()
        expect(screen.card).to_contain_text("Only on this laptop")
        screen.status.get_by_role("button", name="Mesh").click()
        screen.button("Enable").click()
        expect(screen.card).to_contain_text("Also held by aid-post")
        expect(screen.region("Peers")).to_contain_text("In sync")
        screen.button("Ping").click()
        expect(screen.region("Peers").get_by_role("status")).to_contain_text("aid-post:")

        httpx2.post(f"{peer.url}/mesh/messages", json={"text": "Kettle is on"}, timeout=60)
        expect(screen.region("Operator chat")).to_contain_text("Kettle is on")
        screen.page.get_by_label("Chat message").fill("Two sugars")
        screen.button("Say").click()
        expect(screen.region("Operator chat").get_by_role("listitem").first).to_contain_text("Two sugars")
        assert screen.flaws() == []
        screen.context.close()

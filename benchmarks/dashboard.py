"""A node holds 10,000 records, and headless Chromium shows its dashboard at 1366 by 768, without the map, which would
be drawn in software. A second process commits 60 MEDEVAC requests, about two a second, and each is timed from its
commit to the frame that shows it. The log is then scrolled for 300 frames.
"""

import random
import tempfile
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from beacon.field import Node
from benchmarks.figures import Figure, percentile
from tests.support import serving
from tests.web.screen import Screen, chromium

RECORDS, COMMITS, FRAMES = 10_000, 60, 300

# Notes when each count of decisions has been painted: a message posted in a frame arrives after that frame.
WATCH_QUEUE = """() => {
    window.painted = {};
    const queue = document.querySelector("[aria-label=Decisions]");
    new MutationObserver(() => {
        const count = queue.querySelector(".count")?.textContent;
        requestAnimationFrame(() => {
            const channel = new MessageChannel();
            channel.port1.onmessage = () => (window.painted[count] ??= Date.now());
            channel.port2.postMessage(null);
        });
    }).observe(queue, { subtree: true, childList: true, characterData: true });
}"""
SCROLL_LOG = """async (frames) => {
    const list = document.querySelector("[aria-label=Log] .scroll"), lengths = [];
    let last = await new Promise(requestAnimationFrame);
    while (lengths.length < frames) {
        list.scrollTop += 100;
        const now = await new Promise(requestAnimationFrame);
        lengths.push(now - last);
        last = now;
    }
    return lengths;
}"""


def grid(dice: random.Random) -> str:
    return f"38SMB{dice.randrange(1000, 4000)}{dice.randrange(5000, 8000)}"


def fill(node: Node, records: int, dice: random.Random) -> None:
    """Supply reports and events of 20 units, one every half minute until now."""
    now = node.log.clock()
    with node.log.write():
        for number in range(records):
            unit, at = f"Unit {number % 20}", now - timedelta(seconds=30 * (records - number))
            if number % 3:
                amount = {"item": dice.choice(("diesel", "water")), "quantity": 2 * records - number, "uom": "gal"}
                node.enter("consumption", {"unit": unit, "measure": "on_hand", **amount}, at=at)
            else:
                kind = dice.choice(("position", "sighting", "drone"))
                node.enter("event", {"unit": unit, "type": kind, "grid": grid(dice)}, at=at)


def commit_to_screen(node: Node, screen: Screen, commits: int, dice: random.Random) -> list[float]:
    """Milliseconds from a commit in this process, by way of the server's, to the frame that shows it."""
    screen.page.evaluate(WATCH_QUEUE)
    delays = []
    for number in range(1, commits + 1):
        node.request_medevac(unit=f"Patrol {number}", grid=grid(dice), urgent=1)
        committed = time.time() * 1000
        time.sleep(0.4 + dice.random() / 5)
        delays.append(screen.page.wait_for_function(f"window.painted[{number}]").json_value() - committed)
    return delays


def measure(node: Node, screen: Screen, dice: random.Random) -> Iterator[Figure]:
    time.sleep(5)  # The first queries settle.
    delays = commit_to_screen(node, screen, COMMITS, dice)
    yield Figure(f"Commit to screen, {RECORDS:,} records, median", percentile(delays, 50), "ms")
    yield Figure(f"Commit to screen, {RECORDS:,} records, p95", percentile(delays, 95), "ms", at_most=100)
    screen.view("Log")
    screen.region("Log").get_by_role("listitem").first.wait_for()
    yield Figure("A frame while the log scrolls, p95", percentile(screen.page.evaluate(SCROLL_LOG, FRAMES), 95), "ms")
    yield Figure("Console errors", len(screen.faults()), at_most=0)


def figures() -> Iterator[Figure]:
    dice = random.Random(1)
    with tempfile.TemporaryDirectory() as home, Node(Path(home, "field.db"), home=home) as node:
        fill(node, RECORDS, dice)
        with serving(env={"BEACON_HOME": home}) as server, chromium() as browser:
            started = time.perf_counter()
            screen = Screen(browser, server.url).live()
            yield Figure("Opening the page, until it is live", time.perf_counter() - started, "s")
            yield from measure(node, screen, dice)

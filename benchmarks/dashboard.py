"""How soon a commit reaches the screen, and how the page bears a large log: `python -m benchmarks.dashboard`."""

import argparse
import os
import random
import statistics
import tempfile
import time
from datetime import timedelta
from pathlib import Path
from typing import Any

from beacon.core.console import say_table
from beacon.field import Node
from tests.support import serving
from tests.web.screen import Screen, chromium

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


def spread(values: list[float]) -> str:
    return f"{statistics.median(values):.0f} ms median, {statistics.quantiles(values, n=20)[-1]:.0f} ms p95"


def measure(node: Node, browser: Any, url: str, commits: int, dice: random.Random) -> list[tuple[str, str]]:
    started = time.perf_counter()
    screen = Screen(browser, url).live()
    opened = time.perf_counter() - started
    time.sleep(5)
    delays = commit_to_screen(node, screen, commits, dice)
    screen.view("Log")
    screen.region("Log").get_by_role("listitem").first.wait_for()
    frames = screen.page.evaluate(SCROLL_LOG, 300)
    return [
        ("Open the page, until live", f"{opened:.1f} s"),
        (f"Commit to screen, {commits} requests", spread(delays)),
        ("Frame while the log scrolls", spread(frames)),
        ("Elements in the page", str(screen.page.locator("*").count())),
        ("Console errors", str(len(screen.faults()))),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=10_000)
    parser.add_argument("--commits", type=int, default=60)
    parser.add_argument("--map", action="store_true", help="draw the map too, in software where there is no GPU")
    options, dice = parser.parse_args(), random.Random(1)
    with tempfile.TemporaryDirectory() as home, Node(Path(home, "field.db"), home=home) as node:
        fill(node, options.records, dice)
        with serving(env={"BEACON_HOME": home}) as server, chromium(webgl=options.map) as browser:
            rows = measure(node, browser, server.url, options.commits, dice)
    say_table([("Records", f"{options.records:,}"), *rows, ("Load of the machine", f"{os.getloadavg()[0]:.1f}")])


if __name__ == "__main__":
    main()

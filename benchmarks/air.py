"""How well messages are understood with no model, and how fast a cached reply is: `python -m benchmarks.air`."""

import argparse
import json
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import httpx2

from beacon.air.language.gazetteer import Gazetteer
from beacon.air.language.intent import Rules
from beacon.air.language.masking import masked
from beacon.air.language.spelling import fold
from beacon.core.console import say, say_table
from tests.air.open_meteo import OpenMeteo
from tests.support import serving

SETS = sorted((Path(__file__).parent / "data").glob("air_*.jsonl"))
ROUNDS = 300
REQUESTS = (
    ("/api/run", {"city": "Chennai"}),
    ("/api/chat", {"message": "can I run in Chennai this evening?"}),
    ("/api/chat", {"message": "சென்னையில் நாளை காலை மழை வருமா?"}),
    ("/api/chat", {"message": "hello there, my dear old freind, " * 11 + "how is the air in Chennai?"}),
)


def town_of(place: str, gazetteer: Gazetteer) -> str:
    """The name that the geocoder is asked for, without its region."""
    name = fold(place.partition(",")[0])
    town = gazetteer.town(name) or gazetteer.sounding_like(name)
    return fold(town.name) if town else name


def score(path: Path, misses: bool) -> list[str]:
    """A message is right if its intent is, and if it names the labelled city or, where there is none, no city."""
    gazetteer = Gazetteer()
    rules, right, total = Rules(gazetteer), Counter(), Counter()
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        intent = rules.read(masked(row["text"]))
        wanted = {town_of(name, gazetteer) for name in row["city"]["any"]} if row["city"] else {None}
        found = town_of(intent.place, gazetteer) if intent.place else None
        good = intent.wish == row["intent"] and (found in wanted or intent.wish == "settings")
        for group in ("all", row["language"]):
            right[group] += good
            total[group] += 1
        if misses and not good:
            say(f"{row['text']!r}: {intent.wish} {intent.place}, not {row['intent']} {row['city']}")
    return [path.name, *(f"{group} {right[group]}/{total[group]}" for group in sorted(total, key=str.lower))]


def timings() -> list[tuple[str, str, str]]:
    """Whole round trips over loopback, to a real server whose cache is warm."""
    rows = [("cached reply", "median", "99th percentile")]
    with tempfile.TemporaryDirectory() as home, OpenMeteo() as meteo:
        environment = meteo.environment | {"BEACON_HOME": home, "BEACON_AIR_ENGINE": "template"}
        with serving(command="air serve", env=environment) as server, httpx2.Client(base_url=server.url) as http:
            for route, body in REQUESTS:
                times = []
                for _ in range(1 + ROUNDS):
                    started = time.perf_counter()
                    reply = http.post(route, json=body)
                    times.append(1000 * (time.perf_counter() - started))
                    assert reply.json()["city"] == "Chennai"
                (text,) = body.values()
                median, worst = statistics.median(times[1:]), statistics.quantiles(times[1:], n=100)[-1]
                rows.append((f"{route}, {len(text)} characters", f"{median:.1f} ms", f"{worst:.1f} ms"))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path, help="score these labelled messages, and time nothing")
    parser.add_argument("--misses", action="store_true", help="print each message that was misread")
    arguments = parser.parse_args()
    for path in arguments.sets or SETS:
        say("  ".join(score(path, arguments.misses)))
    if not arguments.sets:
        say_table(timings())


if __name__ == "__main__":
    main()

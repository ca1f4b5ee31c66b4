"""`beacon air` with no model: how well its rules read messages, and how quick a cached reply is.

A message is right if its intent is, and if the name asked of the geocoder is the label's. The 600 messages are
model-labelled, and the rules are fitted to them, so this score only guards against a step back: go by
[the figure at first sight](air.md#how-well-it-reads). Times are whole round trips over loopback, 300 for each request,
to a real server whose cache is warm.

`python -m benchmarks.air FILE` scores a file of your own, in the form of `benchmarks/data/air_1.jsonl`.
"""

import argparse
import json
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import httpx2

from beacon.air.language.gazetteer import Gazetteer
from beacon.air.language.intent import Rules
from beacon.air.language.masking import masked
from beacon.air.language.spelling import fold
from beacon.core.console import say
from benchmarks.figures import Figure, milliseconds
from tests.air.open_meteo import OpenMeteo
from tests.support import serving

SETS = sorted((Path(__file__).parent / "data").glob("air_*.jsonl"))
ROUNDS = 300
REQUESTS = {
    "a city": ("/api/run", {"city": "Chennai"}),
    "a question": ("/api/chat", {"message": "can I run in Chennai this evening?"}),
    "a question in Tamil": ("/api/chat", {"message": "சென்னையில் நாளை காலை மழை வருமா?"}),
    "389 characters": (
        "/api/chat",
        {"message": "hello there, my dear old freind, " * 11 + "how is the air in Chennai?"},
    ),
}


def town_of(place: str, gazetteer: Gazetteer) -> str:
    """The name that the geocoder is asked for, without its region."""
    name = fold(place.partition(",")[0])
    town = gazetteer.town(name) or gazetteer.sounding_like(name)
    return fold(town.name) if town else name


def misses(path: Path) -> tuple[list[str], int]:
    """A line for each message of a file that is misread, and how many it has."""
    gazetteer, rows = Gazetteer(), [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    rules, wrong = Rules(gazetteer), []
    for row in rows:
        intent = rules.read(masked(row["text"]))
        wanted = {town_of(name, gazetteer) for name in row["city"]["any"]} if row["city"] else {None}
        found = town_of(intent.place, gazetteer) if intent.place else None
        if intent.wish != row["intent"] or (found not in wanted and intent.wish != "settings"):
            wrong.append(f"{row['text']!r}: {intent.wish} {intent.place}, not {row['intent']} {row['city']}")
    return wrong, len(rows)


def figures() -> Iterator[Figure]:
    wrong, counts = zip(*map(misses, SETS), strict=True)
    right = 100 * (1 - sum(map(len, wrong)) / sum(counts))
    yield Figure("Intent and city right, on the messages that the rules are fitted to", right, "%", at_least=95)
    with OpenMeteo() as meteo:
        env = meteo.environment | {"BEACON_AIR_ENGINE": "template"}
        with (
            serving(command="air serve", env=env) as server,
            httpx2.Client(base_url=server.url, trust_env=False) as http,
        ):
            for what, (route, body) in REQUESTS.items():
                post = partial(http.post, route, json=body)
                assert post().json()["city"] == "Chennai"
                median = statistics.median(milliseconds(post) for _ in range(ROUNDS))
                yield Figure(f"A cached reply to {what}, median", median, "ms", at_most=20)


def main() -> None:
    parser = argparse.ArgumentParser(description="Score labelled messages, and print those that are misread.")
    parser.add_argument("file", type=Path)
    wrong, count = misses(parser.parse_args().file)
    say("\n".join([*wrong, f"{count - len(wrong)} of {count} right"]))


if __name__ == "__main__":
    main()

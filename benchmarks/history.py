"""Large field databases, made once and kept under `.cache/`. Their events are real: signed, stored and projected."""

import json
import random
import re
import shutil
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from uuid import UUID, uuid5

from nacl.signing import SigningKey

from beacon.core.console import progress
from beacon.field import Node
from beacon.field.log.events import Event
from benchmarks.load import messages
from tests.support import FakeClock

FOLDER = Path(__file__).parents[1] / ".cache" / "history"
UNITS = [f"Team {number}" for number in range(1, 21)]
ITEMS = {"diesel": "gal", "water": "l", "MRE": "cases", "5.56": "rounds", "batteries": "each"}
DAY = 10_000
"""The events of one day."""

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?=T)")


def database(events: int) -> Path:
    """A database of that many events, whose last day ended when it was made."""
    path = FOLDER / f"{events}.db"
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FOLDER) as home:
            day, days = _one_day(Path(home)), events // DAY
            with Node(Path(home, "all.db"), home=home) as node, progress(f"Writing {events:,} events", days) as advance:
                key = SigningKey.generate()
                for done in range(days):
                    node.log.ingest(_earlier(day, days - done - 1, key, done * DAY), exercise=False)
                    advance(done + 1)
            shutil.move(Path(home, "all.db"), path)
    return path


def _one_day(home: Path) -> list[Event]:
    """Corpus messages, and a form on the supplies of 20 units after each. One request in ten is never decided."""
    clock, dice, sent = FakeClock(datetime.now(UTC) - timedelta(days=1)), random.Random(1), messages(1)
    with Node(home / "day.db", home=home, clock=clock) as node, node.log.write():
        while node.log.head() < DAY:
            clock.advance(seconds=40)
            message = next(sent)
            for record in node.ask(message["text"], sender=message["sender"]).records:
                if record.urgency is not None and dice.random() < 0.9:
                    (node.reject if record.latest.obstacle else node.confirm)(record.event_uuid)
            item, measure = dice.choice(list(ITEMS)), dice.choice(("on_hand", "on_hand", "used", "received"))
            quantity = dice.randint(500, 2000) if measure == "on_hand" else dice.randint(20, 200)
            node.report_consumption(
                unit=dice.choice(UNITS), item=item, measure=measure, quantity=quantity, uom=ITEMS[item]
            )
        return [arrival.event for arrival in islice(node.log.sync_lane(limit=-1), DAY)]


def _earlier(day: list[Event], days: int, key: SigningKey, numbered: int) -> Iterator[Event]:
    """The same events, so many days before and about other records."""
    ids: dict[str, str] = {}
    for number, event in enumerate(day, numbered + 1):
        text = _UUID.sub(lambda match: str(uuid5(UUID(match[0]), str(days))), event.body.decode())
        text = _DATE.sub(lambda match: str(datetime.fromisoformat(match[0]).date() - timedelta(days)), text)
        content = json.loads(text) | {"n": number}
        for holder, name in ((content, "parents"), (content["data"], "covers")):
            if name in holder:
                holder[name] = [ids[old] for old in holder[name]]
        ids[event.id] = (copy := Event.sign(key, content)).id
        yield copy

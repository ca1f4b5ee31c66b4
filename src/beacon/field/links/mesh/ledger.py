"""The log as the sync protocol sees it: which numbers of which origins it holds, and which of them hurry."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from sqlite3 import Connection

from beacon.core.errors import BeaconError
from beacon.field.links.mesh import pages
from beacon.field.links.mesh.checkpoint import Checkpoint, Entry, Era
from beacon.field.links.mesh.packing import MAX_EVENT_BYTES, Signed
from beacon.field.links.mesh.pages import PAGE_SIZE, TAG_BYTES, Bits, Page
from beacon.field.links.mesh.views import Fault
from beacon.field.links.mesh.wire import DIGEST_BYTES, FANOUT, PRINT_BYTES
from beacon.field.log.events import BadEvent, Event
from beacon.field.log.store import Log

CHAT_SUBJECT = "chat"
CHECKPOINT_EVERY = 20_000

# All events of each request that has new ones: a decision may have come before the event that says what it is about.
_REQUESTS = """
    SELECT origin, number, kind FROM records JOIN events ON subject = uuid
    WHERE uuid IN (SELECT subject FROM events WHERE seq > ?) AND +kind IN ('medevac', 'fires', 'reroute')
"""

logger = logging.getLogger(__name__)


@dataclass
class News:
    """What the log has gained."""

    changed: dict[Page, Bits] = field(default_factory=dict)
    local: dict[Page, Bits] = field(default_factory=dict)
    """Those of the events that were written on this node."""


class Ledger:
    """An index in memory, of about a kilobyte per page. `refresh` brings it up to date, whichever process wrote."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._era = _era(log)
        self.exercise, _ = self._era
        self._seq = 0
        self._origins: dict[bytes, set[bytes]] = {}
        # Ids are hashes, so their sum is a digest that needs no order, and that tells the two sides of a fork apart.
        self._sums = Counter[Page]()
        self.digest = bytes(DIGEST_BYTES)
        self.events = 0
        self.held: dict[Page, Bits] = {}
        """The page that changed last stands last."""
        self.casualties: dict[Page, Bits] = {}
        self.pressing: dict[Page, Bits] = {}
        """Other requests, and chat."""
        self._restore(Checkpoint.load(log, self._era))
        self._saved_events = self.events

    @property
    def outdated(self) -> bool:
        """Whether the log has been emptied or made an exercise one, so that a new ledger is needed."""
        return _era(self._log) != self._era

    def refresh(self) -> News:
        """Take note of the events that have come since the last call."""
        news, total = News(), int.from_bytes(self.digest)
        with self._log.database.read() as db:
            if self.outdated:  # Not one exercise event may reach a real pool before its links are closed.
                return news
            since = self._seq
            query = "SELECT seq, id, origin, number, local, subject FROM events WHERE seq > ? ORDER BY seq"
            for seq, event_id, origin, number, local, subject in db.execute(query, (since,)):
                page, place = pages.locate(origin, number)
                self._origins.setdefault(page.tag, set()).add(origin)
                self._sums[page] += int.from_bytes(event_id)
                total += int.from_bytes(event_id)
                self._seq, self.events = seq, self.events + 1
                self.held[page] = self.held.pop(page, 0) | 1 << place
                pages.add(news.changed, page, 1 << place)
                pages.add(news.local, page, local << place)
                pages.add(self.pressing, page, (subject == CHAT_SUBJECT) << place)
            self.digest = _low_bytes(total, DIGEST_BYTES)
            if news.changed:
                self._note_requests(db, since)
        if self.events - self._saved_events >= CHECKPOINT_EVERY:
            self._saved_events = self.events
            self._checkpoint().save(self._log)
        return news

    def fingerprint(self, page: Page) -> bytes:
        """Equal for equal events on this page."""
        return _low_bytes(self._sums[page], PRINT_BYTES)

    def fingerprints(self, page: Page, part: int | None) -> tuple[bytes, ...]:
        """One for each part of a page, or for each number of one part."""
        width, first = (FANOUT, 0) if part is None else (1, part * FANOUT)
        first += page.ordinal * PAGE_SIZE
        sums = [0] * FANOUT
        with self._log.database.read() as db:
            for origin in self._origins.get(page.tag, ()):
                query = "SELECT number, id FROM events WHERE origin = ? AND number BETWEEN ? AND ?"
                for number, event_id in db.execute(query, (origin, first, first + width * FANOUT - 1)):
                    sums[(number - first) // width] += int.from_bytes(event_id)
        return tuple(_low_bytes(total, PRINT_BYTES) for total in sums)

    def read(self, page: Page, places: list[int]) -> dict[int, list[Signed]]:
        """The events at some places, in the order asked for: one at each, or more at a fork."""
        found: dict[int, list[Signed]] = {place: [] for place in places}
        first, marks = page.ordinal * PAGE_SIZE, ", ".join("?" * len(places))
        query = f"SELECT number, body, signature FROM events WHERE origin = ? AND number IN ({marks})"
        with self._log.database.read() as db:
            for origin in self._origins.get(page.tag, ()):
                for number, body, signature in db.execute(query, (origin, *(first + place for place in places))):
                    found[number - first].append(Signed(body, signature))
        return found

    def store(self, events: Iterable[Signed], dropped: Counter[Fault]) -> list[Event]:
        """Check signatures and write in one transaction. Returns the events that were new."""
        checked = []
        for signed in dict.fromkeys(events):
            if len(signed.body) > MAX_EVENT_BYTES:  # It could not be passed on.
                dropped["overflow"] += 1
                continue
            try:
                checked.append(Event.verified(*signed))
            except BadEvent:
                dropped["forged"] += 1
        return self._ingest(checked, dropped) if checked else []

    def _ingest(self, events: list[Event], dropped: Counter[Fault]) -> list[Event]:
        try:
            return self._log.ingest(events, exercise=self.exercise)
        except BeaconError:
            raise
        except Exception:
            # One event that the log cannot take must not hold back those that came with it.
            if len(events) > 1:
                half = len(events) // 2
                return self._ingest(events[:half], dropped) + self._ingest(events[half:], dropped)
            logger.exception("event %s cannot be stored", events[0].id)
            dropped["unusable"] += 1
            return []

    def _checkpoint(self) -> Checkpoint:
        entries = []
        for page, held in self.held.items():
            urgent = self.casualties.get(page, 0), self.pressing.get(page, 0)
            entries.append(Entry(page.tag.hex(), page.ordinal, self._sums[page], held, *urgent))
        origins = [origin.hex() for of_tag in self._origins.values() for origin in of_tag]
        return Checkpoint(era=self._era, seq=self._seq, events=self.events, origins=origins, entries=entries)

    def _restore(self, saved: Checkpoint) -> None:
        self._seq, self.events = saved.seq, saved.events
        for origin in map(bytes.fromhex, saved.origins):
            self._origins.setdefault(origin[:TAG_BYTES], set()).add(origin)
        for entry in saved.entries:
            page = Page(bytes.fromhex(entry.tag), entry.ordinal)
            self._sums[page], self.held[page] = entry.ids_summed, entry.held
            pages.add(self.casualties, page, entry.casualties)
            pages.add(self.pressing, page, entry.pressing)
        self.digest = _low_bytes(self._sums.total(), DIGEST_BYTES)

    def _note_requests(self, db: Connection, since: int) -> None:
        for origin, number, kind in db.execute(_REQUESTS, (since,)):
            page, place = pages.locate(origin, number)
            pages.add(self.casualties if kind == "medevac" else self.pressing, page, 1 << place)


def _era(log: Log) -> Era:
    with log.database.read():
        return log.exercise, log.meta("erased_at_seq")


def _low_bytes(number: int, size: int) -> bytes:
    return (number & ((1 << 8 * size) - 1)).to_bytes(size)

"""What a link owes to another system. The trigger lane says which records; the log says how each stands now."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from beacon.core.errors import NotFound
from beacon.field.forms import Kind
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.followers import Follower
from beacon.field.log.outbox import Trigger, outgoing
from beacon.field.log.picture import records_of
from beacon.field.log.records import Record, View
from beacon.field.log.store import Log
from beacon.field.times import Instant, from_micros, micros, utc_now

STAYS_OPEN = timedelta(hours=24)
"""How long a record of any kind but a MEDEVAC is news to a link that has just been set up."""
MAX_REASON = 1000


@dataclass(frozen=True)
class Delivery:
    """One record to send. `record` is `None` for a withdrawal, and never holds what is unconfirmed."""

    turn: int
    uuid: str
    kind: str
    record: Record | None


class SetAside(View):
    """A record that the far side would not take. It is tried again when it changes, or on request."""

    event_uuid: str
    kind: Kind
    summary: str
    reason: str
    at: Instant


class Deliveries:
    """A record is owed once, however often it has changed, so neither an outage nor a refusal builds a queue."""

    def __init__(
        self, log: Log, catalogue: Catalogue, link: str, kinds: Collection[Kind], wake: Callable[[], None]
    ) -> None:
        """`wake` is called when this process has made something due."""
        self.follower = Follower(log, link, log.trigger_lane, self._take, batch_size=1000)
        self._log = log
        self._database = log.database
        self._catalogue = catalogue
        self._link = link
        self._kinds = kinds
        self._wake = wake

    def begin(self, destination: str) -> None:
        """A far side that is new gets the open records in place of all history, and whatever was owed already."""
        key = f"{self._link}_destination"
        with self._database.write() as db:
            if self._log.meta(key) != destination:
                self._log.set_meta(key, destination)
                # It may be the old one under another address, and hold records that have since changed or ended.
                changed = db.execute(
                    "SELECT record_uuid, kind FROM outbox GROUP BY record_uuid HAVING min(seq) <= ?1 AND max(seq) > ?1",
                    (self.follower.cursor() or 0,),
                )
                self._owe((uuid, kind) for uuid, kind in changed if kind in self._kinds)
                self.follower.move_to(self._log.trigger_head())
                self._owe((record.event_uuid, kind) for kind in self._kinds for record in self.open(kind))

    def open(self, kind: Kind) -> list[Record]:
        """The confirmed MEDEVACs that are under way, or another kind's records of the last day; oldest first."""
        since = -(2**63) if kind == "medevac" else micros(self._log.clock() - STAYS_OPEN)
        with self._database.read() as db:
            query = (
                "SELECT json FROM records WHERE stands AND kind = ? AND reported_at >= ?"
                " AND coalesce(json_extract(json, '$.stage'), '') NOT IN ('delivered', 'cancelled')"
                " ORDER BY reported_at"
            )
            return records_of(db.execute(query, (kind, since)))

    def due(self, limit: int) -> list[Delivery]:
        """The next to send, MEDEVACs first, each as it stands now."""
        with self._database.read() as db:
            query = "SELECT * FROM deliveries WHERE link = ? AND state = 'due' ORDER BY kind != 'medevac', turn LIMIT ?"
            rows = db.execute(query, (self._link, limit)).fetchall()
            records = self._catalogue.records(row["record_uuid"] for row in rows)
        standing = {record.event_uuid: outgoing(record) for record in records if record.stands}
        return [Delivery(r["turn"], r["record_uuid"], r["kind"], standing.get(r["record_uuid"])) for r in rows]

    def arrived(self, delivery: Delivery) -> None:
        """The far side has taken it. Here and below, a record that has changed meanwhile stays due."""
        with self._database.write() as db:
            db.execute("DELETE FROM deliveries WHERE turn = ?", (delivery.turn,))

    def written(self, deliveries: Iterable[Delivery]) -> None:
        """They have left on a connection that acknowledges nothing."""
        with self._database.write() as db:
            rows = [(_uptime_micros(), delivery.turn) for delivery in deliveries]
            db.executemany("UPDATE deliveries SET state = 'written', at = ? WHERE turn = ?", rows)

    def settle(self, outlived_by: timedelta) -> None:
        """Count as arrived what was written so long ago that its loss would have ended the connection."""
        with self._database.write() as db:
            query = "DELETE FROM deliveries WHERE link = ? AND state = 'written' AND at <= ?"
            db.execute(query, (self._link, _uptime_micros() - outlived_by // timedelta(microseconds=1)))

    def unsettle(self) -> None:
        """What an earlier connection may have lost is due again."""
        with self._database.write() as db:
            db.execute("UPDATE deliveries SET state = 'due' WHERE link = ? AND state = 'written'", (self._link,))

    def repeat(self, uuids: Iterable[str], kind: Kind) -> None:
        """Send records again, as they stand now."""
        self._owe((uuid, kind) for uuid in uuids)

    def refused(self, delivery: Delivery, reason: str) -> None:
        """Set it aside, so that it blocks no other."""
        with self._database.write() as db:
            query = "UPDATE deliveries SET state = 'set_aside', reason = ?, at = ? WHERE turn = ?"
            db.execute(query, (reason[:MAX_REASON], micros(utc_now()), delivery.turn))

    def retry(self, uuid: str | None = None) -> int:
        """Make one set-aside record due again, or all. Returns how many."""
        return self._clear("UPDATE deliveries SET state = 'due', reason = NULL", uuid)

    def dismiss(self, uuid: str | None = None) -> int:
        """Give up on one set-aside record, or on all, until it changes. Returns how many."""
        return self._clear("DELETE FROM deliveries", uuid)

    def backlog(self) -> int:
        """How many records wait, those that the follower has not reached included."""
        with self._database.read() as db:
            (count,) = db.execute(
                "SELECT count(*) FROM (SELECT record_uuid FROM deliveries WHERE link = ?1 AND state = 'due'"
                " UNION SELECT record_uuid FROM outbox WHERE seq > (SELECT seq FROM cursors WHERE name = ?1)"
                f" AND kind IN ({', '.join('?' * len(self._kinds))}))",
                (self._link, *self._kinds),
            ).fetchone()
        return int(count)

    def set_aside(self, limit: int) -> tuple[int, list[SetAside]]:
        """How many are set aside, and the first of them: MEDEVACs, then the latest."""
        source = "FROM deliveries JOIN records ON uuid = record_uuid WHERE link = ? AND state = 'set_aside'"
        with self._database.read() as db:
            (count,) = db.execute(f"SELECT count(*) {source}", (self._link,)).fetchone()
            rows = db.execute(
                "SELECT uuid AS event_uuid, records.kind, json_extract(json, '$.summary') AS summary, reason, at"
                f" {source} ORDER BY records.kind != 'medevac', at DESC LIMIT ?",
                (self._link, limit),
            )
            return count, [SetAside(**dict(row, at=from_micros(row["at"]))) for row in rows]

    def _take(self, triggers: Sequence[Trigger]) -> None:
        self._owe((trigger.record_uuid, trigger.kind) for trigger in triggers if trigger.kind in self._kinds)

    def _owe(self, records: Iterable[tuple[str, str]]) -> None:
        if rows := [(self._link, uuid, kind) for uuid, kind in records]:
            with self._database.write() as db:
                db.executemany("INSERT OR REPLACE INTO deliveries (link, record_uuid, kind) VALUES (?, ?, ?)", rows)
                self._database.on_commit(self._wake)

    def _clear(self, statement: str, uuid: str | None) -> int:
        with self._database.write() as db:
            whole = None if uuid is None else self._catalogue.record(uuid).event_uuid
            which = "WHERE link = ?1 AND state = 'set_aside' AND (?2 IS NULL OR record_uuid = ?2)"
            count = db.execute(f"{statement} {which}", (self._link, whole)).rowcount
            self._database.on_commit(self._wake)
        if whole and not count:
            raise NotFound(f"the {self._link} link has not set {whole[:8]} aside")
        return count


def _uptime_micros() -> int:
    """The wall clock may jump. This one may differ in the next process, which begins with `unsettle`."""
    return time.monotonic_ns() // 1000

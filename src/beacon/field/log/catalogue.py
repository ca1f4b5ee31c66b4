"""Finding records and reports."""

import re
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Any

from beacon.core.errors import Conflict, InvalidInput, NotFound
from beacon.core.text import without_surrogates
from beacon.field.forms import Kind
from beacon.field.log.picture import records_of
from beacon.field.log.records import LIVE, Record, Status, View
from beacon.field.log.reports import Report
from beacon.field.log.roster import Roster
from beacon.field.log.store import Log
from beacon.field.search import all_words
from beacon.field.times import micros

MANY_MATCHES = 3000
"""A search for rarer words sorts all that match. One for commoner words goes back in time until its page is full."""


class Page(View):
    """Records, newest first."""

    items: list[Record]
    next: str | None
    """Pass this as `after` for the following page."""


class Inbox(View):
    """Messages that wait for a person: first those with signs of something unread, and in each group the oldest."""

    items: list[Report]
    count: int


class Catalogue:
    """Look-ups over the projections."""

    def __init__(self, log: Log, roster: Roster) -> None:
        self._log = log
        self._roster = roster

    def record(self, uuid: str) -> Record:
        """One record, by its id or a prefix that no other has."""
        return Record.model_validate_json(self._one("records", "record", uuid))

    def records(self, uuids: Iterable[str]) -> list[Record]:
        """Those of these records that have arrived, each once."""
        return [self.record(uuid) for uuid in dict.fromkeys(uuids) if self.has_record(uuid)]

    def has_record(self, uuid: str) -> bool:
        """Whether a record with this whole id has arrived."""
        with self._log.database.read() as db:
            return db.execute("SELECT 1 FROM records WHERE uuid = ?", (uuid,)).fetchone() is not None

    def report(self, uuid: str) -> Report:
        """One message, by its id or a prefix that no other has."""
        return Report.model_validate_json(self._one("reports", "message", uuid))

    def reports(self, uuids: Iterable[str]) -> list[Report]:
        """Those of these messages that have arrived; on a poor link a record can come before its message."""
        return [report for uuid in uuids for report in self._reports("FROM reports WHERE uuid = ?", uuid)]

    def page(
        self,
        *,
        kind: Kind | None = None,
        status: Status | Collection[Status] | None = None,
        unit: str | None = None,
        sender: str | None = None,
        q: str | None = None,
        batch: str | None = None,
        since: datetime | None = None,
        after: str | None = None,
        limit: int = 100,
    ) -> Page:
        """The records that pass every filter. `q` looks in their fields and their messages."""
        conditions: dict[str, Collection[object]] = {}
        # A `+` keeps SQLite off a column's index. With no statistics it cannot know that a unit is rarer than a kind.
        broad = "+" if unit or sender or batch else ""
        choices = {
            f"{broad}kind": kind and [kind],
            f"{broad if isinstance(status, str) else '+'}status": [status] if isinstance(status, str) else status,
            "unit_key": unit and self._roster.current().all_keys(unit),
            "sender_key": sender and self._roster.current().all_keys(sender),
            "batch": batch and [batch],
        }
        for column, values in choices.items():
            if values:
                conditions[f"{column} IN ({', '.join('?' * len(values))})"] = values
        if since:
            conditions["reported_at >= ?"] = [micros(since)]
        if after:
            conditions["(reported_at, uuid) < (?, ?)"] = _position(after)
        with self._log.database.read() as db:
            if q and q.strip():
                words = [all_words(without_surrogates(q)) or '""'] * 2
                (matches,) = db.execute(_COUNT_MATCHES, (*words, MANY_MATCHES)).fetchone()
                conditions[_FROM_MATCHES if matches < MANY_MATCHES else _IS_A_MATCH] = words
            rows = db.execute(
                f"SELECT uuid, reported_at, json FROM records WHERE {' AND '.join(conditions) or 1}"
                " ORDER BY reported_at DESC, uuid DESC LIMIT ?",
                (*(value for values in conditions.values() for value in values), limit + 1),
            ).fetchall()
        last = rows[limit - 1] if len(rows) > limit else None
        return Page(items=records_of(rows[:limit]), next=last and f"{last['reported_at']}_{last['uuid']}")

    def each(self, **filters: Any) -> Iterator[Record]:
        """Every record that passes the filters of `page`, newest first, fetched as it is needed."""
        page = self.page(**filters)
        yield from page.items
        while page.next:
            page = self.page(**filters, after=page.next, limit=1000)
            yield from page.items

    def recent(self, kind: Kind, since: datetime, unit: str | None = None, sender: str | None = None) -> list[Record]:
        """The last few records of one kind that still count."""
        return self.page(kind=kind, status=LIVE, since=since, unit=unit, sender=sender, limit=20).items

    def under_way(self) -> list[str]:
        """The ids of the confirmed MEDEVACs that have not ended, newest first."""
        with self._log.database.read() as db:
            rows = db.execute(
                "SELECT uuid FROM records WHERE kind = 'medevac' AND status = 'confirmed'"
                " AND stage NOT IN ('delivered', 'cancelled') ORDER BY reported_at DESC, uuid DESC"
            )
            return [uuid for (uuid,) in rows]

    def inbox(self, limit: int = 200) -> Inbox:
        """The messages that went, whole or in part, into no record."""
        waiting = "FROM reports WHERE state = 'inbox'"
        with self._log.database.read() as db:
            (count,) = db.execute(f"SELECT count(*) {waiting}").fetchone()
            return Inbox(items=self._reports(f"{waiting} ORDER BY quiet, reported_at LIMIT ?", limit), count=count)

    def unfinished(self) -> list[Report]:
        """The messages that this node stored and has not read."""
        return self._reports("FROM reports WHERE state = 'stored' AND local = 1 ORDER BY id")

    def sent_as(self, client_id: str, sender: str | None) -> list[Report]:
        """The messages that came with this id and sender: more than one only if nodes took them in apart."""
        return [
            report for report in self._reports("FROM reports WHERE client_id = ?", client_id) if report.sender == sender
        ]

    def reports_of_batch(self, batch: str) -> list[Report]:
        """The messages that came in one import."""
        return self._reports("FROM reports WHERE client_id IS NOT NULL AND json_extract(json, '$.batch') = ?", batch)

    def in_doubt(self, since: datetime) -> list[Report]:
        """The messages, newest first, that hold a change whose request is not known yet."""
        return self._reports(
            "FROM reports WHERE state = 'inbox' AND doubts > 0 AND reported_at >= ? ORDER BY reported_at DESC",
            micros(since),
        )

    def _reports(self, source: str, *values: object) -> list[Report]:
        with self._log.database.read() as db:
            return [Report.model_validate_json(row["json"]) for row in db.execute(f"SELECT json {source}", values)]

    def _one(self, table: str, noun: str, uuid: str) -> str:
        prefix = without_surrogates(uuid).strip().lower()
        with self._log.database.read() as db:
            query = f"SELECT json FROM {table} WHERE uuid >= ?1 AND uuid < ?1 || '~' LIMIT 2"
            rows = db.execute(query, (prefix,)).fetchall() if prefix else []
        if not rows:
            raise NotFound(f"no {noun} has the id {prefix!r}")
        if len(rows) > 1:
            raise Conflict(f"the id of more than one {noun} starts with {prefix!r}: give more of it")
        return str(rows[0]["json"])


_COUNT_MATCHES = "SELECT count(*) FROM (SELECT 1 FROM record_words(?) UNION ALL SELECT 1 FROM report_words(?) LIMIT ?)"
_FROM_MATCHES = """(
    id IN (SELECT rowid FROM record_words(?))
    OR report_uuid IN (SELECT uuid FROM reports WHERE id IN (SELECT rowid FROM report_words(?)))
)"""
_IS_A_MATCH = """(
    +id IN (SELECT rowid FROM record_words(?))
    OR (SELECT id FROM reports WHERE uuid = report_uuid) IN (SELECT rowid FROM report_words(?))
)"""


def _position(after: str) -> tuple[int, str]:
    match = re.fullmatch(r"(-?[0-9]{1,18})_([0-9a-f-]+)", after)
    if not match:
        raise InvalidInput("after: give the `next` value of the page before")
    return int(match[1]), match[2]

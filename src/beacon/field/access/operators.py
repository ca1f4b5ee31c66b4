"""Named operators and their tokens. Both are local to one database, and only a token's hash is stored."""

import hashlib
import secrets
from datetime import timedelta
from sqlite3 import Connection
from typing import Literal, get_args

from beacon.core.errors import Conflict, InvalidInput, NotFound
from beacon.core.text import listed
from beacon.field.log.records import View
from beacon.field.log.store import Log
from beacon.field.times import Clock, Instant, micros, utc_now

Role = Literal["viewer", "reporter", "operator"]
"""Each may do all that those before it may."""

ROLES: tuple[Role, ...] = get_args(Role)
MAX_NAME = 64
SESSION_LASTS = timedelta(days=14)


class Caller(View):
    """Whoever is behind a request."""

    name: str
    role: Role
    named: bool = True
    """False on a node that has no operators, where whoever reaches the server is one."""

    def may(self, needed: Role) -> bool:
        """Whether the caller's role includes this one."""
        return ROLES.index(self.role) >= ROLES.index(needed)


class Account(View):
    """One named person."""

    name: str
    role: Role
    added_at: Instant
    revoked_at: Instant | None


class Operators:
    """Nothing is cached, so what another process adds or revokes counts at once."""

    def __init__(self, log: Log, clock: Clock = utc_now) -> None:
        """The clock is not the log's, which an exercise runs fast."""
        self._database = log.database
        self._anyone = Caller(name=f"operator@{log.name}", role="operator", named=False)
        self._clock = clock

    def add(self, name: str, role: Role) -> str:
        """Name an operator, and return their token. It cannot be had again."""
        name = " ".join(name.split())
        if not (0 < len(name) <= MAX_NAME and name.isprintable()):
            raise InvalidInput(f"an operator's name has 1 to {MAX_NAME} printable characters")
        if role not in ROLES:
            raise InvalidInput(f"the role is {listed(ROLES, 'or')}, not {role!r}")
        with self._database.write() as db:
            if _active_id(db, name):
                raise Conflict(f"there is an operator {name!r} already: revoke that one first, or choose another name")
            row = db.execute("INSERT INTO operators VALUES (NULL, ?, ?, ?, NULL)", (name, role, self._now()))
            return _issue(db, row.lastrowid)

    def revoke(self, name: str) -> Account:
        """End an operator's token, sessions and streams."""
        with self._database.write() as db:
            if not (id := _active_id(db, " ".join(name.split()))):
                raise NotFound(f"there is no operator {name!r} to revoke: `beacon operator list` names them")
            db.execute("DELETE FROM tokens WHERE operator_id = ?", (id,))
            db.execute("UPDATE operators SET revoked_at = ? WHERE id = ?", (self._now(), id))
            return Account(**db.execute("SELECT * FROM operators WHERE id = ?", (id,)).fetchone())

    def all(self) -> list[Account]:
        """Everyone who was ever added, in that order."""
        with self._database.read() as db:
            return [Account(**row) for row in db.execute("SELECT * FROM operators ORDER BY id")]

    def active(self) -> list[Account]:
        """Those who are not revoked."""
        return [account for account in self.all() if account.revoked_at is None]

    def identify(self, token: str | None) -> Caller | None:
        """Whose token or session this is. Until the first operator is added, anyone will do."""
        with self._database.read() as db:
            if not db.execute("SELECT 1 FROM operators").fetchone():
                return self._anyone
            row = db.execute(
                "SELECT name, role FROM tokens JOIN operators ON id = operator_id"
                " WHERE hash = ? AND (expires_at IS NULL OR expires_at > ?)",
                (_hash(token or ""), micros(self._clock())),
            ).fetchone()
        return Caller(**row) if row else None

    def open_session(self, token: str) -> str | None:
        """A secret for a browser to hold in place of an operator's token. A session cannot open another."""
        now = self._clock()
        with self._database.write() as db:
            db.execute("DELETE FROM tokens WHERE expires_at <= ?", (micros(now),))
            query = "SELECT operator_id FROM tokens WHERE hash = ? AND expires_at IS NULL"
            row = db.execute(query, (_hash(token),)).fetchone()
            return _issue(db, row["operator_id"], micros(now + SESSION_LASTS)) if row else None

    def close_session(self, session: str) -> None:
        """End one session. The operator's token and other sessions go on."""
        with self._database.write() as db:
            db.execute("DELETE FROM tokens WHERE hash = ? AND expires_at IS NOT NULL", (_hash(session),))

    def _now(self) -> str:
        return self._clock().isoformat()


def _active_id(db: Connection, name: str) -> int | None:
    rows = db.execute("SELECT id, name FROM operators WHERE revoked_at IS NULL")
    return next((row["id"] for row in rows if row["name"].casefold() == name.casefold()), None)


def _issue(db: Connection, operator_id: int | None, expires_at: int | None = None) -> str:
    token = f"bcn_{secrets.token_hex(32)}"
    db.execute("INSERT INTO tokens VALUES (?, ?, ?)", (_hash(token), operator_id, expires_at))
    return token


def _hash(token: str) -> bytes:
    # 256 random bits cannot be guessed, so a slow hash would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).digest()

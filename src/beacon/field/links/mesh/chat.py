"""Operator chat and test events. Both are events of the log, so they reach nodes that are away for hours."""

from pydantic import ValidationError

from beacon.core.errors import InvalidInput, TooLarge
from beacon.core.text import without_surrogates
from beacon.field.links.mesh.ledger import CHAT_SUBJECT
from beacon.field.links.mesh.pages import TAG_BYTES
from beacon.field.links.mesh.views import ChatMessage
from beacon.field.log.events import Event
from beacon.field.log.payloads import Payload
from beacon.field.log.store import Log

MAX_CHARACTERS = 500
_LOOK_BACK = 200


class Said(Payload):
    """A line of chat."""

    type = "chat.said"

    text: str
    to: str | None = None
    test: bool = False


def node_id(origin: str) -> str:
    """What a node is called by: the start of the key that it signs with."""
    return origin[: 2 * TAG_BYTES]


class Chat:
    """A line for one node is stored and relayed by all, and is therefore not private."""

    def __init__(self, log: Log) -> None:
        self._log = log

    def say(self, text: str, to: str | None = None, by: str | None = None) -> ChatMessage:
        """Write a line, for all or for the node with this id."""
        text = without_surrogates(text).strip()
        if not text:
            raise InvalidInput("text: there is nothing to say")
        if len(text) > MAX_CHARACTERS:
            raise TooLarge(f"text: a line of chat has at most {MAX_CHARACTERS} characters")
        return self._write(Said(text=text, to=to), by)

    def test(self, by: str | None = None) -> ChatMessage:
        """Write a test event."""
        return self._write(Said(text=f"Test event from {self._log.name}", test=True), by)

    def messages(self, after: int = 0, limit: int = 200) -> list[ChatMessage]:
        """The last lines to arrive after a `seq`. An answer follows its question, whatever the clocks said."""
        return [message for _, message in sorted(self._lines(after, limit), key=lambda line: (line[0], line[1].at))]

    def _write(self, said: Said, by: str | None) -> ChatMessage:
        with self._log.write():
            seen = max((seen for seen, _ in self._lines(0, _LOOK_BACK)), default=-1) + 1
            self._log.append(CHAT_SUBJECT, said, by, seen=min(seen, 2**62 - 1))
            return self.messages(limit=1)[0]

    def _lines(self, after: int, limit: int) -> list[tuple[int, ChatMessage]]:
        with self._log.database.read() as db:
            rows = db.execute(
                "SELECT seq, local, body, signature FROM events WHERE subject = ? AND seq > ? AND type = ?"
                " ORDER BY seq DESC LIMIT ?",
                (CHAT_SUBJECT, after, Said.type, limit),
            ).fetchall()
        lines = (_line(Event.decode(body, signature), seq, bool(local)) for seq, local, body, signature in rows)
        return [line for line in lines if line]


def _line(event: Event, seq: int, mine: bool) -> tuple[int, ChatMessage] | None:
    """`None` for a shape that this release does not know."""
    if (content := event.content) is None:
        return None
    try:
        said = Said.model_validate(content.data)
    except ValidationError:
        return None
    author = node_id(event.origin)
    return content.seen, ChatMessage(
        id=event.id, seq=seq, by=content.by, node_id=author, at=content.at, mine=mine, **said.model_dump()
    )

"""TAK's chat: what is addressed to Beacon is stored, read like any message, and answered with its read-back."""

import logging
import re
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from beacon.core.errors import BeaconError
from beacon.field.background import Worker
from beacon.field.intake.desk import MAX_NAME, Reply
from beacon.field.intake.readback import read_back
from beacon.field.links.link import PATIENCE_S
from beacon.field.links.tak.cot import Cot
from beacon.field.links.tak.identity import Identity, digest
from beacon.field.links.tak.incoming import ENGINE, Intake, author
from beacon.field.links.tak.outgoing import Composer
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.records import Record

MINUTE_S = 60
MOST_OF_A_SENDER, MOST_IN_ALL = 30, 300
"""Messages a minute."""
MOST_UNREAD = 300
MOST_UNSENT = 1000
TURN_S = 2.0
"""Messages are read in order, but one that waits for a model keeps the next waiting no longer than this."""
MOST_AT_ONCE = 32
"""More than a model takes at once, so that some threads are always free for the reader."""
NOT_OVER_TAK = "Beacon answers no questions about its records over TAK."
WITHHELD = "not read out over TAK"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sender:
    """Whom an answer goes to."""

    uid: str
    name: str


class Allowance:
    """So many a minute for each, and so many for all together."""

    def __init__(self, each: int, in_all: int) -> None:
        self._each = each
        self._in_all = in_all
        self._recent = deque[tuple[float, str]]()

    def take(self, who: str) -> bool:
        """Use one up, if one is left."""
        now = time.monotonic()
        while self._recent and now - self._recent[0][0] > MINUTE_S:
            self._recent.popleft()
        if len(self._recent) >= self._in_all or sum(other == who for _, other in self._recent) >= self._each:
            return False
        self._recent.append((now, who))
        return True


class Chat:
    """Messages are read on a thread of their own, since a model can make that slow."""

    def __init__(
        self,
        me: Identity,
        composer: Composer,
        intake: Intake,
        catalogue: Catalogue,
        read: Callable[[str, str], Reply],
        wake: Callable[[], None],
    ) -> None:
        """`wake` is called when there is something new in `replies`."""
        self.replies = deque[bytes](maxlen=MOST_UNSENT)
        self._me = me
        self._composer = composer
        self._intake = intake
        self._catalogue = catalogue
        self._read = read
        self._wake = wake
        self._messages, self._refusals = Allowance(MOST_OF_A_SENDER, MOST_IN_ALL), Allowance(1, MOST_IN_ALL)
        self._unread = deque[tuple[str, Sender]]()
        self._reader = Worker("tak-chat", self._answer_all)
        self._answering = ThreadPoolExecutor(MOST_AT_ONCE, "tak-answer")

    def close(self) -> None:
        """A message that is stored and not yet read is read at the next start."""
        self._reader.stop(PATIENCE_S)
        self._answering.shutdown(wait=False, cancel_futures=True)

    def take(self, event: Cot) -> bool:
        """Store a message, if it is for Beacon. Returns false for one beyond the limits, whose sender is told so."""
        if not (text := self._text_for_me(event)):
            return True
        uid = event.get("link", "uid") or event.get("__chat/chatgrp", "uid0") or event.uid
        sender = Sender(uid[:MAX_NAME], (event.get("__chat", "senderCallsign") or uid)[:MAX_NAME])
        if len(self._unread) >= MOST_UNREAD or not self._messages.take(sender.uid):
            self._refuse(sender, digest(event.uid))
            return False
        report = self._intake.receive(event, text, sender.name, event.get("__chat", "messageId"))
        self._unread.append((report.report_uuid, sender))
        if not self._reader.started:
            self._reader.start()
        self._reader.wake()
        return True

    def _text_for_me(self, event: Cot) -> str | None:
        """Its text, if it is addressed to the gateway or starts with its call sign."""
        me, text = self._me, event.element.findtext("detail/remarks", "").strip()
        addressees = {event.get("__chat", "id"), event.get("__chat", "chatroom"), event.get("remarks", "to")}
        direct = {me.uid.casefold(), me.callsign.casefold()} & {name.casefold() for name in addressees}
        name = re.escape(me.callsign)
        # The name is cut off where it is plainly an address. "Beacon Hill is clear" is read whole.
        called = re.match(rf"(@{name}\b[,:]?|{name}\s*[,:]|{name}\s(?=\d)|(?={name}\b))\s*", text, re.IGNORECASE)
        return text[called.end() :] if called else text if direct else None

    def _refuse(self, sender: Sender, id: str) -> None:
        if self._refusals.take(sender.uid):
            limits = f"{MOST_OF_A_SENDER} a minute from one sender and {MOST_IN_ALL} from all"
            text = (
                f"{sender.name}, this is Beacon. Your last was NOT taken: too many messages (the limits are {limits})."
            )
            self._reply(f"{text} Wait a minute, or pass it by voice.", id, sender)

    def _answer_all(self) -> None:
        while not self._reader.stopped:
            if self._unread:
                wait([self._answering.submit(self._answer, *self._unread.popleft())], TURN_S)
            else:
                self._reader.wait()

    def _answer(self, report_uuid: str, sender: Sender) -> None:
        try:
            text = self._spoken(self._read(report_uuid, author(sender.name)))
        except Exception as error:
            if not isinstance(error, BeaconError):
                logger.exception("message %s failed", report_uuid)
            text = f"{sender.name}, this is Beacon. Your message is kept, but could not be read. Pass it by voice."
        self._reply(text, report_uuid, sender)

    def _reply(self, text: str, id: str, to: Sender) -> None:
        self.replies.append(self._composer.chat(text, id, to.uid, to.name))
        self._wake()

    def _spoken(self, reply: Reply) -> str:
        """The read-back, with no more than the id of a request that may not leave and is not the sender's own."""
        report = self._catalogue.report(reply.report_uuid)

        def may_tell(record: Record) -> bool:
            sources = self._catalogue.reports(filter(None, [record.report_uuid]))
            is_own = any((source.source, source.sender) == (ENGINE, report.sender) for source in sources)
            return is_own or (record.stands and not record.proposal and record.kind != "fires")

        # The read-back of a check fire has nothing of the request, and says to pass it by voice.
        told = [record for record in reply.records if "check_fire" in record.flags or may_tell(record)]
        lines = [
            f"Your change to {r.short_id} is copied and awaits the operator." for r in reply.records if r not in told
        ]
        lines += [
            NOT_OVER_TAK if answer.kind == "query" and answer.question.get("about") != "doctrine" else answer.text
            for answer in reply.answers
        ]
        doubts = report.doubts if report.state == "inbox" else []
        candidates = [
            record if may_tell(record) else record.model_copy(update={"summary": WITHHELD, "proposal": None})
            for record in self._catalogue.records(uuid for doubt in doubts for uuid in doubt.candidates)
        ]
        return read_back(report, told, candidates, lines)

"""One node's library."""

import hashlib
import logging
import threading
from pathlib import Path

from beacon.core import embeddings
from beacon.core.errors import BeaconError, InvalidInput, NotFound
from beacon.field.background import Worker
from beacon.field.doctrine.documents import Progress, document_name, read_document, tidy
from beacon.field.doctrine.folder import Folder
from beacon.field.doctrine.meanings import BATCH, Meanings
from beacon.field.doctrine.search import search
from beacon.field.doctrine.store import Stock, Store
from beacon.field.doctrine.views import Document, Findings, Intake, LibraryStatus, Source
from beacon.field.log.store import Log
from beacon.field.settings import Settings

REFERENCE = Path(__file__).parent / "reference" / "beacon-forms.md"
NOT_FOUND = "Not found: nothing in the library answers that. Add manuals with `beacon docs add FILE`."
DEFAULT_RESULTS = 5
MAX_RESULTS = 50
LOOK_INTERVAL_S = 5.0
FIRST_LOOK_WAIT_S = 3.0
QUICK_BACKLOG = 4 * BATCH
"""With no background work running, a search first embeds up to this many passages: a second or two."""

logger = logging.getLogger(__name__)


def _unwatched(done: int, total: int) -> None:
    pass


class Library:
    """Manuals, searchable by words once added. As a service it follows the `doctrine` folder and makes embeddings."""

    def __init__(self, log: Log, settings: Settings) -> None:
        self._log = log
        self._store = Store(log.database)
        self._meanings = Meanings(self._store, settings.models)
        self._folder = Folder(
            settings.database.absolute().parent / "doctrine",
            self._store,
            lambda data, name: self._add(data, name, "folder"),
        )
        self._reading: dict[int, Intake] = {}
        self._fault: str | None = None
        self._looking = threading.Lock()
        self._looked = threading.Event()
        self._worker = Worker("library", self._work)
        self._shelve_reference()

    def add(self, data: bytes, filename: str, progress: Progress = _unwatched) -> Document:
        """Add a PDF, text or Markdown file, in place of any of that name. An unusable one changes nothing."""
        return self._add(data, document_name(filename), "added", progress)

    def remove(self, name: str) -> Document:
        """Take a document out. Its file, if it is in the folder, stays there and is left out until it changes."""
        self._first_look()
        with self._log.database.write():
            document = self._store.document(tidy(name))
            if document is None:
                raise NotFound(f"the library has no document named {name!r}: `beacon docs list` shows those it has")
            self._store.remove(document.name)
        return document

    def documents(self) -> list[Document]:
        """Every document, by name."""
        self._first_look()
        return self._store.documents()

    def search(self, question: str, k: int = DEFAULT_RESULTS) -> Findings:
        """Up to `k` passages that answer a question, best first."""
        if not (question := tidy(question)):
            raise InvalidInput("the question is empty")
        if not 1 <= k <= MAX_RESULTS:
            raise InvalidInput(f"k, the number of passages, is from 1 to {MAX_RESULTS}")
        self._first_look()
        stock = self._store.stock()
        if not self._worker.started and stock.passages - stock.embedded <= QUICK_BACKLOG:
            self.embed()
        return search(self._store, self._meanings, question, k)

    def status(self) -> LibraryStatus:
        """What is held, what is under way, and how a search would be made now."""
        if not self._worker.started:
            self._first_look()
        stock = self._store.stock()
        return LibraryStatus(
            method="words+embeddings" if self._meanings.cover(stock) else "words",
            detail=self._fault or self._detail(stock),
            documents=len(stock.documents),
            passages=stock.passages,
            embedded=stock.embedded,
            embedding_model=embeddings.MODEL if self._meanings.installed else None,
            reading=list(self._reading.values()),
            folder=tidy(str(self._folder.path)),
            problems=self._store.problems(),
        )

    def embed(self, progress: Progress = _unwatched) -> None:
        """Make the embeddings that are missing, if their model is there. An interruption loses none that are made."""
        while not self._worker.stopped and self._meanings.embed_some():
            stock = self._store.stock()
            progress(stock.embedded, stock.passages)

    def start(self) -> None:
        """Begin the background work."""
        self._worker.start()

    def stop(self) -> None:
        """End it."""
        self._worker.stop()

    def _add(self, data: bytes, name: str, source: Source, progress: Progress = _unwatched) -> Document:
        digest = hashlib.sha256(data).hexdigest()
        if (known := self._store.document(name)) and known.digest == digest and source in (known.source, "folder"):
            return known
        thread = threading.get_ident()

        def advance(done: int, total: int) -> None:
            self._reading[thread] = Intake(name=name, pages_read=done, pages=total)
            progress(done, total)

        self._reading[thread] = Intake(name=name)
        try:
            contents = read_document(data, name, advance)
            document = Document(
                name=name,
                source=source,
                digest=digest,
                size=len(data),
                pages=contents.pages,
                passages=len(contents.pieces),
                added_at=self._log.clock(),
                warnings=contents.warnings,
            )
            self._store.put(document, contents.pieces)
        finally:
            del self._reading[thread]
        self._worker.wake()
        return document

    def _shelve_reference(self) -> None:
        data = REFERENCE.read_bytes()
        stamp = hashlib.sha256(data).hexdigest()
        if self._store.stamps("reference").get(REFERENCE.name) != stamp:
            with self._log.database.write():
                self._add(data, REFERENCE.name, "reference")
                self._store.stamp("reference", REFERENCE.name, stamp)

    def _first_look(self) -> None:
        """The folder is read when the library is first used, not when a node is built: a report must not wait."""
        if self._worker.started:
            self._looked.wait(FIRST_LOOK_WAIT_S)
        elif not self._looked.is_set():
            self._look()

    def _look(self) -> None:
        with self._looking:
            try:
                self._folder.catch_up(lambda: self._worker.stopped)
            finally:
                self._looked.set()

    def _work(self) -> None:
        while not self._worker.stopped:
            try:
                self._look()
                self.embed()
                self._meanings.warm(self._store.stock())
                self._fault = None
            except Exception as error:
                if self._fault != str(error):
                    logger.error("the library's work failed: %s", error, exc_info=not isinstance(error, BeaconError))
                self._fault = str(error)
            self._worker.wait(LOOK_INTERVAL_S)

    def _detail(self, stock: Stock) -> str:
        if not self._meanings.installed:
            return "Searching by words. `beacon models pull` adds search by meaning."
        if not stock.passages:
            return "There is nothing to search."
        if self._meanings.cover(stock):
            return "Searching by words and by meaning."
        return (
            f"Searching by words until all passages have embeddings: {stock.embedded:,} of {stock.passages:,} do. "
            "A running server makes them, and so does `beacon docs status --embed`."
        )

"""Questions that run on threads of their own, so that a caller can wait for one or come back for it."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from beacon.core.errors import BeaconError, Busy, NotFound
from beacon.core.text import without_surrogates

KEPT_S = 3600
MOST_JOBS = 256

log = logging.getLogger(__name__)


def failure(error: BeaconError) -> str:
    """A tool's result. It may repeat a path that UTF-8 cannot hold."""
    return without_surrogates(f"Error: {error}")


def start(work: Callable[[], object]) -> Future[str]:
    """The future never fails: a failure is a result that starts `Error: `."""
    future: Future[str] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(str(work()))
        except BeaconError as error:
            future.set_result(failure(error))
        except Exception as error:
            log.exception("A question failed")
            future.set_result(f"Error: Beacon failed with {type(error).__name__}; the server's log has the details")

    threading.Thread(target=run, daemon=True).start()
    return future


class Jobs:
    """The submitted questions. It is used from one event loop."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._jobs: dict[str, tuple[float, Future[str]]] = {}

    def submit(self, work: Callable[[], object]) -> str:
        """Start a job and give its id. If there are too many, the oldest finished one makes way."""
        self._expire()
        if len(self._jobs) >= MOST_JOBS:
            oldest = next((id for id, (_, future) in self._jobs.items() if future.done()), None)
            if oldest is None:
                raise Busy(f"{MOST_JOBS} jobs are running: collect some first")
            del self._jobs[oldest]
        id = secrets.token_hex(6)
        self._jobs[id] = self._clock(), start(work)
        return id

    def collect(self, id: str) -> str | None:
        """A finished job's result, once; `None` while it runs."""
        self._expire()
        if id not in self._jobs:
            raise NotFound(f"no job {id[:40]!r}: it was collected, or is over an hour old; submit the question again")
        return self._jobs.pop(id)[1].result() if self._jobs[id][1].done() else None

    def _expire(self) -> None:
        self._jobs = {id: job for id, job in self._jobs.items() if self._clock() - job[0] < KEPT_S}

"""Saying when the insights may have changed: after each burst of events, and as the clock moves."""

import logging
import threading
import time
from collections.abc import Callable, Sequence

from beacon.field.background import Worker
from beacon.field.log.outbox import Trigger
from beacon.field.log.store import Log

DEBOUNCE_S = 1.0
LONGEST_BURST_S = 5.0
"""Events that never pause must not hold the insights back for ever."""
TICK_S = 2.0
MOST_TRIGGERS = 100

logger = logging.getLogger(__name__)


class Watch:
    """One thread for all listeners. It runs from the first listener on, or from `start`, until `stop`."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._listeners: list[Callable[[], None]] = []
        self._burst_listeners: list[Callable[[Sequence[Trigger]], None]] = []
        self._leading = False
        self._starting = threading.Lock()
        self._worker = Worker("insights", self._watch)
        self._first_heads = 0, 0

    def listen(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Call `listener` whenever they may have changed. It must not block. Returns what ends that."""
        self._listeners.append(listener)
        self._run()
        return lambda: self._listeners.remove(listener)

    def after_burst(self, listener: Callable[[Sequence[Trigger]], None]) -> None:
        """Call `listener` with the last entries of each burst on the trigger lane. It must not block.

        Only the process that runs the services calls it, so that a burst is handled once.
        """
        self._burst_listeners.append(listener)

    def start(self) -> None:
        """Run as a service."""
        self._leading = True
        self._run()

    def stop(self) -> None:
        """End the watch."""
        self._worker.stop()

    def _run(self) -> None:
        with self._starting:
            if not (self._worker.started or self._worker.stopped):
                self._first_heads = self._log.head(), self._log.trigger_head()
                self._worker.start()

    def _watch(self) -> None:
        head, trigger_head = self._first_heads
        stop_listening = self._log.pulse.listen(self._worker.wake)
        while not self._worker.stopped:
            try:
                head = self._settled(head)
                if not self._worker.stopped:
                    for listener in list(self._listeners):
                        listener()
                    seen, trigger_head = trigger_head, self._log.trigger_head()
                    self._announce(seen, trigger_head)
            except Exception:  # The next round tries again.
                logger.exception("the log could not be watched for insights")
            self._worker.wait(TICK_S)
        stop_listening()

    def _settled(self, head: int) -> int:
        """Wait until the log has not grown for `DEBOUNCE_S`, and return its head."""
        give_up = time.monotonic() + LONGEST_BURST_S
        quiet_at = 0.0
        while not self._worker.stopped:
            if (newest := self._log.head()) != head:
                head, quiet_at = newest, time.monotonic() + DEBOUNCE_S
            if (wait := min(quiet_at, give_up) - time.monotonic()) <= 0:
                break
            self._worker.wait(wait)
        return head

    def _announce(self, seen: int, head: int) -> None:
        if self._leading and self._burst_listeners and head > seen:
            after = max(seen, head - MOST_TRIGGERS)
            triggers = self._log.trigger_lane(after, head - after)
            for listener in self._burst_listeners:
                listener(triggers)

"""Work on a thread of its own, and the waits between tries. No wall clock takes part."""

import random
import threading
from collections.abc import Callable


class Worker:
    """A thread that can be woken and told to stop. `work` loops until `stopped`, and sleeps in `wait` or `pause`."""

    def __init__(self, name: str, work: Callable[[], None]) -> None:
        self._name = name
        self._work = work
        self._woken, self._stopped = threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None

    @property
    def started(self) -> bool:
        """From `start` until `stop` returns."""
        return self._thread is not None

    @property
    def stopped(self) -> bool:
        """Whether it has been told to stop."""
        return self._stopped.is_set()

    def start(self) -> None:
        """Begin the work."""
        self._stopped.clear()
        self._thread = threading.Thread(target=self._work, name=self._name, daemon=True)
        self._thread.start()

    def stop(self, patience_s: float | None = None) -> None:
        """End it. Work that hangs for longer than `patience_s` is left behind, and does not keep the process alive."""
        self._stopped.set()
        self._woken.set()
        if self._thread:
            self._thread.join(patience_s)
        self._thread = None

    def wake(self) -> None:
        """End the present `wait`, or else the next. Any thread may call this, and it never blocks."""
        self._woken.set()

    def wait(self, seconds: float | None = None) -> None:
        """Sleep until woken or stopped."""
        if not self.stopped:
            self._woken.wait(seconds)
            self._woken.clear()

    def pause(self, seconds: float) -> None:
        """Sleep unless stopped."""
        self._stopped.wait(seconds)


class Backoff:
    """Waits that double, with jitter so that those who failed together do not try again together."""

    def __init__(self, first_s: float, longest_s: float) -> None:
        self._first_s = self._next_s = first_s
        self._longest_s = longest_s

    def next(self) -> float:
        """The seconds to wait after one more failure."""
        seconds, self._next_s = self._next_s, min(2 * self._next_s, self._longest_s)
        return seconds * random.uniform(0.5, 1)

    def reset(self) -> None:
        """It has worked, so the next failure is tried again soon."""
        self._next_s = self._first_s

import threading

from beacon.field.background import Backoff, Worker
from tests.support import eventually


def test_a_worker_misses_no_wake_and_sleeps_no_more_once_stopped():
    turns = []

    def work():
        while not worker.stopped:
            worker.wait()
            turns.append(worker.stopped)
        worker.wait()
        worker.pause(1000)

    worker = Worker("test", work)
    worker.wake()
    worker.start()
    eventually(lambda: turns)
    assert worker.started
    worker.stop()
    assert (turns[0], worker.started) == (False, False)


def test_work_that_hangs_is_left_behind():
    released = threading.Event()
    worker = Worker("test", released.wait)
    worker.start()
    worker.stop(patience_s=0)
    assert not worker.started
    released.set()


def test_waits_double_up_to_the_longest_and_start_again():
    backoff = Backoff(1, 5)
    assert all(most / 2 <= backoff.next() <= most for most in (1, 2, 4, 5, 5))
    backoff.reset()
    assert backoff.next() <= 1

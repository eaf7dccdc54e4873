import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from phototagger.core.workers import threads


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(threads, "CORES", 3)


def test_blocks_run_at_once_and_come_in_order():
    together, rows = threading.Barrier(3, timeout=60), range(11)

    def work(block):
        together.wait()
        return list(rows[block])

    assert [*threads.in_blocks(work, 11, 2)] == [[0, 1], [2, 3], [4, 5], [6, 7], [8, 9], [10]]


def test_few_blocks_are_started_for_a_caller_who_stops():
    started = []
    blocks = threads.in_blocks(started.append, 1000, 1)
    next(blocks)
    blocks.close()
    assert len(started) == 4


def test_each_job_is_done_once_and_a_helpers_error_is_raised():
    done, together, caller = [], threading.Barrier(3, timeout=60), threading.current_thread()

    def fail_in_helpers(_):
        together.wait()
        if threading.current_thread() is not caller:
            raise MemoryError

    with ThreadPoolExecutor() as pool:
        threads.share_out(pool, done.append, 50)
        with pytest.raises(MemoryError):
            threads.share_out(pool, fail_in_helpers, 3)
    assert sorted(done) == list(range(50))

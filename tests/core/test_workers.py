import ctypes
import math
import os
import subprocess
import sys
import time

import pytest

from phototagger import Cancelled
from phototagger.core.workers import Worker, WorkerLost, map_in_workers


def double_or_crash(number):
    if number == 3:
        os._exit(1)
    print("noise on standard output")
    return 2 * number


def test_a_crash_costs_one_item():
    results = dict(map_in_workers(double_or_crash, range(8), timeout=60))
    assert "crashed" in str(results.pop(3))
    assert results == {number: 2 * number for number in range(8) if number != 3}


def test_a_hung_worker_is_replaced():
    with Worker() as worker:
        with pytest.raises(WorkerLost, match="took more than"):
            worker.call(time.sleep, 600, timeout=0.5)
        assert worker.call(math.sqrt, 4, timeout=60) == 2


def test_an_exception_reaches_the_caller():
    with Worker() as worker, pytest.raises(FileNotFoundError):
        worker.call(os.stat, "no such file", timeout=60)


def test_cancelling_does_not_wait_for_the_work():
    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        list(map_in_workers(time.sleep, [600] * 9, timeout=700, while_waiting=cancel))


@pytest.mark.skipif(os.name != "posix", reason="it is about POSIX process groups")
def test_a_worker_is_deaf_to_ctrl_c_yet_yields_the_processor():
    """Linux shares the processor out between sessions first, whatever their niceness."""
    with Worker() as worker:
        assert worker.call(os.getpgrp, timeout=60) != os.getpgrp()
        assert worker.call(os.getsid, 0, timeout=60) == os.getsid(0)
        assert worker.call(os.nice, 0, timeout=60) == min(os.nice(0) + 5, 19)


def test_a_worker_is_the_child_itself_in_the_same_environment():
    """With a launcher between them, as in a venv on Windows, killing would hit only that."""
    with Worker() as worker:
        assert worker.call(os.getppid, timeout=60) == os.getpid()
        assert worker.call(eval, "__import__('sys').prefix", timeout=60) == sys.prefix


def test_every_byte_crosses_the_pipes_unchanged():
    data = bytes(range(256)) * 1000 + b"\r\n\x1a"
    with Worker() as worker:
        assert worker.call(bytes, data, timeout=60) == data


def priority_and_console():
    system = ctypes.windll.kernel32
    sharing = (ctypes.c_ulong * 8)()
    system.GetConsoleProcessList(sharing, len(sharing))
    return system.GetPriorityClass(ctypes.c_void_p(-1)), set(sharing) - {0}


@pytest.mark.skipif(os.name != "nt", reason="it is about Windows' consoles and priorities")
def test_on_windows_a_worker_has_its_own_console_and_yields_the_processor():
    with Worker() as worker:
        priority, sharing = worker.call(priority_and_console, timeout=60)
        assert sharing == {worker.call(os.getpid, timeout=60)}
    assert priority == subprocess.BELOW_NORMAL_PRIORITY_CLASS

"""What other drivers do that PoCL does not: watchdogs, small allocations, and wrong clocks."""

from collections import Counter

import numpy as np
import pyopencl as cl
import pytest

from phototagger import DeviceError
from phototagger.algorithms.rerank import reciprocal
from phototagger.algorithms.rerank.devices import _opencl
from phototagger.algorithms.rerank.job import Job
from phototagger.algorithms.rerank.opencl import launcher, program
from tests.algorithms.rerank.rlsim_reference import nearest_lists, scattered
from tests.algorithms.rerank.rlsim_support import FORMS, engine_for, opencl_name

LISTS = scattered(120, 100)
JOBS = {"rlsim": Job(LISTS, 4, 1, "jaccard"), "reciprocal": reciprocal.plan(LISTS, 4, 1)}


def right(engine, job):
    lists, timing = engine.run(job)
    np.testing.assert_array_equal(lists, engine_for("compiled").run(job).lists)
    return timing


def launches(job, monkeypatch, steps):
    engine, counts, enqueue = engine_for("gpu form"), Counter(), program.BuiltKernels.enqueue

    def counting(self, name, *arguments):
        counts[name] += 1
        return enqueue(self, name, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(program.BuiltKernels, "enqueue", counting)
        patch.setattr(launcher, "LAUNCH_STEPS", steps)
        right(engine, job)
    return counts


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_no_launch_on_a_gpu_takes_all_of_a_long_job(job, monkeypatch):
    whole, divided = launches(job, monkeypatch, 10**9), launches(job, monkeypatch, 500)
    linear = {"clear", "take_tops", "allocate_spans", "join_lists"}
    assert {name for name in whole if divided[name] == whole[name]} <= linear


def test_copies_of_one_photo_get_shorter_launches(monkeypatch):
    copies = Job(nearest_lists(np.zeros((120, 120)), 100), 4, 1, "jaccard")
    usual, slow = (launches(job, monkeypatch, 12_000) for job in (JOBS["rlsim"], copies))
    assert slow["update_distances"] > usual["update_distances"]
    assert slow["sort_lists"] > usual["sort_lists"]


def test_lists_may_exceed_the_largest_allocation(monkeypatch):
    engine = engine_for("gpu form")
    monkeypatch.setattr("phototagger.algorithms.rerank.plan.TILE_ENTRIES", 500)
    monkeypatch.setattr(cl.Device, "max_mem_alloc_size", LISTS.size)
    for job in JOBS.values():
        right(engine, job)
    with pytest.raises(DeviceError, match="needed at once"):
        engine.run(Job(LISTS, 50, 1, "jaccard"))


@pytest.mark.parametrize("factor", [1 / 42, 0], ids=["Apple", "Mesa"])
def test_events_that_do_not_keep_time_are_found_out(factor, monkeypatch):
    built, true = engine_for("cpu form").program, program.seconds_of
    monkeypatch.setattr(program, "seconds_of", lambda event: factor * true(event))
    assert not built._events_keep_time()


def test_events_that_keep_time_are_believed(monkeypatch):
    monkeypatch.setattr(program, "perf_counter", iter([0, 0.01]).__next__)
    monkeypatch.setattr(program, "seconds_of", lambda _: 0.008)
    assert engine_for("cpu form").program._events_keep_time()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_without_events_the_wall_times_each_part(form, job, monkeypatch):
    engine = engine_for(form)
    monkeypatch.setattr(engine.program, "events_keep_time", False)
    monkeypatch.setattr(launcher, "seconds_of", None)
    assert min(right(engine, job).rows().values()) > 0


def test_a_driver_that_cuts_loops_short_is_refused(monkeypatch):
    name, enqueue = opencl_name(), program.BuiltKernels.enqueue

    def giving_up(self, kernel, groups, size, first, *others):
        first = min(first, 65_535) if kernel == "spin" else first
        return enqueue(self, kernel, groups, size, first, *others)

    monkeypatch.setattr(program.BuiltKernels, "enqueue", giving_up)
    with pytest.raises(DeviceError, match="cuts long loops short"):
        _opencl.listed()[name].open()

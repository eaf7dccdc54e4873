"""Both forms of the kernels and the compiled path give what the definition gives."""

import shutil
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger.algorithms.rerank import plan
from phototagger.algorithms.rerank.job import Job
from phototagger.algorithms.rerank.opencl import program
from phototagger.algorithms.rerank.opencl.engine import OpenCLEngine
from phototagger.algorithms.rerank.opencl.kernels import GpuKernels
from phototagger.algorithms.rerank.trial import small_jobs
from tests.algorithms.rerank.rlsim_reference import (
    intersection,
    nearest_lists,
    reference_rerank,
    scattered,
)
from tests.algorithms.rerank.rlsim_support import FORMS, engine_for, opencl_device

MEASURES = ["jaccard", "intersection"]


def many_identical():
    values = np.random.default_rng(0).choice([0, 0, 0, 0, 1, 1, 2, 3], 120)
    return nearest_lists(abs(values - values[:, None]), 40)


def hubs():
    """Five photos lead every list, and the rest is noise."""
    distances = np.random.default_rng(0).random((150, 150))
    distances[:, ::30] -= 1
    return nearest_lists(distances, 30)


CASES = {
    "one photo": Job(scattered(1, 1), 15, 3, "jaccard"),
    "lists of one": Job(scattered(9, 1), 15, 3, "jaccard"),
    "fewer photos than k": Job(scattered(7, 7), 15, 3, "jaccard"),
    "k of one": Job(scattered(40, 20), 1, 3, "jaccard"),
    "k grows to the length": Job(scattered(50, 10), 8, 4, "jaccard"),
    "just under a group": Job(scattered(70, 63), 5, 2, "jaccard"),
    "a group and a bit": Job(scattered(80, 67), 6, 3, "jaccard"),
    "scores of two bytes": Job(scattered(45, 40), 30, 1, "jaccard"),
    "many identical photos": Job(many_identical(), 6, 3, "jaccard"),
    "over 64 copies": Job(nearest_lists(np.zeros((75, 75)), 12), 3, 2, "jaccard"),
    "few holders among many photos": Job(scattered(400, 6, dimensions=30), 3, 2, "jaccard"),
    "hubs": Job(hubs(), 8, 3, "jaccard"),
}


@cache
def expected(case, measure):
    job = CASES[case]
    return reference_rerank(job.lists, job.k, job.iterations, measure)


def rerun(engine, case, measure):
    return engine.run(replace(CASES[case], measure=measure)).lists


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("case", CASES)
def test_lists_equal_the_reference(engine, case, measure):
    np.testing.assert_array_equal(rerun(engine, case, measure), expected(case, measure))


@settings(max_examples=40, deadline=None)
@given(
    n=st.integers(1, 24),
    length=st.integers(1, 24),
    k=st.integers(1, 12),
    iterations=st.integers(1, 3),
    measure=st.sampled_from(MEASURES),
    seed=st.integers(0, 2**32),
)
def test_arbitrary_lists_equal_the_reference(engine, n, length, k, iterations, measure, seed):
    lists = nearest_lists(np.random.default_rng(seed).random((n, n)), length)
    np.testing.assert_array_equal(
        engine.run(Job(lists, k, iterations, measure)).lists,
        reference_rerank(lists, k, iterations, measure),
    )


def test_tiles_change_nothing(engine, monkeypatch):
    monkeypatch.setattr(plan, "TILE_ENTRIES", 1000)
    assert plan.tile_rows(CASES["hubs"].lists) == 33
    np.testing.assert_array_equal(rerun(engine, "hubs", "jaccard"), expected("hubs", "jaccard"))


@pytest.mark.parametrize("form", FORMS)
def test_lists_longer_than_local_memory_holds(form):
    lists = nearest_lists(np.random.default_rng(0).random((1100, 1100)))
    job = Job(lists, 12, 1, "intersection")
    compiled = engine_for("compiled").run(job)
    assert (compiled.lists[:, 1024:] != lists[:, 1024:]).any()
    np.testing.assert_array_equal(engine_for(form).run(job).lists, compiled.lists)


@pytest.mark.parametrize("form", FORMS)
def test_scores_of_three_bytes(form):
    job = Job(scattered(370, 370, dimensions=1), 370, 1, "intersection")
    compiled = engine_for("compiled").run(job)
    assert job.k * intersection(*job.lists[job.lists[0, :2]], job.k) > 2**16
    np.testing.assert_array_equal(engine_for(form).run(job).lists, compiled.lists)


def test_the_gpu_form_works_in_small_groups(monkeypatch):
    monkeypatch.setattr(program, "MAX_GROUP", 6)
    engine = OpenCLEngine(opencl_device(), "small groups", GpuKernels)
    np.testing.assert_array_equal(rerun(engine, "hubs", "jaccard"), expected("hubs", "jaccard"))
    for job, right in small_jobs():
        np.testing.assert_array_equal(engine.run(job).lists, right)


UNDER_OCLGRIND = """
import pyopencl as cl
from phototagger.algorithms.rerank.job import Job
from phototagger.algorithms.rerank.opencl.kernels import CpuKernels, GpuKernels
from phototagger.algorithms.rerank.opencl.engine import OpenCLEngine
from phototagger.algorithms.rerank.trial import small_jobs
from tests.algorithms.rerank.rlsim_reference import reference_rerank, scattered

(device,) = cl.get_platforms()[0].get_devices()
assert "Oclgrind" in device.name
lists = scattered(70, 70, dimensions=30)
cases = (CpuKernels, ["jaccard", "intersection"]), (GpuKernels, ["intersection"])
for form, measures in cases:
    engine = OpenCLEngine(device, "oclgrind", form)
    for measure in measures:
        found = engine.run(Job(lists, 4, 1, measure)).lists
        assert (found == reference_rerank(lists, 4, 1, measure)).all()
    for job, right in small_jobs(36, 3)[1:]:
        assert (engine.run(job).lists == right).all()
"""


@pytest.mark.skipif(not shutil.which("oclgrind"), reason="oclgrind is not installed")
def test_a_simulated_gpu_sees_no_race_or_stray_access():
    limits = ["--local-mem-size", "32768", "--compute-units", "2"]
    checks = ["--data-races", "--uniform-writes"]
    command = ["oclgrind", *limits, *checks, sys.executable, "-c", UNDER_OCLGRIND]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Kernel:" not in done.stderr  # Its exit status ignores what it finds.


@pytest.mark.parametrize("measure", MEASURES)
def test_lists_too_large_for_the_device_pass_through_in_tiles(measure, monkeypatch):
    engine, job = engine_for("gpu form"), Job(scattered(90, 40), 6, 3, measure)
    monkeypatch.setattr("phototagger.algorithms.rerank.plan.TILE_ENTRIES", 1000)
    monkeypatch.setattr(
        "phototagger.algorithms.rerank.opencl.kernels.room_for_lists", lambda _: 4000
    )
    assert np.array_equal(engine.run(job).lists, reference_rerank(job.lists, 6, 3, measure))

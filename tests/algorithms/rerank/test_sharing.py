"""Several devices give what one gives."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pyopencl as cl
import pytest

from phototagger import DeviceError, PhototaggerError, rerank
from phototagger.algorithms.rerank import devices, reciprocal, speeds
from phototagger.algorithms.rerank.job import Job
from phototagger.algorithms.rerank.lists import valid_lists
from phototagger.algorithms.rerank.opencl.engine import OpenCLEngine
from phototagger.algorithms.rerank.sharing import divide, share
from tests.algorithms.rerank.rlsim_reference import scattered
from tests.algorithms.rerank.rlsim_support import FORMS, engine_for, opencl_device, opencl_name

LISTS = scattered(103, 40)
JOBS = {
    "jaccard": Job(LISTS, 6, 3, "jaccard"),
    "intersection": Job(LISTS, 6, 3, "intersection"),
    "reciprocal": reciprocal.plan(LISTS, 5, 2),
}
JOB = JOBS["jaccard"]


@pytest.fixture(autouse=True)
def _nothing_measured(monkeypatch):
    monkeypatch.setattr(speeds, "_speeds", {})
    monkeypatch.setattr(speeds, "_teams", {})


class StandIn:
    """The compiled path, which claims a speed, and may fail at one of its swaps or at its end."""

    def __init__(self, name, speed=1.0, fails_at=None, error=DeviceError):
        self.name, self.speed, self.fails_at, self.error = name, speed, fails_at, error

    def run(self, job, portion=None):
        turns = iter(range(99))

        def turn():
            if next(turns) == self.fails_at:
                raise self.error(f"{self.name} was unplugged.")

        def swap(own):
            turn()
            return portion.swap(own)

        outcome = engine_for("compiled").run(job, portion and portion._replace(swap=swap))
        turn()
        ms = len(portion.rows if portion else job.lists) / self.speed
        times = {"initialise_ms": 0, "update_ms": ms, "sort_ms": 0, "total_ms": ms}
        return outcome._replace(timing=replace(outcome.timing, device=self.name, **times))


def alone(job):
    return engine_for("compiled").run(job).lists


@pytest.mark.parametrize("room", [10**9, 0], ids=["kept", "passing through"])
@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_both_forms_and_the_compiled_path_share_one_result(job, room, monkeypatch):
    monkeypatch.setattr("phototagger.algorithms.rerank.plan.TILE_ENTRIES", 700)
    monkeypatch.setattr(
        "phototagger.algorithms.rerank.opencl.kernels.room_for_lists", lambda _: room
    )
    engines = [*map(engine_for, ["compiled", *FORMS])]
    lists, timing = share(job, dict(zip(engines, [2, 3, 5], strict=True)))
    np.testing.assert_array_equal(lists, alone(job))
    shares = [(each.device, each.lists) for each in timing.shares]
    assert shares == [("gpu form", 51), ("cpu form", 31), ("cpu", 21)]
    assert timing.total_ms > max(each.busy_ms for each in timing.shares) > 0


def test_two_halves_of_a_processor_share():
    device = opencl_device()
    if device.partition_max_sub_devices < 2:
        pytest.skip("the device cannot be divided")
    halves = [cl.device_partition_property.EQUALLY, device.max_compute_units // 2]
    first, second, *_ = device.create_sub_devices(halves)
    lists, timing = share(JOB, {OpenCLEngine(first, "A"): 1, OpenCLEngine(second, "B"): 1})
    np.testing.assert_array_equal(lists, alone(JOB))
    assert timing.device == "A + B"


@pytest.mark.parametrize("method", ["rlsim", "reciprocal"])
def test_rerank_takes_several_names(method):
    name = opencl_name()
    result = rerank(LISTS, device=[name, "cpu", "opencl"], method=method)
    np.testing.assert_array_equal(result.ranks, rerank(LISTS, device="cpu", method=method).ranks)
    assert sorted(each.device for each in result.timing.shares) == sorted([name, "cpu"])
    assert sum(each.lists for each in result.timing.shares) == len(LISTS)
    assert all(str(each) in result.timing.summary() for each in result.timing.shares)
    assert rerank([[0]], device=(name, "cpu"), method=method).ranks.tolist() == [[0]]


@pytest.mark.parametrize("device", [[], ["cpu", None], 3, ["cpu", "abacus"]])
def test_bad_names_are_explained(device):
    with pytest.raises(PhototaggerError, match=r"device must be|no device 'abacus'"):
        rerank(LISTS, device=device)


@pytest.mark.parametrize(
    ("rows", "rates", "sizes"),
    [(1002, [3, 1], [751, 251]), (3, [9, 1, 1], [1, 1, 1]), (50, [1, 1e-9], [49, 1])],
)
def test_every_row_goes_to_one_device(rows, rates, sizes):
    stretches = divide(rows, rates)
    assert [*map(len, stretches)] == sizes
    assert [row for stretch in stretches for row in stretch] == [*range(rows)]


def test_shares_follow_the_measured_speeds_as_they_change():
    engines = [card := StandIn("Card", 4), StandIn("Chip", 1)]

    def lists_on_the_card():
        shares = speeds.run_together(engines, JOB).timing.shares
        return next(each.lists for each in shares if each.device == "Card")

    assert lists_on_the_card() == 82
    card.speed = 0.25
    assert [lists_on_the_card(), lists_on_the_card()] == [82, 21]


@pytest.mark.parametrize("fails_at", [0, 2, 3], ids=["at once", "midway", "at the end"])
def test_the_others_do_the_work_of_a_device_that_fails(fails_at):
    engines = StandIn("Card", fails_at=fails_at), engine_for("cpu form"), StandIn("Chip")
    lists, timing = share(JOB, dict.fromkeys(engines, 1))
    np.testing.assert_array_equal(lists, alone(JOB))
    assert (timing.device, timing.fallback) == ("cpu form + Chip", "Card was unplugged.")


def test_if_all_fail_each_says_why():
    with pytest.raises(DeviceError, match=r"A was unplugged\. B was unplugged\."):
        speeds.run_together([StandIn("A", fails_at=0), StandIn("B", fails_at=0)], JOB)


def test_a_fault_of_our_own_is_raised_and_leaves_no_device_waiting():
    with pytest.raises(KeyError):
        share(JOB, {StandIn("A"): 1, StandIn("B", fails_at=1, error=KeyError): 1})


def test_threads_share_the_same_devices():
    engines = [*map(engine_for, FORMS)]
    teams = [dict.fromkeys(order, 1) for order in [engines, engines[::-1]] * 4]
    with ThreadPoolExecutor(4) as threads:
        for lists, _ in threads.map(lambda team: share(JOB, team), teams):
            np.testing.assert_array_equal(lists, alone(JOB))


@pytest.fixture
def _times_by_the_busiest(monkeypatch):
    """A team takes as long as its busiest member, and the two chips have the same cores."""

    def pretending(job, rates):
        lists, timing = share(job, rates)
        chips = sum(each.busy_ms for each in timing.shares if each.device.startswith("Chip"))
        return lists, replace(timing, total_ms=max(timing.update_ms, chips))

    monkeypatch.setattr(speeds, "share", pretending)


@pytest.mark.usefixtures("_times_by_the_busiest")
def test_only_devices_that_shorten_the_job_join():
    slow, broken = StandIn("Slow", 0.05), StandIn("Broken", 9, fails_at=0)
    engines = [slow, broken, StandIn("Chip", 2), StandIn("Chip again", 1.9), StandIn("Card", 3)]
    assert [each.name for each in speeds.quickest_team(engines, JOB)] == ["Card", "Chip"]
    assert speeds.quickest_team([slow, engines[-1]], JOB) == engines[-1:]


@pytest.mark.usefixtures("_times_by_the_busiest")
@pytest.mark.parametrize(
    ("fewest", "speed", "team"),
    [(100, 0.01, ["Card", "cpu"]), (100, 1, ["Card"]), (devices._FEWEST_TO_SHARE, 0.01, ["Card"])],
    ids=["a long job", "a short job", "a pool"],
)
def test_the_default_shares_only_a_long_job(fewest, speed, team, monkeypatch):
    card = StandIn("Card", speed)
    card.kind = "gpu"
    monkeypatch.setattr(devices, "_FEWEST_TO_SHARE", fewest)
    monkeypatch.setattr(devices, "_compiled", lambda: StandIn("cpu", speed / 2))
    monkeypatch.setattr(devices._opencl, "open", lambda _: card)
    monkeypatch.setattr(devices._opencl, "listed", lambda: {"Card": card})
    assert [engine.name for engine in devices._best_engines(JOB)] == team


@pytest.mark.parametrize(("n", "length"), [(1, 1), (2, 2), (7, 7), (300, 40)])
def test_made_up_lists_are_valid(n, length):
    lists = speeds._on_a_ring(n, length)
    assert lists.shape == (n, length)
    np.testing.assert_array_equal(valid_lists(lists), lists)

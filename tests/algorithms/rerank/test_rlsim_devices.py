import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from phototagger.algorithms.rerank import devices as rlsim_devices
from phototagger.algorithms.rerank.devices import OpenCLDevices, devices
from phototagger.algorithms.rerank.methods import rerank
from phototagger.algorithms.rerank.opencl import program
from phototagger.algorithms.rerank.opencl.engine import OpenCLEngine
from phototagger.algorithms.rerank.opencl.launcher import OpenCLLauncher
from phototagger.algorithms.rerank.trial import ListedDevice, try_out
from phototagger.core.errors import DeviceError
from phototagger.core.records import Device
from tests.algorithms.rerank.rlsim_reference import reference_rerank, scattered
from tests.algorithms.rerank.rlsim_support import engine_for, opencl_device, opencl_name

LISTS = scattered(40, 25)


def printed_by(script, **environment):
    command = [sys.executable, "-c", script]
    return json.loads(subprocess.check_output(command, env=os.environ | environment))


def test_opencl_comes_first_and_is_the_default():
    best = opencl_name()
    assert Device("cpu", "compiled", usable=True) in devices()[1:]
    assert rerank(LISTS).timing.device == rerank(LISTS, device="opencl").timing.device == best


WITHOUT_DRIVER = """
import json, sys
from dataclasses import asdict
from phototagger.algorithms.rerank.methods import rerank
from phototagger.algorithms.rerank.devices import devices
from phototagger.core.errors import DeviceError

try:
    rerank([[0]], device="opencl")
except DeviceError as error:
    refusal = str(error)
timing = rerank([[0]]).timing
print(json.dumps([refusal, asdict(timing), [*map(asdict, devices())], "pyopencl" in sys.modules]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux finds drivers through a folder")
def test_without_a_driver_the_default_falls_back_and_says_why(tmp_path):
    hidden = {"OCL_ICD_VENDORS": str(tmp_path)}
    refusal, timing, listed, loaded_opencl = printed_by(WITHOUT_DRIVER, **hidden)
    assert "pocl-opencl-icd" in refusal
    assert (timing["device"], timing["opencl"], timing["fallback"]) == ("cpu", False, refusal)
    assert [(d["name"], d["usable"], d["reason"]) for d in listed] == [
        ("cpu", True, None),
        ("opencl", False, refusal),
    ]
    assert not loaded_opencl


def test_opencl_does_not_load_numba():
    opencl_name()
    script = "import sys, phototagger; phototagger.rerank([[0]]); print(+('numba' in sys.modules))"
    assert printed_by(script) == 0


def test_reciprocal_falls_back_too(monkeypatch):
    opencl_name()
    expected = rerank(LISTS, device="opencl", method="reciprocal").ranks
    empty = OpenCLLauncher.empty
    monkeypatch.setattr(OpenCLLauncher, "empty", lambda launcher, *_: empty(launcher, 2**58))
    result = rerank(LISTS, method="reciprocal")
    assert (result.timing.device, result.timing.method) == ("cpu", "Reciprocal")
    assert "OpenCL failed on" in result.timing.fallback
    np.testing.assert_array_equal(result.ranks, expected)


def test_a_failure_in_mid_run_falls_back_only_for_the_default(monkeypatch):
    name = opencl_name()
    rerank([[0]], device=name)
    launch = OpenCLLauncher.start

    def out_of_memory_at_the_sort(launcher, part, kernel, *arguments):
        if kernel == "sort_lists":
            launcher.empty(2**60)
        return launch(launcher, part, kernel, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(OpenCLLauncher, "start", out_of_memory_at_the_sort)
        with pytest.raises(DeviceError, match="OpenCL failed on"):
            rerank(LISTS, device="opencl")
        result = rerank(LISTS)
    assert (result.timing.device, result.timing.opencl) == ("cpu", False)
    assert name in result.timing.fallback
    np.testing.assert_array_equal(result.ranks, reference_rerank(LISTS, 15, 3, "jaccard"))
    assert rerank(LISTS).timing.opencl


def test_kernels_that_do_not_build_are_reported_in_one_line(monkeypatch, tmp_path):
    device = opencl_device()
    (tmp_path / "broken.cl").write_text("this is not OpenCL C\n")
    monkeypatch.setattr(program, "bundled", lambda *_: tmp_path / "broken.cl")
    with pytest.raises(DeviceError, match=r"^OpenCL failed on Card \(.*BUILD.*\)\.$"):
        OpenCLEngine(device, "Card")


class Pretend(ListedDevice):
    """A device that behaves as its name says. It is really the compiled path."""

    def open(self):
        if self.name == "Crashes":
            os._exit(1)
        return self

    def run(self, job, portion=None):
        outcome = engine_for("compiled").run(job, portion)
        lists = job.lists if self.name == "Does nothing" else outcome.lists
        return outcome._replace(lists=lists, timing=replace(outcome.timing, device=self.name))


def test_wrong_results_fail_the_trial():
    with pytest.raises(DeviceError, match="wrong results on Does nothing"):
        try_out(Pretend("Does nothing", "gpu", True, 0, 0))


def three_platforms():
    return ["One", "Broken", "Other"]


def pretend_candidates(platform):
    if platform == 1:
        raise RuntimeError("no answer")
    if platform == 0:
        return [Pretend("Chip", "cpu", False, 0, 0), Pretend("Built in", "gpu", False, 0, 1)]
    return [Pretend(name, "gpu", True, 2, i) for i, name in enumerate(["Crashes", "Card", "Card"])]


def test_a_bad_driver_costs_only_its_own_device(monkeypatch):
    monkeypatch.setattr(rlsim_devices, "list_platforms", three_platforms)
    monkeypatch.setattr(rlsim_devices, "list_devices", pretend_candidates)
    monkeypatch.setattr(rlsim_devices, "_opencl", OpenCLDevices())
    found = devices()
    assert [d.name for d in found if d.usable] == ["Card", "Card (2)", "Built in", "Chip", "cpu"]
    crashes, broken = found[5:]
    assert "crashed" in crashes.reason
    assert "Broken could not list its devices" in broken.reason
    assert rerank(LISTS).timing.device == "Card"
    assert rerank(LISTS, device="Card (2)").timing.device == "Card (2)"
    with pytest.raises(DeviceError, match="crashed"):
        rerank(LISTS, device="Crashes")

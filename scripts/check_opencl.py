"""Hold every kernel to the definitions, on each OpenCL driver and under oclgrind.

python scripts/check_opencl.py             every device that a driver lists, alone and all together
python scripts/check_opencl.py --oclgrind  a simulated GPU, with several limits on its groups

On Linux, OCL_ICD_VENDORS names a folder of .icd files to use in place of the installed drivers.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import pyopencl as cl

from phototagger.algorithms.rerank import definitions, reciprocal
from phototagger.algorithms.rerank.compiled.engine import CompiledEngine
from phototagger.algorithms.rerank.job import Job
from phototagger.algorithms.rerank.opencl import kernels, launcher
from phototagger.algorithms.rerank.opencl.engine import OpenCLEngine
from phototagger.algorithms.rerank.opencl.launcher import OpenCLLauncher
from phototagger.algorithms.rerank.plan import Plan
from phototagger.algorithms.rerank.sharing import share
from phototagger.algorithms.rerank.trial import small_jobs
from phototagger.bench.reranking.pairwise_opencl import PairwiseKernels
from phototagger.core.arrays import Ints
from phototagger.core.errors import DeviceError

Case = tuple[str, Job | Plan, Ints]

OCLGRIND = "oclgrind --local-mem-size 32768 --compute-units 2"
SHORT = 100  # Lists.
SIMULATIONS = (
    "--data-races --uniform-writes --max-wgsize 256",
    "--data-races --uniform-writes --max-wgsize 24",  # Not a power of two.
    "--data-races --uniform-writes --max-wgsize 1",  # As Apple's processors have it.
    "--uninitialized --max-wgsize 4 --build-options -cl-opt-disable",  # It loses optimised code.
)


def ranked(distances: Ints, length: int) -> Ints:
    np.fill_diagonal(distances, -1)
    return np.argsort(distances, kind="stable")[:, :length]


def cases(small: bool) -> Iterator[Case]:
    """Small ones suit a simulator. The others are held to the compiled path, which tests check."""
    rng = np.random.default_rng(0)
    for job, right in small_jobs(*((36, 3) if small else ())):
        yield "the trial", job, right
    copies = ranked(np.zeros((72, 72), np.int32), 20)
    sparse = ranked(rng.integers(999, size=(40, 40)), 9)
    for name, lists, k in ("copies", copies, 3), ("cut lists", sparse, 2):
        twice = definitions.rlsim_lists(definitions.rlsim_lists(lists, k, 1), k + 1, 1)
        yield name, Job(lists, k, 2, "jaccard"), twice
        yield name, Job(lists, k, 1, "intersection"), definitions.rlsim_lists(lists, k, k)
    yield "cut lists", reciprocal.plan(sparse, 2, 1), definitions.reciprocal_lists(sparse, 2, 1)
    if not small:
        points = rng.integers(1000, size=(1200, 4))
        lists, compiled = ranked(abs(points[:, None] - points).sum(axis=2), 1100), CompiledEngine()
        jobs = Job(lists, 15, 3, "jaccard"), Job(lists, 15, 3, "intersection")
        for job in *jobs, reciprocal.plan(lists, 20, 3):
            yield "long lists", job, compiled.run(job).lists


def cramped() -> ExitStack:
    """Pretend that the device holds no lists, and that a launch may do little."""
    patches = ExitStack()
    patches.enter_context(patch("phototagger.algorithms.rerank.plan.TILE_ENTRIES", 500))
    patches.enter_context(patch.object(kernels, "room_for_lists", lambda _: 0))
    patches.enter_context(patch.object(launcher, "LAUNCH_STEPS", 20_000))
    return patches


def help_oclgrind() -> None:
    """It takes for unset the host's own memory, and a buffer at the address of a freed one."""
    kept, empty, over = [], OpenCLLauncher.empty, OpenCLLauncher.over

    def keeping(device: OpenCLLauncher, *shape: int) -> cl.Buffer:
        kept.append((device, buffer := empty(device, *shape)))
        return buffer

    def writing(device: OpenCLLauncher, array: Ints, *access: int) -> cl.Buffer:
        device.write(buffer := over(device, array, *access), array.copy())
        return buffer

    patch.multiple(OpenCLLauncher, empty=keeping, over=writing).start()


def faults(engines: list[OpenCLEngine], chosen: list[Case]) -> Iterator[str]:
    for name, job, right in chosen:
        try:
            lists, timing = (
                share(job, dict.fromkeys(engines, 1)) if engines[1:] else engines[0].run(job)
            )
            if timing.fallback or not np.array_equal(lists, right):
                yield f"{job.method}, {name}: {timing.fallback or 'wrong'}"
        except DeviceError as error:
            yield f"{job.method}, {name}: {error}"


def report(what: str, found: list[str]) -> bool:
    print(f"{what}: {'; '.join(found) or 'the same results'}", flush=True)
    return not found


def check_drivers() -> bool:
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    if not devices:
        sys.exit("No driver lists a device.")
    if simulated := devices[0].platform.name == "Oclgrind":
        help_oclgrind()
    every = [*cases(small=simulated)]
    whole = [case for case in every if case[1].lists.shape == case[2].shape]
    passed, team = [], []
    for device in devices:
        forms = [kernels.CpuKernels] if device.type & cl.device_type.CPU else []
        for form in *forms, kernels.GpuKernels, PairwiseKernels:
            engine = OpenCLEngine(device, f"{device.name.strip()}, {form.__name__}", form)
            chosen = every
            if form is PairwiseKernels:
                chosen = [case for case in every if case[1].settings[-1:] == ("jaccard",)]
            if not simulated and not engine.program.finishes_long_loops():
                print(f"{engine.name} cuts long loops short: phototagger will not use it.")
                chosen = [case for case in chosen if len(case[2]) < SHORT]
            found = [*faults([engine], chosen)]
            with cramped():
                found += faults([engine], [case for case in chosen if len(case[2]) < SHORT])
            clock = "events" if engine.program.events_keep_time else "the wall"
            passed += [
                report(f"{engine.name}, groups of {engine.program.lanes}, by {clock}", found)
            ]
            team += [engine] * (passed[-1] and chosen is every)
    if len(team) > 1 and not simulated:
        passed += [report(f"All {len(team)} that passed, together", [*faults(team, whole)])]
    return all(passed)


def check_under_oclgrind() -> bool:
    passed = []
    for options in SIMULATIONS:
        print(f"oclgrind {options}", flush=True)
        command = [*OCLGRIND.split(), *options.split(), sys.executable, __file__]
        afresh = os.environ | {"PYOPENCL_NO_CACHE": "1"}  # Or the build options would not count.
        done = subprocess.run(command, env=afresh, stderr=subprocess.PIPE, text=True)
        # Its exit status ignores what it finds, and each new context empties its log file.
        found = re.sub(r"\d+ warnings? generated\.", "", done.stderr).strip()
        print(found[:3000] or "Nothing to report.", flush=True)
        passed.append(not done.returncode and not found)
    return all(passed)


if __name__ == "__main__":
    if sys.argv[1:] not in ([], ["--oclgrind"]):
        sys.exit(__doc__)
    sys.exit(not (check_under_oclgrind() if sys.argv[1:] else check_drivers()))

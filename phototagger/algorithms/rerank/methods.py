"""Re-ranking a caller's lists, by either method."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal, get_args

from numpy.typing import ArrayLike

from phototagger.algorithms.rerank import reciprocal
from phototagger.algorithms.rerank.devices import run
from phototagger.algorithms.rerank.job import TRIVIAL, Job, Measure
from phototagger.algorithms.rerank.lists import valid_lists
from phototagger.algorithms.rerank.rlsim import PAPER_ITERATIONS, PAPER_K
from phototagger.core.arrays import Ints
from phototagger.core.errors import PhototaggerError
from phototagger.core.records import Timing

Method = Literal["rlsim", "reciprocal"]


@dataclass(frozen=True, eq=False)
class Reranking:
    """The new lists, as N×L int32, with where and how fast they were made."""

    ranks: Ints
    timing: Timing


def rerank(
    ranks: ArrayLike,
    k: int = PAPER_K,
    iterations: int = PAPER_ITERATIONS,
    measure: Measure = "jaccard",
    device: str | list[str] | tuple[str, ...] | None = None,
    method: Method = "rlsim",
) -> Reranking:
    """Reorder ranked lists by how much each entry's own top k agrees with the list's.

    `ranks` is N×L: row i holds L different ids from 0 to N − 1, nearest to i first. It must hold i
    itself, which is moved to the front if a tie has put it elsewhere. `ranks` is not changed.

    With "rlsim", iteration t compares the top min(k + t, L) by `measure`, "jaccard" or
    "intersection", and ties keep their order. "reciprocal" has no `measure`, wants k to be about
    the size of a class, and may bring in ids that a list lacked.
    Every device returns the same lists.

    `device` is "opencl" (the best usable one), "cpu" (compiled, without OpenCL) or a device's name,
    and raises `DeviceError` if that cannot run. None takes "opencl", and failing that "cpu", with
    the reason in `timing.fallback`.

    Given several names, those devices share the lists in proportion to their measured speed, and
    `timing.shares` has each one's part. If one fails, the others do its work. None also shares a
    job of many seconds, among the devices that prove to shorten it.
    """
    if not isinstance(k, Integral) or k < 1:
        raise PhototaggerError(f"k must be a whole number from 1 up, not {k!r}.")
    if not isinstance(iterations, Integral) or iterations < 0:
        raise PhototaggerError(f"iterations must be a whole number from 0 up, not {iterations!r}.")
    if measure not in get_args(Measure):
        raise PhototaggerError(f"measure must be 'jaccard' or 'intersection', not {measure!r}.")
    if method not in get_args(Method):
        raise PhototaggerError(f"method must be 'rlsim' or 'reciprocal', not {method!r}.")
    names = device if isinstance(device, list | tuple) else [device]
    if device is not None and not (names and all(isinstance(name, str) for name in names)):
        raise PhototaggerError(f"device must be a name, a list of names or None, not {device!r}.")
    lists = valid_lists(ranks)
    idle = not len(lists) or not iterations  # The device is still checked, and named.
    job = TRIVIAL if idle else Job(lists, int(k), int(iterations), measure)
    found, ran = run(
        job if method == "rlsim" else reciprocal.plan(job.lists, job.k, job.iterations), device
    )
    if idle:
        found = lists.copy()
        ran = Timing(ran.device, ran.opencl, ran.fallback, 0, 0, 0, 0, 0, ran.method)
    return Reranking(found, ran)

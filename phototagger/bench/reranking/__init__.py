"""The paper's tables: the time of each kernel of each re-ranker, and what it does to quality."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import t as student

from phototagger.algorithms.rerank import reciprocal
from phototagger.algorithms.rerank.devices import devices, engine_with, run
from phototagger.algorithms.rerank.job import COMPILED, Job, Outcome
from phototagger.bench.reranking import pairwise
from phototagger.core.arrays import Ints, Mask, Matrix
from phototagger.core.errors import PhototaggerError
from phototagger.core.progress import Progress
from phototagger.core.records import DeviceShare, Timing
from phototagger.library import Library
from phototagger.store.derived import load_arrays

PARTS = ("initialise_ms", "update_ms", "sort_ms", "transfer_ms", "total_ms")
ORIGINAL, PAIRWISE, INVERTED = "original N×N", "paper's pairwise", "inverted lists"
RECIPROCAL = "reciprocal"
SERIAL, SHARED = "serial", "all devices"
_SAMPLE = 1400
_WARM_UPS = 3  # Until the allocator reuses its memory.

Runner = Callable[[Job], tuple[Ints, Timing]]
Design = tuple[str, str, Runner]
"""Its name, its device, and how to run it."""


@dataclass(frozen=True, eq=False)
class LabelledSet:
    distances: Matrix
    relevant: Mask | None
    """N×N: which photos belong together."""


@dataclass(frozen=True)
class DesignTimes:
    design: str
    device: str
    milliseconds: dict[str, tuple[float, float]]
    """For each of `PARTS`: the mean, and half of its 95% interval."""
    measure: str | None
    """ "MAP", or "N-S" for groups of four."""
    before: float | None
    after: float | None
    shares: tuple[DeviceShare, ...] = ()
    """Of the last run, if several devices shared the lists."""


def from_file(path: Path) -> LabelledSet:
    arrays = load_arrays(path)
    distances, labels = arrays.get("distances", np.empty(0)), arrays.get("labels", np.empty(0))
    is_square = labels.ndim == 1 and len(labels) and distances.shape == (len(labels),) * 2
    if not (is_square and distances.dtype.kind in "fiu"):
        raise PhototaggerError(f"{path} must be an .npz file with N×N `distances` and N `labels`.")
    return LabelledSet(distances.astype(np.float32), labels[:, None] == labels)


def from_library(library: Library) -> LabelledSet:
    """Sample the library. Two photos belong together if they share a tag."""
    photos, distances = library.distances(_SAMPLE)
    if len(photos) < 2:
        raise PhototaggerError("The benchmark needs a library with photos, or a file of distances.")
    tags = library.catalog().decisions.given[photos]
    return LabelledSet(distances, (tags @ tags.T).toarray() if tags.nnz else None)


def measure(
    collection: LabelledSet,
    k: int,
    iterations: int,
    length: int,
    runs: int,
    progress: Progress,
    reciprocal_k: int = 20,
) -> list[DesignTimes]:
    initial = pairwise.ranked(collection.distances)
    job = Job(np.ascontiguousarray(initial[:, :length]), k, iterations, "jaccard")
    original = ORIGINAL, SERIAL, partial(pairwise.original, distances=collection.distances)
    designs: list[Design] = [original, *runners(), *reciprocal_runners(reciprocal_k)]
    score, before = _quality(initial, collection.relevant)
    rows, results = [], SameLists()
    for done, (design, device, runner) in enumerate(designs):
        timings, turns = [], runs + _WARM_UPS
        for turn in range(turns):
            progress(f"Timing {design}", done * turns + turn, len(designs) * turns)
            lists, timing = runner(job)
            timings.append(timing)
        if design != ORIGINAL:  # Which alone lets a list's tail come forward.
            results.check(design, device, lists)
        times = {
            part: _interval([getattr(each, part) for each in timings[_WARM_UPS:]]) for part in PARTS
        }
        _, after = _quality(completed(lists, initial), collection.relevant)
        rows.append(DesignTimes(design, device, times, score, before, after, timing.shares))
    return rows


def runners() -> Iterator[Design]:
    """Yield each design of RL-Sim* on each device that can run it."""
    yield PAIRWISE, SERIAL, pairwise.pairwise
    for label, names in _places():
        if label not in (SERIAL, SHARED):
            from phototagger.bench.reranking.pairwise_opencl import PairwiseKernels

            yield PAIRWISE, label, engine_with(label, PairwiseKernels).run
        yield INVERTED, label, partial(run, device=names)


def reciprocal_runners(k: int) -> Iterator[Design]:
    def rerank(job: Job, names: list[str]) -> Outcome:
        return run(reciprocal.plan(job.lists, k, job.iterations), names)

    for label, names in _places():
        yield RECIPROCAL, label, partial(rerank, names=names)


def _places() -> Iterator[tuple[str, list[str]]]:
    opencl = [each.name for each in devices() if each.usable and each.name != COMPILED]
    yield SERIAL, [COMPILED]
    yield from ((name, [name]) for name in opencl)
    if opencl:
        yield SHARED, [*opencl, COMPILED]


class SameLists:
    """Holds every design and device to the lists that the first gave by the same method."""

    def __init__(self) -> None:
        self._first: dict[bool, tuple[str, Ints]] = {}

    def check(self, design: str, device: str, lists: Ints) -> None:
        name = f"{design}, {device}"
        first, expected = self._first.setdefault(design == RECIPROCAL, (name, lists))
        if wrong := np.count_nonzero((lists != expected).any(axis=1)):
            raise PhototaggerError(f"{wrong:,} lists differ between ({first}) and ({name}).")


def completed(heads: Ints, initial: Ints) -> Ints:
    """Follow each cut list with the photos that it lacks, in their first order."""
    lacks = np.ones(initial.shape, bool)
    np.put_along_axis(lacks, heads, False, axis=1)
    return np.hstack(
        [heads, initial[np.take_along_axis(lacks, initial, 1)].reshape(len(heads), -1)]
    )


def plot(rows: list[DesignTimes], path: Path) -> None:
    """Draw quality against time, as the paper does."""
    from matplotlib.figure import Figure

    figure = Figure((9, 4.5), layout="constrained")
    axes = figure.add_subplot(xlabel="Total time, ms", ylabel=rows[0].measure or "", xscale="log")
    for row in rows:
        mean, margin = row.milliseconds["total_ms"]
        axes.errorbar(
            mean, row.after or 0, xerr=margin, fmt="o", label=f"{row.design}, {row.device[:24]}"
        )
    axes.axhline(rows[0].before or 0, color="grey", linestyle="--", label="before re-ranking")
    figure.legend(loc="outside right upper", frameon=False)
    try:
        figure.savefig(path)
    except ValueError as error:
        raise PhototaggerError(f"{path}: name a .png, .svg or .pdf file for the plot.") from error


def _interval(values: list[float]) -> tuple[float, float]:
    error = np.std(values, ddof=1) / np.sqrt(len(values))
    return float(np.mean(values)), float(student.ppf(0.975, len(values) - 1) * error)


def _quality(lists: Ints, relevant: Mask | None) -> tuple[str | None, float | None]:
    """Score whole lists, counting the query as a hit."""
    if relevant is None:
        return None, None
    hits = np.take_along_axis(relevant, lists, 1)[relevant.any(axis=1)]
    if (hits.sum(axis=1) == 4).all():
        return "N-S", float(hits[:, :4].sum(axis=1).mean())
    precisions = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    return "MAP", float(100 * np.mean((precisions * hits).sum(axis=1) / hits.sum(axis=1)))

"""Choosing where to describe. A provider must match the processor's vectors, and be faster."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from typing import TypeVar

import numpy as np

from phototagger.core.arrays import Matrix
from phototagger.core.atomic import replacing
from phototagger.core.errors import Cancelled, DeviceError, PhototaggerError, reason
from phototagger.core.locations import cache_folder
from phototagger.core.progress import Progress, quiet
from phototagger.core.records import DescribingDevice, TrialScope
from phototagger.core.workers import Worker, WorkerLost
from phototagger.core.workers.threads import CORES
from phototagger.descriptors import DESCRIPTORS
from phototagger.descriptors.descriptor import Descriptor
from phototagger.descriptors.providers import running
from phototagger.descriptors.providers.known import Provider, installed
from phototagger.descriptors.providers.machine import machine

Result = TypeVar("Result")

FAILURES = (PhototaggerError, OSError, RuntimeError)
"""What a worker's call raises."""

_LEAST_COSINE = 0.998
_LEAST_GAIN = 1.1  # Less may be the clock's noise.
_SECONDS = 300  # Some providers compile the model for minutes.
_NO_PROVIDER = 'No provider for one is installed: `pip install ".[gpu]"` adds one.'
_UNTRIED = "It has not been tried yet. A large import or `phototagger devices` does that."


@dataclass
class _Verdicts:
    conditions: list[str]
    vectors: list[list[float]] = field(default_factory=list)
    """The processor's, for the sample pictures."""
    processor_speed: float | None = None
    speeds: dict[str, float] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)


class Trial:
    """One descriptor's providers. Another thread may `close` it, which ends all its workers."""

    def __init__(self, descriptor: Descriptor) -> None:
        assert descriptor.portable
        self._name, self._providers = descriptor.name, installed()
        self._file = cache_folder() / f"providers-{descriptor.identity}.json"
        self._workers: list[Worker] = []
        self._closed = threading.Event()
        versions = [f"{each.title} {version}" for each, version in self._providers.items()]
        self._verdicts = _Verdicts([descriptor.portable.edition(), *versions, *machine()])
        with suppress(OSError, ValueError, TypeError):
            remembered = _Verdicts(**json.loads(self._file.read_bytes()))
            if remembered.conditions == self._verdicts.conditions:
                self._verdicts = remembered

    def run(self, again: bool = False, progress: Progress = quiet) -> None:
        """Try the providers that have no verdict, or all of them `again`."""
        if again:
            self._verdicts = _Verdicts(self._verdicts.conditions)
        verdicts = self._verdicts
        for provider in self._providers:
            if provider.title not in verdicts.speeds | verdicts.faults:
                progress(f"Trying {provider.title}", 0, 0)
                self._try(provider)
                self._save()

    def best(self) -> Provider | None:
        speeds, least = self._verdicts.speeds, _LEAST_GAIN * (self._verdicts.processor_speed or 0)
        faster = [each for each in self._providers if speeds.get(each.title, 0) > least]
        return max(faster, key=lambda each: speeds[each.title], default=None)

    def start(self, provider: Provider) -> Worker:
        """Return a worker that has the model loaded, and whose vectors still match."""
        worker = self._worker()
        self._compare(self._call(worker, running.provider_vectors, provider, self._name))
        return worker

    def forget(self, provider: Provider) -> None:
        """Have a provider that has failed prove itself again."""
        self._verdicts.speeds.pop(provider.title, None)
        self._save()

    def devices(self) -> list[DescribingDevice]:
        """Return the one that is used, and then the others."""
        verdicts, best = self._verdicts, self.best()
        winner = best.title if best else "processor"
        speeds = verdicts.speeds | {"processor": verdicts.processor_speed}

        def why_not(title: str) -> str | None:
            if title == winner:
                return None
            if (speed := speeds.get(title)) is None:
                return verdicts.faults.get(title, _UNTRIED)
            rival = winner if best else "the processor"
            return (
                f"It describes {speed:.1f} photos a second, and {rival} {speeds[winner]:.1f}:"
                " it is not clearly faster."
            )

        titles = ["processor", *(each.title for each in self._providers)]
        found = [
            DescribingDevice(self._name, title, title == winner, why_not(title), speeds.get(title))
            for title in sorted(titles, key=lambda title: title != winner)
        ]
        absent = DescribingDevice(self._name, "graphics card", False, _NO_PROVIDER)
        return found if self._providers else [*found, absent]

    def close(self) -> None:
        self._closed.set()
        for worker in self._workers:
            worker.close()

    def _try(self, provider: Provider) -> None:
        with self._worker() as worker:
            vectors = None
            with self._blaming(provider):
                vectors = self._call(worker, running.provider_vectors, provider, self._name)
            if vectors is not None:
                self._measure_processor()
                with self._blaming(provider):
                    self._compare(vectors)
                    speed = self._call(worker, running.provider_speed, provider, self._name)
                    self._verdicts.speeds[provider.title] = speed

    def _measure_processor(self) -> None:
        if not self._verdicts.vectors:
            with self._worker() as worker:
                speed = self._call(worker, running.processor_speed, self._name, CORES)
                vectors = self._call(worker, running.processor_vectors, self._name)
            self._verdicts.processor_speed, self._verdicts.vectors = speed, vectors.tolist()

    def _compare(self, vectors: Matrix) -> None:
        cosine = np.sum(np.multiply(vectors, self._verdicts.vectors), axis=1).min()
        if not cosine >= _LEAST_COSINE:
            raise DeviceError(f"Its vectors differ from the processor's (cosine {cosine:.3f}).")

    @contextmanager
    def _blaming(self, provider: Provider) -> Iterator[None]:
        try:
            yield
        except (DeviceError, WorkerLost, OSError, RuntimeError) as error:  # Not a damaged model.
            if self._closed.is_set():
                raise Cancelled from error
            self._verdicts.faults[provider.title] = in_words(error)

    @staticmethod
    def _call(worker: Worker, function: Callable[..., Result], *arguments: object) -> Result:
        return worker.call(function, *arguments, timeout=_SECONDS)

    def _worker(self) -> Worker:
        self._workers.append(worker := Worker())
        if self._closed.is_set():
            worker.close()
        return worker

    def _save(self) -> None:
        with suppress(OSError), replacing(self._file) as draft:
            draft.write_text(json.dumps(asdict(self._verdicts)), "ascii")


def in_words(error: Exception) -> str:
    """Return a failure as one sentence. A runtime's own messages run over many lines."""
    if isinstance(error, PhototaggerError):
        return str(error)
    return f"It failed ({' '.join(reason(error).split())[:400].rstrip('.')})."


def describing_devices(trials: TrialScope, progress: Progress) -> list[DescribingDevice]:
    """Return where each installed model describes photos, and why nowhere else."""
    found = []
    for descriptor in DESCRIPTORS.values():
        if descriptor.portable and descriptor.is_installed():
            trial = Trial(descriptor)
            if trials != "none":
                trial.run(trials == "all", progress)
            found += trial.devices()
    why = "Only SigLIP can use a graphics card: `phototagger download` gets it."
    return found or [
        DescribingDevice("classic", "processor", True),
        DescribingDevice("classic", "graphics card", False, why),
    ]

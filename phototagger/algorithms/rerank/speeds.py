"""How fast devices are at one kind of job, and which of them are worth sharing it.

A device is first timed on made-up lists, for some tens of milliseconds, and from then on by its
share of real ones. A process remembers both for each shape of lists and each setting.
"""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from phototagger.algorithms.rerank.job import Engine, Job, Outcome
from phototagger.algorithms.rerank.plan import Plan
from phototagger.algorithms.rerank.sharing import share
from phototagger.core.arrays import Ints
from phototagger.core.errors import DeviceError

_ENOUGH_MS = 20  # For the time of launching not to count.
_MOST_ENTRIES = 1 << 22
_LEAST_GAIN = 1.1  # Anything less may be noise.
_FAILED = 1e-9  # Such a device gets one list, which will show whether it still fails.

_speeds: dict[tuple[Engine, Hashable], float] = {}
_teams: dict[tuple[frozenset[Engine], Hashable], list[Engine]] = {}


def speed(engine: Engine, job: Job | Plan) -> float:
    """Return lists a millisecond."""
    if (key := (engine, _kind(job))) not in _speeds:
        try:
            _speeds[key] = _time_alone(engine, job)
        except DeviceError:
            return _FAILED
    return _speeds[key]


def run_together(engines: list[Engine], job: Job | Plan) -> Outcome:
    if len(engines) == 1:
        return engines[0].run(job)
    outcome = share(job, {engine: speed(engine, job) for engine in engines})
    named = {engine.name: engine for engine in engines}
    for each in outcome.timing.shares:
        _speeds[named[each.device], _kind(job)] = each.lists / each.busy_ms
    return outcome


def quickest_team(engines: list[Engine], job: Job | Plan) -> list[Engine]:
    """Start with the fastest device, and add each that proves to make the team faster.

    Speeds cannot just be added: two drivers may use the same cores, and swapping takes time.
    """
    if (key := (frozenset(engines), _kind(job))) not in _teams:
        speeds = {engine: speed(engine, job) for engine in engines}
        fastest, *others = sorted(engines, key=speeds.__getitem__, reverse=True)
        sample = _sample(job, round(4 * _ENOUGH_MS * speeds[fastest]))

        def milliseconds(team: list[Engine]) -> float:
            shares = {engine: speeds[engine] for engine in team}
            runs = (share(sample, shares) if team[1:] else fastest.run(sample) for _ in range(2))
            return min(np.inf if timing.fallback else timing.total_ms for _, timing in runs)

        team, least = [fastest], milliseconds([fastest])
        for engine in others:
            if (ms := milliseconds([*team, engine])) * _LEAST_GAIN < least:
                team, least = [*team, engine], ms
        _teams[key] = team
    return _teams[key]


def _time_alone(engine: Engine, job: Job | Plan) -> float:
    """Grow the sample until it takes long enough, so that a slow device is soon done with."""
    size = 256
    while True:
        sample = _sample(job, size)
        ms = engine.run(sample).timing.total_ms
        if ms > _ENOUGH_MS or len(sample.lists) < size:
            return len(sample.lists) / min(ms, engine.run(sample).timing.total_ms)
        size = 4 * len(sample.lists)


def _kind(job: Job | Plan) -> Hashable:
    return job.method, job.settings, job.lists.shape


def _sample(job: Job | Plan, size: int) -> Job | Plan:
    n, length = job.lists.shape
    size = max(length, min(size, n, _MOST_ENTRIES // length))
    return replace(job, lists=_on_a_ring(size, length))


def _on_a_ring(n: int, length: int) -> Ints:
    """Make up lists in linear time: each photo ranks those on both sides, roughly in order."""
    rng, places = np.random.default_rng(0), np.arange(length)
    offsets = (places + 1) // 2 * (-1) ** places
    orders = offsets[np.argsort(places * rng.lognormal(0, 0.7, (64, length)))].astype(np.int32)
    ids = rng.permutation(n).astype(np.int32)
    on_ring = np.argsort(ids).astype(np.int32)[:, None]
    return ids.take(on_ring + orders[rng.integers(64, size=n)], mode="wrap")

"""What the words of a tag's name say about pictures."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phototagger.core.arrays import Ints, Matrix, Vector
from phototagger.core.progress import Progress
from phototagger.descriptors.descriptor import Descriptor
from phototagger.snapshot.space import Space, stable_sample
from phototagger.store.derived import load_arrays, save_arrays

# The mean vector of these is subtracted, to remove what all prompts have in common.
BLANKS = ("something", "a thing", "a place", "a subject")

Wording = tuple[str, ...]
"""A tag's name and its synonyms."""


class Names:
    """The text vectors of names, kept in a file because each takes some 40 ms to make."""

    def __init__(self, path: Path, descriptor: Descriptor) -> None:
        self._path, self._descriptor = path, descriptor

    @property
    def count(self) -> int:
        return len(self._known)

    def lacking(self, names: Iterable[str]) -> list[str]:
        wanted = dict.fromkeys(name.lower() for name in names)
        return [name for name in (*BLANKS, *wanted) if name not in self._known] if wanted else []

    def read(self, names: Iterable[str], progress: Progress) -> None:
        """Make the vectors that are lacking, if the model is on this computer."""
        embed, lacking = self._descriptor.embed_text, self.lacking(names)
        if not (embed and lacking and self._descriptor.is_installed()):
            return
        try:
            for done, name in enumerate(lacking):
                progress("Reading tag names", done, len(lacking))
                self._known[name] = embed(name)
        finally:
            self._save()

    def vectors(self, names: Sequence[str]) -> Matrix:
        """Return a row for each name: zeros for one that has not been read."""
        unread = np.zeros(self._descriptor.size, np.float32)
        rows = [self._known.get(name.lower(), unread) for name in names]
        return np.array(rows, np.float32).reshape(len(names), len(unread))

    def meanings(self, wordings: Sequence[Wording]) -> Matrix:
        """Return a row for each: zeros until all its names have been read."""
        blank = self.vectors(BLANKS).mean(axis=0)
        found = np.zeros((len(wordings), len(blank)), np.float32)
        for at, wording in enumerate(wordings):
            is_read = all(name.lower() in self._known for name in wording)
            if is_read and (vectors := self.vectors(wording)).any(axis=1).all():
                found[at] = vectors.mean(axis=0) - blank
        return found

    @cached_property
    def _known(self) -> dict[str, Vector]:
        stored = load_arrays(self._path)
        return dict(zip(stored["names"].tolist(), stored["vectors"], strict=True)) if stored else {}

    def _save(self) -> None:
        known = self._known.copy()
        with suppress(OSError):  # A read-only library can still be asked.
            save_arrays(self._path, {"names": list(known), "vectors": list(known.values())})


_SAMPLE = 2000
_EXAMPLES = 100
_PRIOR_PHOTOS = 20  # Three photos cannot show a variance, so this many of no direction are added.


class NameDirections(NamedTuple):
    """A name's score on a projected vector is `axes @ vector - offsets`."""

    axes: Matrix
    offsets: Vector


class NameScores:
    """Scores names on photos, in standard deviations above the library's mean, so that all compare.

    It serves the spaces of one projection, and caches its results so that a decision costs little.
    """

    def __init__(self, space: Space, names: Names | None) -> None:
        # Not the space itself, whose rows an import may replace by a larger copy.
        self._projection, self._photos, self._names = space.projection, len(space.ids), names
        self._sample = space.vectors(stable_sample(space.ids, _SAMPLE))
        self._directions: dict[Wording, tuple[Vector, float]] = {}
        self._last: tuple[object, int, NameDirections | None] = None, 0, None
        self._means: dict[Wording, tuple[int, float]] = {}

    def suits(self, space: Space) -> bool:
        return space.projection is self._projection and len(space.ids) <= 2 * self._photos

    def directions(self, names: Sequence[Wording]) -> NameDirections:
        """Return a direction for each name. An unread or empty one scores 0 on every photo."""
        asked, read_then, found = self._last
        read = self._names.count if self._names else 0
        if found and asked is names and read_then == read:
            return found
        if self._names:
            self._measure(
                self._names, [*{name for name in names if name} - self._directions.keys()]
            )
        size = self._sample.shape[1]
        unread = np.zeros(size, np.float32), 0.0
        rows = [self._directions.get(name, unread) for name in names]
        axes = np.array([axis for axis, _ in rows], np.float32).reshape(len(rows), size)
        found = NameDirections(axes, np.array([offset for _, offset in rows], np.float32))
        if len(names) > 1:  # The whole vocabulary's, which outlasts most decisions.
            self._last = names, read, found
        return found

    def mean_score(self, space: Space, name: Wording, photos: Ints) -> float:
        """Return a name's mean score over the photos that carry it."""
        if name not in self._directions or not len(photos):
            return 0
        cached, mark = self._means.get(name), hash(photos.tobytes())
        if not (cached and cached[0] == mark):
            axis, offset = self._directions[name]
            scores = space.products(axis, stable_sample(photos, _EXAMPLES))
            cached = self._means[name] = mark, float(scores.mean()) - offset
        return cached[1]

    def _measure(self, source: Names, names: list[Wording]) -> None:
        meanings = source.meanings(names)
        if not (read := meanings.any(axis=1)).any() or not len(self._sample):
            return
        axes = self._projection.direction(meanings[read])
        scores = self._sample @ axes.T
        prior = _PRIOR_PHOTOS * np.square(axes).mean(axis=1)
        variances = (len(scores) * scores.var(axis=0) + prior) / (len(scores) + _PRIOR_PHOTOS)
        spreads = np.sqrt(variances)
        directions = zip(axes / spreads[:, None], scores.mean(axis=0) / spreads, strict=True)
        self._directions.update(zip(compress(names, read.ravel()), directions, strict=True))

"""What would be suggested for every photo. That takes minutes in a large library, so it resumes."""

import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from phototagger.core.arrays import Ints, Mask
from phototagger.core.progress import Progress
from phototagger.core.records import Guess, HeadingGuesses
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import row
from phototagger.snapshot.index import Index
from phototagger.store.derived import load_arrays, save_arrays
from phototagger.suggesting.suggester import Suggester, suggester_for
from phototagger.suggesting.training.calibration import like_precision

_ENTRY = np.dtype(
    [("photo", "i4"), ("tag", "i4"), ("confidence", "f4"), ("calibrated", "?"), ("doubted", "?")]
)
_WORTH_KEEPING, _LIKELY, _DOUBTFUL = 0.2, 0.5, 0.05
_FEWEST_TO_DOUBT = 5
_SECONDS_BETWEEN_SAVES = 20


@dataclass(frozen=True, eq=False)
class Survey:
    """The latest findings for each photo, less those that have been decided since."""

    _catalog: Catalog
    _stored: NDArray[Any]
    _claims: NDArray[Any] | None = None

    def under(self, catalog: Catalog) -> "Survey":
        """Return the same findings for another moment of the library."""
        return Survey(catalog, self._stored, self._claims)

    @property
    def is_empty(self) -> bool:
        return not len(self._stored)

    def waiting(self, among: Ints | None = None) -> dict[str, int]:
        """Return how many likely suggestions each tag has, most first, perhaps `among` some ids."""
        likely = self._open[self._open["confidence"] >= _LIKELY]
        likely = likely if among is None else likely[np.isin(likely["photo"], among)]
        counts = np.bincount(likely["tag"])
        busiest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        return {self._catalog.vocabulary.text(tag): int(counts[tag]) for tag in busiest}

    def confident(self, threshold: float) -> list[Guess]:
        """Return the suggestions whose fitted confidence reaches a threshold, least sure first."""
        return self._guesses(self._confident(threshold))

    def by_heading(self, threshold: float) -> list[HeadingGuesses]:
        """Return the `confident` suggestions under each heading, the most numerous first."""
        entries, vocabulary = self._confident(threshold), self._catalog.vocabulary
        heads, found = vocabulary.branch[entries["tag"]], []
        for head in np.unique(heads).tolist():
            theirs, heading = entries[heads == head], vocabulary.text(head) if head else ""
            precision = like_precision(
                self._catalog, self._claims, head, theirs["photo"], threshold
            )
            found.append(HeadingGuesses(heading, self._guesses(theirs), precision))
        return sorted(found, key=lambda each: -len(each.guesses))

    def doubtful(self) -> list[Guess]:
        """Return the confirmed tags that the other photos speak against, most doubtful first."""
        doubted = self._entries[self._entries["doubted"]]
        return self._guesses(doubted[_holds(self._catalog.decisions.confirmed, doubted)])

    def surest_first(self, photos: Ints) -> Ints:
        best = np.zeros(self._catalog.photos.size)
        np.maximum.at(best, self._open["photo"], self._open["confidence"])
        return photos[np.argsort(-best.take(photos, mode="clip"), kind="stable")]

    @cached_property
    def _entries(self) -> NDArray[Any]:
        known = self._catalog.photos.holds(self._stored["photo"])
        known &= np.isin(self._stored["tag"], list(self._catalog.vocabulary.rows))
        entries: NDArray[Any] = self._stored[known]
        return entries

    @cached_property
    def _open(self) -> NDArray[Any]:
        entries, decisions = self._entries, self._catalog.decisions
        settled = _holds(decisions.carried, entries) | _holds(decisions.no, entries)
        offered = self._catalog.decisions.offered[entries["tag"]]
        still_open: NDArray[Any] = entries[offered & ~settled & ~entries["doubted"]]
        return still_open

    def _confident(self, threshold: float) -> NDArray[Any]:
        entries = self._open
        chosen: NDArray[Any] = entries[entries["calibrated"] & (entries["confidence"] >= threshold)]
        return chosen

    def _guesses(self, entries: NDArray[Any]) -> list[Guess]:
        text = self._catalog.vocabulary.text
        ordered = np.sort(entries, order="confidence").tolist()
        return [Guess(photo, text(tag), confidence) for photo, tag, confidence, *_ in ordered]


def last_survey(index: Index) -> Survey:
    catalog, model = index.catalog(), index.model()
    return Survey(catalog, _load(index, catalog)[0], model.claims if model else None)


def survey(index: Index, progress: Progress) -> Survey:
    """Score the photos that were last scored before the latest change, oldest first."""
    suggester = suggester_for(index)
    catalog, space = suggester.voters.catalog, suggester.voters.space
    entries, heads = _load(index, catalog)
    stale = space.among(catalog.photos.exists & (heads != catalog.head))
    stale = stale[np.lexsort([catalog.decisions.tagged[stale], heads[stale]])]
    fresh: dict[int, list[tuple[Any, ...]]] = {}

    def save() -> None:
        nonlocal entries
        new = np.array([entry for found in fresh.values() for entry in found], _ENTRY)
        entries = np.concatenate([entries[~np.isin(entries["photo"], list(fresh))], new])
        heads[list(fresh)] = catalog.head
        fresh.clear()
        save_arrays(_path(index, catalog), {"entries": entries, "heads": heads})

    saved_at = time.monotonic()
    try:
        for done, photo in enumerate(stale.tolist()):
            progress("Looking for suggestions", done, len(stale))
            fresh[photo] = _findings(suggester, photo)
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                save()
                saved_at = time.monotonic()
    finally:
        if fresh:
            save()
    return last_survey(index)


def _findings(suggester: Suggester, photo: int) -> list[tuple[Any, ...]]:
    confidence, offered, examples, calibrated, *_ = suggester.score(photo)
    doubted = [
        (photo, tag, confidence[tag], False, True)
        for tag in row(suggester.voters.catalog.decisions.confirmed, photo).tolist()
        if confidence[tag] < _DOUBTFUL and examples[tag] >= _FEWEST_TO_DOUBT
    ]
    return doubted + [
        (photo, tag, chance, calibrated[tag], False)
        for tag, chance in offered.items()
        if chance >= _WORTH_KEEPING
    ]


def _load(index: Index, catalog: Catalog) -> tuple[NDArray[Any], Ints]:
    """Return the entries, and the change of the journal at which each photo was scored."""
    stored = load_arrays(_path(index, catalog))
    heads = stored.get("heads", np.empty(0, np.int64))[: catalog.photos.size]
    entries = stored.get("entries", np.empty(0, _ENTRY))
    return entries, np.pad(heads, (0, catalog.photos.size - len(heads)))


def _holds(matrix: csr_array, entries: NDArray[Any]) -> Mask:
    return matrix[entries["photo"], entries["tag"]] if len(entries) else np.empty(0, bool)


def _path(index: Index, catalog: Catalog) -> Path:
    return index.store.cache("survey", catalog.descriptor.identity)

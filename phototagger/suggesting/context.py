"""Suggestions by time, place and folder alone, for the hours in which a first import describes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np

from phototagger.algorithms.projection import Projection
from phototagger.core.arrays import Mask
from phototagger.core.errors import NotDescribed
from phototagger.core.progress import Progress
from phototagger.core.records import Suggestion, Suggestions
from phototagger.core.tags import PhotoRef
from phototagger.finding.neighbours import targets
from phototagger.snapshot.index import Index
from phototagger.snapshot.names import NameScores
from phototagger.snapshot.space import Space
from phototagger.snapshot.voters import Voters
from phototagger.suggesting.evidence import BASES, WAYS
from phototagger.suggesting.evidence.looks import reason
from phototagger.suggesting.suggester import Suggester, TagScores
from phototagger.suggesting.vote import Question
from phototagger.suggesting.vote.poll import Poll

_BASIS = BASES["everything"]._replace(looks=0)
_ENOUGH_DESCRIBED = 0.9  # Of the tagged photos. Until then the usual vote misses too many.


class _ContextSuggester(Suggester):
    def _by_mixture(self, question: Question) -> tuple[Mask, TagScores]:
        voters = self.voters
        chosen = voters.catalog.vocabulary.judged_by
        wanted = np.array([not its or (its in BASES and BASES[its].looks < 1) for its in chosen])
        vote, never = Poll(voters, question, WAYS).vote(_BASIS, wanted), np.zeros_like(wanted)
        supported = never.copy()
        for branch in vote.branches:
            supported[branch.backed] = (branch.says > 0).any(axis=0)
        # Context hardly tells the photos of a day apart, so only what most of them have counts.
        supported &= wanted & (vote.shares > 0.5)
        why = partial(reason, voters, vote)
        return supported, TagScores(vote.shares.clip(0, 1), {}, vote.examples, never, why)


def by_context(index: Index, photos: Sequence[int]) -> list[Suggestion]:
    """Return the tags of the photos around these, whether or not any of them has a vector."""
    catalog = index.catalog()
    last = index.until_changed.get(_ContextSuggester)
    if not (last and last.voters.catalog is catalog):
        zeros, size = np.zeros(1, np.float32), catalog.photos.size
        codes, scales = np.zeros((size, 1), np.int8), np.zeros(size, np.float32)
        blank = Space(Projection(zeros, zeros + 1), codes, scales, catalog.photos.exists)
        last = _ContextSuggester(Voters(blank, catalog, NameScores(blank, None)), None)
        index.until_changed[_ContextSuggester] = last
    return cast(Suggester, last).suggest_jointly(photos)


def suggest_each(
    index: Index,
    suggester: Suggester,
    photos: Sequence[PhotoRef],
    top: int | None,
    progress: Progress,
) -> list[Suggestions]:
    """Return each photo's suggestions, with those by context while many vectors are lacking."""
    catalog, space = suggester.voters.catalog, suggester.voters.space
    waiting = {}
    for each in () if suggester.paper else photos:
        photo = catalog.find(each)
        if photo and photo not in space and (found := by_context(index, [photo])):
            waiting[each] = Suggestions(catalog.photos.path(photo), found[:top])
    described = targets(index, space, [each for each in photos if each not in waiting])
    results = []
    for done, each in enumerate(photos):
        progress("Suggesting", done, len(photos))
        if not (result := waiting.get(each)):
            result = suggester.suggest(index, target := next(described), top)
            if target.id and _misses_voters(suggester):
                both = _merged(result.suggestions, by_context(index, [target.id]))
                result = replace(result, suggestions=both[:top])
        results.append(result)
    return results


def suggest_jointly(index: Index, suggester: Suggester, photos: Sequence[int]) -> list[Suggestion]:
    """As `suggest_each`, for a selection as a whole."""
    try:
        found = suggester.suggest_jointly(photos)
    except NotDescribed:
        if suggester.paper or not (found := by_context(index, photos)):
            raise
        return found
    return _merged(found, by_context(index, photos)) if _misses_voters(suggester) else found


def _misses_voters(suggester: Suggester) -> bool:
    tagged = int(np.count_nonzero(suggester.voters.catalog.decisions.tagged))
    return not suggester.paper and len(suggester.voters.tagged) < _ENOUGH_DESCRIBED * tagged


def _merged(first: list[Suggestion], second: list[Suggestion]) -> list[Suggestion]:
    """Keep each tag once, as the surer of the two has it."""
    best = {each.tag: each for each in sorted(first + second, key=lambda each: each.confidence)}
    return sorted(best.values(), key=lambda each: -each.confidence)

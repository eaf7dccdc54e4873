"""The tags that a photo probably deserves."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from phototagger.algorithms.confidence import UNFITTED, probability
from phototagger.algorithms.nearest import largest
from phototagger.algorithms.voting import PAPER_VOTERS, WEIGHTED_VOTERS
from phototagger.core.arrays import Ints, Vector
from phototagger.core.progress import Progress
from phototagger.core.records import Suggestion, Suggestions
from phototagger.finding.neighbours import Reranker, probes, rank
from phototagger.snapshot.catalog import Catalog, PhotoRef
from phototagger.snapshot.decisions import row
from phototagger.snapshot.index import Index
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.vocabulary import Vocabulary
from phototagger.snapshot.voters import Vote, Voters
from phototagger.suggesting import starter

_WITNESSES = 5
_JOINT_SAMPLE = 30
_ENOUGH_EXAMPLES = 5


class Judgement(NamedTuple):
    hearing: Vote
    confidence: Vector
    """Of every tag, even those that the photo has."""
    offered: dict[int, float]
    """The tags to suggest, best first, with their confidence."""


@dataclass(frozen=True, eq=False)
class Suggester:
    """Turns a jury's hearings into suggestions."""

    jury: Voters
    weights: Vector | None
    """For confidence, if they were fitted to this vote under this metric."""
    paper: bool = False
    reranker: Reranker | None = None
    voters: int | None = None

    @property
    def catalog(self) -> Catalog:
        return self.jury.catalog

    def suggest(self, photo: int, vector: Vector, top: int | None) -> list[Suggestion]:
        """Return the `top` best, or with None all that reach the library's threshold."""
        hearing, _, offered = self.judge(photo, vector)
        return [
            self._suggestion(hearing, tag, confidence)
            for tag, confidence in list(offered.items())[:top]
            if top is not None or confidence >= self.threshold(hearing, tag)
        ]

    def suggest_jointly(self, photos: Sequence[int]) -> list[Suggestion]:
        """Return the tags that suit a selection, by their mean confidence where still undecided."""
        space, decisions = self.jury.space, self.catalog.decisions
        sample = stable_sample(np.array([p for p in photos if p in space], int), _JOINT_SAMPLE)
        judgements = [self.judge(photo, space.vector(photo)) for photo in sample.tolist()]
        settled = (decisions.carried[sample] + decisions.no[sample]).sum(axis=0)
        found = []
        for tag in {tag for judgement in judgements for tag in judgement.offered}:
            confidence = sum(each.offered.get(tag, 0) for each in judgements) / (
                len(sample) - settled[tag]
            )
            hearing = max(judgements, key=lambda each: each.offered.get(tag, 0)).hearing
            if confidence >= self.threshold(hearing, tag):
                found.append(self._suggestion(hearing, tag, confidence))
        return sorted(found, key=lambda each: (-each.confidence, each.tag))

    def judge(self, photo: int, vector: Vector) -> Judgement:
        jury, decisions = self.jury, self.catalog.decisions
        among = jury.tagged if self.paper else jury.eligible
        count = self.voters or (PAPER_VOTERS if self.paper else WEIGHTED_VOTERS)
        voters = rank(jury.space, photo, vector, count, among, self.reranker).ids
        if self.paper:
            hearing = jury.hear_as_paper(vector, voters)
            confidence = hearing.vote
        else:
            hearing = jury.hear(vector, photo, voters)
            weights = UNFITTED if self.weights is None else self.weights
            confidence = probability(hearing.terms, weights)
        undecided = hearing.supported & self.catalog.vocabulary.offered
        undecided[row(decisions.carried, photo)] = undecided[row(decisions.no, photo)] = False
        offered = most_telling(self.catalog.vocabulary, np.flatnonzero(undecided), confidence)
        return Judgement(hearing, confidence, offered)

    def threshold(self, hearing: Vote, tag: int) -> float:
        """A vote of a few examples is timid until it is fitted, so it gets a lower bar."""
        timid = self.weights is None and hearing.examples[tag] < _ENOUGH_EXAMPLES
        return self.catalog.settings.threshold / (5 if timid and hearing.examples[tag] else 1)

    def is_calibrated(self, hearing: Vote, tag: int) -> bool:
        return self.weights is not None and bool(hearing.examples[tag])

    def _suggestion(self, hearing: Vote, tag: int, confidence: float) -> Suggestion:
        says = hearing.says[:, hearing.backed == tag].sum(axis=1)
        backers = np.flatnonzero(says)
        weightiest = hearing.voters[backers[largest(says[backers], _WITNESSES)]]
        because = tuple(map(self.catalog.photos.path, weightiest.tolist()))
        text = self.catalog.vocabulary.text(tag)
        return Suggestion(text, confidence, self.is_calibrated(hearing, tag), because)


def suggester_for(
    index: Index,
    paper: bool = False,
    learned: bool = True,
    reranker: Reranker | None = None,
    voters: int | None = None,
) -> Suggester:
    jury, model = index.jury(learned), index.model()
    as_fitted = model and not paper and (learned or model.projection.transform is None)
    return Suggester(
        jury, model.confidence if model and as_fitted else None, paper, reranker, voters
    )


def suggest(
    index: Index,
    suggester: Suggester,
    photos: Sequence[PhotoRef],
    top: int | None,
    progress: Progress,
) -> list[Suggestions]:
    """Suggest the library's own tags for each photo, and after those the starter vocabulary's."""
    threshold, results = suggester.catalog.settings.threshold, []
    for done, probe in enumerate(probes(index, suggester.jury.space, photos)):
        progress("Suggesting", done, len(photos))
        own = suggester.suggest(probe.id, probe.vector, top)
        leading = [each for each in own if top is None or each.confidence >= threshold]
        ceiling = min((each.confidence for each in leading), default=1)
        subjects = [
            replace(each, confidence=min(each.confidence, ceiling))
            for each in starter.suggest(index, suggester.catalog, probe.values)
            if top is not None or each.confidence >= threshold
        ]
        best = sorted(own + subjects, key=lambda each: -each.confidence)[:top]
        results.append(Suggestions(probe.path, best))
    return results


def most_telling(vocabulary: Vocabulary, tags: Ints, confidence: Vector) -> dict[int, float]:
    """Order tags, best first, leaving out each parent that one of its children speaks for."""
    chances = dict(zip(tags.tolist(), confidence[tags].tolist(), strict=True))
    children: dict[int | None, list[float]] = defaultdict(list)
    hidden = set()
    for tag in sorted(chances, key=lambda tag: -len(vocabulary.paths[tag])):
        if below := children.get(tag):
            best, second = sorted([*below, 0], reverse=True)[:2]
            chances[tag] = sure = max(chances[tag], best)
            too_close_to_call = sure >= 0.5 and best < 0.8 and best - second < 0.2
            if best >= sure / 2 and not too_close_to_call:
                hidden.add(tag)
        children[vocabulary.rows[tag].parent_id].append(chances[tag])
    order = sorted(chances, key=chances.__getitem__, reverse=True)
    return {tag: chances[tag] for tag in order if tag not in hidden}

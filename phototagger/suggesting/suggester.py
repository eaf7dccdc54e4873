"""The tags that a photo probably deserves."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from phototagger.algorithms.confidence import probability
from phototagger.algorithms.voting import PAPER_VOTERS, WEIGHTED_VOTERS
from phototagger.core.arrays import Ints, Vector
from phototagger.core.errors import NotDescribed
from phototagger.core.records import Suggestion, Suggestions
from phototagger.finding.neighbours import Reorder, Target, rank
from phototagger.snapshot.decisions import row
from phototagger.snapshot.index import Index
from phototagger.snapshot.model import Weights
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.vocabulary import Vocabulary
from phototagger.snapshot.voters import Voters
from phototagger.suggesting import evidence, starter
from phototagger.suggesting.evidence.source import Evidence
from phototagger.suggesting.vote import vote_as_paper, weighted_vote

_PHOTOS_SHOWN = 5
_JOINT_SAMPLE = 30
_ENOUGH_EXAMPLES = 5


class TagScores(NamedTuple):
    confidence: Vector
    """Of every tag, even those that the photo has."""
    offered: dict[int, float]
    """The tags to suggest, best first, with their confidence."""
    examples: Ints
    evidence: list[Evidence]


@dataclass(frozen=True, eq=False)
class Suggester:
    """Finds a photo's voters, takes their vote, and turns the evidence into confidence."""

    voters: Voters
    weights: Weights | None
    """None unless they were fitted to this kind of vote under this metric."""
    paper: bool = False
    reorder: Reorder | None = None
    k: int | None = None
    """How many photos vote, if not the vote's usual number."""

    def score(self, photo: int, vector: Vector | None = None) -> TagScores:
        voters, catalog = self.voters, self.voters.catalog
        vector = voters.space.vector(photo) if vector is None else vector
        among = voters.tagged if self.paper else voters.eligible
        k = self.k or (PAPER_VOTERS if self.paper else WEIGHTED_VOTERS)
        nearest = rank(voters.space, photo, vector, k, among, self.reorder).ids
        vote = (vote_as_paper if self.paper else weighted_vote)(voters, photo, vector, nearest)
        if self.paper:
            found, confidence = [Evidence({}, vote.shares > 0, vote.backers)], vote.shares
        else:
            found, terms = evidence.weigh(voters, vote)
            confidence = probability(terms, evidence.in_order(self.weights))
        is_open = np.any([each.supported for each in found], axis=0) & catalog.vocabulary.offered
        for settled in catalog.decisions.carried, catalog.decisions.no:
            is_open[row(settled, photo)] = False
        offered = most_specific(catalog.vocabulary, np.flatnonzero(is_open), confidence)
        return TagScores(confidence, offered, vote.examples, found)

    def suggest(self, index: Index, target: Target, top: int | None) -> Suggestions:
        """Return the `top` best, or all that reach the threshold. Starter subjects come last."""
        scores, catalog = self.score(target.id, target.vector), self.voters.catalog
        own = [
            self._suggestion(scores, tag, confidence)
            for tag, confidence in list(scores.offered.items())[:top]
            if top is not None or confidence >= self._threshold(scores, tag)
        ]
        least = catalog.settings.threshold
        leading = (each.confidence for each in own if top is None or each.confidence >= least)
        ceiling = min(leading, default=1)
        subjects = [
            replace(each, confidence=min(each.confidence, ceiling))
            for each in starter.suggest(index, catalog, target.values)
            if top is not None or each.confidence >= least
        ]
        return Suggestions(target.path, sorted(own + subjects, key=lambda s: -s.confidence)[:top])

    def suggest_jointly(self, photos: Sequence[int]) -> list[Suggestion]:
        """Return the tags that suit a selection, by their mean confidence where still undecided."""
        decisions = self.voters.catalog.decisions
        if not (described := [photo for photo in photos if photo in self.voters.space]):
            raise NotDescribed("None of these photos has been described yet.")
        sample = stable_sample(np.array(described), _JOINT_SAMPLE)
        scored = [self.score(photo) for photo in sample.tolist()]
        undecided = len(sample) - (decisions.carried[sample] + decisions.no[sample]).sum(axis=0)
        found = []
        for tag in {tag for scores in scored for tag in scores.offered}:
            confidence = sum(each.offered.get(tag, 0) for each in scored) / undecided[tag]
            surest = max(scored, key=lambda each: each.offered.get(tag, 0))
            if confidence >= self._threshold(surest, tag):
                found.append(self._suggestion(surest, tag, confidence))
        return sorted(found, key=lambda each: (-each.confidence, each.tag))

    def is_calibrated(self, scores: TagScores, tag: int) -> bool:
        as_fitted = self.weights is not None and self.k in (None, 0, WEIGHTED_VOTERS)
        return as_fitted and bool(scores.examples[tag])

    def _threshold(self, scores: TagScores, tag: int) -> float:
        """Unfitted confidence is too low for a tag with few examples, so that gets a lower bar."""
        is_rare = self.weights is None and 0 < scores.examples[tag] < _ENOUGH_EXAMPLES
        return self.voters.catalog.settings.threshold / (5 if is_rare else 1)

    def _suggestion(self, scores: TagScores, tag: int, confidence: float) -> Suggestion:
        catalog, calibrated = self.voters.catalog, self.is_calibrated(scores, tag)
        behind = dict.fromkeys(photo for each in scores.evidence for photo in each.photos(tag))
        because = tuple(map(catalog.photos.path, islice(behind, _PHOTOS_SHOWN)))
        return Suggestion(catalog.vocabulary.text(tag), confidence, calibrated, because)


def suggester_for(index: Index, paper: bool = False, learned: bool = True) -> Suggester:
    voters, model = index.voters(learned), index.model()
    as_fitted = model and not paper and (learned or model.projection.transform is None)
    weights = model.weights if model and as_fitted else None
    # Weights are fitted together, so if one of their terms no longer exists, none of them holds.
    is_usable = weights and weights.keys() <= evidence.priors().keys()
    return Suggester(voters, weights if is_usable else None, paper)


def most_specific(vocabulary: Vocabulary, tags: Ints, confidence: Vector) -> dict[int, float]:
    """Order tags, best first, leaving out each parent that a convincing child implies."""
    chances = dict(zip(tags.tolist(), confidence[tags].tolist(), strict=True))
    children: dict[int | None, list[float]] = defaultdict(list)
    hidden = set()
    for tag in sorted(chances, key=lambda tag: -len(vocabulary.paths[tag])):
        if below := children.get(tag):
            best, second = sorted([*below, 0], reverse=True)[:2]
            chances[tag] = sure = max(chances[tag], best)
            is_ambiguous = sure >= 0.5 and best < 0.8 and best - second < 0.2
            if best >= sure / 2 and not is_ambiguous:
                hidden.add(tag)
        children[vocabulary.rows[tag].parent_id].append(chances[tag])
    order = sorted(chances, key=chances.__getitem__, reverse=True)
    return {tag: chances[tag] for tag in order if tag not in hidden}

"""The tags that a photo probably deserves."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple, cast

import numpy as np

from phototagger.algorithms.voting import WEIGHTED_VOTERS
from phototagger.core.arrays import Ints, Mask, Vector
from phototagger.core.errors import NotDescribed
from phototagger.core.records import Suggestion, Suggestions
from phototagger.finding.neighbours import Reorder, Target
from phototagger.snapshot.decisions import row
from phototagger.snapshot.index import Index
from phototagger.snapshot.model import Model, Weights
from phototagger.snapshot.people import People
from phototagger.snapshot.space import stable_sample
from phototagger.snapshot.vocabulary import Vocabulary
from phototagger.snapshot.voters import Voters
from phototagger.suggesting import evidence, starter
from phototagger.suggesting.evidence.faces import compare, one_each, recognise_photo
from phototagger.suggesting.evidence.looks import reason
from phototagger.suggesting.evidence.source import Reason
from phototagger.suggesting.mixture import Verdict, verdicts
from phototagger.suggesting.vote import Question
from phototagger.suggesting.vote.paper import vote_as_paper

_PHOTOS_SHOWN = 5
_JOINT_SAMPLE = 30
_ENOUGH_EXAMPLES = 5
_ENOUGH_TAGGED = 50  # With fewer tagged photos, starter subjects fill up the suggestions.


class TagScores(NamedTuple):
    confidence: Vector
    """Of every tag, even those that the photo has."""
    offered: dict[int, float]
    """The tags to suggest, best first, with their confidence."""
    examples: Ints
    calibrated: Mask
    reason: Callable[[int], Reason]
    verdicts: Sequence[Verdict] = ()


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
    people: People | None = None
    face_weights: Weights | None = None

    def score(self, photo: int | Question) -> TagScores:
        voters, decisions = self.voters, self.voters.catalog.decisions
        question = photo if isinstance(photo, Question) else Question.about(voters, photo)
        # A click asks twice, for its suggestions and for its neighbours. Only itself is hidden.
        if question.photo and (last := self._last.get(question.photo)):
            return last
        supported, scores = (self._by_paper if self.paper else self._by_mixture)(question)
        if self.people and not self.paper:
            supported, scores = self._with_faces(self.people, question, supported, scores)
        is_open = supported & decisions.offered
        for settled in decisions.carried, decisions.no:
            is_open[row(settled, question.photo)] = False
        tags = np.flatnonzero(is_open)
        offered = most_specific(voters.catalog.vocabulary, tags, scores.confidence)
        self._last.clear()
        self._last[question.photo] = scores = scores._replace(offered=offered)
        return scores

    @cached_property
    def _last(self) -> dict[int, TagScores]:
        return {}

    @cached_property
    def _offsets(self) -> Vector:
        return evidence.offsets_in(self.weights, self.voters.catalog.vocabulary.size)

    def _by_paper(self, question: Question) -> tuple[Mask, TagScores]:
        vote = vote_as_paper(self.voters, question, self.k, self.reorder)
        never = np.zeros(len(vote.shares), bool)
        return vote.shares > 0, TagScores(
            vote.shares, {}, vote.examples, never, partial(reason, self.voters, vote)
        )

    def _by_mixture(self, question: Question) -> tuple[Mask, TagScores]:
        found = verdicts(self.voters, question, self.k, self.reorder)
        parts = np.array([each.confidence(self.weights, self._offsets) for each in found])
        supported = np.array(
            [np.any([e.supported for e in each.evidence], axis=0) for each in found]
        )
        leading, examples = (parts * supported).argmax(axis=0), found[0].vote.examples
        fitted = np.array([evidence.is_fitted(self.weights, each.basis) for each in found])
        calibrated = fitted[leading] & (examples > 0) & (self.k in (None, 0, WEIGHTED_VOTERS))

        def why(tag: int) -> Reason:
            return next(
                e.reason(tag) for e in found[int(leading[tag])].evidence if e.supported[tag]
            )

        scores = TagScores(parts.sum(axis=0), {}, examples, calibrated, why, found)
        return (parts * supported).any(axis=0), scores

    def _with_faces(
        self, people: People, question: Question, supported: Mask, scores: TagScores
    ) -> tuple[Mask, TagScores]:
        """Other evidence counts for a person as often as their photos do not show their face."""
        if question.faces is None:
            found = recognise_photo(people, self.face_weights, question.photo, question.hidden)
        else:
            found = one_each([*compare(people, question.faces)], self.face_weights)
        persons = np.flatnonzero(people.is_person[: len(supported)])
        persons = np.setdiff1d(persons, row(self.voters.catalog.decisions.carried, question.photo))
        confidence, calibrated = scores.confidence.copy(), scores.calibrated.copy()
        confidence[persons] *= people.faceless[persons]
        supported, leading = supported.copy(), {}
        for each in (each for each in found if each.tag < len(supported)):
            if each.confidence > confidence[each.tag]:
                leading[each.tag], supported[each.tag] = each.examples, True
                calibrated[each.tag] = self.face_weights is not None
            confidence[each.tag] += each.confidence * (1 - confidence[each.tag])

        holds = self.voters.catalog.photos.holds  # With `self` in it, `why` would form a cycle.

        def why(tag: int) -> Reason:
            if tag not in leading:
                return scores.reason(tag)
            voted = leading[tag][holds(people.faces.photo[leading[tag]])]
            photos, ids = people.faces.photo[voted].tolist(), people.faces.ids[voted].tolist()
            return Reason("has a face like", photos, ids)

        return supported, scores._replace(confidence=confidence, calibrated=calibrated, reason=why)

    def suggest(self, index: Index, target: Target, top: int | None) -> Suggestions:
        """Return the `top` best, or all that reach the threshold."""
        hidden = np.array([target.id])
        question = Question(target.id, target.vector, target.context, hidden, target.faces)
        scores, catalog = self.score(question), self.voters.catalog
        own = [
            self._suggestion(scores, tag, confidence)
            for tag, confidence in list(scores.offered.items())[:top]
            if top is not None or confidence >= self._threshold(scores, tag)
        ]
        least = catalog.settings.threshold
        subjects = [
            each
            for each in starter.suggest(index, catalog, target)
            if top is not None or each.confidence >= least
        ]
        if self.weights or catalog.decisions.tagged.sum() >= _ENOUGH_TAGGED:
            return Suggestions(target.path, own, subjects[:top])
        leading = (each.confidence for each in own if top is None or each.confidence >= least)
        ceiling = min(leading, default=1)
        own += [replace(each, confidence=min(each.confidence, ceiling)) for each in subjects]
        return Suggestions(target.path, sorted(own, key=lambda each: -each.confidence)[:top])

    def suggest_jointly(self, photos: Sequence[int]) -> list[Suggestion]:
        """Return the tags that suit a selection, by their mean confidence where still undecided."""
        decisions = self.voters.catalog.decisions
        if not len(described := self.voters.space.remaining(np.array(photos, int))):
            raise NotDescribed("None of these photos has been described yet.")
        sample = stable_sample(described, _JOINT_SAMPLE)
        scored = [self.score(photo) for photo in sample.tolist()]
        undecided = len(sample) - (decisions.carried[sample] + decisions.no[sample]).sum(axis=0)
        found = []
        for tag in {tag for scores in scored for tag in scores.offered}:
            confidence = sum(each.offered.get(tag, 0) for each in scored) / undecided[tag]
            surest = max(scored, key=lambda each: each.offered.get(tag, 0))
            if confidence >= self._threshold(surest, tag):
                found.append(self._suggestion(surest, tag, confidence))
        return sorted(found, key=lambda each: (-each.confidence, each.tag))

    def _threshold(self, scores: TagScores, tag: int) -> float:
        """Unfitted confidence is too low for a tag with few examples, so that gets a lower bar."""
        is_rare = self.weights is None and 0 < scores.examples[tag] < _ENOUGH_EXAMPLES
        is_rare = is_rare and not (self.people and self.people.is_person[tag : tag + 1].any())
        return self.voters.catalog.settings.threshold / (5 if is_rare else 1)

    def _suggestion(self, scores: TagScores, tag: int, confidence: float) -> Suggestion:
        catalog, (words, photos, faces) = self.voters.catalog, scores.reason(tag)
        return Suggestion(
            catalog.vocabulary.text(tag),
            confidence,
            bool(scores.calibrated[tag]),
            tuple(map(catalog.photos.path, photos[:_PHOTOS_SHOWN])),
            reason=f"{words} these" if photos else words,
            faces=tuple(faces[:_PHOTOS_SHOWN]),
        )


def suggester_for(index: Index, paper: bool = False, learned: bool = True) -> Suggester:
    """Return the same one until the library changes, since it keeps its last answer."""
    voters, model, people = index.voters(learned), index.model(), index.people()
    then, last = index.until_changed.get(key := (Suggester, paper, learned), (None, None))
    if not (last and last.voters is voters and last.people is people and then is model):
        last = _suggester(voters, model, paper, learned)
        last = replace(last, people=people, face_weights=model.face_weights if model else None)
        index.until_changed[key] = model, last
    return cast(Suggester, last)


def _suggester(voters: Voters, model: Model | None, paper: bool, learned: bool) -> Suggester:
    as_fitted = model and not paper and (learned or model.projection.transform is None)
    weights = model.weights if model and as_fitted else None
    # Weights are fitted together, so if one of their terms no longer exists, none of them holds.
    is_usable = weights and evidence.terms_of(weights) <= evidence.priors().keys()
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

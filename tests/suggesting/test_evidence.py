"""Sources of evidence, and the model's weights for them."""

import numpy as np
import pytest

from phototagger import Library
from phototagger.core.arrays import unit_rows
from phototagger.snapshot.contexts import UNKNOWN
from phototagger.snapshot.model import load_model
from phototagger.snapshot.names import NameScores
from phototagger.snapshot.voters import Voters
from phototagger.store.derived import load_arrays, save_arrays
from phototagger.suggesting import evidence
from phototagger.suggesting.evidence import name
from phototagger.suggesting.evidence.source import Evidence, Reason, Source
from phototagger.suggesting.vote import Question, Vote


def confidences(library, photos):
    results = library.suggest(*photos, top=2)
    return [(each.tag, each.confidence, each.calibrated) for r in results for each in r.suggestions]


def oracle(truth):
    """A source that knows the answer, and gives photo 1 as its reason."""

    def weigh(voters, vote):
        catalog = voters.catalog
        known = np.zeros(catalog.vocabulary.size)
        tags = truth[catalog.photos.path(vote.question.photo)]
        known[[*map(catalog.vocabulary.require, tags)]] = 1
        return Evidence({"oracle": known}, known > 0, lambda tag: Reason("is like", [1]))

    return Source({"oracle": (0.0, 3.0)}, weigh)


def test_a_model_outlasts_a_new_source_and_then_learns_it(tagged, scenes, fresh, monkeypatch):
    tagged.train()
    before = confidences(tagged, fresh)
    assert not tagged.needs_training()
    with monkeypatch.context() as patch:
        patch.setattr(evidence, "SOURCES", [oracle(scenes), *evidence.SOURCES])
        assert [c for _, c, _ in confidences(tagged, fresh)] == pytest.approx(
            [c for _, c, _ in before]
        )
        assert tagged.needs_training()
        tagged.train()
        assert load_model(tagged.folder / "models/classic-1.npz").weights["oracle"] > 0.5
        assert tagged.suggest(fresh[0])[0].suggestions[0].because[0] == tagged.photo(1).path
    with Library.open(tagged.folder) as without_it:
        assert not any(calibrated for *_, calibrated in confidences(without_it, fresh))
        assert without_it.needs_training()


def test_a_newer_model_is_set_aside_for_retraining(tagged, fresh):
    tagged.train()
    path = tagged.folder / "models/classic-1.npz"
    save_arrays(path, load_arrays(path) | {"version": 99})
    assert tagged.last_training() is None
    assert tagged.needs_training()
    assert confidences(tagged, fresh)


@pytest.mark.parametrize(("voters", "calibrated"), [(None, True), (100, True), (5, False)])
def test_confidence_is_calibrated_only_for_the_voters_of_its_fit(tagged, fresh, voters, calibrated):
    tagged.train()
    (result,) = tagged.suggest(fresh[0], top=2, voters=voters)
    assert [each.calibrated for each in result.suggestions] == [calibrated] * 2


class Meanings:
    """Names that all point one way."""

    count = 1

    def __init__(self, direction):
        self.meanings = lambda names: np.tile(direction, (len(names), 1))


@pytest.fixture
def voters(tagged):
    return tagged._index.voters()


def test_sets_of_photos_with_one_sum_of_ids_have_their_own_scores(voters):
    space = voters.space
    scores = NameScores(space, Meanings(space.vector(1)))
    ((axis,), (offset,)) = scores.directions([("x",)])
    for photos in np.array([[1, 4], [2, 3]]):
        expected = (space.vectors(photos) @ axis).mean() - offset
        assert scores.mean_score(space, ("x",), photos) == pytest.approx(expected, abs=0.01)


def test_a_name_that_does_not_fit_its_examples_has_no_say(voters):
    space, tag = voters.space, voters.catalog.vocabulary.require("night")
    examples, priors = voters.carriers(tag), [prior for prior, _ in name.NAME.priors.values()]
    night = space.vectors(examples).mean(axis=0)

    def gain(direction):
        named = Voters(space, voters.catalog, NameScores(space, Meanings(direction)))
        question = Question(0, unit_rows(direction), UNKNOWN, np.array([0]))
        vote = Vote(question, named.examples >= 0, [], None, named.examples, None)
        terms = name.NAME.weigh(named, vote).terms
        return np.array([terms[term][tag] for term in name.NAME.priors]) @ priors

    assert gain(-night) == 0
    assert gain(night) > 1


def test_no_two_sources_share_the_name_of_a_term():
    assert sum(len(source.priors) for source in evidence.SOURCES) == len(evidence.priors())

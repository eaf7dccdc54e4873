"""What makes the training of a large library quick must not change what it learns."""

from dataclasses import replace

import numpy as np
import pytest

from phototagger.core.progress import quiet
from phototagger.snapshot.index import Index
from phototagger.store.derived import load_arrays, save_arrays
from phototagger.store.folder import Store
from phototagger.suggesting.training import asking, calibration
from phototagger.suggesting.training.fitting import prepare

pytestmark = pytest.mark.usefixtures("inline_workers")


def test_two_threads_fit_the_same_model_as_one(tagged, monkeypatch):
    def trained():
        report = tagged.train()
        assert report.calibrated
        return replace(report, seconds={}), Index(Store(tagged.folder)).model().weights

    alone = trained()
    monkeypatch.setattr(asking, "_WORTH_TWO_THREADS", 0)
    assert trained() == alone


def test_a_sample_of_many_photos_is_asked_one_question_each(trips, monkeypatch):
    asked, ask = [], calibration._ask
    monkeypatch.setattr(calibration, "_MOST_PHOTOS", 6)
    monkeypatch.setattr(calibration, "_ask", lambda *both: asked.append(both[1]) or ask(*both))
    voters = Index(Store(trips.folder)).voters()
    calibration.held_out_cases(voters, voters.decided, quiet)
    assert len(asked) == len({each.photo for each in asked}) >= 6
    assert {len(each.hidden) > 1 for each in asked} == {False, True}


def test_visual_words_are_kept_unless_they_are_of_other_features(tagged):
    def stages():
        seen = set()
        prepare(index, index.catalog(), lambda stage, done, total: seen.add(stage))
        return seen

    index = Index(Store(tagged.folder))
    assert "Finding visual words" in stages()
    assert "Finding visual words" not in stages()
    current = load_arrays(path := index.store.cache("visual-words"))
    save_arrays(path, {name: each for name, each in current.items() if name != "version"})
    assert "Finding visual words" in stages()
    assert np.array_equal(load_arrays(path)["words"], current["words"])

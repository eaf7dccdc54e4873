import numpy as np
import pytest
from scipy.optimize import approx_fprime

from phototagger import PhototaggerError
from phototagger.core.arrays import unit_rows
from phototagger.evaluation import scores
from phototagger.evaluation.baselines import BASELINES
from phototagger.evaluation.baselines.itml import bregman_metric
from phototagger.evaluation.baselines.neighbourhoods import lmnn_loss, target_neighbours
from phototagger.evaluation.comparison import METHODS
from phototagger.evaluation.report import write_report
from tests.conftest import write_tags

OFFERS = [{1: 0.95, 2: 0.92, 3: 0.05}, {2: 0.55, 1: 0.5}]
TRUTH = [{1, 3}, {1}]


def test_scores_by_hand():
    assert scores.precision_and_recall(OFFERS, TRUTH, 1) == (0.5, 0.25)
    assert scores.precision_and_recall(OFFERS, TRUTH, 3) == pytest.approx((0.5, 1))
    assert scores.f1_at_5([{1: 1}, {1: 1}], [{1}, {2}]) == pytest.approx(2 * 0.25 * 0.5 / 0.75)
    found = scores.calibration(OFFERS, TRUTH)
    assert found.error == pytest.approx((0.87 + 0.05) / 4)
    assert (found.sure_precision, found.sure_recall) == pytest.approx((0.5, 1 / 3))


@pytest.mark.parametrize("name", BASELINES)
def test_each_baseline_learns_to_ignore_noise(name):
    """Classes differ in three quiet directions, which five loud ones drown."""
    rng = np.random.default_rng(0)
    labels = np.arange(600) % 6
    corners = np.vstack([np.eye(3), -np.eye(3)])
    signal = corners[labels] + rng.normal(0, 0.15, (600, 3))
    points = unit_rows(np.hstack([signal, rng.normal(0, 1.6, (600, 5))])).astype(np.float32)

    def accuracy(placed):
        nearest = np.linalg.norm(placed[300:, None] - placed[:300], axis=2).argmin(axis=1)
        return np.mean(labels[nearest] == labels[300:])

    learned = BASELINES[name](points[:300], labels[:300])
    assert accuracy(points @ learned) > accuracy(points) + 0.15


def test_lmnn_has_the_gradient_of_its_loss():
    rng = np.random.default_rng(0)
    points, labels = rng.normal(size=(30, 4)), np.arange(30) % 3
    targets = target_neighbours(points, labels, 2)

    def part(which):
        return lambda flat: np.ravel(lmnn_loss(flat.reshape(4, 4), points, labels, targets)[which])

    start = rng.normal(size=16)
    assert approx_fprime(start, part(0), 1e-7).ravel() == pytest.approx(part(1)(start), rel=1e-3)


def test_itml_with_no_slack_meets_its_constraints():
    differences, signs, bounds = (
        np.array([[2.0, 0], [1, 1]]),
        np.array([1.0, -1]),
        np.array([1.0, 9]),
    )
    metric = bregman_metric(differences, signs, bounds, 1e6, 200, lambda *_: None)
    assert np.diag(differences @ metric @ differences.T) == pytest.approx(bounds, rel=1e-3)


def test_every_method_is_compared_and_reported(tagged, tmp_path):
    tagged.rename_tag("place|coast", "<b>R&D</b>")
    before = tagged.photos()
    found = tagged.evaluate()
    assert (found.training, found.database, found.test) == (72, 72, 18)
    assert [each.method for each in found.methods] == [*METHODS]
    for each in found.methods:
        assert len(each.precision) == 10
        assert each.recall == sorted(each.recall)
        assert [*each.by_voters] == [10, 20, 30, 40, 50]
    assert found.methods[-1].precision[1] > 0.9
    assert [each.tags for each in found.cold_start][:1] == [1]
    write_report(found, tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count("data:image/svg") == 5
    assert page.count("data:image/jpeg") == 12
    assert "&lt;b&gt;R&amp;D" in page
    assert tagged.photos() == before


def test_given_sets_are_used_and_must_not_overlap(untagged, scenes, tmp_path):
    items = [*scenes.items()]
    training, database, test = (
        write_tags(tmp_path / f"{first}.csv", dict(items[first:last]))
        for first, last in ((0, 40), (20, 100), (100, 120))
    )
    found = untagged.evaluate(training=training, database=database, test=test, methods=["prca"])
    assert (found.training, found.database, found.test, len(found.methods)) == (40, 80, 20, 1)
    with pytest.raises(PhototaggerError, match=r"is in .* and "):
        untagged.evaluate(database=database, test=training)

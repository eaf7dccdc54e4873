import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from phototagger.algorithms.prca import PRCA, project_to_simplex
from phototagger.core.errors import Cancelled, PhototaggerError


def soft_groups(photos=90, dimensions=6, chunklets=5):
    rng = np.random.default_rng(0)
    prior = rng.dirichlet(np.full(chunklets, 0.3), photos)
    centres = 2 * rng.normal(size=(chunklets, dimensions))
    return 10 + prior @ centres + rng.normal(size=(photos, dimensions)), prior


def distances(vectors, prca):
    offsets = vectors[:, None] - prca.centres_
    return np.einsum("ikd,de,ike->ik", offsets, prca.metric_, offsets)


def solve_on_simplex(cost, size):
    total = {"type": "eq", "fun": lambda p: p.sum() - 1}
    start, bounds = np.full(size, 1 / size), [(0, 1)] * size
    return minimize(cost, start, bounds=bounds, constraints=total, method="SLSQP", tol=1e-13).x


@pytest.mark.parametrize("size", [1, 2, 25])
@pytest.mark.parametrize("spread", [0, 0.05, 1, 5])
def test_the_projection_matches_a_general_solver(size, spread):
    point = np.random.default_rng(size).normal(0, spread, size).round(2)
    expected = solve_on_simplex(lambda p: np.square(p - point).sum(), size)
    project_to_simplex(point)
    assert point == pytest.approx(expected, abs=1e-5)


def test_the_membership_step_solves_the_papers_quadratic_programme():
    vectors, prior = soft_groups()
    before, after = (PRCA(0.5, max_iter=rounds).fit(vectors, prior) for rounds in (1, 2))
    for f, p0, p in zip(distances(vectors, before), prior[:8], after.memberships_, strict=False):
        best = solve_on_simplex(lambda p, f=f, p0=p0: f @ p + np.square(p - p0).sum() / 4, 5)
        assert p == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize("gamma", [1e-3, 0.5, 20])
@pytest.mark.parametrize(("photos", "dimensions", "shrinkage"), [(90, 6, 0), (12, 40, 0.1)])
def test_the_objective_never_rises_and_is_the_stated_one(gamma, photos, dimensions, shrinkage):
    vectors, prior = soft_groups(photos, dimensions)
    prca = PRCA(gamma, shrinkage=shrinkage, tol=0).fit(vectors, prior)
    assert (np.diff(prca.objective_) < 1e-9).all()
    assert prca.objective_[-1] < prca.objective_[0]
    epsilon = shrinkage * photos * vectors.var(axis=0).mean()
    assert prca.objective_[-1] == pytest.approx(
        (prca.memberships_ * distances(vectors, prca)).sum()
        + epsilon * np.trace(prca.metric_)
        - np.linalg.slogdet(prca.metric_).logabsdet
        + gamma / 2 * np.square(prca.memberships_ - prior).sum()
    )


def test_hard_fixed_memberships_give_rca():
    vectors, prior = soft_groups()
    labels = prior.argmax(axis=1)
    residuals = np.vstack([vectors[labels == k] - vectors[labels == k].mean(0) for k in range(5)])
    with_an_empty_chunklet = np.eye(6)[labels]
    prca = PRCA(np.inf, shrinkage=0, weighted=False).fit(vectors, with_an_empty_chunklet)
    assert prca.metric_ == pytest.approx(np.linalg.inv(residuals.T @ residuals))
    whitened = prca.transform(residuals)
    assert whitened.T @ whitened == pytest.approx(np.eye(6))


def test_the_weighting_drops_directions_of_pure_noise_which_whitening_inflates():
    rng = np.random.default_rng(0)
    labels = np.arange(400) % 2
    vectors = np.column_stack([6 * labels + rng.normal(size=400), rng.normal(0, 0.01, 400)])

    def stretch(weighted):
        prca = PRCA(np.inf, shrinkage=0, weighted=weighted).fit(vectors, np.eye(2)[labels])
        return np.linalg.norm(prca.transform(np.diag([1, 0.01])), axis=1) * np.sqrt(400)

    assert stretch(False) == pytest.approx([1, 1], abs=0.1)
    assert stretch(True) == pytest.approx([np.sqrt(9 / 10), 0], abs=0.1)


@pytest.mark.parametrize("photos", [1, 3])
def test_identical_photos_give_a_finite_metric(photos):
    prca = PRCA().fit(np.ones((photos, 4)), np.full((photos, 2), 0.5))
    assert np.isfinite(prca.transform(np.eye(4))).all()


def test_too_few_photos_without_shrinkage_are_refused():
    with pytest.raises(PhototaggerError, match="shrinkage"):
        PRCA(shrinkage=0).fit(*soft_groups(12, 40))


def test_it_behaves_as_an_estimator_and_leaves_its_input_alone():
    vectors, prior = soft_groups()
    vectors.flags.writeable = prior.flags.writeable = False
    prca = PRCA(gamma=2).fit(vectors, prior)
    projected = clone(prca).fit_transform(np.asfortranarray(vectors), prior.astype(np.float32))
    assert np.abs(projected) == pytest.approx(np.abs(prca.transform(vectors)), abs=1e-4)
    with pytest.raises(PhototaggerError, match="6 columns"):
        prca.transform(vectors[:, :5])


def test_a_cancelled_fit_leaves_nothing():
    def cancel_later(_, done, total):
        if done:
            raise Cancelled

    prca = PRCA()
    with pytest.raises(Cancelled):
        prca.fit(*soft_groups(), cancel_later)
    with pytest.raises(NotFittedError):
        prca.transform(np.eye(6))


@pytest.mark.parametrize(
    ("settings", "vectors", "memberships", "message"),
    [
        ({}, [[0], [np.inf]], [[1], [1]], "infinity"),
        ({}, [[], []], [[1], [1]], "one column"),
        ({}, [[0], [1]], [[1]], "the same photos"),
        ({}, [[0], [1]], [[1], [0.5]], "sum to 1"),
        ({}, [[0], [1]], [[2, -1], [0, 1]], "probabilities"),
        ({"gamma": 0}, [[0]], [[1]], "gamma"),
        ({"shrinkage": -1}, [[0]], [[1]], "shrinkage"),
        ({"max_iter": 0}, [[0]], [[1]], "max_iter"),
    ],
)
def test_bad_input_is_refused(settings, vectors, memberships, message):
    with pytest.raises(ValueError, match=message):
        PRCA(**settings).fit(vectors, memberships)


def test_it_works_in_a_pipeline_with_ordinary_labels():
    rng, labels = np.random.default_rng(0), np.array(["cat", "dog", "owl"] * 60)
    vectors = rng.normal(size=(180, 6)) * [0.1, 0.1, 0.1, 5, 5, 5]
    vectors[:, :3] += labels[:, None] == np.unique(labels)
    learned = make_pipeline(PRCA(shrinkage=0.01), KNeighborsClassifier())
    assert cross_val_score(KNeighborsClassifier(), vectors, labels).mean() < 0.6
    assert cross_val_score(learned, vectors, labels).mean() > 0.95
    one_hot = labels[:, None] == np.unique(labels)
    assert np.array_equal(
        PRCA().fit(vectors, labels.tolist()).metric_, PRCA().fit(vectors, one_hot).metric_
    )


def test_blocks_of_photos_give_the_metric_of_all_at_once(monkeypatch):
    whole = PRCA().fit(*soft_groups())
    monkeypatch.setattr("phototagger.algorithms.prca._BLOCK", 20)
    in_blocks = PRCA().fit(*soft_groups())
    assert in_blocks.metric_ == pytest.approx(whole.metric_)
    assert in_blocks.objective_ == pytest.approx(whole.objective_)

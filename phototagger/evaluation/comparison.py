"""The experiment of Wu et al. 2009, section 7, with phototagger's default method beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phototagger.algorithms.metric import learn_metric
from phototagger.core.arrays import Matrix, small_matrices
from phototagger.core.errors import PhototaggerError
from phototagger.core.progress import Progress, timed
from phototagger.evaluation import scores
from phototagger.evaluation.baselines import BASELINES, side_information
from phototagger.evaluation.cold_start import cold_starts
from phototagger.evaluation.headings import by_heading
from phototagger.evaluation.results import Evaluation, Example, Scores
from phototagger.evaluation.sets import Sets
from phototagger.snapshot.index import Index
from phototagger.snapshot.space import stable_sample
from phototagger.suggesting.names import MOST_NAMES
from phototagger.suggesting.suggester import Suggester
from phototagger.suggesting.training.calibration import fitted_weights, held_out_cases
from phototagger.suggesting.training.fitting import prepare, unseen_by_metric, voters_under

DEFAULT = "default"
METHODS = ("Euclidean", *BASELINES, "pRCA-paper", "pRCA", DEFAULT)
"""All but the last use the paper's vote. "pRCA-paper" is the paper's literal metric."""

_VOTERS = (10, 20, 30, 40, 50)
_EXAMPLES = 12


class _Trained(NamedTuple):
    method: str
    suggester: Suggester
    seconds: float


def compare(
    index: Index, sets: Sets, methods: Sequence[str] | None, progress: Progress
) -> Evaluation:
    known = {method.lower(): method for method in METHODS}
    if unknown := [method for method in methods or () if method.lower() not in known]:
        raise PhototaggerError(f"There is no method {unknown[0]}; use {', '.join(METHODS)}.")
    chosen = {known[method.lower()] for method in methods or METHODS}
    photos, truth = [*sets.test], [*sets.test.values()]
    shown = stable_sample(np.arange(len(photos)), _EXAMPLES).tolist()
    results, calibration, cold_start, firsts = [], None, [], {}
    for method, suggester, seconds in _trained(index, sets, chosen, progress):
        with small_matrices():
            offers = _offers(suggester, sets, f"Testing {method}", progress)
            by_voters = {}
            for k in _VOTERS:
                stage = f"Testing {method}, k = {k}"
                fewer = _offers(replace(suggester, k=k), sets, stage, progress)
                by_voters[k] = scores.precision_and_recall(fewer, truth, 1)[0]
            if method == DEFAULT:
                calibration = scores.calibration(offers, truth)
                plain = replace(suggester.voters.space.projection, transform=None)
                cold_start = cold_starts(
                    voters_under(index, suggester.voters.catalog, plain), sets, progress
                )
        curve = [scores.precision_and_recall(offers, truth, length) for length in range(1, 11)]
        precision, recall = map(list, zip(*curve, strict=True))
        results.append(
            Scores(method, precision, recall, scores.f1_at_5(offers, truth), by_voters, seconds)
        )
        firsts[method] = {at: [*offers[at]][:5] for at in shown}

    text, library = sets.blank.vocabulary.offered_names.__getitem__, sets.blank.photos
    examples = [
        Example(
            library.path(photos[at]),
            index.store.thumbnails.path(library.thumbnails[photos[at]]),
            sorted(map(text, truth[at])),
            {method: [*map(text, tags[at])] for method, tags in firsts.items()},
        )
        for at in shown
    ]
    name = sets.blank.descriptor.name
    sizes = len(sets.training), len(sets.database), len(sets.test)
    headings = by_heading(index, sets, progress) if sets.is_own and DEFAULT in chosen else []
    return Evaluation(name, *sizes, results, calibration, cold_start, examples, sets.days, headings)


def _trained(index: Index, sets: Sets, chosen: set[str], progress: Progress) -> Iterator[_Trained]:
    """Train each chosen method. Its time includes finding its side information or chunklets."""
    training, voting = (
        prepare(index, sets.knowing(sets.training), progress),
        sets.knowing(sets.database),
    )
    seconds: dict[str, float] = {}

    def by_paper_vote(method: str, transform: Matrix | None, spent: float) -> _Trained:
        voters = voters_under(index, voting, replace(training.projection, transform=transform))
        return _Trained(method, Suggester(voters, None, paper=True), spent)

    if "Euclidean" in chosen:
        yield by_paper_vote("Euclidean", None, 0)
    if baselines := [method for method in BASELINES if method in chosen]:
        with timed(seconds, "clusters"):
            clusters = side_information(training.vectors, training.tags)
        for method in baselines:
            with timed(seconds, method):
                transform = BASELINES[method](training.vectors, clusters, progress)
            yield by_paper_vote(method, transform, seconds["clusters"] + seconds[method])
    if "pRCA-paper" in chosen:
        metric = learn_metric(
            training.vectors, training.tags, training.words, paper=True, progress=progress
        )
        yield by_paper_vote(
            "pRCA-paper", metric.transform, metric.seconds["lce"] + metric.seconds["prca"]
        )
    if chosen.isdisjoint({"pRCA", DEFAULT}):
        return
    with timed(seconds, DEFAULT):
        metric = learn_metric(training.vectors, training.tags, training.words, progress=progress)
    learned = by_paper_vote("pRCA", metric.transform, seconds[DEFAULT])
    if "pRCA" in chosen:
        yield learned
    if DEFAULT in chosen:
        voters = learned.suggester.voters
        if names := index.names(voting):
            names.read(voting.commonest_names(MOST_NAMES), progress)
        with timed(seconds, DEFAULT):
            weights = fitted_weights(
                held_out_cases(voters, unseen_by_metric(voters, training.photos, metric), progress)
            )
        yield _Trained(DEFAULT, Suggester(voters, weights), seconds[DEFAULT])


def _offers(suggester: Suggester, sets: Sets, stage: str, progress: Progress) -> scores.Offers:
    """Return what is offered, less the tags that only test photos have or that cannot be tested."""
    offers = []
    for done, (photo, true) in enumerate(sets.test.items()):
        progress(stage, done, len(sets.test))
        offered, known = suggester.score(photo).offered, suggester.voters.examples
        offers.append({t: offered[t] for t in offered if known[t] and sets.settles(true, t)})
    return offers

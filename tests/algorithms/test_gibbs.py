from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import gammaln

from phototagger.algorithms.lce import gibbs


def start(tables, n_topics, betas, rng):
    vocabularies = [
        gibbs.scatter_tokens(csr_array(table), n_topics, beta, rng)
        for table, beta in zip(tables, betas, strict=True)
    ]
    return vocabularies, gibbs.count_mixtures(vocabularies, len(tables[0]), n_topics)


def tallies(vocabularies, n_photos):
    n_topics = len(vocabularies[0].totals)
    by_photo = np.zeros((n_photos, n_topics))
    by_terms = [np.zeros((len(tokens.starts) - 1, n_topics)) for tokens in vocabularies]
    for tokens, by_term in zip(vocabularies, by_terms, strict=True):
        gibbs.tally(tokens, by_photo, by_term)
    return by_photo, by_terms


def test_states_are_visited_as_often_as_the_posterior_says():
    rng, alpha = np.random.default_rng(0), 0.4
    (tags, words), mixtures = start([[[2, 0], [0, 1]], [[1, 0, 0], [1, 0, 0]]], 2, [0.2, 0.7], rng)

    def joint(state):
        assigned = np.split(np.array(state, np.uint32), [3])
        both = [tags._replace(topics=assigned[0]), words._replace(topics=assigned[1])]
        by_photo, by_terms = tallies(both, 2)
        log = gammaln(by_photo + alpha).sum()
        for tokens, counts in zip(both, by_terms, strict=True):
            smoothed = counts + tokens.beta
            log += gammaln(smoothed).sum() - gammaln(smoothed.sum(axis=0)).sum()
        return np.exp(log)

    visits = Counter()
    for _ in range(30_000):
        for tokens in tags, words:
            gibbs.sweep(tokens, mixtures, alpha, rng.random(len(tokens.topics)))
        visits[*tags.topics, *words.topics] += 1

    states = list(product(range(2), repeat=5))
    posterior = np.array([joint(state) for state in states])
    seen = np.array([visits[state] for state in states]) / visits.total()
    assert np.abs(seen - posterior / posterior.sum()).sum() / 2 < 0.025


@pytest.mark.parametrize("n_topics", [1, 3, 40])
@pytest.mark.parametrize("chance", [None, 0.0, np.nextafter(1, 0)])
def test_the_running_counts_stay_true(n_topics, chance):
    rng = np.random.default_rng(1)
    tables = [rng.poisson(0.3, (30, 5)), rng.poisson(0.5, (30, 20))]
    vocabularies, mixtures = start(tables, n_topics, [0.1, 0.1], rng)
    for tokens in vocabularies * 5:
        size = len(tokens.topics)
        chances = rng.random(size) if chance is None else np.full(size, chance)
        gibbs.sweep(tokens, mixtures, 0.3, chances)

    by_photo, by_terms = tallies(vocabularies, 30)
    for tokens, by_term, table in zip(vocabularies, by_terms, tables, strict=True):
        assert (tokens.totals == by_term.sum(axis=0)).all()
        assert (by_term.sum(axis=1) == table.sum(axis=0)).all()
    for counts, first, last in zip(by_photo, mixtures.starts, mixtures.ends, strict=True):
        kept = sorted(zip(mixtures.topics[first:last], mixtures.counts[first:last], strict=True))
        assert kept == [(topic, counts[topic]) for topic in np.flatnonzero(counts)]

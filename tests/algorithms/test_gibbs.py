from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import gammaln
from scipy.stats import kstest

from phototagger.algorithms.lce import chain, gibbs


@pytest.fixture
def threads():
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.fixture
def start(monkeypatch):
    def start(tables, betas, n_topics, alpha, groups, cores=1, seed=0):
        monkeypatch.setattr(chain, "group_count", lambda _: groups)
        monkeypatch.setattr("phototagger.core.workers.threads.CORES", cores)
        rng = np.random.default_rng(seed)
        return chain.Chain([*map(csr_array, tables)], betas, n_topics, alpha, rng)

    return start


def topics_of(sampler):
    return sampler.mixtures.topics[sampler.tokens.slots]


def counted(sampler, topics):
    """Return the n_dk and the n_wk that follow from a topic for each token."""
    terms = np.repeat(sampler.tokens.terms, np.diff(sampler.tokens.starts).astype(int))
    by_term = np.zeros(sampler.terms.counts.shape)
    by_photo = np.zeros((len(sampler.mixtures.ends), by_term.shape[1]))
    np.add.at(by_photo, (sampler.tokens.photos, topics), 1)
    np.add.at(by_term, (terms, topics), 1)
    return by_photo, by_term


def log_joint(sampler, topics, alpha):
    by_photo, by_term = counted(sampler, topics)
    log = gammaln(by_photo + alpha).sum()
    for vocabulary in np.unique(sampler.terms.vocabularies):
        own = sampler.terms.vocabularies == vocabulary
        smoothed = by_term[own] + sampler.terms.betas[own, None]
        log += gammaln(smoothed).sum() - gammaln(smoothed.sum(axis=0)).sum()
    return log


@pytest.mark.parametrize(
    ("tables", "n_topics", "groups"),
    [
        ([[[2, 0], [0, 1]], [[1, 0, 0], [1, 0, 0]]], 2, 1),
        ([[[3, 0]], [[0, 1]]], 3, 1),
        # Cells that are sampled at once hold different vocabularies, and so share no n_k.
        ([[[2, 0, 0], [1, 0, 0]], [[1, 0], [1, 0]]], 2, 2),
    ],
)
def test_states_are_visited_as_often_as_the_posterior_says(
    start, threads, tables, n_topics, groups
):
    sampler, visits = start(tables, [0.2, 0.7], n_topics, 0.4, groups), Counter()
    for _ in range(15_000):
        sampler.sweep(threads)
        visits[*topics_of(sampler).tolist()] += 1

    states = list(product(range(n_topics), repeat=len(sampler.tokens.slots)))
    posterior = np.exp([log_joint(sampler, np.array(state), 0.4) for state in states])
    seen = np.array([visits[state] for state in states]) / visits.total()
    assert np.abs(seen - posterior / posterior.sum()).sum() / 2 < 0.035


def mixed_photos():
    rng = np.random.default_rng(1)
    shares = rng.dirichlet(np.full(12, 0.1), 400)
    tags, words = (shares @ rng.dirichlet(np.full(size, 0.05), 12) for size in (40, 200))
    return [4 * rng.multinomial(3, tags), rng.multinomial(30, words)]


def test_a_partitioned_chain_fits_as_well_as_the_exact_one(start, threads):
    def climb(groups, seed):
        sampler = start(mixed_photos(), [0.01, 0.1], 20, 0.05, groups, seed=seed)
        first = log_joint(sampler, topics_of(sampler), 0.05)
        for _ in range(30):
            sampler.sweep(threads)
        return log_joint(sampler, topics_of(sampler), 0.05) - first

    exact, partitioned = (np.mean([climb(groups, seed) for seed in range(3)]) for groups in (1, 8))
    assert partitioned == pytest.approx(exact, rel=0.015)


def test_the_cores_do_not_change_the_result(start, threads):
    def result(cores):
        sampler = start(mixed_photos(), [0.01, 0.1], 20, 0.05, 8, cores)
        for _ in range(5):
            sampler.sweep(threads)
        return topics_of(sampler).tolist()

    assert result(1) == result(3) == result(16)


@pytest.mark.parametrize("n_topics", [1, 3, 40])
@pytest.mark.parametrize("groups", [1, 4, 16])
def test_the_running_counts_stay_true(start, threads, n_topics, groups):
    rng = np.random.default_rng(1)
    tables = [3 * rng.poisson(0.3, (30, 5)), rng.poisson(0.5, (30, 20))]
    sampler, tallied = start(tables, [0.1, 0.1], n_topics, 0.3, groups, 4), np.zeros((30, n_topics))
    for sums in None, None, None, tallied:
        sampler.sweep(threads, sums)

    by_photo, by_term = counted(sampler, topics_of(sampler))
    assert (by_photo == tallied).all()
    assert (by_term == sampler.terms.counts).all()
    assert (sampler.totals == [by_term[:5].sum(axis=0), by_term[5:].sum(axis=0)]).all()
    assert (by_term.sum(axis=1) == np.hstack(tables).sum(axis=0)).all()
    assert (by_photo.sum(axis=1) == np.hstack(tables).sum(axis=1)).all()
    starts, ends, *_ = sampler.mixtures
    assert (ends - starts[:-1] == (by_photo > 0).sum(axis=1)).all()


def test_a_search_by_strides_finds_what_a_plain_one_does_and_stays_in_range():
    q = np.append(np.random.default_rng(0).random(40), np.zeros(8))
    sums, draws = q.reshape(3, 16).sum(axis=1), np.linspace(0, q.sum() + 1, 500)
    found = [gibbs.find(q, sums, 40, draw) for draw in draws]
    assert found == q.cumsum().searchsorted(draws, "right").clip(max=39).tolist()


def test_successive_counters_give_independent_uniform_numbers():
    numbers = np.array([gibbs.uniform(counter) for counter in np.arange(5000, dtype=np.uint64)])
    assert kstest(numbers, "uniform").pvalue > 0.01
    assert abs(np.corrcoef(numbers[1:], numbers[:-1])[0, 1]) < 0.04


def test_few_tokens_are_sampled_exactly_and_many_in_sixteen_groups():
    counts = [chain.group_count(tokens) for tokens in (0, 19_999, 20_000, 535_188, 2**31)]
    assert counts == [1, 1, 2, 8, 16]

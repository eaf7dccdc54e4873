"""Each heavy part beside its peer, on made-up data of the first paper's sizes or less."""

import os
from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array

from phototagger.algorithms.lce import LCE
from phototagger.algorithms.prca import PRCA
from phototagger.bench.measuring import Measurement, milliseconds, peer, percentile
from phototagger.core.arrays import Ints, Matrix, Vector, unit_rows
from phototagger.snapshot.index import Index

PAPER_PHOTOS = 205_442
_TRAINING_SHARE, _CHUNKLETS = 16_588 / PAPER_PHOTOS, 500


def nearest(index: Index) -> Iterator[Measurement]:
    """Both scan a byte a value, on all cores."""
    space = index.space(learned=False)
    exact = space.projection.place(index.vectors(index.catalog()).read(space.ids))
    queries = exact[:: len(exact) // 31]
    truth = np.argpartition(-queries @ exact.T, 1000)[:, :1000]

    def measure(search: Callable[[Vector], Ints]) -> tuple[float, str]:
        found = map(np.isin, space.ids[truth], map(search, queries))
        return percentile(search, queries, 50), f"recall {np.mean([*found]):.3f}"

    ours, recall = measure(lambda query: space.nearest(query, 1000, space.ids)[0])
    name, theirs = "faiss's 8-bit scalar quantizer", None
    if faiss := peer("faiss"):
        shards = faiss.IndexShards(size := exact.shape[1], True)
        for _ in range(os.cpu_count() or 1):
            shards.add_shard(faiss.index_factory(size, "SQ8", faiss.METRIC_INNER_PRODUCT))
        shards.train(exact)
        shards.add(exact)
        theirs, its = measure(lambda query: space.ids[shards.search(query[None], 1000)[1][0]])
        name += f", {its}"
    yield Measurement(f"Nearest 1,000, {recall}", ours, "ms", name, theirs)


def lce(photos: int) -> Iterator[Measurement]:
    """Both sample the same tokens on one core. The peer runs until it fits them as well."""
    rng, count = np.random.default_rng(0), max(round(photos * _TRAINING_SHARE), 50)
    chunklets = min(_CHUNKLETS, count // 10)
    topics = rng.dirichlet(np.full(3000, 0.01), chunklets)
    mixed = topics[rng.integers(chunklets, size=(count, 3))].mean(axis=1)
    tokens = csr_array(rng.multinomial(100, mixed / mixed.sum(axis=1, keepdims=True)))
    model = LCE(chunklets, tag_beta=0.1, word_beta=0.1, tag_share=0, random_state=0)
    LCE(2, n_sweeps=2).fit(tokens[:5], tokens[:5])
    ours, theirs = milliseconds(lambda: model.fit(csr_array((count, 1), dtype=int), tokens)), None
    name = "tomotopy's LDA"
    if tomotopy := peer("tomotopy"):
        lda = tomotopy.LDAModel(k=chunklets, alpha=model.alpha, eta=0.1, seed=0)
        lda.optim_interval = 0
        for start, end in zip(tokens.indptr[:-1], tokens.indptr[1:], strict=True):
            lda.add_doc([*map(str, np.repeat(tokens.indices[start:end], tokens.data[start:end]))])
        reached, theirs = _likelihood(tokens, model.memberships_, model.word_distributions_), 0.0
        words, topic_ids = np.zeros((chunklets, tokens.shape[1])), range(chunklets)
        for _ in range(40):
            theirs += milliseconds(lambda: lda.train(5, workers=1))
            words[:, [*map(int, lda.used_vocabs)]] = [*map(lda.get_topic_word_dist, topic_ids)]
            mixtures = np.array([document.get_topic_dist() for document in lda.docs])
            if _likelihood(tokens, mixtures, words) >= reached:
                break
        else:
            name += ", stopped short of our fit"
    work = f"LCE, {count:,} photos, {chunklets} chunklets"
    yield Measurement(work, ours, "ms", name, theirs)


def prca(photos: int) -> Iterator[Measurement]:
    rng, count = np.random.default_rng(0), max(round(photos * _TRAINING_SHARE), 50)
    points = unit_rows(rng.normal(size=(count, 297)))
    shares = rng.dirichlet(np.full(_CHUNKLETS, 0.01), count)

    def fit(most_rounds: int) -> tuple[float, int]:
        model = PRCA(max_iter=most_rounds, tol=0)
        return min(milliseconds(lambda: model.fit(points, shares)) for _ in range(3)), model.n_iter_

    def products(_: int) -> None:
        centres = shares.T @ points
        points @ (centres @ (centres.T @ centres)).T

    time, rounds = np.subtract(fit(7), fit(2))
    work, theirs = f"One pRCA iteration, {count:,} × 297", percentile(products, range(8), 0)
    yield Measurement(work, time / rounds, "ms", "its matrix products", theirs)


def _likelihood(tokens: csr_array, mixtures: Matrix, words: Matrix) -> float:
    """Return the mean log-probability of the first photos' tokens."""
    counts = tokens[:2000].toarray()
    return float((counts * np.log(mixtures[:2000] @ words + 1e-30)).sum() / counts.sum())

"""Each heavy part beside its peer, on made-up data of the first paper's sizes or less."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, pairwise
from types import ModuleType
from warnings import catch_warnings

import numpy as np
from scipy.sparse import csr_array

from phototagger.algorithms.lce import LCE
from phototagger.algorithms.prca import PRCA
from phototagger.bench.measuring import Measurement, milliseconds, peer, percentile
from phototagger.core.arrays import Ints, Matrix, Vector, unit_rows
from phototagger.core.workers.threads import CORES
from phototagger.snapshot.index import Index

PAPER_PHOTOS = 205_442
_JUDGED, _STEP = 2000, 10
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
        for _ in range(CORES):
            shards.add_shard(faiss.index_factory(size, "SQ8", faiss.METRIC_INNER_PRODUCT))
        shards.train(exact)
        shards.add(exact)
        theirs, its = measure(lambda query: space.ids[shards.search(query[None], 1000)[1][0]])
        name += f", {its}"
    yield Measurement(f"Nearest 1,000, {recall}", ours, "ms", name, theirs)


def lce(photos: int) -> Iterator[Measurement]:
    rng, count = np.random.default_rng(0), max(round(photos * _TRAINING_SHARE), 50)
    chunklets = min(_CHUNKLETS, count // 10)
    topics = rng.dirichlet(np.full(3000, 0.01), chunklets)
    mixed = topics[rng.integers(chunklets, size=(count, 3))].mean(axis=1)
    tokens = csr_array(rng.multinomial(100, mixed / mixed.sum(axis=1, keepdims=True)))
    yield lce_beside_tomotopy(tokens, chunklets)


def lce_beside_tomotopy(tokens: csr_array, chunklets: int) -> Measurement:
    """Both sample these photos × terms on all cores. The peer stops once it fits them as well."""
    model, count = LCE(chunklets, tag_share=0, random_state=0), tokens.shape[0]
    LCE(2, n_sweeps=2).fit(tokens[:5], tokens[:5])  # So that compiling is not timed.
    ours = milliseconds(lambda: model.fit(csr_array((count, 1), dtype=int), tokens))
    reached = _likelihood(tokens, model.memberships_, model.word_distributions_)
    work = f"LCE, {count:,} photos, {chunklets} chunklets, log-likelihood {reached:.3f}"
    if not (tomotopy := peer("tomotopy")):
        return Measurement(work, ours, "ms", "tomotopy's LDA")
    theirs, name = min(
        _tomotopy(tomotopy, scheme, tokens, model, reached)
        for scheme in ("COPY_MERGE", "PARTITION")
    )
    return Measurement(work, ours, "ms", name, theirs)


def _tomotopy(
    tomotopy: ModuleType, scheme: str, tokens: csr_array, like: LCE, likelihood: float
) -> tuple[float, str]:
    """Return how long it takes to reach a likelihood, and a name for that run.

    Its last sweep may reach it, or the mean over the second half of its sweeps, as LCE's does.
    It gets no more sweeps than LCE: a chain that has settled a little lower would never arrive.
    """
    lda = tomotopy.LDAModel(k=like.n_chunklets, alpha=like.alpha, eta=like.word_beta, seed=0)
    lda.optim_interval = 0
    for start, end in pairwise(tokens.indptr):
        lda.add_doc([*map(str, np.repeat(tokens.indices[start:end], tokens.data[start:end]))])
    train = partial(lda.train, _STEP, workers=CORES, parallel=tomotopy.ParallelScheme[scheme])
    spent, samples = 0.0, []
    while lda.global_step < like.n_sweeps:
        with catch_warnings(action="ignore"):  # That its result depends on the cores.
            spent += milliseconds(train)
        words = np.zeros((lda.k, tokens.shape[1]), np.float32)
        words[:, [*map(int, lda.used_vocabs)]] = [*map(lda.get_topic_word_dist, range(lda.k))]
        mixtures = [document.get_topic_dist() for document in islice(lda.docs, _JUDGED)]
        samples.append((np.array(mixtures), words))
        means = (np.mean(each, axis=0) for each in zip(*samples[len(samples) // 2 :], strict=True))
        if (best := max(_likelihood(tokens, *fit) for fit in (samples[-1], means))) >= likelihood:
            break
    sweeps = lda.global_step
    return spent, f"tomotopy's LDA, {scheme.lower()}, {sweeps} sweeps, log-likelihood {best:.3f}"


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
    counts = tokens[:_JUDGED].toarray()
    return float((counts * np.log(mixtures[:_JUDGED] @ words + 1e-30)).sum() / counts.sum())

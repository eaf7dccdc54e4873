"""Time LCE beside tomotopy on a tagged library's own tokens, for the same number of sweeps.

python scripts/compare_lce.py LIBRARY
"""

import os
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, hstack

from phototagger import LCE
from phototagger.algorithms.metric import chunklet_count
from phototagger.bench.measuring import milliseconds
from phototagger.core.arrays import small_matrices
from phototagger.core.progress import quiet
from phototagger.snapshot.index import Index
from phototagger.store.folder import Store
from phototagger.suggesting.training.fitting import prepare


def main(folder: str) -> None:
    with Store(Path(folder)).sandbox() as store:
        training = prepare(index := Index(store), index.catalog(), quiet)
    tokens = csr_array(hstack([training.tags, training.words]))
    lce = LCE(chunklet_count(len(training.photos)), tag_share=0, random_state=0)
    LCE(2, n_sweeps=2).fit(training.tags[:5], training.words[:5])  # So that compiling is not timed.
    with small_matrices():
        ours = milliseconds(lambda: lce.fit(training.tags, training.words))
    print(f"LCE, {tokens.sum():,} tokens, one core: {ours:,.0f} ms")
    for cores in 1, os.cpu_count():
        lda = import_module("tomotopy").LDAModel(
            k=lce.n_chunklets, alpha=lce.alpha, eta=lce.word_beta
        )
        lda.optim_interval = 0
        for start, end in zip(tokens.indptr[:-1], tokens.indptr[1:], strict=True):
            lda.add_doc([*map(str, np.repeat(tokens.indices[start:end], tokens.data[start:end]))])
        theirs = milliseconds(partial(lda.train, lce.n_sweeps, workers=cores))
        print(f"tomotopy, cores {cores}: {theirs:,.0f} ms, {theirs / ours:.2f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Time LCE beside tomotopy on a tagged library's own tokens, to the same likelihood.

python scripts/compare_lce.py LIBRARY
"""

import sys
from pathlib import Path

from scipy.sparse import csr_array, hstack

from phototagger.algorithms.metric import chunklet_count
from phototagger.bench.parts import lce_beside_tomotopy
from phototagger.core.progress import quiet
from phototagger.snapshot.index import Index
from phototagger.store.folder import Store
from phototagger.suggesting.training.fitting import prepare


def main(folder: str) -> None:
    with Store(Path(folder)).sandbox() as store:
        training = prepare(index := Index(store), index.catalog(), quiet)
    tokens = csr_array(hstack([training.tags, training.words]))
    found = lce_beside_tomotopy(tokens, chunklet_count(len(training.photos)))
    print(f"{found.work}, {tokens.sum():,} tokens: {found.value:,.0f} ms")
    if not (theirs := found.peer_value):
        sys.exit('tomotopy is missing: pip install ".[peers]"')
    print(f"{found.peer}: {theirs:,.0f} ms, {theirs / found.value:.2f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])

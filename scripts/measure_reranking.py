"""Measure neighbours with and without re-ranking, on a library whose photos have known themes.

python scripts/measure_reranking.py LIBRARY LABELS

LABELS is a table of paths, each with one theme.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from phototagger import Library
from phototagger.core.arrays import small_matrices
from phototagger.media.tables import read_table

DEPTH = 200


@small_matrices()
def main(folder: str, labels: str) -> None:
    with Library.open(folder) as library:
        themes = {library.photo(row.photo).id: row.tags[0] for row in read_table(Path(labels))}
        sizes = Counter(themes.values())
        for preset in None, *Library.rerankers():
            at_10, average = [], []
            for photo, theme in themes.items():
                found = library.neighbours(photo, top=DEPTH, rerank=bool(preset), preset=preset)
                hits = np.array([themes.get(each.id) == theme for each in found.neighbours])
                precisions = np.cumsum(hits) / np.arange(1, len(hits) + 1)
                at_10.append(hits[:10].mean())
                average.append(precisions[hits].sum() / min(sizes[theme] - 1, DEPTH))
            way = preset or "plain"
            print(f"{way}: P@10 {np.mean(at_10):.4f}, MAP@{DEPTH} {np.mean(average):.4f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

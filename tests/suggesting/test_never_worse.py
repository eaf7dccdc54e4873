"""On real photos, training must not make the held-out ones worse off.

The other sets take longer: name them in SETS, and another descriptor in DESCRIPTOR.
"""

import os
import random

import numpy as np
import pytest

from phototagger import Library
from phototagger.algorithms import metric
from tests.suggesting.test_neighbours import agreement

SETS = os.environ.get("SETS", "owner-b").split()


def figures(library, photos, truth):
    """Return, for each photo: its neighbours' agreement, P@1 and P@5."""
    hits = np.zeros((len(photos), 5))
    for row, result in zip(hits, library.suggest(*photos, top=5), strict=True):
        right = [each.tag.casefold() in truth[result.path] for each in result.suggestions]
        row[: len(right)] = right
    return np.array([agreement(library, photos, truth), hits[:, 0], hits.mean(axis=1)])


def losses(library, folder, preset=None):
    """Return by how many standard errors training lowered each figure."""
    rows = (line.split("\t") for line in (folder / "tags.tsv").read_text("utf-8").splitlines())
    truth = {
        (folder / name).resolve(): set(filter(None, tags.casefold().split(";")))
        for name, tags in rows
    }
    photos = sorted(photo for photo in truth if truth[photo])
    held_out = random.Random(0).sample(photos, min(len(photos) // 3, 300))
    table = library.folder / "given.tsv"
    given = (f"{p}\t{';'.join(sorted(truth[p]))}\n" for p in photos if p not in held_out)
    table.write_text("".join(given), "utf-8")
    descriptor = os.environ.get("DESCRIPTOR", "classic")
    library.import_photos(folder / "images", tags=table, descriptor=descriptor)
    before = figures(library, held_out, truth)
    library.train(preset=preset)
    lost = before - figures(library, held_out, truth)
    print(folder.name, "before", before.mean(axis=1), "after", (before - lost).mean(axis=1))
    return lost.mean(axis=1) / (lost.std(axis=1) / len(held_out) ** 0.5 + 1e-9)


@pytest.mark.parametrize("name", SETS)
@pytest.mark.slow
def test_training_does_no_harm(shared_data, tmp_path, name):
    with Library.open(tmp_path) as library:
        assert losses(library, shared_data / name).max() < 2


@pytest.mark.usefixtures("inline_workers")
@pytest.mark.slow
def test_the_harm_of_a_poor_metric_would_show(shared_data, tmp_path, monkeypatch):
    def by_two_values(vectors, *_):
        weights = np.where(np.arange(vectors.shape[1]) < 2, 1, 1e-3)
        return metric._Blend(np.diag(weights).astype(np.float32), 1.0)

    monkeypatch.setattr(metric, "_whitening", by_two_values)
    with Library.open(tmp_path) as library:
        assert losses(library, shared_data / "owner-b", "paper").max() > 2

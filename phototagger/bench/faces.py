"""A large library with faces that no model found, and how it answers with them and without."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from phototagger.bench import synthetic
from phototagger.bench.measuring import Measurement, milliseconds, peak_memory, percentile
from phototagger.core.arrays import small_matrices
from phototagger.core.progress import Progress
from phototagger.core.records.found_faces import FACE_SIZE, FoundFace
from phototagger.core.tags import Origin, State
from phototagger.library import Library
from phototagger.snapshot.index import Index
from phototagger.store.folder import Store
from phototagger.store.tables.settings import save_settings

_FACES_A_PHOTO = 300_000 / 205_442
_PEOPLE, _NAMED, _STRANGERS, _TAGGED = 2000, 300, 0.3, 0.3
_BETWEEN, _WITHIN = 0.047, 0.027  # Two people then lie 0.85 apart, and one's faces 0.43.
_A_BATCH, _CLICKS = 5000, 100


def build(home: Path, count: int, progress: Progress) -> Path:
    """A few people are in very many photos, and three faces in ten are a stranger's."""
    folder, done = synthetic.build(home, count, progress, own_thumbnails=True), home / "faces-done"
    if done.exists():
        return folder
    store, rng = Store(folder), np.random.default_rng(0)
    thumbnails = [*Index(store).catalog().photos.thumbnails.items()]
    people = rng.normal(0, _BETWEEN, (_PEOPLE, FACE_SIZE))
    fame = np.cumsum(1 / np.arange(2, _PEOPLE + 2))
    for start in range(0, count, _A_BATCH):
        progress("Adding faces", start, count)
        found: dict[str, list[FoundFace]] = {}
        named = []
        for photo, digest in thumbnails[start : start + _A_BATCH]:
            found[digest], is_tagged = [], rng.random() < _TAGGED
            cast = fame.searchsorted(fame[-1] * rng.random(rng.poisson(_FACES_A_PHOTO)))
            for at, who in enumerate(cast.tolist()):
                is_stranger = rng.random() < _STRANGERS or who in cast[:at]
                centre = rng.normal(0, _BETWEEN, FACE_SIZE) if is_stranger else people[who]
                box = at / len(cast), 0.3, (at + 0.8) / len(cast), 0.6
                found[digest].append(FoundFace(box, rng.normal(centre, _WITHIN), b""))
                named += [(photo, who)] * (is_tagged and not is_stranger and who < _NAMED)
        store.faces.add(found)
        with store.editing("build", from_files=True) as edit:
            pairs = [(photo, edit.ensure_tag(("People", f"Person {who}"))) for photo, who in named]
            edit.decide(pairs, State.CONFIRMED, Origin.FILE)
            save_settings(edit.db, faces=True)
    store.database.close()
    done.touch()
    return folder


def grouping(folder: Path) -> list[Measurement]:
    """Run this in a fresh process, for its memory to mean anything."""
    with Library.open(folder) as library:
        naming = milliseconds(library.face_status) / 1000
        faces = f"{library.face_status().faces:,} faces"
        return [
            Measurement(f"Loading {faces}, and working out their names", naming, "s"),
            Measurement("Grouping them", milliseconds(library.face_groups) / 1000, "s"),
            Measurement("Peak memory in grouping", peak_memory(), "MB"),
        ]


def answering(folder: Path) -> Iterator[Measurement]:
    with Library.open(folder) as library, small_matrices():
        photos = np.random.default_rng(0).choice(library.photo_ids(), _CLICKS).tolist()

        def click(photo: int) -> None:
            library.suggest(photo, wait=False)
            library.neighbours(photo)

        def decide(photo: int) -> None:
            library.accept("People|Person 0", photo)
            click(photo)
            library.undo()

        times = []
        for is_on in False, True:
            library.configure(faces=is_on)
            click(photos[0])
            times.append((percentile(click, photos, 95), percentile(decide, photos[:9], 50)))
        works = "Suggestions and neighbours, p95", "Tagging a person, a click and an undo, median"
        for work, without, ours in zip(works, *times, strict=True):
            yield Measurement(work, ours, "ms", "With faces off", without)
        people = [f"People|Person {number}" for number in range(0, _NAMED, 30)]
        yield Measurement("A review page of a person, p95", percentile(library.review, people, 95))

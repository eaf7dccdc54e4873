"""Naming faces. Each function is one step to undo, and a name is an ordinary tag on the photo."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from phototagger.algorithms.faces.grouping import halves
from phototagger.core.arrays import Ints
from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import Origin, Pair, State, TagPath
from phototagger.core.wording import counted, shown
from phototagger.media.keywords import PEOPLE
from phototagger.snapshot.index import Index
from phototagger.snapshot.people import People
from phototagger.snapshot.people.names import is_people_heading
from phototagger.store.journal import Edit
from phototagger.store.tables.files import existing_photos
from phototagger.store.tables.marks import Mark, Saying, load_marks, set_marks

_Sayings = Mapping[int, tuple[Saying, int] | None]
"""By the place of a face."""


def name(index: Index, person: str, ids: Iterable[int], strays: Iterable[int]) -> int:
    """Give faces a name in place of any that they had. Return how many were not so named."""
    people = index.require_people()
    faces, path = people.faces.require(ids), _filed(people, person)
    others = np.setdiff1d(people.faces.require(strays), faces)
    caption = f"Name {counted(len(faces), 'face')} “{shown(path)}”"
    if not len(faces):
        caption = f"Mark {counted(len(others), 'face')} as not “{shown(path)}”"
    with index.store.editing("name", caption) as edit:
        if not len(faces) + len(others):
            return 0
        tag = edit.ensure_tag(path)
        sayings: dict[int, tuple[Saying, int]] = dict.fromkeys(faces.tolist(), ("is", tag))
        # A stray that is someone else's keeps that name.
        others = others[np.isin(people.named[others], [0, tag])]
        sayings |= dict.fromkeys(others.tolist(), ("is not", tag))
        photos = _mark(edit, people, sayings) & set(people.faces.photo[faces].tolist())
        _drop_names(edit, people, np.append(faces, others), {(photo, tag) for photo in photos})
        edit.decide([(photo, tag) for photo in photos], State.CONFIRMED, Origin.REVIEW)
    return int(np.count_nonzero(people.named[faces] != tag))


def unname(index: Index, ids: Iterable[int]) -> int:
    """Say that faces are not whose they seemed to be, or no longer ignored."""
    people = index.require_people()
    faces = people.faces.require(ids)
    faces = faces[(people.named[faces] > 0) | people.marks.ignored[faces]]
    with index.store.editing("unname", f"Unname {counted(len(faces), 'face')}") as edit:
        named = zip(faces.tolist(), people.named[faces].tolist(), strict=True)
        _mark(edit, people, {face: ("is not", tag) if tag else None for face, tag in named})
        _drop_names(edit, people, faces, set())
    return len(faces)


def ignore(index: Index, ids: Iterable[int]) -> int:
    people = index.require_people()
    faces = people.faces.require(ids)
    faces = faces[~people.marks.ignored[faces]]
    with index.store.editing("ignore", f"Ignore {counted(len(faces), 'face')}") as edit:
        _mark(edit, people, dict.fromkeys(faces.tolist(), ("ignored", 0)))
        _drop_names(edit, people, faces, set())
    return len(faces)


def split(index: Index, ids: Iterable[int], apart: Iterable[int]) -> None:
    """Make two groups of one: those that are to be `apart`, or else its two halves by looks."""
    people = index.require_people()
    faces = people.faces.require([*ids, *(apart := [*apart])])
    side = np.isin(people.faces.ids[faces], apart)
    if len(faces) < 2 or side.all() or people.named[faces].any():
        raise PhototaggerError("A split needs unnamed faces, with some on either side.")
    side = side if apart else halves(people.faces.vectors(faces))
    sayings: dict[int, tuple[Saying, int]] = {}
    for number, part in enumerate((faces[side], faces[~side]), 2 * people.catalog.head + 1):
        sayings |= dict.fromkeys(part.tolist(), ("group", number))
    with index.store.editing("split", f"Split {counted(len(faces), 'face')}") as edit:
        _mark(edit, people, sayings)


def follow_merge(edit: Edit, photos: Iterable[int], source: int, target: int) -> None:
    """Give the faces of a tag to the one that it was merged into."""
    changed = {
        photo: [m._replace(value=target) if m[1:] == ("is", source) else m for m in marks]
        for photo, marks in load_marks(edit.db, photos).items()
    }
    set_marks(edit, changed)


def _filed(people: People, person: str) -> TagPath:
    """A bare new name goes under the heading that most people have, else under People."""
    vocabulary = people.catalog.vocabulary
    if len(path := vocabulary.resolve(person)) > 1 or vocabulary.find(path):
        return path
    heads = vocabulary.branch[people.is_person]
    if len(heads):
        head = int(np.bincount(heads).argmax())
        return (*vocabulary.paths[head], *path) if head else path
    tops = (
        each for each in vocabulary.paths.values() if not each[1:] and is_people_heading(each[0])
    )
    return (*max(tops, default=(PEOPLE,), key=lambda top: top == (PEOPLE,)), *path)


def _mark(edit: Edit, people: People, sayings: _Sayings) -> set[int]:
    """Put these in the place of the faces' marks. Return the photos that are still there."""
    faces, new = people.faces, defaultdict(list)
    photos = existing_photos(edit.db, faces.photo[[*sayings]].tolist())
    old = [(photo, mark) for photo, marks in load_marks(edit.db, photos).items() for mark in marks]
    boxes = np.array([mark.box for _, mark in old]).reshape(-1, 4)
    marked = faces.at(np.array([photo for photo, _ in old], np.int64), boxes)
    for face, (photo, mark) in zip(marked.tolist(), old, strict=True):
        if face not in sayings:
            new[photo].append(mark)
    for face, saying in sayings.items():
        if saying:
            new[int(faces.photo[face])].append(Mark(faces.box(face), *saying))
    set_marks(edit, {photo: new[photo] for photo in photos})
    return photos


def _drop_names(edit: Edit, people: People, faces: Ints, kept: set[Pair]) -> None:
    """Take these faces' names off their photos, unless another face there has the same."""

    def pairs(chosen: Ints) -> set[Pair]:
        chosen = chosen[people.named[chosen] > 0]
        return {
            *zip(people.faces.photo[chosen].tolist(), people.named[chosen].tolist(), strict=True)
        }

    beside = np.setdiff1d(people.faces.of(np.unique(people.faces.photo[faces])), faces)
    edit.decide(pairs(faces) - pairs(beside) - kept, None, Origin.REVIEW)

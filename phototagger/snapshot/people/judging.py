"""Which tags are people's names, and which faces carry them.

A tag is a person's if the user says so or names a face with it. Else one face must recur in its
photos. A daughter is in most photos of "Beach" too, so without a heading the demands are high.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from phototagger.algorithms.context import DAY
from phototagger.algorithms.faces import distances, sameness
from phototagger.algorithms.faces.naming import Carriers, carriers, prominence
from phototagger.core.arrays import Ints, Mask
from phototagger.snapshot.decisions import row, with_any
from phototagger.snapshot.people import SURE, People
from phototagger.snapshot.people.names import name_hints
from phototagger.snapshot.space import stable_sample

_TRIED, _COMPARED, _ELSEWHERE = 16, 60, 3000  # Photos.
_ESTABLISHED = 300  # With so many photos, one more changes nothing in the others.
_FEW_TAGS = 8
_MOSTLY, _OFTEN = 0.6, 0.25
_LONGEST_EVENT = 30 * DAY


class Judge:
    """Fills in a `People` that nobody else has seen yet."""

    def __init__(self, people: People) -> None:
        self._people, self._faces, self._catalog = people, people.faces, people.catalog
        self._hints = name_hints(self._catalog.vocabulary)
        self._told = self._hints.chosen.copy()
        self._told[people.marks.stated] = self._hints.possible[people.marks.stated]
        names = self._told | self._hints.headed | people.is_person
        self._crowded = self._catalog.decisions.confirmed @ names.astype(np.int32) > 1

    def judge(self, changed: Ints, touched: Mask, rearranged: Mask) -> None:
        """Judge the tags that these photos have or had, and those that were `rearranged`."""
        people, hints = self._people, self._hints
        people.chances[self._faces.of(changed)] = people.tags[self._faces.of(changed)] = 0
        likely = self._told | hints.headed | hints.capitalised
        tags = np.flatnonzero((touched | rearranged) & (likely | people.is_person))
        again = []
        for tag in self._surest_first(tags):
            photos = self._photos_of(tag, self._catalog.decisions.confirmed, len(tags))
            unseen = self._photos_of(tag, self._catalog.decisions.unchecked, len(tags))
            seen = np.setdiff1d(photos, unseen, assume_unique=True) if len(unseen) else photos
            if people.is_person[tag] and len(seen) > _ESTABLISHED and not rearranged[tag]:
                fresh = photos[np.isin(photos, changed, kind="table")]
                photos = np.union1d(fresh, stable_sample(seen, _COMPARED))
            else:
                is_told = self._told[tag] and len(photos)
                people.is_person[tag] = is_told or (likely[tag] and self._recurs(tag, seen))
            if not self._name(tag, photos, seen):
                again.append((tag, photos, seen))
        for each in again:  # Other names may since have taken the faces that were in doubt.
            self._name(*each)

    def _surest_first(self, tags: Ints) -> list[int]:
        """Where two tags could have one face, the first takes it."""
        if len(tags) > 1:
            decisions = self._catalog.decisions
            counts = decisions.counts[tags]
            shown = ((self._faces.counts > 0).astype(np.int32) @ decisions.confirmed)[tags]
            keys = -counts, -(shown / counts.clip(1)).round(1), ~self._hints.headed[tags]
            tags = tags[np.lexsort([*keys, ~self._told[tags]])]
        order: list[int] = tags.tolist()
        return order

    def _photos_of(self, tag: int, matrix: csr_array, asked: int) -> Ints:
        if not matrix.nnz:
            return np.empty(0, np.int64)
        if asked <= _FEW_TAGS or matrix is not self._catalog.decisions.confirmed:
            return np.flatnonzero(with_any(matrix, [tag]))
        return row(self._by_tag, tag)

    @cached_property
    def _by_tag(self) -> csr_array:
        return csr_array(self._catalog.decisions.confirmed.T)

    def _name(self, tag: int, photos: Ints, seen: Ints) -> bool:
        """Give a person's faces their tag. Return whether none is in doubt."""
        people, faces = self._people, self._faces.of(photos)
        former = faces[people.tags[faces] == tag]
        people.chances[former] = people.tags[former] = 0
        people.faceless[tag] = 1
        if not (people.is_person[tag] and len(faces)):
            return True
        chances = self._carriers(tag, photos, seen).chances
        people.faceless[tag] = max(0, 1 - chances.sum() / len(photos))
        theirs = faces[is_theirs := chances > people.chances[faces]]
        people.tags[theirs], people.chances[theirs] = tag, chances[is_theirs]
        people.teaches[theirs] = np.isin(self._faces.photo[theirs], seen)
        in_doubt = (chances > 1 - SURE) & (chances < SURE)
        return not self._crowded[self._faces.photo[faces[in_doubt]]].any()

    def _carriers(self, tag: int, photos: Ints, seen: Ints) -> Carriers:
        people, marks, counts = self._people, self._people.marks, self._faces.counts
        faces = self._faces.of(photos := photos[counts[photos] > 0])
        owners = np.repeat(np.arange(len(photos)), counts[photos])
        stated = marks.stated[faces] == tag
        is_free = (marks.stated[faces] == 0) & (marks.denied[faces] != tag) & ~marks.ignored[faces]
        is_free &= (people.chances[faces] < SURE) | (people.tags[faces] == tag)
        # Where a photo has several names, the largest face is no likelier to be this one.
        prominent = prominence(self._faces.boxes(faces), owners)
        priors = np.where(self._crowded[photos][owners], 1, prominent) * (is_free | stated)
        examples = photos[np.isin(photos, seen)]
        sampled = np.isin(photos, stable_sample(examples if len(examples) else photos, _COMPARED))
        return carriers(self._faces.vectors(faces), owners, priors, stated, sampled[owners])

    def _recurs(self, tag: int, seen: Ints) -> bool:
        tried = stable_sample(seen, _TRIED)
        photos, is_headed = tried[self._faces.counts[tried] > 0], self._hints.headed[tag]
        is_name = is_headed and self._hints.capitalised[tag]
        least = max(2, len(tried) * (_OFTEN if is_name else _MOSTLY))  # People age.
        if len(photos) < (1 if is_name else least):
            return False
        found = self._carriers(tag, photos, photos)
        if is_name and len(tried) <= 3:
            return bool(found.chances.sum() > 0.4 * len(tried))
        if len(found.recurs_in) < least or found.chances[found.commonest] < 1 - SURE:
            return False
        if is_name:
            return True
        times = self._catalog.photos.contexts.all.time[photos[found.recurs_in]]
        is_event = not is_headed and np.ptp(times) < _LONGEST_EVENT  # Unknown times are NaN.
        return not is_event and self._is_only_theirs(tag, self._faces.of(photos)[found.commonest])

    def _is_only_theirs(self, tag: int, face: int) -> bool:
        """Tell whether most of the tagged photos that show a face have the tag."""
        faces, decisions = self._faces, self._catalog.decisions
        tagged = np.flatnonzero(decisions.tagged & (faces.counts > 0))
        others = np.append(faces.of(stable_sample(tagged, _ELSEWHERE)), face)
        (same,) = sameness(distances(faces.vectors(others[-1:]), faces.vectors(others)))
        photos = np.unique(faces.photo[others[same > 0.5]])
        return bool(with_any(decisions.confirmed[photos], [tag]).mean() > 0.5)

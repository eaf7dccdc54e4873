"""All decisions at one moment, as sparse matrices of photos × tags."""

from functools import cached_property
from typing import cast

import numpy as np
from scipy.sparse import csr_array

from phototagger.core.arrays import Ints, Mask, Vector
from phototagger.core.tags import Origin
from phototagger.snapshot.vocabulary import Vocabulary, starter_subjects
from phototagger.store.tables.tags import CODES

_TAGGED_AS_A_WHOLE = [CODES[origin] for origin in (Origin.SINGLE, Origin.FILE, Origin.TABLE)]
_ALONE = 0.05  # The share of its photos on which a heading may stand without a child, by mistake.
_FEW_ROWS = 200  # Or one in so many.
# The matrices in which a photo's row follows from its own decisions alone.
_BY_PHOTO = {
    "confirmed",
    "rejected",
    "unchecked",
    "carried",
    "given",
    "yes",
    "no",
    "whole",
    "covered",
}


class Decisions:
    """Two matrices that follow from the same decisions are one object, to save memory."""

    def __init__(
        self, arrays: tuple[Ints, Ints, Ints], exists: Mask, vocabulary: Vocabulary
    ) -> None:
        """`arrays` is as `decision_arrays` gives it, and `exists` tells which photos count."""
        self.arrays = arrays
        self._photos, self._tags, self._codes = arrays
        self._vocabulary, self._exists = vocabulary, exists
        self.shape = len(exists), vocabulary.size
        # What was derived from the matrices, by their names. It follows a few decisions too.
        self._counts: dict[str, Ints] = {}
        self._by_tag: dict[str, csr_array] = {}
        self._in_branch: dict[tuple[str, int], Mask] = {}

    def updated(
        self, photos: set[int], theirs: tuple[Ints, Ints, Ints], exists: Mask, tags: Vocabulary
    ) -> "Decisions":
        """Return them with these photos' decisions exchanged. A few only cost their own rows.

        `photos` includes all that came or went.
        """
        rows = np.array(sorted(photos), self._photos.dtype)
        starts = self._photos.searchsorted(rows)
        lengths = self._photos.searchsorted(rows, "right") - starts
        kept_before = starts - (lengths.cumsum() - lengths)
        own = np.repeat(kept_before, lengths) + np.arange(lengths.sum())
        former = self._photos[own], self._tags[own], self._codes[own]
        if not all(map(np.array_equal, former, theirs)):
            places = kept_before[rows.searchsorted(theirs[0])]
            photo, tag, code = (
                np.insert(np.delete(old, own), places, new)
                for old, new in zip(self.arrays, theirs, strict=True)
            )
        elif tags is self._vocabulary and np.array_equal(exists, self._exists):
            return self
        else:
            photo, tag, code = self.arrays
        whole, added = Decisions((photo, tag, code), exists, tags), len(exists) - self.shape[0]
        is_few = len(rows) <= max(_FEW_ROWS, len(exists) // _FEW_ROWS)
        if is_few and added >= 0 and (rows < len(exists)).all() and self._holds_under(tags):
            existed = np.pad(self._exists, (0, added))
            before, after = (
                Decisions((rows.searchsorted(ids), tag_ids, codes), shown[rows], tags)
                for (ids, tag_ids, codes), shown in ((former, existed), (theirs, exists))
            )
            whole._inherit(self, rows, before, after)
        return whole

    def count(self, matrix: str) -> Ints:
        """Count the photos in each column of a matrix."""
        if matrix not in self._counts:
            self._counts[matrix] = column_counts(getattr(self, matrix))
        return self._counts[matrix]

    def by_tag(self, matrix: str) -> csr_array:
        """Return a matrix as tags × photos."""
        if matrix == "yes" and self.yes is self.carried:
            matrix = "carried"
        if matrix not in self._by_tag:
            self._by_tag[matrix] = csr_array(getattr(self, matrix).T)
        return self._by_tag[matrix]

    def in_branch(self, matrix: str, head: int) -> Mask:
        """Tell which photos have a tag of a branch in a matrix. The answer must not be changed."""
        if (matrix, head) not in self._in_branch:
            tags = self._vocabulary.branch == head
            self._in_branch[matrix, head] = with_any(getattr(self, matrix), tags)
        return self._in_branch[matrix, head]

    def _holds_under(self, tags: Vocabulary) -> bool:
        """Tell whether each photo's rows stay as they are. A rejection reaches a new child too."""
        if tags is self._vocabulary:
            return True
        new = np.array([*tags.rows.keys() - self._vocabulary.rows.keys()], int)
        above = np.flatnonzero(column_counts(tags.lineage, new)[: self.shape[1]])
        return tags.extends(self._vocabulary) and not self.count("rejected")[above].any()

    def _inherit(
        self, earlier: "Decisions", rows: Ints, before: "Decisions", after: "Decisions"
    ) -> None:
        """Take over what `earlier` derived, but for these photos, as they were and as they are."""
        made: dict[tuple[int, int], csr_array] = {}
        for name in _BY_PHOTO & vars(earlier).copy().keys():  # Other threads may be adding to it.
            old, new = getattr(earlier, name), getattr(after, name)
            if (id(old), id(new)) not in made:
                made[id(old), id(new)] = _with_rows(_enlarged(old, self.shape), rows, new)
            setattr(self, name, made[id(old), id(new)])
        for name, counts in earlier._counts.copy().items():
            padded = np.pad(counts, (0, self.shape[1] - len(counts)))
            self._counts[name] = padded - before.count(name) + after.count(name)
        for name, smaller in earlier._by_tag.copy().items():
            by_tag = _enlarged(smaller, self.shape[::-1])
            flips = _differing(before.by_tag(name), after.by_tag(name))
            tags = np.flatnonzero(has_any(flips))
            flips = csr_array((flips.data, rows[flips.indices], flips.indptr), by_tag.shape)
            self._by_tag[name] = _with_rows(by_tag, tags, _differing(by_tag[tags], flips[tags]))
        for key, mask in earlier._in_branch.copy().items():
            self._in_branch[key] = np.pad(mask, (0, self.shape[0] - len(mask)))
            self._in_branch[key][rows] = after.in_branch(*key)

    @cached_property
    def confirmed(self) -> csr_array:
        return self._matrix(self._codes > 0)

    @cached_property
    def rejected(self) -> csr_array:
        return self._matrix(self._codes == 0)

    @cached_property
    def unchecked(self) -> csr_array:
        """Confirmed in bulk, unseen."""
        return self._matrix(self._codes == CODES[Origin.BULK])

    @cached_property
    def carried(self) -> csr_array:
        """Confirmed, or the parent of a confirmed tag."""
        return csr_array(self.confirmed @ self._vocabulary.lineage)

    @property
    def carriers(self) -> csr_array:
        """The same as tags × photos."""
        return self.by_tag("carried")

    @property
    def counts(self) -> Ints:
        """How many photos carry each tag."""
        return self.count("carried")

    @cached_property
    def tagged(self) -> Mask:
        return has_any(self.confirmed)

    @cached_property
    def with_unchecked(self) -> Mask:
        return has_any(self.unchecked)

    @cached_property
    def given(self) -> csr_array:
        """Confirmed by someone who saw the photo, and not marked "never suggest"."""
        is_all = np.array_equal(self._evidence, self._codes > 0)
        return self.confirmed if is_all else self._matrix(self._evidence)

    @cached_property
    def yes(self) -> csr_array:
        """Evidence for a tag: it was given, or a child of it was."""
        if self.given is self.confirmed:
            return self.carried
        return csr_array(self.given @ self._vocabulary.lineage)

    @cached_property
    def no(self) -> csr_array:
        """Evidence against a tag: someone rejected it, or a parent of it."""
        against = self.rejected @ self._vocabulary.lineage.T
        return csr_array(against > self.carried) if against.nnz else self.rejected

    @cached_property
    def whole(self) -> csr_array:
        """Like `yes`, on photos that were tagged as a whole, and not in a search for one tag."""
        if np.array_equal(chosen := self._evidence & self._as_a_whole, self._evidence):
            return self.yes
        return csr_array(self._matrix(chosen) @ self._vocabulary.lineage)

    @cached_property
    def covered(self) -> csr_array:
        """Photos × heads: the branches in which a photo was tagged. Loose tags must be `whole`."""
        counts = self._as_a_whole | (self._vocabulary.branch[self._tags] > 0)
        return csr_array(self._matrix(self._evidence & counts) @ self._vocabulary.in_branch)

    @cached_property
    def headings(self) -> Mask:
        """Tags that only organise: marked so, or top levels that hardly ever stand alone."""
        vocabulary, size = self._vocabulary, self.shape[1]
        headings = np.zeros(size, bool)
        headings[[tag for tag, row in vocabulary.rows.items() if row.heading]] = True
        confirmed = self.count("confirmed")
        for tag in np.unique(vocabulary.branch[vocabulary.branch > 0]).tolist():
            alone = 0
            if confirmed[tag]:  # Some programs write every level as a tag of its own.
                below = np.setdiff1d(np.flatnonzero(with_any(vocabulary.lineage, [tag])), tag)
                alone = self.counts[tag] - with_any(self.confirmed, below).sum()
            headings[tag] |= alone <= _ALONE * self.counts[tag]
        return headings

    @cached_property
    def declined_subjects(self) -> Mask:
        """Starter subjects that are in the tree only because they were rejected or dismissed."""
        vocabulary, subjects = self._vocabulary, set(starter_subjects())
        named = np.zeros(self.shape[1], bool)
        named[[tag for tag, row in vocabulary.rows.items() if row.name in subjects]] = True
        declined = (self.count("rejected") > 0) | ~vocabulary.learnable
        unused: Mask = named & declined & (vocabulary.branch == 0) & (self.counts == 0)
        return unused

    @cached_property
    def offered(self) -> Mask:
        return self._vocabulary.learnable & ~self.headings & ~self.declined_subjects

    @cached_property
    def offered_on(self) -> Vector:
        """How many of those each photo carries."""
        counts: Vector = self.carried @ self.offered.astype(np.float32)
        return counts

    @cached_property
    def _as_a_whole(self) -> Mask:
        return np.isin(np.arange(len(CODES) + 1), _TAGGED_AS_A_WHOLE)[self._codes]

    @cached_property
    def _evidence(self) -> Mask:
        checked = (self._codes > 0) & (self._codes != CODES[Origin.BULK])
        usable: Mask = checked & self._vocabulary.learnable[self._tags]
        return usable

    @cached_property
    def _of_shown_photos(self) -> Mask:
        return np.append(self._exists, False).take(self._photos, mode="clip")

    def _matrix(self, chosen: Mask) -> csr_array:
        chosen = chosen & self._of_shown_photos
        tags = self._tags[chosen].astype(np.int32, copy=False)
        counts = np.bincount(self._photos[chosen] + 1, minlength=self.shape[0] + 1)
        return csr_array(
            (np.ones(len(tags), bool), tags, counts.cumsum(dtype=np.int32)), self.shape
        )


def _differing(one: csr_array, other: csr_array) -> csr_array:
    return cast(csr_array, one != other)


def _enlarged(matrix: csr_array, shape: tuple[int, int]) -> csr_array:
    if matrix.shape == shape:
        return matrix
    indptr = np.pad(matrix.indptr, (0, shape[0] - matrix.shape[0]), "edge")
    return csr_array((matrix.data, matrix.indices, indptr), shape)


def _with_rows(matrix: csr_array, rows: Ints, new: csr_array) -> csr_array:
    """Return a matrix with some rows, which are in order, exchanged."""
    if not _differing(matrix[rows], new).nnz:
        return matrix
    starts, ends = matrix.indptr[np.append(0, rows + 1)], matrix.indptr[np.append(rows, -1)]
    pieces: list[Ints] = [matrix.indices[: ends[0]]]
    for at in range(len(rows)):
        pieces += row(new, at), matrix.indices[starts[at + 1] : ends[at + 1]]
    lengths = np.diff(matrix.indptr, prepend=np.int32(0))
    lengths[rows + 1] = np.diff(new.indptr)
    indices = np.concatenate(pieces, dtype=np.int32)
    return csr_array(
        (np.ones(len(indices), bool), indices, lengths.cumsum(dtype=np.int32)), matrix.shape
    )


def has_any(matrix: csr_array) -> Mask:
    """Tell which rows hold anything."""
    filled: Mask = np.diff(matrix.indptr) > 0
    return filled


def row(matrix: csr_array, photo: int) -> Ints:
    """Return the tags in one photo's row."""
    tags: Ints = matrix.indices[matrix.indptr[photo] : matrix.indptr[photo + 1]]
    return tags


def column_counts(matrix: csr_array, photos: Ints | None = None) -> Ints:
    """Count, for each column, the photos that have it: all, or those among these."""
    if photos is None:
        return np.bincount(matrix.indices, minlength=matrix.shape[1])
    columns = row(matrix, photos[0]) if len(photos) == 1 else matrix[photos].indices
    return np.bincount(columns, minlength=matrix.shape[1])


def with_any(matrix: csr_array, tags: list[int] | Ints | Mask) -> Mask:
    """Tell which photos have one of these tags."""
    chosen = np.zeros(matrix.shape[1], bool)
    chosen[tags] = True
    found: Mask = matrix @ chosen
    return found


def dense_columns(rows: csr_array, columns: Ints) -> Mask:
    """Return these columns, which are in order. SciPy's own indexing takes ten times as long."""
    owners = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
    places = np.full(rows.shape[1], len(columns))  # The others go to a column that is cut off.
    places[columns] = np.arange(len(columns))
    dense = np.zeros((rows.shape[0], len(columns) + 1), bool)
    dense[owners, places[rows.indices]] = True
    return dense[:, :-1]

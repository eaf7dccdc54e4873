"""The faces at one moment, and whose each is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phototagger.core.arrays import Ints, Mask, Vector
from phototagger.core.records.found_faces import FaceBox
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.people.faces import Faces
from phototagger.snapshot.people.marks import Marks

LIKELY, SURE = 0.6, 0.8
"""A face is shown under a name that is likely, and written with one that is sure."""


@dataclass(frozen=True, eq=False)
class People:
    """The arrays are over `faces`, or over tags."""

    catalog: Catalog
    faces: Faces
    marks: Marks
    tags: Ints
    """The tag that each face most likely carries, or 0."""
    chances: Vector
    teaches: Mask
    """False where that tag was accepted unseen."""
    is_person: Mask
    """The tags that faces explain."""
    faceless: Vector
    """The share of a person's photos in which none of the faces is theirs."""

    @cached_property
    def named(self) -> Ints:
        """The name of each face, or 0."""
        return np.where(self.chances >= LIKELY, self.tags, 0)

    @cached_property
    def weights(self) -> Vector:
        """How far each face is an example of its tag."""
        return self.chances * self.teaches

    def regions(self, photo: int) -> list[tuple[FaceBox, int]]:
        """Return the faces of a photo that are sure enough to be written, each with its tag."""
        theirs = self.faces.of(photo)
        sure = theirs[self.chances[theirs] >= SURE].tolist()
        return [(self.faces.box(face), int(self.tags[face])) for face in sure]

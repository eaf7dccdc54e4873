"""Finding faces, and saying whose they are."""

from phototagger.core.records.found_faces import MOST_FACES

WHAT_IS_STORED = (
    "For each face, a small picture and 128 numbers are stored, in the library's folder only."
    " Nothing leaves this computer. Turning faces off deletes them all, and keeps the tags."
)


def photo_of(face: int) -> int:
    return face // MOST_FACES

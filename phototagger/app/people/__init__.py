"""Finding faces, and saying whose they are."""

WHAT_IS_STORED = (
    "For each face, a small picture and 128 numbers are stored, in the library's folder only."
    " Nothing leaves this computer. Turning faces off deletes them all, and keeps the tags."
)

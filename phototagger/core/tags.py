"""Tags, and decisions about them.

A tag is a path of levels, such as ("animals", "birds"), written `animals|birds`. On a photo it is
confirmed, rejected, or unknown.
"""

import os
import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from phototagger.core.errors import PhototaggerError

TagPath = tuple[str, ...]

MAX_DEPTH = 32
MAX_NAME_LENGTH = 500

# A backslash is an ordinary character unless one of these follows it.
_ESCAPED = re.compile(r"\\([\\|;])")
_NEEDS_ESCAPE = re.compile(r"\||\\(?=[\\|;]|$)")
_ODD_SPACES = re.compile("[\x00-\x1f\x7f\x85\xa0\u2028\u2029]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_CHARACTERS = re.compile("[\ufffe\uffff]")  # XML cannot hold them.


def name_key(name: str) -> str:
    """Return what two spellings of one name have in common."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFC", name).casefold())


def loose_key(text: str) -> str:
    """Return text without case or accents, for finding a name as it is typed."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=1 << 14)  # An import asks some fifty times for each photo.
def tag_key(path: TagPath) -> TagPath:
    """Return what two spellings of one tag have in common."""
    return tuple(name_key(name) for name in path)


def tidy_name(name: str) -> str:
    """Trim and normalise a name, and rid it of what is not text."""
    if name.isascii() and name.isprintable():
        return name.strip()
    name = _NOT_CHARACTERS.sub("", _SURROGATE.sub("\ufffd", name))
    return unicodedata.normalize("NFC", _ODD_SPACES.sub(" ", name).strip())


def tidy_path(levels: Iterable[str]) -> TagPath:
    """Tidy each level, and drop the empty ones. The result may be empty."""
    return tuple(filter(None, map(tidy_name, levels)))


def is_within_limits(path: TagPath) -> bool:
    return len(path) <= MAX_DEPTH and all(len(name) <= MAX_NAME_LENGTH for name in path)


def clean_path(levels: Iterable[str]) -> TagPath:
    """Tidy a path, and refuse one that is too deep or too long for a tag."""
    path = tidy_path(levels)
    if len(path) > MAX_DEPTH:
        raise PhototaggerError(f"A tag can have at most {MAX_DEPTH} levels.")
    if not is_within_limits(path):
        raise PhototaggerError(f"A tag's name can have at most {MAX_NAME_LENGTH} characters.")
    return path


def parse_tag(text: str) -> TagPath:
    """Read one tag in its written form."""
    path = _levels(text)
    if not path:
        raise PhototaggerError("A tag needs a name.")
    return path


def parse_tags(text: str) -> list[TagPath]:
    """Read tags joined by `;`, skipping empty ones."""
    return [path for part in _split(text, ";") if (path := _levels(part))]


def format_tag(path: TagPath) -> str:
    """Write one tag so that `parse_tag` reads it back."""
    return "|".join(_NEEDS_ESCAPE.sub(r"\\\g<0>", name) for name in path)


def format_tags(paths: Iterable[TagPath]) -> str:
    """Write tags so that `parse_tags` reads them back."""
    return ";".join(format_tag(path).replace(";", "\\;") for path in paths)


def _levels(text: str) -> TagPath:
    return clean_path(_ESCAPED.sub(r"\1", level) for level in _split(text, "|"))


def _split(text: str, separator: str) -> list[str]:
    """Split at unescaped separators, leaving the escapes in place."""
    return re.findall(rf"(?:\\[\\|;]|[^{separator}])+", text)


class State(StrEnum):
    CONFIRMED = "confirmed"
    REJECTED = "rejected"


class Origin(StrEnum):
    """How a decision was made, which says how much the photo's other tags were considered."""

    SINGLE = "single"  # while looking at this photo
    REVIEW = "review"  # while looking for this tag among many photos
    BULK = "bulk"  # accepted unseen: it neither votes nor trains
    FILE = "file"
    TABLE = "table"


class Decision(NamedTuple):
    state: State
    origin: Origin
    at: float


Pair = tuple[int, int]
"""A photo's id and a tag's id."""

PhotoRef = int | str | os.PathLike[str]
"""A photo's id, or the path of one of its files."""
TagChange = tuple[str, State | None, Iterable[PhotoRef]]
"""A tag, its new state (None for unknown), and the photos."""


def quote(text: str) -> str:
    """Write any text so that a query takes it literally."""
    return '"' + text.replace('"', '""') + '"'

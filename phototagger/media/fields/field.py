"""What phototagger needs to know of a metadata field."""

from collections.abc import Callable
from typing import NamedTuple

from phototagger.core.tags import loose_key

BLANK = " "
"""The text of an XMP field that has languages but was left empty, as a cleared caption is."""

TextOf = Callable[[str], str]
"""A source of metadata: a function from an exiv2 key to its text, which is "" if absent."""


class Field(NamedTuple):
    name: str
    """As it is stored, and as it is typed in a query: `camera:nikon`."""
    read: Callable[[TextOf], str | None]
    """Returns the value that a source gives."""
    matches: Callable[[str, str], bool] = lambda value, typed: loose_key(typed) in loose_key(value)
    """Whether a value answers what was typed. Only `date:` is searched otherwise, as a period."""
    by_source: bool = False
    """Whether the sources are read apart, in their order of precedence, until one states the value.

    `read` then returns "" where a source states that there is none.
    """

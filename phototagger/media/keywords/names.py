"""The forms that one tag takes in the different fields."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from phototagger.core.tags import TagPath, is_within_limits, name_key, tag_key, tidy_name

IPTC_BYTES = 64
# IPTC that is not UTF-8 is in its writer's code page, and is read as Windows-1252.
_CODE_PAGES = ("cp1252", "mac_roman", "cp1250", "cp1251")


def unique(tags: Iterable[TagPath]) -> list[TagPath]:
    """Drop empty tags, and later spellings of the same tag."""
    first: dict[TagPath, TagPath] = {}
    for tag in filter(None, tags):
        first.setdefault(tag_key(tag), tag)
    return list(first.values())


def is_machine_made(tag: TagPath) -> bool:
    """Say whether a program made this keyword for its own use."""
    text = name_key("|".join(tag))
    return text.startswith(("darktable|", "geo:lat=", "geo:lon=", "_digikam_internal_tags_"))


def can_be_tag(keyword: TagPath) -> bool:
    """Say whether a keyword belongs in a library. The others just stay in their files."""
    return is_within_limits(keyword) and not is_machine_made(keyword)


def has_bar(tag: TagPath) -> bool:
    """Say whether a name holds the character that Lightroom's field splits at."""
    return any("|" in name for name in tag)


def flat_key(item: str) -> str:
    return name_key(tidy_name(item))


@lru_cache(maxsize=1 << 14)
def slash_key(path: TagPath) -> TagPath:
    """Return the key that a path has after a trip through a field that splits at `/`."""
    return tag_key(tuple(filter(None, (part.strip() for part in "/".join(path).split("/")))))


def covered_names(paths: Iterable[TagPath]) -> set[str]:
    """Return the keys of the flat keywords that programs write for these paths."""
    return set(map(name_key, _flat_forms(paths)))


def cut_names(paths: Iterable[TagPath]) -> set[str]:
    """Return the keys of what IPTC leaves of the names that are too long or too foreign for it."""
    keys = set()
    for name in _flat_forms(paths):
        if len(name) > IPTC_BYTES or not name.isascii():
            spellings = name, unicodedata.normalize("NFD", name)
            forms = {each.encode()[:IPTC_BYTES].decode("utf-8", "ignore") for each in spellings}
            start = name[:IPTC_BYTES]  # Some programs count characters.
            encoded = (start.encode(page, "replace") for page in _CODE_PAGES)
            forms |= {start, *(data.decode("cp1252", "replace") for data in encoded)}
            keys |= set(map(flat_key, forms)) - {name_key(name)}
    return keys


def _flat_forms(paths: Iterable[TagPath]) -> set[str]:
    return {name for path in paths for name in (*path, "|".join(path), "/".join(path))}

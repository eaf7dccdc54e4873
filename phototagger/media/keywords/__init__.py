"""How the keywords of several fields and files become one list of tags."""

from collections.abc import Iterable
from itertools import chain

from phototagger.core.tags import TagPath, name_key, tag_key, tidy_path
from phototagger.media.keywords.fields import KeywordFields
from phototagger.media.keywords.joined import split_joined
from phototagger.media.keywords.names import (
    can_be_tag,
    covered_names,
    cut_names,
    is_machine_made,
    slash_key,
    unique,
)
from phototagger.media.keywords.stale import stale_paths

__all__ = ["PEOPLE", "Keywords", "is_machine_made", "merge_keywords", "slash_key", "unique"]

PEOPLE = "People"


class Keywords:
    """What the fields of one file come to.

    `tags` has the paths, then the flat keywords that no path covers, then the `people` that no
    keyword names. `not_tags` has the keywords that are made by machines, or too long.
    """

    def __init__(self, fields: KeywordFields) -> None:
        self.fields = fields
        self._lists = split_joined(fields)
        subject, windows, iptc = map(self.split, fields.flat)
        stale = stale_paths(fields, subject, iptc)

        exact = [path for path in fields.exact_paths if path not in stale]
        trusted = set(map(slash_key, exact))
        slashed = (path for path in fields.slashed_paths if path not in stale)
        paths = exact + [path for path in slashed if tag_key(path) not in trusted]

        is_xmp_newer = fields.digest_matches and fields.subject is not None
        flat = _single(subject + windows + ([] if is_xmp_newer else iptc))
        known = [*paths, *stale]
        copies = covered_names(known) | cut_names(known + flat + _single(self._lists))
        keywords = paths + [tag for tag in flat if not _among(tag, copies)]

        named = covered_names([*keywords, *stale, *_single(fields.not_keywords)])
        pets, names = _single(fields.pets), _single(fields.people)
        people = [("Pets" if n in pets else PEOPLE, *n) for n in names if not _among(n, named)]
        self.people = [tag for tag in unique(people) if can_be_tag(tag)]
        self.tags = [tag for tag in unique(keywords) if can_be_tag(tag)] + self.people
        self.not_tags = [keyword for keyword in unique(keywords) if not can_be_tag(keyword)]

    def split(self, items: list[str]) -> list[str]:
        """Return the items of a flat field, with the keywords of a joined list in its place."""
        return [keyword for item in items for keyword in self._lists.get(item, [item])]


def merge_keywords(readings: Iterable[list[TagPath]]) -> list[TagPath]:
    """Join the tags of a photo's sources, keeping the first spelling of each.

    A tag of one level is taken for a flat copy if another source has it within a path, or uncut.
    A source that has it beside the longer form means both.
    """
    sources = list(filter(None, readings))
    if len(sources) == 1:
        return unique(sources[0])
    copies = [_flat_copies(tags) for tags in sources]
    every_copy = set(chain.from_iterable(copies))
    return unique(
        tag
        for tags, own_copies in zip(sources, copies, strict=True)
        for tag in tags
        if _among(tag, own_copies) or not _among(tag, every_copy)
    )


def _single(names: Iterable[str]) -> list[TagPath]:
    return [tag for name in names if (tag := tidy_path([name]))]


def _flat_copies(tags: list[TagPath]) -> set[str]:
    return covered_names(tag for tag in tags if len(tag) > 1) | cut_names(tags)


def _among(tag: TagPath, names: set[str]) -> bool:
    return len(tag) == 1 and name_key(tag[0]) in names

"""How the keywords of several fields and files become one list of tags."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from phototagger.core.tags import TagPath, clean_path, name_key, tag_key

IPTC_BYTES = 64


@dataclass
class Keywords:
    """The keywords of one source, by how far their form can be trusted."""

    paths: list[TagPath] = field(default_factory=list)
    slashed: list[TagPath] = field(default_factory=list)
    """Paths that were split at `/`, perhaps in the middle of a name."""
    flat: list[str] = field(default_factory=list)
    iptc: list[str] = field(default_factory=list)
    """Flat keywords that may have been cut short."""

    def all_paths(self) -> list[TagPath]:
        """Return the paths, those made by machines included."""
        trusted = {slash_key(path) for path in self.paths}
        return unique(self.paths + [p for p in self.slashed if tag_key(p) not in trusted])

    def tags(self) -> list[TagPath]:
        """Return the paths, then the flat keywords that no path covers."""
        paths = self.all_paths()
        flat = [clean_path([name]) for name in self.flat]
        cut = cut_names(paths + flat)
        flat += [tag for name in self.iptc if not _among(tag := clean_path([name]), cut)]
        covered = covered_names(paths)
        tags = unique(paths + [tag for tag in flat if not _among(tag, covered)])
        return [tag for tag in tags if not is_machine_made(tag)]


def merge_keywords(readings: Iterable[list[TagPath]]) -> list[TagPath]:
    """Join the tags of a photo's sources, keeping the first spelling of each.

    A tag of one level is taken for a flat copy if another source has it within a path, or uncut.
    A source that has it beside the longer form means both.
    """
    sources = list(readings)
    copies = [_flat_copies(tags) for tags in sources]
    every_copy = set(chain.from_iterable(copies))
    return unique(
        tag
        for tags, own_copies in zip(sources, copies, strict=True)
        for tag in tags
        if _among(tag, own_copies) or not _among(tag, every_copy)
    )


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


def slash_key(path: TagPath) -> TagPath:
    """Return the key that a path has after a trip through a field that splits at `/`."""
    return tag_key(tuple(filter(None, (part.strip() for part in "/".join(path).split("/")))))


def covered_names(paths: Iterable[TagPath]) -> set[str]:
    """Return the keys of the flat keywords that programs write for these paths."""
    return {name_key(name) for path in paths for name in (*path, "|".join(path), "/".join(path))}


def cut_names(paths: Iterable[TagPath]) -> set[str]:
    """Return the keys of what IPTC leaves of the names that are too long for it."""
    return {
        name_key(data[:IPTC_BYTES].decode(encoding, "ignore").strip())
        for path in paths
        for name in (*path, "|".join(path), "/".join(path))
        for spelling in (name, unicodedata.normalize("NFD", name))
        for encoding in ("utf-8", "cp1252")
        if len(data := spelling.encode(encoding, "replace")) > IPTC_BYTES
    }


def _flat_copies(tags: list[TagPath]) -> set[str]:
    return covered_names(tag for tag in tags if len(tag) > 1) | cut_names(tags)


def _among(tag: TagPath, names: set[str]) -> bool:
    return len(tag) == 1 and name_key(tag[0]) in names

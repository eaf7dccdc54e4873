"""What adding and removing tags means for each kind of keyword field."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import TagPath, tag_key, tidy_path
from phototagger.media.embed.regions import RegionEdit
from phototagger.media.keywords import Keywords
from phototagger.media.keywords.names import (
    can_be_tag,
    covered_names,
    cut_names,
    flat_key,
    has_bar,
    slash_key,
    unique,
)


class CannotEmbed(PhototaggerError):
    """Keywords cannot safely go into this photo, which is untouched. A sidecar can take them."""


SIGNED = "Changing the file would break the signature of its Content Credentials."


class KeywordEdit:
    """A change to the tags of one source.

    Every field gets all of the source's tags, as some programs read only the first that they find.
    It loses whatever else it held, stale keywords too, except those that cannot be tags.
    Flat fields get no `headings`, which are given by their keys. `details` has a new rating or
    caption by its name, with "" for none.
    """

    def __init__(
        self,
        found: Keywords,
        add: Sequence[TagPath],
        remove: Sequence[TagPath],
        headings: Collection[TagPath] = (),
        details: Mapping[str, str] = {},
        regions: RegionEdit | None = None,
    ) -> None:
        self.details, self.regions = details, regions
        self._found = found
        unwanted = set(map(tidy_path, remove))
        gone = set(map(tag_key, unwanted))
        kept = [tag for tag in found.tags if tag_key(tag) not in gone]
        # Removing one spelling and adding another respells the tag.
        wanted = (tag for tag in map(tidy_path, add) if tag not in unwanted)
        self.tags = unique([*kept, *filter(can_be_tag, wanted)])
        # A tag that only a region gave becomes a keyword before that region changes.
        self.changes_tags = set(self.tags) != set(found.tags) or bool(regions)
        self.changes_anything = self.changes_tags or bool(details)
        self.heading_tags = [tag for tag in self.tags if tag_key(tag) in headings]
        self.is_iptc_read_first = found.fields.digest_matches is False
        self._staying = kept + found.not_tags
        levels = kept + _levels(self.tags[len(kept) :])
        self._names = [tag[-1] for tag in levels if tag_key(tag) not in headings]
        keys = {*map(tag_key, _levels(self.tags))}
        # A heading's name may be a keyword elsewhere in the tree.
        never_flat = {key[-1] for key in keys if key in headings}
        never_flat -= {key[-1] for key in keys if key not in headings}
        # A second copy of a field, as a TIFF may have of IPTC, can hold what was never read.
        read = {flat_key(item) for items in found.fields.flat for item in found.split(items)}
        staying = covered_names(self._staying) | cut_names(self._staying)
        self._leaving = (read | covered_names(found.tags)) - staying | never_flat

    def is_done(self, found: Keywords) -> bool:
        """Say whether a source now holds exactly the wanted tags."""
        return set(map(tag_key, found.tags)) == set(map(tag_key, self.tags))

    def untagged_people(self, was: list[str], now: list[str]) -> list[str]:
        """Return whom the source names and no tag does, given a packet's people then and now."""
        elsewhere = [name for name in self._found.fields.people if name not in was]
        named, people = covered_names(self.tags), unique(tidy_path([n]) for n in elsewhere + now)
        return [name for (name,) in people if flat_key(name) not in named]

    def paths(self, items: list[str], separator: str) -> list[str]:
        """Return the new items of a list of paths."""

        def key(item: str) -> TagPath:
            path = tidy_path(item.split(separator))
            return slash_key(path) if separator == "/" else tag_key(path)

        def written(tags: list[TagPath]) -> list[str]:
            # Other fields show where a `/` belongs to a name. None does for `|`, so skip those.
            return [separator.join(tag) for tag in tags if separator == "/" or not has_bar(tag)]

        staying = set(map(key, written(self._staying)))
        return _extend([item for item in items if key(item) in staying], written(self.tags), key)

    def nested(self, applied: list[TagPath]) -> list[TagPath]:
        """Return the new paths of a nested field."""
        staying = set(map(tag_key, self._staying))
        return unique([path for path in applied if tag_key(path) in staying] + self.tags)

    def flat(self, items: list[str], fit: Callable[[str], str] = str) -> list[str]:
        """Return the new items of a flat field. `fit` gives what the field can hold of a name."""
        kept = (item for item in self._found.split(items) if flat_key(item) not in self._leaving)
        return _extend([*dict.fromkeys(kept)], filter(None, map(fit, self._names)), flat_key)


def unmet(details: Mapping[str, str], stated: Mapping[str, str]) -> dict[str, str]:
    """Return those of the `details` that a source does not hold yet."""
    return {name: value for name, value in details.items() if stated.get(name, "") != value}


def _levels(tags: list[TagPath]) -> list[TagPath]:
    return [tag[: depth + 1] for tag in tags for depth in range(len(tag))]


def _extend(items: list[str], more: Iterable[str], key: Callable[[str], object]) -> list[str]:
    present = set(map(key, items))
    missing: dict[object, str] = {}
    for item in more:
        if key(item) not in present:
            missing.setdefault(key(item), item)
    return [*items, *missing.values()]

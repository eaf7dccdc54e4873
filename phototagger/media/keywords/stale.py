"""Keywords that a program removed from the fields that it knows, and left in the others.

Nearly every program keeps `dc:subject`, so a path that it lacks was removed, provided that it was
ever there. Our own writes record that. For other files it is judged by how the fields agree.
"""

from collections import Counter
from collections.abc import Callable

from phototagger.core.tags import TagPath, name_key, tag_key
from phototagger.media.keywords.fields import KeywordFields
from phototagger.media.keywords.names import (
    IPTC_BYTES,
    can_be_tag,
    covered_names,
    cut_names,
    flat_key,
    has_bar,
    slash_key,
)


def stale_paths(fields: KeywordFields, subject: list[str], iptc: list[str]) -> set[TagPath]:
    """Return the paths that were removed. The flat keywords come with their lists split."""
    others = [paths for paths in (*fields.exact, *fields.slashed) if paths]
    everything = {*fields.written, *fields.exact_paths, *fields.slashed_paths}
    if not everything:
        return set()
    held = set(filter(_is_among(subject), everything))
    keys = {path: slash_key(path) for path in everything}
    written, headings = {keys[path] for path in fields.written}, {*map(slash_key, fields.headings)}
    with_paths = [fields.lightroom, *others]
    copies = Counter(key for paths in with_paths for key in {keys[path] for path in paths})
    names = set(map(flat_key, subject))
    is_emptied = fields.subject == []
    was_rewritten = any(held >= set(paths) and names <= covered_names(paths) for paths in others)

    stale = {path for path in everything - held if keys[path] in written}
    for paths in with_paths:
        was_in_step = is_emptied or not held.isdisjoint(paths)
        for path in set(paths) - held:
            if copies[keys[path]] > 1:  # Whatever writes two fields of paths writes the flat one.
                was_there = was_in_step or fields.saved_by_darktable
            elif paths is fields.lightroom:  # Lightroom may keep a keyword out of the flat one.
                was_there = was_in_step and not written and (is_emptied or was_rewritten)
            else:  # After our write, it comes from a program that knows only this field.
                was_there = was_in_step and not written
            if was_there and keys[path] not in headings:
                stale.add(path)
    stale |= _moved(fields, held, written) | _removed_from_iptc(fields, iptc)

    # A name with a slash is judged where it is whole, and its split copies follow.
    exact = set(fields.exact_paths)
    current, gone = ({keys[path] for path in each} for each in (exact - stale, stale))
    stale |= {path for path in fields.slashed_paths if keys[path] in gone}
    return {p for p in stale if can_be_tag(p) and (p in exact or keys[p] not in current)}


def _is_among(keywords: list[str]) -> Callable[[TagPath], bool]:
    """Return a test of whether flat keywords have a path's last name, in any program's form."""
    names = set(map(flat_key, keywords))
    endings = {slash_key(tuple(name.split("|"))) for name in names}

    def test(path: TagPath) -> bool:
        name, key = name_key(path[-1]), slash_key(path)
        return (
            name in names
            or any(key[start:] in endings for start in range(len(key)))
            or all(part.strip() in names for part in name.split(","))  # As darktable cuts it.
            or not names.isdisjoint(cut_names([path[-1:]]))
        )

    return test


def _moved(fields: KeywordFields, held: set[TagPath], written: set[TagPath]) -> set[TagPath]:
    """Return the paths whose last name Lightroom's field now has somewhere else."""
    current = [path for path in fields.lightroom if path in held]
    keys = set(map(slash_key, fields.lightroom))
    anywhere, nested = covered_names(current), covered_names(p for p in current if len(p) > 1)
    return {
        path
        for path in (*fields.exact_paths, *fields.slashed_paths)
        if (key := slash_key(path)) not in keys and not has_bar(path)
        if name_key(path[-1]) in (anywhere if key in written else nested)
    }


def _removed_from_iptc(fields: KeywordFields, iptc: list[str]) -> set[TagPath]:
    """Return the tags of ours that a program which knows no XMP has taken out of IPTC."""
    if fields.digest_matches is not False:
        return set()
    plain = {tag for tag in fields.written if tag[-1].isascii() and len(tag[-1]) < IPTC_BYTES}
    held = set(filter(_is_among(iptc), plain))
    gone = set(map(tag_key, plain - held)) if held else set()
    return {path for path in (*plain, *fields.exact_paths) if tag_key(path) in gone}

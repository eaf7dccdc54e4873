"""The tags that a photo would lack without some of its files or sidecars."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from phototagger.core.files import File, SourceKind
from phototagger.core.tags import Origin, Pair, name_key
from phototagger.store.database import Transaction
from phototagger.store.tables.exchange import SourceId
from phototagger.store.tables.keywords import load_sources
from phototagger.store.tables.tags import load_decisions, load_tags, tag_paths


def every_source(chosen: Iterable[File]) -> set[SourceId]:
    return {(file.id, kind) for file in chosen for kind in SourceKind}


def only_read_from(db: Transaction, theirs: list[File], dropped: Collection[SourceId]) -> set[Pair]:
    """Of all the files of some photos, return the tags that only the `dropped` sources gave."""
    if not dropped:
        return set()
    sources = load_sources(db, [file.id for file in theirs])
    held: dict[bool, set[tuple[int, str]]] = defaultdict(set)
    for file in theirs:
        for kind, source in sources[file.id].items():
            names = ((file.photo_id, name_key(path[-1])) for path in source.keywords)
            held[(file.id, kind) in dropped].update(names)
    paths, only_dropped = tag_paths(load_tags(db)), held[True] - held[False]
    return {
        (photo, tag)
        for (photo, tag), made in load_decisions(db, {file.photo_id for file in theirs}).items()
        if made.origin == Origin.FILE and (photo, name_key(paths[tag][-1])) in only_dropped
    }

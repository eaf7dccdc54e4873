"""Keywords in files: what each source last held, and which photos' files are out of date."""

from collections import Counter
from collections.abc import Iterable, Mapping

from sqlalchemy import delete, func, select, update
from sqlalchemy.dialects.sqlite import insert

from phototagger.core.files import GONE, KeywordSource, SourceKind
from phototagger.core.tags import tag_key
from phototagger.store.database import Transaction, among, head
from phototagger.store.schema import keyword_sources, unwritten
from phototagger.store.tables.exchange import Exchange, load_exchanges, save_exchanges

Readings = Mapping[int, Mapping[SourceKind, KeywordSource]]
"""By file id."""

_READ = "keywords", "withdrawn", "size", "mtime_ns", "problem", "details"


def load_sources(
    db: Transaction, file_ids: Iterable[int], *, only_problems: bool = False
) -> dict[int, dict[SourceKind, KeywordSource]]:
    """Return the sources of each of these files."""
    found: dict[int, dict[SourceKind, KeywordSource]] = {file: {} for file in file_ids}
    columns = keyword_sources.c["file_id", "kind", *_READ]
    query = select(*columns).where(among(keyword_sources.c.file_id, found))
    if only_problems:
        query = query.where(keyword_sources.c.problem.is_not(None))
    for row in db.execute(query):
        keywords, withdrawn = ([*map(tuple, paths)] for paths in (row.keywords, row.withdrawn))
        found[row.file_id][SourceKind(row.kind)] = KeywordSource(
            keywords, row.size, row.mtime_ns, row.problem, withdrawn, row.details or {}
        )
    return found


def save_sources(db: Transaction, sources: Readings) -> None:
    """Store what we left in these sources, and how that differs from what they held."""
    before, exchanges, written = load_sources(db, sources), load_exchanges(db, sources), {}
    for file, of_file in sources.items():
        old = {
            kind: exchanges.get((file, kind), Exchange()).meaning(source)
            for kind, source in before[file].items()
        }
        # A sidecar stands in for the photo's own metadata, as far as it says anything.
        inside = old.get(SourceKind.EMBEDDED, GONE)
        beside = {tag_key(tag) for source in old.values() for tag in source.keywords}
        for kind, now in of_file.items():
            was = old.get(kind, inside)
            was = was._replace(details={**inside.details, **was.details})
            exchange = exchanges.get((file, kind), Exchange())
            longer = exchange.after_write(was, now, beside if kind == SourceKind.EMBEDDED else ())
            if now.was_there and longer != exchange:
                written[file, kind] = longer
    save_readings(db, sources)
    save_exchanges(db, written)


def save_readings(db: Transaction, sources: Readings) -> None:
    """Store what was found in these sources."""
    rows = [
        {"file_id": file, "kind": kind} | {name: getattr(source, name) for name in _READ}
        for file, of_file in sources.items()
        for kind, source in of_file.items()
    ]
    if rows:
        new = insert(keyword_sources)
        changed = {name: new.excluded[name] for name in _READ}
        db.execute(new.on_conflict_do_update(["file_id", "kind"], set_=changed), rows)


def count_kinds(db: Transaction) -> Counter[SourceKind]:
    """Return how many sources of each kind are on disk."""
    counts = select(keyword_sources.c.kind, func.count()).where(keyword_sources.c.size.is_not(None))
    return Counter({SourceKind(kind): n for kind, n in db.execute(counts.group_by("kind"))})


def load_unwritten(
    db: Transaction, photo_ids: Iterable[int] | None = None
) -> dict[int, str | None]:
    """Return each such photo, with why writing it failed, if it did."""
    query = select(unwritten.c.photo_id, unwritten.c.problem)
    if photo_ids is not None:
        query = query.where(among(unwritten.c.photo_id, photo_ids))
    return {row.photo_id: row.problem for row in db.execute(query)}


def mark_unwritten(db: Transaction, photo_ids: Iterable[int]) -> None:
    if rows := [{"photo_id": photo} for photo in photo_ids]:
        db.execute(insert(unwritten).values(since=head(db)).on_conflict_do_nothing(), rows)


def mark_failed(db: Transaction, photo: int, problem: str) -> None:
    mark_unwritten(db, [photo])
    db.execute(update(unwritten).where(unwritten.c.photo_id == photo).values(problem=problem))


def mark_written(db: Transaction, photo_ids: Iterable[int]) -> None:
    db.execute(delete(unwritten).where(among(unwritten.c.photo_id, photo_ids)))

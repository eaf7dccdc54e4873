"""What each file and sidecar held when it was last read."""

from collections import Counter
from collections.abc import Iterable

from sqlalchemy import func, insert, select

from phototagger.core.files import Kind, Source
from phototagger.store.database import Transaction, among
from phototagger.store.schema import keyword_sources


def load_sources(
    db: Transaction, file_ids: Iterable[int], *, only_problems: bool = False
) -> dict[int, dict[Kind, Source]]:
    """Return the sources of each of these files."""
    found: dict[int, dict[Kind, Source]] = {file: {} for file in file_ids}
    query = select(keyword_sources).where(among(keyword_sources.c.file_id, found))
    if only_problems:
        query = query.where(keyword_sources.c.problem.is_not(None))
    for row in db.execute(query):
        keywords, withdrawn = ([*map(tuple, paths)] for paths in (row.keywords, row.withdrawn))
        source = Source(keywords, row.size, row.mtime_ns, row.problem, withdrawn)
        found[row.file_id][Kind(row.kind)] = source
    return found


def save_sources(db: Transaction, sources: dict[int, dict[Kind, Source]]) -> None:
    rows = [
        {"file_id": file, "kind": kind} | source._asdict()
        for file, of_file in sources.items()
        for kind, source in of_file.items()
    ]
    if rows:
        db.execute(insert(keyword_sources).prefix_with("OR REPLACE"), rows)


def count_kinds(db: Transaction) -> Counter[Kind]:
    """Return how many sources of each kind are on disk."""
    counts = select(keyword_sources.c.kind, func.count()).where(keyword_sources.c.size.is_not(None))
    return Counter({Kind(kind): n for kind, n in db.execute(counts.group_by("kind"))})

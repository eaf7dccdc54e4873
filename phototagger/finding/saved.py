"""Queries that are kept under a name, in the library's settings."""

from phototagger.core.errors import PhototaggerError
from phototagger.core.tags import loose_key, name_key
from phototagger.finding.query import parse_query
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.index import Index
from phototagger.store.tables.settings import load_settings, save_settings


def searches(catalog: Catalog) -> dict[str, str]:
    return dict(catalog.settings.searches)


def save(index: Index, name: str, query: str | None) -> None:
    if not (name := " ".join(name.split())):
        raise PhototaggerError("A saved search needs a name.")
    if query is not None:
        if not query.strip():
            raise PhototaggerError("There is no query to save.")
        parse_query(query, index.catalog().vocabulary.matching)
    with index.store.database.writing() as db:
        earlier = load_settings(db).searches
        kept = [each for each in earlier.items() if name_key(each[0]) != name_key(name)]
        if query is not None:
            kept.append((name, query.strip()))
        elif len(kept) == len(earlier):
            raise PhototaggerError(f"There is no saved search “{name}”.")
        save_settings(db, searches=dict(sorted(kept, key=lambda each: loose_key(each[0]))))

"""Tags as a table, and the tag tree as a Lightroom keyword list."""

from pathlib import Path

from phototagger.core.errors import PhototaggerError, naming_file
from phototagger.core.records import Photo
from phototagger.core.tags import parse_tag
from phototagger.media.keyword_lists import ListedTag, write_keyword_list
from phototagger.media.tables import TableRow, write_table
from phototagger.snapshot.catalog import Catalog


def export(catalog: Catalog, table: Path) -> int:
    """Write a row for each photo with a decision. Return their number."""
    _refuse_photo(catalog, table)
    records = (catalog.record(photo) for photo in catalog.photos.by_name.tolist())
    rows = [_row(catalog, photo) for photo in records if photo.tags or photo.rejected]
    with naming_file(table):
        write_table(table, rows)
    return len(rows)


def export_keyword_list(catalog: Catalog, path: Path) -> int:
    _refuse_photo(catalog, path)
    paths, rows = catalog.vocabulary.paths, catalog.vocabulary.rows
    terms = [ListedTag(paths[t], rows[t].synonyms, rows[t].heading) for t in catalog.own_tags()]
    with naming_file(path):
        write_keyword_list(path, sorted(terms, key=lambda term: term.path))
    return len(terms)


def _row(catalog: Catalog, photo: Photo) -> TableRow:
    path = photo.path
    # Read back under its old name, the row would tag the picture that has that name now.
    if photo.missing and catalog.find(path) != photo.id:
        path = path.with_name(f"{path.name} (replaced)")
    return TableRow(0, path, [*map(parse_tag, photo.tags)], [*map(parse_tag, photo.rejected)])


def _refuse_photo(catalog: Catalog, target: Path) -> None:
    if catalog.find(target):
        raise PhototaggerError(f"{target} is a photo; choose another name to export to.")

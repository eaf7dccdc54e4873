"""Tags from tables, Lightroom keyword lists and folder names."""

from pathlib import Path

from phototagger.core.errors import naming_file
from phototagger.core.records import Failure
from phototagger.core.tags import Origin, Pair, State, clean_path, format_tag
from phototagger.media.keyword_lists import read_keyword_list
from phototagger.media.tables import TableRow, read_table
from phototagger.snapshot.index import Index
from phototagger.store import journal
from phototagger.store.tables.tags import load_decisions, load_tags


def read(table: Path, encoding: str | None = None) -> list[TableRow]:
    with naming_file(table):
        return read_table(table, encoding)


def apply(index: Index, table: Path, rows: list[TableRow]) -> list[Failure]:
    """Confirm and reject as a table says. Return the rows that were not applied."""
    photos = index.catalog().photos
    action = f"import {table.resolve()}"
    unmatched = []
    with index.store.editing(action, f"Import {table.resolve()}") as edit:
        applied_before = journal.decided_by(edit.db, action)
        present = load_decisions(edit.db) if applied_before else {}
        wanted: dict[Pair, State] = {}
        for row in rows:
            if not (photo := photos.find_loosely(row.photo)):
                unmatched.append(Failure(row.photo, f"Line {row.line} matches no photo."))
                continue
            for state, paths in (State.CONFIRMED, row.tags), (State.REJECTED, row.rejected):
                for path in paths:
                    pair = photo, edit.ensure_tag(path)
                    if (pair, state) not in applied_before:
                        wanted[pair] = state
                    elif pair not in present or present[pair].state != state:
                        change = f"“{format_tag(path)}” was changed since this table was imported"
                        unmatched.append(Failure(row.photo, f"Line {row.line}: {change}."))
        for state in State:
            edit.decide([pair for pair in wanted if wanted[pair] == state], state, Origin.TABLE)
    return unmatched


def import_keyword_list(index: Index, path: Path, encoding: str | None) -> int:
    """Add a list's tags and synonyms to the tree. Return how many tags it names."""
    with naming_file(path):
        terms = read_keyword_list(path, encoding)
    with index.store.editing("import-keywords", f"Import {path.resolve()}") as edit:
        for term in terms:
            tag = edit.ensure_tag(term.path)
            row = load_tags(edit.db, [tag])[tag]
            synonyms = tuple(dict.fromkeys(row.synonyms + term.synonyms))
            edit.set_tag(tag, row._replace(synonyms=synonyms, heading=row.heading or term.heading))
    return len(terms)


def tag_by_folder(index: Index, folder: Path) -> int:
    """Tag each photo with its subfolders, as levels, or with the folder's name if it has none."""
    catalog = index.catalog()
    inside = {
        photo: catalog.photos.path(photo).parent.relative_to(folder).parts
        for photo in catalog.photos.under(folder).tolist()
    }
    if not any(inside.values()):
        inside = dict.fromkeys(inside, (folder.name,))
    action = f"tag-by-folder {folder}"
    with index.store.editing(action, f"Tag by the folders of {folder}") as edit:
        named = ((photo, clean_path(levels)) for photo, levels in inside.items())
        pairs = {(photo, edit.ensure_tag(path)) for photo, path in named if path}
        settled = {pair for pair, _ in journal.decided_by(edit.db, action)} | set(
            edit.present(pairs)
        )
        return edit.decide(sorted(pairs - settled), State.CONFIRMED, Origin.TABLE)

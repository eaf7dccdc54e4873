"""Tags from tables, Lightroom keyword lists and folder names."""

import logging
import os
from collections import defaultdict
from itertools import product
from pathlib import Path

from phototagger.core.errors import naming_file
from phototagger.core.records import Failure
from phototagger.core.tags import Origin, Pair, State, clean_path, format_tag, loose_key, name_key
from phototagger.media.keyword_lists import read_keyword_list
from phototagger.media.tables import TableRow, read_table
from phototagger.media.text import Note
from phototagger.snapshot.index import Index
from phototagger.snapshot.photos import Photos
from phototagger.store import journal
from phototagger.store.tables.tags import load_decisions, load_tags

_warn: Note = logging.getLogger(__name__).warning


def read(table: Path, encoding: str | None = None, note: Note = _warn) -> list[TableRow]:
    notes: list[str] = []
    with naming_file(table):
        rows = read_table(table, encoding, notes.append)
    for each in notes:  # Only now, since they would be beside the point of a refusal.
        note(f"{table.name}: {each}")
    return rows


def photos_of(photos: Photos, rows: list[TableRow], note: Note = _warn) -> list[list[int]]:
    """Return the photos that each row may mean. It can be applied if that is exactly one.

    Relative paths start at the table's folder. Only if none leads to a file from there, as when
    ExifTool ran elsewhere, are they looked for in the whole library.
    """
    exact = [[photo] if (photo := photos.find_loosely(row.photo)) else [] for row in rows]
    relative = {n: row for n, row in enumerate(rows) if row.relative}
    is_beside = any(exact[n] or os.path.lexists(row.photo) for n, row in relative.items())
    if not relative or (is_beside and any(os.sep in row.relative for row in relative.values())):
        return exact
    fitting = dict(zip(relative, _ending_in(photos, [*relative.values()]), strict=True))
    if not is_beside:
        if found := [(relative[n], its[0]) for n, its in fitting.items() if len(its) == 1]:
            row, photo = found[0]
            example = f"{row.relative} is {photos.path(photo)}"
            note(f"The photos are not beside the table, and were found by name: {example}.")
        return [fitting.get(n, its) for n, its in enumerate(exact)]
    shared = {n: its for n, its in fitting.items() if exact[n] and len(its) > 1}
    if any(its and not exact[n] for n, its in fitting.items()):  # It lists other folders too.
        return [shared.get(n, its) for n, its in enumerate(exact)]
    if shared:
        name = relative[min(shared)].relative
        note(f"Several photos are called {name}: names were taken to mean those beside the table.")
    return exact


def _ending_in(photos: Photos, rows: list[TableRow]) -> list[list[int]]:
    """Return the photos whose paths end in that of each row."""
    names, owners = photos.file_names
    wanted = {loose_key(row.photo.name) for row in rows}
    ends = [tuple(p for p in Path(name_key(row.relative)).parts if p != os.pardir) for row in rows]
    depths, fitting = set(map(len, ends)), defaultdict(set)
    for photo in {
        photo for name, photo in zip(names, owners.tolist(), strict=True) if name in wanted
    }:
        for file, depth in product(photos.files(photo), depths):
            fitting[Path(name_key(file.path)).parts[-depth:]].add(photo)
    return [sorted(fitting[end]) for end in ends]


def apply(index: Index, table: Path, rows: list[TableRow], note: Note = _warn) -> list[Failure]:
    """Confirm and reject as a table says. Return the rows that were not applied."""
    meant = photos_of(index.catalog().photos, rows, note)
    action = f"import {table.resolve()}"
    unmatched = []
    with index.store.editing(action, f"Import {table.resolve()}") as edit:
        applied_before = journal.decided_by(edit.db, action)
        present = load_decisions(edit.db) if applied_before else {}
        wanted: dict[Pair, State] = {}
        for row, photos in zip(rows, meant, strict=True):
            if len(photos) != 1:
                unmatched.append(Failure(row.photo, mismatch(row, photos)))
                continue
            for state, paths in (State.CONFIRMED, row.tags), (State.REJECTED, row.rejected):
                for path in paths:
                    pair = photos[0], edit.ensure_tag(path)
                    if (pair, state) not in applied_before:
                        wanted[pair] = state
                    elif pair not in present or present[pair].state != state:
                        change = f"“{format_tag(path)}” was changed since this table was imported"
                        unmatched.append(Failure(row.photo, f"Line {row.line}: {change}."))
        for state in State:
            edit.decide([pair for pair in wanted if wanted[pair] == state], state, Origin.TABLE)
    return unmatched


def mismatch(row: TableRow, photos: list[int]) -> str:
    if not photos:
        return f"Line {row.line} matches no photo."
    return (
        f"Line {row.line} is ambiguous: several photos have that name. Give its folder in the path"
        " or in a Directory column, or move the table to where its paths start."
    )


def import_keyword_list(index: Index, path: Path, encoding: str | None) -> int:
    """Add a list's tags and synonyms to the tree. Return how many tags it names."""
    with naming_file(path):
        terms = read_keyword_list(path, encoding, _warn)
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

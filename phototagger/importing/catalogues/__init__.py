"""Importing another photo manager's catalogue: find its photos, add the new ones, and merge."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from phototagger.core.progress import Progress
from phototagger.core.records import CatalogueReport
from phototagger.importing import stages
from phototagger.importing.catalogues.adding import folders_to_add
from phototagger.importing.catalogues.matching import Matches, match
from phototagger.importing.catalogues.merging import Merge, usable_tags
from phototagger.importing.catalogues.places import FileFinder
from phototagger.importing.catalogues.remapping import Whereabouts
from phototagger.media.catalogues import read_catalogue
from phototagger.snapshot.index import Index
from phototagger.store.tables.files import existing_photos, load_files, outermost
from phototagger.store.tables.roots import load_roots


def import_catalogue(
    index: Index,
    given: Path,
    remap: Mapping[str, Path],
    dry_run: bool,
    describe: bool,
    progress: Progress,
) -> CatalogueReport:
    store, (source, catalogue) = index.store, read_catalogue(given, progress)
    tags, refused = usable_tags(catalogue.tags, source.path)

    def locate() -> tuple[Whereabouts, Matches]:
        with store.reading() as db:
            places = FileFinder(load_files(db))
        whereabouts = Whereabouts(catalogue, places, remap, progress)
        return whereabouts, match(whereabouts, progress)

    whereabouts, matches = locate()
    folders = _choose_folders(index, whereabouts, matches)
    added = sum(map(len, matches.unheld.values()))
    if folders and not dry_run:
        before = index.catalog().photos.unread
        added = stages.import_folders(index, folders, progress=progress, describe=False).added
        added += max(index.catalog().photos.unread - before, 0)
        whereabouts, matches = locate()
        _choose_folders(index, whereabouts, matches)
        for folder in [*matches.unheld]:
            matches.give_up_on(folder, "Importing its folder passes over it.")

    if catalogue.photos and not (matches.held or matches.unheld):
        tags = {}  # The import that finds the photos should be the one step to undo.
    progress("Merging", 0, 0)
    action = f"import-catalogue {source.path.resolve()}"
    if dry_run:
        coming = chain.from_iterable(inside.values() for inside in matches.unheld.values())
        photos = matches.held | {-number: each for number, each in enumerate(coming, 1)}
        with store.reading() as db:
            merge = Merge(db, tags, photos, action)
    else:
        with store.editing(action, f"Import from {source.program}") as edit:
            photos = {each: matches.held[each] for each in existing_photos(edit.db, matches.held)}
            (merge := Merge(edit.db, tags, photos, action)).apply(edit, progress)
        if folders and describe:
            failed = stages.import_folders(index, folders, progress=progress, catch_up=False).failed
            with store.reading() as db:
                matched = {file.path for file in load_files(db, photos)}
            refused += [each for each in failed if str(each.path) in matched]

    return CatalogueReport(
        source.program,
        source.path,
        dry_run,
        photos=sum(not photo.secondary for photo in catalogue.photos),
        matched=sum(not photo.secondary for photo in chain.from_iterable(photos.values())),
        added=added,
        folders=folders,
        remapped=whereabouts.remapped,
        proposed=whereabouts.proposed,
        not_found=whereabouts.not_found(),
        left_out=refused + matches.left_out,
        new_tags=merge.new_tags,
        synonyms=sum(len(term.synonyms) for term in merge.terms),
        headings=sum(term.heading for term in merge.terms),
        tagged=len({photo for photo, _ in merge.pairs}),
        ratings=len(merge.details["rating"]),
        captions=len(merge.details["caption"]),
        kept=merge.kept,
    )


def _choose_folders(index: Index, whereabouts: Whereabouts, matches: Matches) -> list[Path]:
    """Return the folders to import, and leave out the photos that those do not bring."""
    with index.store.reading() as db:
        roots = load_roots(db)
    listed: Counter[str] = Counter()
    for old, new in whereabouts.targets.items():
        listed[whereabouts.places.folder(new) or ""] += len(whereabouts.photos[old])
    own = {root.path for root in roots}
    inside = [each for each in matches.unheld if _lies_in(each, own)]
    removed = {path for root in roots for path in root.excluded}
    for folder in inside:
        if _lies_in(folder, removed):
            matches.give_up_on(folder, "Its folder was removed from the library.")
    chosen = {Path(each) for each in inside if each in matches.unheld}
    chosen.update(folders_to_add(matches.unheld.keys() - set(inside), listed))
    for folder in [*matches.unheld]:
        if not _lies_in(folder, chosen):
            why = (
                "Its folder holds much else, so it is not added unasked. Add it, and import again."
            )
            matches.give_up_on(folder, why)
    return outermost(chosen)


def _lies_in(folder: str, tops: set[Path]) -> bool:
    return not tops.isdisjoint((path := Path(folder), *path.parents))

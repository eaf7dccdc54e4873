"""The front door: one method a step, in the order in which a collection goes through them."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from phototagger.core.errors import PhototaggerError
from phototagger.core.locations import default_library
from phototagger.core.progress import Progress, quiet
from phototagger.core.records import (
    Candidate,
    Checkup,
    Device,
    Guess,
    ImportReport,
    Match,
    Neighbours,
    Photo,
    Restored,
    Suggestions,
    Training,
    Written,
)
from phototagger.core.settings import Settings
from phototagger.core.tags import State
from phototagger.editing import decisions, tree
from phototagger.exporting import xmp
from phototagger.exporting.tables import export, export_keyword_list
from phototagger.finding import description
from phototagger.finding.matching import find_photos
from phototagger.finding.neighbours import Reranker, neighbours
from phototagger.importing import checking, folders, stages
from phototagger.importing.tables import import_keyword_list
from phototagger.importing.worker import nothing_wanted
from phototagger.snapshot.catalog import PhotoRef
from phototagger.snapshot.index import Index
from phototagger.store import backups, history
from phototagger.store.folder import Store, restore
from phototagger.store.settings import save_settings
from phototagger.suggesting import names
from phototagger.suggesting.review import review
from phototagger.suggesting.suggester import suggest, suggester_for
from phototagger.suggesting.survey import Survey, survey

if TYPE_CHECKING:
    from phototagger.evaluation.results import Evaluation

AnyPath = str | os.PathLike[str]


class Library:
    """A collection of photos, its tags, and what was learned from them.

    Any thread may call any method. A photo is given by its id or its path, and a tag in its written
    form, such as `animals|birds`. Mistakes raise `PhototaggerError`. A `progress` argument is
    called with (stage, done, total), and may raise `Cancelled`.
    """

    def __init__(self, index: Index) -> None:
        self._index, self._store = index, index.store

    @classmethod
    def open(cls, folder: AnyPath | None = None) -> Self:
        """Open a library, by default the user's own, creating it if needed."""
        return cls(Index(Store(_locate(folder))))

    def close(self) -> None:
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def folder(self) -> Path:
        return self._store.folder

    @property
    def settings(self) -> Settings:
        return self._index.catalog().settings

    def configure(self, **settings: Any) -> Settings:
        """Change fields of `settings`. The descriptor is changed by stages with another."""
        if "descriptor" in settings:
            raise PhototaggerError("To change the descriptor, import with `--descriptor`.")
        with self._store.database.writing() as db:
            return save_settings(db, **settings)

    # Photos

    def import_photos(
        self,
        *folders: AnyPath,
        tags: AnyPath | None = None,
        descriptor: str | None = None,
        folder_tags: bool = False,
        progress: Progress = quiet,
    ) -> ImportReport:
        """Add or rescan folders, or with none given rescan all, then apply a table of `tags`."""
        request = stages.Request(
            [*map(Path, folders)], Path(tags) if tags else None, descriptor, folder_tags
        )
        return stages.import_folders(self._index, request, nothing_wanted, progress)

    def relocate(self, old: AnyPath, new: AnyPath) -> int:
        """Point a folder's photos at its new place. Return how many are found there."""
        return folders.relocate(self._store, Path(old), Path(new))

    def forget(self, folder: AnyPath) -> int:
        """Take a folder's photos and their tags out of the library for good. Files stay."""
        return folders.forget(self._store, Path(folder))

    def photos(self, query: str = "", sort: str = "date") -> list[Photo]:
        """Return the photos that match a query, by "date" or by "name"."""
        catalog = self._index.catalog()
        return [catalog.record(photo) for photo in find_photos(catalog, query, sort).tolist()]

    def photo(self, photo: PhotoRef) -> Photo:
        catalog = self._index.catalog()
        return catalog.record(catalog.require(photo))

    def undescribed(self) -> int:
        """Count the photos that await an import's last stage, and so neither vote nor are found."""
        return len(self._index.catalog().photos) - len(self._index.space().ids)

    # Learning

    def train(self, *, preset: str | None = None, progress: Progress = quiet) -> Training:
        """Run LCE and pRCA, and fit confidence. The preset "paper" follows it literally."""
        from phototagger.suggesting import training

        return training.train(self._index, _is_paper(preset), progress)

    def suggest(
        self,
        *photos: PhotoRef,
        untagged: bool = False,
        top: int | None = None,
        vote: str = "weighted",
        metric: str = "learned",
        voters: int | None = None,
        rerank: bool = False,
        device: str | None = None,
        progress: Progress = quiet,
    ) -> list[Suggestions]:
        """Return each photo's `top` best tags, or with None those that reach the threshold.

        A photo may lie outside the library. With none given, it is all, or all that are `untagged`.
        """
        paper, learned = _choose("vote", vote, "weighted", "paper") == "paper", _is_learned(metric)
        names.read_names(self._index, progress)
        reranker = Reranker(device, paper=False) if rerank else None
        suggester = suggester_for(self._index, paper, learned, reranker, voters)
        if untagged or not photos:
            listed = find_photos(suggester.catalog, "is:untagged" if untagged else "").tolist()
            photos += tuple(photo for photo in listed if photo in suggester.jury.space)
        return suggest(self._index, suggester, photos, top, progress)

    def neighbours(
        self,
        photo: PhotoRef,
        *,
        top: int | None = 20,
        within: float | None = None,
        metric: str = "learned",
        rerank: bool = False,
        preset: str | None = None,
        device: str | None = None,
    ) -> Neighbours:
        """Return the `top` nearest photos that lie `within` a distance. Either may be None."""
        reranker = Reranker(device, _is_paper(preset)) if rerank else None
        return neighbours(self._index, photo, _is_learned(metric), top, within, reranker)

    def review(self, tag: str, *, top: int = 20, skip: Collection[int] = ()) -> list[Candidate]:
        """Return the undecided photos most likely to carry a tag, which may be a new one."""
        return review(self._index, tag, top, skip)

    def search(self, text: str, *, top: int = 20) -> list[Match]:
        """Return the photos that best fit a description. It needs the siglip descriptor."""
        return description.search(self._index, text, top)

    def survey(self, *, progress: Progress = quiet) -> Survey:
        """Judge every photo, to count what waits, accept in bulk, or find doubtful tags."""
        names.read_names(self._index, progress)
        return survey(self._index, progress)

    def evaluate(
        self,
        *,
        training: AnyPath | None = None,
        database: AnyPath | None = None,
        test: AnyPath | None = None,
        methods: Sequence[str] | None = None,
        progress: Progress = quiet,
    ) -> "Evaluation":
        """Compare methods on held-out photos, or on the sets that these tables list."""
        from phototagger.evaluation import comparison, sets

        given = [Path(table) if table else None for table in (training, database, test)]
        return comparison.compare(self._index, sets.choose(self._index, *given), methods, progress)

    @staticmethod
    def devices() -> list[Device]:
        """Return every place where re-ranking might run, best first."""
        from phototagger.algorithms.rerank.devices import devices

        return devices()

    # Deciding. Each call is one step to undo, and returns how many decisions changed.

    def accept(self, tag: str, *photos: PhotoRef) -> int:
        return decisions.decide(self._index, [(tag, State.CONFIRMED, photos)])

    def reject(self, tag: str, *photos: PhotoRef) -> int:
        return decisions.decide(self._index, [(tag, State.REJECTED, photos)])

    def remove(self, tag: str, *photos: PhotoRef) -> int:
        """Return a confirmed or rejected tag to unknown."""
        return decisions.decide(self._index, [(tag, None, photos)])

    def accept_unseen(self, guesses: Iterable[Guess]) -> int:
        """Accept a survey's guesses. They neither vote nor train until each is accepted again."""
        return decisions.accept_unseen(self._index, guesses)

    def undo(self) -> str | None:
        """Take back the latest edit. Return what it was, or None if there is none."""
        with self._store.database.writing() as db:
            return history.replay(db, undo=True)

    def redo(self) -> str | None:
        with self._store.database.writing() as db:
            return history.replay(db, undo=False)

    # The tag tree

    def tags(self) -> dict[str, int]:
        """Return every tag, with how many photos carry it or one of its children."""
        catalog = self._index.catalog()
        counts, vocabulary = catalog.decisions.counts, catalog.vocabulary
        return dict(sorted((vocabulary.text(tag), int(counts[tag])) for tag in vocabulary.rows))

    def rename_tag(self, tag: str, new: str) -> None:
        """Rename or move a tag, with its children. If `new` exists, the two merge."""
        tree.rename(self._index, tag, new)

    def delete_tag(self, tag: str) -> None:
        tree.delete(self._index, tag)

    def set_synonyms(self, tag: str, synonyms: Iterable[str]) -> None:
        tree.set_synonyms(self._index, tag, synonyms)

    def set_never_suggest(self, tag: str, never: bool = True) -> None:
        tree.set_never_suggest(self._index, tag, never)

    # Handing tags on

    def write(
        self, *, embed: bool | None = None, dry_run: bool = False, progress: Progress = quiet
    ) -> list[Written]:
        """Put confirmed tags into sidecars, or `embed` them. None follows the setting."""
        settings = self.settings if embed is None else replace(self.settings, embed=embed)
        return xmp.write(self._store, settings, settings.embed, dry_run, progress)

    def export(self, table: AnyPath) -> int:
        """Write a table of tags and rejections. Return its number of photos."""
        return export(self._index.catalog(), Path(table))

    def import_keyword_list(self, path: AnyPath) -> int:
        """Add the tags and synonyms of a Lightroom keyword list. Return its number of tags."""
        return import_keyword_list(self._index, Path(path))

    def export_keyword_list(self, path: AnyPath) -> int:
        return export_keyword_list(self._index.catalog(), Path(path))

    # Keeping it safe

    def check(self, *, progress: Progress = quiet) -> Checkup:
        """Verify the database, and rebuild the thumbnails, vectors and model that are damaged."""
        return checking.check(self._index, progress)

    def backup(self, target: AnyPath | None = None) -> Path:
        """Copy the database, which holds every decision, by default into the library's backups."""
        if target is None:
            return backups.back_up(self._store.database.path, "manual")
        path = Path(target).absolute()
        if path.is_dir():
            path /= f"phototagger-{datetime.now():%Y-%m-%d-%H%M%S}.sqlite"
        if path.exists():
            raise PhototaggerError(f"{path} exists; choose another name.")
        backups.copy_database(self._store.database.path, path)
        return path

    @staticmethod
    def restore(folder: AnyPath | None = None, backup: AnyPath | None = None) -> Restored:
        """Put a backup, by default the newest, into a closed library. Its database is set aside."""
        return restore(_locate(folder), Path(backup) if backup else None)


def _locate(folder: AnyPath | None) -> Path:
    return Path(folder or default_library()).expanduser().absolute()


def _is_paper(preset: str | None) -> bool:
    return _choose("preset", preset or "default", "default", "paper") == "paper"


def _is_learned(metric: str) -> bool:
    return _choose("metric", metric, "learned", "euclidean") == "learned"


def _choose(what: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise PhototaggerError(f"The {what} must be {' or '.join(choices)}, not {value!r}.")
    return value

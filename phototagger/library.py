"""The front door: a method a step, in the order in which a collection goes through them."""

import logging
import os
import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from phototagger.algorithms.rerank import RERANKERS
from phototagger.algorithms.rerank.devices import devices, require_device
from phototagger.core import records
from phototagger.core.arrays import Ints, Matrix
from phototagger.core.errors import PhototaggerError, choose
from phototagger.core.locations import default_library
from phototagger.core.progress import Progress, quiet
from phototagger.core.records.found_faces import FaceBox
from phototagger.core.settings import Settings
from phototagger.core.tags import PhotoRef, State, TagChange
from phototagger.core.workers import SECONDS_A_FILE, Wanted, Worker, sharing_workers
from phototagger.descriptors import DESCRIPTORS, to_install
from phototagger.descriptors.faces import missing as missing_for_faces
from phototagger.descriptors.providers.trial import describing_devices
from phototagger.editing import decisions, details, naming, tree
from phototagger.evaluation.results import Evaluation
from phototagger.exporting import copies, pending, xmp
from phototagger.exporting.tables import export, export_keyword_list
from phototagger.finding import completion, description, matching, neighbours, saved, sorting
from phototagger.importing import checking, pixels, stages, tables
from phototagger.importing.catalogues import import_catalogue
from phototagger.importing.faces import stage as face_scan
from phototagger.importing.identity import drives, folders, relocating
from phototagger.importing.reader import orientation_of
from phototagger.media.catalogues import find_catalogues, is_catalogue
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.index import Index
from phototagger.snapshot.people.faces import face_id
from phototagger.snapshot.people.names import BY_FACES
from phototagger.store import backups, history
from phototagger.store.folder import DATABASE_NAME, Store, restore
from phototagger.store.tables.settings import save_settings
from phototagger.suggesting import context, names, starter, survey
from phototagger.suggesting.bases import judged_by
from phototagger.suggesting.evidence import BASES
from phototagger.suggesting.review import outings, people
from phototagger.suggesting.review.photos import review
from phototagger.suggesting.suggester import Suggester, suggester_for
from phototagger.suggesting.survey import Survey
from phototagger.suggesting.training.agreement import agreement
from phototagger.suggesting.training.chunklets import chunklet_photos
from phototagger.suggesting.training.retraining import is_training_due

__all__ = ["Catalog", "Library", "Survey"]

AnyPath = str | os.PathLike[str]
_NAMES_WORTH_WAITING_FOR = 6
_log = logging.getLogger(__name__)


class Library:
    """A collection of photos, its tags, and what was learned from them.

    Any thread may call any method. A photo is given by its id or its path, and a tag in its written
    form, such as `animals|birds`. Mistakes raise `PhototaggerError`. A `progress` argument is
    called with (stage, done, total), and may raise `Cancelled`. A text file's `encoding` is
    detected unless it is given.
    """

    def __init__(self, index: Index) -> None:
        self._index, self._store = index, index.store
        self._viewer, self._viewing = Worker(), threading.Lock()

    @classmethod
    def open(cls, folder: AnyPath | None = None) -> Self:
        """Open a library, by default the user's own, creating or upgrading it if needed."""
        _log.info("Opening %s", path := _locate(folder))
        return cls(Index(Store(path)))

    @staticmethod
    def exists(folder: AnyPath) -> bool:
        """Tell whether a folder holds a library."""
        return (_locate(folder) / DATABASE_NAME).exists()

    def close(self) -> None:
        """Back up what changed, and release the database. Leaving a `with` block does this."""
        self._viewer.close()
        self._store.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def folder(self) -> Path:
        """Where the library is stored."""
        return self._store.folder

    @property
    def settings(self) -> Settings:
        """The choices that belong to this library."""
        return self._index.catalog().settings

    def configure(self, **settings: Any) -> Settings:
        """Change fields of `settings`. The descriptor is changed by importing with another."""
        if "descriptor" in settings:
            raise PhototaggerError("To change the descriptor, import with `--descriptor`.")
        with self._store.database.writing() as db:
            return save_settings(db, **settings)

    def catalog(self) -> Catalog:
        """Return an unchanging snapshot for a window to paint from. Its members are internal."""
        return self._index.catalog()

    # Importing

    def import_photos(
        self,
        *folders: AnyPath,
        tags: AnyPath | None = None,
        descriptor: str | None = None,
        folder_tags: bool = False,
        progress: Progress = quiet,
        encoding: str | None = None,
        first: Wanted = tuple,
        catch_up: bool = True,
    ) -> records.ImportReport:
        """Add or rescan folders, or with none given rescan all, then apply a table of `tags`.

        `first` is asked again and again for the ids of the photos to read next. Without
        `catch_up`, faces are sought only in new pictures, and the rest wait for `scan_faces`.
        """
        paths, table = [*map(Path, folders)], _path(tags)
        options = encoding, descriptor, folder_tags, first, progress
        report = stages.import_folders(self._index, paths, table, *options, catch_up=catch_up)
        _log.info("Imported %s: %s", [*map(str, paths)] or "all folders", report.summary())
        return report

    def import_catalogue(
        self,
        path: AnyPath,
        *,
        remap: Mapping[str, AnyPath] | None = None,
        dry_run: bool = False,
        progress: Progress = quiet,
        describe: bool = True,
    ) -> records.CatalogueReport:
        """Take tags, people, ratings and captions from another photo manager, as one step to undo.

        `path` is the database of digiKam, darktable, Shotwell or Lightroom Classic, or its folder.
        It is only read. `remap` says where folders are now, by the paths that the catalogue has.
        Photos that the library lacks are imported first. A `dry_run` changes nothing.
        Without `describe`, it returns once the tags are in, and leaves the rest to a rescan.
        """
        moved = {os.fspath(old): Path(new) for old, new in (remap or {}).items()}
        report = import_catalogue(self._index, Path(path), moved, dry_run, describe, progress)
        _log.info("Read %s: %s", report.path, report.summary())
        return report

    @staticmethod
    def find_catalogues() -> list[records.FoundCatalogue]:
        """Return the catalogues in other photo managers' usual places, the latest used first."""
        return find_catalogues()

    @staticmethod
    def is_catalogue(path: AnyPath) -> bool:
        """Tell whether a file is one for `import_catalogue`, rather than a table or a photo."""
        return is_catalogue(Path(path))

    def import_keyword_list(self, path: AnyPath, *, encoding: str | None = None) -> int:
        """Add the tags and synonyms of a Lightroom keyword list. Return its number of tags."""
        return tables.import_keyword_list(self._index, Path(path), encoding)

    def tag_by_folder(self, folder: AnyPath) -> int:
        """Tag a folder's photos with the names of their subfolders. Return how many changed."""
        known = drives.spelled(Path(folder), self._index.catalog().roots)
        return tables.tag_by_folder(self._index, known)

    def plan_relocation(
        self, old: AnyPath, new: AnyPath, *, progress: Progress = quiet
    ) -> records.Relocation:
        """Say which of a folder's pictures are at a new place. It changes nothing."""
        return relocating.plan_relocation(self._store, Path(old), Path(new), progress)

    def relocate(self, old: AnyPath, new: AnyPath, *, progress: Progress = quiet) -> int:
        """Point a folder's photos at its new place, as one step to undo. Return how many are there.

        Another picture under a photo's name does not get its tags.
        """
        return relocating.relocate(self._store, Path(old), Path(new), progress).found

    def forget(self, folder: AnyPath) -> int:
        """Take a folder's photos and their tags out of the library for good. Files stay."""
        return folders.forget(self._store, Path(folder))

    def undescribed(self) -> int:
        """Count the photos that have no vector yet, which suggestions and searches leave out."""
        return len(self._index.catalog().photos) - len(self._index.space().ids)

    @staticmethod
    def descriptors() -> list[records.DescriptorStatus]:
        """Return the descriptors that `import_photos` can take, best first."""
        return [each.status() for each in DESCRIPTORS.values()]

    @staticmethod
    def download(
        descriptor: str | None = None, folder: AnyPath | None = None, progress: Progress = quiet
    ) -> str:
        """Install a descriptor's model, from the hub or from the official files in a `folder`.

        By default that is the folder's model, or siglip. Return its name with its version.
        """
        chosen = to_install(descriptor, _path(folder))
        chosen.install(progress, _path(folder))
        return chosen.identity

    # Finding

    def photos(self, query: str = "", sort: str = "date") -> list[records.Photo]:
        """Return the photos that match a query, in one of the `sorts`."""
        catalog = self._index.catalog()
        return [*map(catalog.record, matching.find(self._index, catalog, query, sort).ids.tolist())]

    def photo_ids(self, query: str = "", sort: str = "date") -> Ints:
        """As `photos`, but only the ids, which is far quicker in a large library."""
        return self.find(query, sort).ids

    def find(self, query: str = "", sort: str = "date") -> records.Found:
        """As `photo_ids`, with how each part of the query was read."""
        return matching.find(self._index, self._index.catalog(), query, sort)

    @staticmethod
    def sorts() -> dict[str, str]:
        """Return the title of each order, by the `sort` that chooses it."""
        return sorting.titles()

    def complete(self, query: str) -> list[records.Completion]:
        """Return the tags, folders, fields and values that the end of a query could become."""
        return completion.complete(self._index.catalog(), query)

    def prepare_search(self, query: str = "") -> None:
        """Work out now what this query, or else the first, would have to wait for."""
        matching.prepare(self._index, query)

    def searches(self) -> dict[str, str]:
        """Return the saved queries by their names."""
        return saved.searches(self._index.catalog())

    def save_search(self, name: str, query: str | None) -> None:
        """Keep a query under a name, or with None forget it."""
        saved.save(self._index, name, query)

    def photo(self, photo: PhotoRef) -> records.Photo:
        """Return one photo."""
        catalog = self._index.catalog()
        return catalog.record(catalog.require(photo))

    def search(self, text: str, *, top: int = 20) -> list[records.Match]:
        """Return the photos that best fit a description. The descriptor must understand words."""
        return description.search(self._index, text, top)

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
        under: str | None = None,
    ) -> records.Neighbours:
        """Return the `top` nearest photos that lie `within` a distance. Either may be None.

        The `metric` "learned" goes by looks and by the tags that photos have or probably deserve,
        and "euclidean" by looks alone. With `under`, one of the `headings`, only its tags count.
        With `rerank`, the re-ranker that `preset` names reorders them on one of `devices`.
        """
        reorder, learned = _reorder(rerank, preset, device), _is_learned(metric)
        agree = partial(agreement, self._index, learned, under)
        return neighbours.neighbours(self._index, photo, learned, top, within, reorder, agree)

    def headings(self) -> list[str]:
        """Return the heads of the branches whose tags are in use, such as Places."""
        return self._index.catalog().branch_heads()

    def same_shot(self, photo: PhotoRef) -> list[int]:
        """Return the ids of a photo, its near-duplicates, and the frames of its burst."""
        return neighbours.same_shot(self._index, self._index.catalog().require(photo))

    def same_outing(self, photo: PhotoRef) -> list[int]:
        """Return the ids of a photo and of those that were taken close to it in time and place."""
        catalog = self._index.catalog()
        return outings.same_outing(catalog, catalog.require(photo))

    @staticmethod
    def rerankers() -> dict[str, str]:
        """Return the title of each re-ranker, by the `preset` that chooses it."""
        return {name: each.title for name, each in RERANKERS.items()}

    @staticmethod
    def devices() -> list[records.Device]:
        """Return every place where re-ranking might run, best first."""
        return devices()

    @staticmethod
    def describing_devices(
        trials: records.TrialScope = "new", *, progress: Progress = quiet
    ) -> list[records.DescribingDevice]:
        """Return where each installed model describes photos, and why nowhere else.

        A provider's trial can take minutes. With `trials` "none", the answer comes at once.
        """
        return describing_devices(trials, progress)

    def distances(self, sample: int) -> tuple[Ints, Matrix]:
        """Return the ids of a fixed sample of the photos, and the distances between them all."""
        return neighbours.distances(self._index, sample)

    def thumbnail(self, digest: str) -> bytes | None:
        """Return the small JPEG that the `catalog` names by this digest, unless it is lost."""
        return self._store.thumbnails.read(digest)

    def pixels(self, photo: PhotoRef, most: int) -> Ints:
        """Return a photo as upright sRGB bytes, height × width × 3, of at `most` so many pixels."""
        shown = self.photo(photo)
        arguments = shown.path, most, orientation_of(self._store, shown.id)
        with self._viewing:
            return self._viewer.call(pixels.pixels, *arguments, timeout=SECONDS_A_FILE)

    # Suggesting

    def train(self, *, preset: str | None = None, progress: Progress = quiet) -> records.Training:
        """Run LCE and pRCA, and fit confidence. The preset "paper" follows it literally."""
        from phototagger.suggesting.training.fitting import train  # scikit-learn is slow to import.

        paper = choose("preset", preset or "default", {"default": False, "paper": True})
        return train(self._index, paper, progress)

    def last_training(self) -> records.Training | None:
        """Return the report of the model in use, if there is one."""
        return model.report if (model := self._index.model()) else None

    def chunklet_photos(self, chunklet: records.Chunklet) -> list[int]:
        """Return the ids of a chunklet's typical photos, then of those like them, tagged or not."""
        return chunklet_photos(self._index, chunklet)

    def needs_training(self) -> bool:
        """Tell whether enough has changed to make training worthwhile."""
        return is_training_due(self._index)

    def unread_names(self) -> int:
        """Count the tag names whose meaning `read_names` would read, at some 40 ms each."""
        return names.unread_names(self._index)

    def read_names(self, *, progress: Progress = quiet) -> None:
        """Read the meaning of tag names now, so that suggesting need not wait for that."""
        names.read_names(self._index, progress)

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
        preset: str | None = None,
        wait: bool = True,
    ) -> list[records.Suggestions]:
        """Return each photo's `top` best tags, or with None those that reach the threshold.

        A photo may lie outside the library. With none given, it is all, or all that are `untagged`.
        The `vote` is "weighted" or "paper", among so many `voters`, found as `neighbours` are.
        With `wait` false, it does not stop to read many `unread_names`. Until an import has
        described a photo, its tags come from the photos around it in time, place and folder.
        """
        reorder = _reorder(rerank, preset, device)
        suggester = self._suggester(vote, metric, voters, wait, progress)
        suggester = replace(suggester, reorder=reorder) if reorder else suggester
        space = suggester.voters.space
        if untagged or not photos:
            photos += (*filter(space.__contains__, self.photo_ids("is:untagged" * untagged)),)
        return context.suggest_each(self._index, suggester, photos, top, progress)

    def suggest_jointly(
        self, photos: Sequence[int], *, vote: str = "weighted", voters: int | None = None
    ) -> list[records.Suggestion]:
        """Return the tags that suit a selection of photos as a whole, given by their ids."""
        suggester = self._suggester(vote, "learned", voters, False, quiet)
        return context.suggest_jointly(self._index, suggester, photos)

    def review(
        self, tag: str, *, top: int = 20, skip: Collection[int] = (), among: Ints | None = None
    ) -> list[records.Candidate]:
        """Return the undecided photos most likely to carry a tag, which may be a new one.

        They are all `among` these ids, if any are given.
        """
        return review(self._index, tag, top, skip, among)

    def outings(self, tag: str | None = None) -> list[records.Outing]:
        """Return the outings that have no name yet, or those that may be of a place or an event."""
        return outings.for_tag(self._index, tag) if tag else outings.unnamed(self._index)

    @staticmethod
    def bases() -> list[str]:
        """Return what a tag can be judged by."""
        return [*BASES, BY_FACES]

    def judged_by(self, tag: str) -> dict[str, float]:
        """Return the share of each of the `bases` in a tag's suggestions, greatest first."""
        voters = self._index.voters()
        return judged_by(voters, self._index.people(), voters.catalog.vocabulary.require(tag))

    def survey(self, *, progress: Progress = quiet) -> Survey:
        """Score every photo, to count what waits, accept in bulk, or find doubtful tags."""
        self.read_names(progress=progress)
        return survey.survey(self._index, progress)

    def last_survey(self) -> Survey:
        """Return what earlier surveys found, without scoring anything."""
        return survey.last_survey(self._index)

    def starter_subjects(self) -> dict[str, int]:
        """Return about how many photos seem to show each subject of the starter vocabulary."""
        return starter.common_subjects(self._index)

    def evaluate(
        self,
        *,
        training: AnyPath | None = None,
        database: AnyPath | None = None,
        test: AnyPath | None = None,
        methods: Sequence[str] | None = None,
        progress: Progress = quiet,
        encoding: str | None = None,
    ) -> Evaluation:
        """Compare methods on held-out photos, or on those that tables list. It changes nothing."""
        from phototagger.evaluation import comparison, sets

        with self._store.sandbox() as copy:
            index, given = Index(copy), (_path(training), _path(database), _path(test))
            chosen = sets.choose_sets(index, *given, encoding)
            return comparison.compare(index, chosen, methods, progress)

    def _suggester(
        self, vote: str, metric: str, voters: int | None, wait: bool, progress: Progress
    ) -> Suggester:
        paper = choose("vote", vote, {"weighted": False, "paper": True})
        if wait or 0 < self.unread_names() <= _NAMES_WORTH_WAITING_FOR:
            self.read_names(progress=progress)
        suggester = suggester_for(self._index, paper, _is_learned(metric))
        return replace(suggester, k=voters) if voters else suggester

    # People. A face is given by its id, and each change is one step to undo.

    def face_status(self) -> records.FaceStatus:
        """Tell whether faces are on, whether they can be, and how far the scan has come."""
        found = self._index.people()
        count, left = len(found.faces) if found else 0, face_scan.unscanned(self._index)
        return records.FaceStatus(self.settings.faces, missing_for_faces(), count, left)

    def turn_faces_on(
        self, folder: AnyPath | None = None, *, progress: Progress = quiet, first: Wanted = tuple
    ) -> list[records.Failure]:
        """Find the faces in all photos, now and at each import. Repeating this resumes it.

        The model's weights may be given in a `folder`. Return the photos that could not be read.
        """
        with sharing_workers(self.settings.gentle):
            return face_scan.turn_on(self._index, _path(folder), progress, first)

    def scan_faces(
        self, *, progress: Progress = quiet, first: Wanted = tuple
    ) -> list[records.Failure]:
        """Search the photos that are left, if faces are on. It never downloads."""
        with sharing_workers(self.settings.gentle):
            return face_scan.scan_all(self._index, first, progress)

    def turn_faces_off(self) -> None:
        """Delete every face's vector and crop. Tags stay."""
        face_scan.turn_off(self._index)

    def add_face(self, photo: PhotoRef, box: FaceBox) -> int:
        """Add a face that was missed, and return its id. The `box` is as in a `Face`."""
        known = self._index.catalog().require(photo)
        return face_id(known, face_scan.describe_box(self._index, known, box))

    def faces(self, photo: PhotoRef) -> list[records.Face]:
        """Return a photo's faces from left to right, each with who it is or may be."""
        return people.faces_of(self._index, self._index.catalog().require(photo))

    def face_crop(self, face: int) -> bytes | None:
        """Return a small JPEG of a face, unless it is gone."""
        return people.crop(self._index, face)

    def people(self) -> list[records.FaceGroup]:
        """Return the faces of each person, those with most first."""
        return people.named_groups(self._index)

    def face_groups(
        self, *, top: int | None = None, progress: Progress = quiet
    ) -> list[records.FaceGroup]:
        """Return the unnamed faces in groups that seem to be one person each, largest first."""
        return people.unnamed_groups(self._index, top, progress)

    def ignored_faces(self) -> list[int]:
        """Return the faces that are left out of groups and suggestions."""
        return people.ignored(self._index)

    def name_faces(self, person: str, faces: Iterable[int], *, strays: Iterable[int] = ()) -> int:
        """Give faces a name, and their photos that tag. Return how many changed.

        A bare new name goes under the heading of the other people. `strays` are not that person.
        """
        return naming.name(self._index, person, faces, strays)

    def unname_faces(self, faces: Iterable[int]) -> int:
        """Take the names off faces and their photos, or stop ignoring them. Return how many."""
        return naming.unname(self._index, faces)

    def ignore_faces(self, faces: Iterable[int]) -> int:
        """Leave faces out of groups and suggestions. Return how many changed."""
        return naming.ignore(self._index, faces)

    def split_faces(self, group: Iterable[int], *, apart: Iterable[int] = ()) -> None:
        """Make two groups of one: of the faces that are to be `apart`, or else by looks."""
        naming.split(self._index, group, apart)

    # Editing. Each call is one step to undo.

    def accept(self, tag: str, *photos: PhotoRef) -> int:
        """Confirm a tag on photos, creating it if needed. Return how many changed."""
        return self.decide([(tag, State.CONFIRMED, photos)])

    def reject(self, tag: str, *photos: PhotoRef) -> int:
        """Reject a tag, so that it is never suggested for these photos. Return how many changed."""
        return self.decide([(tag, State.REJECTED, photos)])

    def remove(self, tag: str, *photos: PhotoRef) -> int:
        """Return a confirmed or rejected tag to unknown. Return how many photos changed."""
        return self.decide([(tag, None, photos)])

    def decide(self, changes: Sequence[TagChange], *, review: bool = False) -> int:
        """Apply changes, each a tag, a `State` or None, and photos. Return how many were new.

        In a `review`, or with several photos, their other tags stay unknown, not absent.
        """
        return decisions.decide(self._index, changes, review)

    def rate(self, stars: int, *photos: PhotoRef) -> int:
        """Give photos a rating of 1 to 5, or with 0 none. Return how many changed."""
        return details.rate(self._index, stars, photos)

    def set_caption(self, caption: str, *photos: PhotoRef) -> int:
        """Give photos a caption, or with "" none. Return how many changed."""
        return details.set_caption(self._index, caption, photos)

    def accept_unseen(self, guesses: Iterable[records.Guess]) -> int:
        """Accept a survey's guesses. They neither vote nor train until each is accepted again."""
        return decisions.accept_unseen(self._index, guesses)

    def recent(self, count: int = 1000) -> list[tuple[int, str, bool]]:
        """Return the latest decisions, newest first, as (photo id, tag, is confirmed)."""
        return decisions.recent(self._index, count)

    def undo(self) -> str | None:
        """Take back the latest edit. Return its caption, or None if there is none."""
        with self._store.database.writing() as db:
            return history.replay(db, undo=True)

    def redo(self) -> str | None:
        """Repeat the edit that was last taken back. Return its caption, or None."""
        with self._store.database.writing() as db:
            return history.replay(db, undo=False)

    def tags(self) -> dict[str, int]:
        """Return every tag, with how many photos carry it or one of its children."""
        catalog = self._index.catalog()
        counts, vocabulary = catalog.decisions.counts, catalog.vocabulary
        return dict(sorted((vocabulary.text(tag), int(counts[tag])) for tag in vocabulary.rows))

    def rename_tag(self, tag: str, new: str) -> None:
        """Rename or move a tag, with its children. If `new` exists, the two merge."""
        tree.rename(self._index, tag, new)

    def delete_tag(self, tag: str) -> None:
        """Delete a tag and its children, from the tree and from every photo."""
        tree.delete(self._index, tag)

    def set_synonyms(self, tag: str, synonyms: Iterable[str]) -> None:
        """Replace the other names by which a tag is found."""
        tree.set_synonyms(self._index, tag, synonyms)

    def set_never_suggest(self, tag: str, never: bool = True) -> None:
        """Keep a tag and its children out of learning and suggestions, or let them back in."""
        tree.set_never_suggest(self._index, tag, never)

    def set_heading(self, tag: str, heading: bool = True) -> None:
        """Mark a tag as one that only organises: it is not suggested, or written as a keyword."""
        tree.set_heading(self._index, tag, heading)

    def set_judged_by(self, tag: str, basis: str | None) -> None:
        """Judge a tag and its children by one of the `bases`, or with None by what is learned."""
        if basis is not None:
            choose("kind of evidence", basis, dict.fromkeys(self.bases()))
        tree.set_judged_by(self._index, tag, basis)

    # Exporting

    def write(
        self,
        *,
        embed: bool | None = None,
        dry_run: bool = False,
        progress: Progress = quiet,
        edited_only: bool = False,
    ) -> list[records.Written]:
        """Put confirmed tags into sidecars, or `embed` them. None follows the setting.

        Embedding looks at every photo, unless `edited_only`. A `dry_run` changes nothing at all.
        """
        settings = self.settings if embed is None else replace(self.settings, embed=embed)
        with self._store.sandbox() if dry_run else nullcontext(self._store) as store:
            index = Index(store) if dry_run else self._index
            return xmp.write(index, settings, settings.embed and not edited_only, dry_run, progress)

    def pending_writes(self, *, progress: Progress = quiet) -> records.Pending:
        """Count the photos whose files do not hold their tags yet."""
        return pending.pending(self._index, progress)

    def export(self, table: AnyPath) -> int:
        """Write a table of tags and rejections. Return its number of photos."""
        return export(self._index.catalog(), Path(table))

    def export_photos(
        self,
        folder: AnyPath,
        photos: Iterable[PhotoRef],
        *,
        size: int | None = None,
        progress: Progress = quiet,
    ) -> records.Exported:
        """Copy photos into a folder, with their tags inside, and never over another file.

        They are the originals, or with a `size` JPEGs whose long side has at most so many pixels.
        """
        return copies.export(self._index, Path(folder), photos, size, progress)

    def export_keyword_list(self, path: AnyPath) -> int:
        """Write the tag tree as a Lightroom keyword list. Return its number of tags."""
        return export_keyword_list(self._index.catalog(), Path(path))

    # Keeping it safe

    def check(self, *, progress: Progress = quiet) -> records.Checkup:
        """Verify the database, and rebuild the thumbnails, vectors and model that are damaged."""
        found = checking.check(self._index, progress)
        if found.model and self._index.catalog().decisions.given.nnz:
            self.train(progress=progress)
        return found

    def backup(self, target: AnyPath | None = None) -> Path:
        """Copy the database, which holds every decision, by default into the library's backups."""
        if target is None:
            return backups.back_up(self._store.database.path, "manual")
        return backups.copy_out(self._store.database.path, Path(target).absolute())

    def back_up_changes(self) -> None:
        """Make the automatic backup that `close` would make."""
        self._store.database.back_up_changes()

    @staticmethod
    def backups(folder: AnyPath | None = None) -> list[Path]:
        """Return a library's backups, newest first."""
        return backups.list_backups(_locate(folder) / DATABASE_NAME)

    @staticmethod
    def restore(folder: AnyPath | None = None, backup: AnyPath | None = None) -> records.Restored:
        """Put a backup, by default the newest, into a closed library. Its database is set aside."""
        return restore(_locate(folder), _path(backup))


def _locate(folder: AnyPath | None) -> Path:
    return Path(folder or default_library()).expanduser().absolute()


def _path(path: AnyPath | None) -> Path | None:
    return Path(path) if path else None


def _is_learned(metric: str) -> bool:
    return choose("metric", metric, {"learned": True, "euclidean": False})


def _reorder(rerank: bool, preset: str | None, device: str | None) -> neighbours.Reorder | None:
    reranker = choose("preset", preset or "default", RERANKERS)
    require_device(device)
    return (lambda pool: reranker.reorder(pool, device)) if rerank else None

"""Where a catalogue's folders are now."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path

from phototagger.core.errors import PhototaggerError
from phototagger.core.progress import Progress
from phototagger.core.tags import tag_key
from phototagger.importing.catalogues.lookalikes import Lookalikes
from phototagger.importing.catalogues.moves import (
    Parts,
    Remapping,
    fewest,
    grouped,
    joined,
    split,
    widest,
)
from phototagger.importing.catalogues.places import FileFinder
from phototagger.media.catalogues.manager import ForeignCatalogue, ForeignPhoto


class Whereabouts:
    """Takes each folder to be at the first of these that has its photos.

    1. Where a remapping that the user gave puts it, and then nowhere else.
    2. Its own path, in the library.
    3. Another folder of the library, in which sizes or times confirm them.
    4. Its own path on disk, or where its program would look.
    5. Where it would be if it moved as another folder did.
    """

    def __init__(
        self,
        catalogue: ForeignCatalogue,
        places: FileFinder,
        remap: Mapping[str, Path],
        progress: Progress,
    ) -> None:
        self.places, self._lookalikes = places, Lookalikes(places)
        self.photos: dict[Parts, list[ForeignPhoto]] = defaultdict(list)
        parts_of = cache(split)
        for photo in catalogue.photos:
            self.photos[parts_of(photo.folder)].append(photo)
        self._guesses = Remapping(
            (split(top), split(str(guess)))
            for top, guesses in catalogue.elsewhere.items()
            for guess in guesses
        )
        chosen = {self._old(old): self._new(new) for old, new in remap.items()}
        given = Remapping(chosen.items())

        self.targets: dict[Parts, Parts] = {}
        searched: dict[Parts, Parts | None] = {}
        for done, folder in enumerate(self.photos):
            progress("Finding its photos", done, len(self.photos))
            if not (target := next(given.targets(folder), None)):
                searched[folder] = self._search(folder)
            elif self._first_with(folder, [target], self._is_there):
                self.targets[folder] = target
        moved = Counter(widest(old, new) for old, new in searched.items() if new and new != old)
        learned = Remapping(move for move, _ in moved.most_common())
        likely = {}
        for folder, target in searched.items():
            if target := target or self._first_with(
                folder, learned.targets(folder), self._is_there
            ):
                self.targets[folder] = target
            elif target := self._likeliest(folder):
                likely[folder] = target

        found = {old: new for old, new in self.targets.items() if old in searched and new != old}
        self.remapped = {joined(old): Path(joined(new)) for old, new in chosen.items()}
        self.remapped |= fewest(found)
        self.proposed = fewest(likely)

    def not_found(self) -> dict[str, int]:
        counts = {folder: len(self._primary(folder)) for folder in self.photos}
        lost = [folder for folder, count in counts.items() if count and folder not in self.targets]
        groups = grouped(lost, apart_from=self.targets)
        return {top: sum(counts[folder] for folder in inside) for top, inside in groups.items()}

    def _old(self, given: str) -> Parts:
        parts = split(given)
        known = {tag_key(each[: depth + 1]) for each in self.photos for depth in range(len(each))}
        # digiKam knows a collection by its path on a volume, and its user by the whole path.
        tails = [("", *parts[start:]) for start in range(1, max(len(parts), 2))]
        for spelling in parts, *(tail for tail in tails if any(self._guesses.targets(tail))):
            if given and tag_key(spelling) in known:
                return spelling
        tops = ", ".join(grouped(self.photos)) or "no folder"
        raise PhototaggerError(f"The catalogue has no photos in {given}. It has them in {tops}.")

    def _new(self, given: Path) -> Parts:
        folder = Path(os.path.abspath(given.expanduser()))  # noqa: PTH100 (links stay)
        if not (
            folder.is_dir() or any(Path(each).is_relative_to(folder) for each in self.places.held)
        ):
            raise PhototaggerError(f"{given} is not a folder.")
        return split(str(folder))

    def _search(self, folder: Parts) -> Parts | None:
        if self._first_with(folder, [folder], self._lookalikes.holds):
            return folder
        photos, own = self._primary(folder), self._first_with(folder, [folder], self._is_there)
        return (
            self._lookalikes.confirmed(folder, photos, len(photos) / (1 if own else 2))
            or self._first_with(folder, [folder, *self._guesses.targets(folder)], self._has_size)
            or own
        )

    def _likeliest(self, folder: Parts) -> Parts | None:
        photos, lookalikes = self._primary(folder), self._lookalikes
        return lookalikes.confirmed(folder, photos, 1) or lookalikes.by_names(folder, photos)

    def _first_with(
        self, folder: Parts, targets: Iterable[Parts], test: Callable[[ForeignPhoto, str], bool]
    ) -> Parts | None:
        """Return the first target in which any of a folder's photos passes a test."""
        for target in targets:
            place = self.places.folder(target)
            if place and any(test(photo, place) for photo in self.photos[folder]):
                return target
        return None

    def _is_there(self, photo: ForeignPhoto, place: str) -> bool:
        return self.places.name(place, photo.name) is not None

    def _has_size(self, photo: ForeignPhoto, place: str) -> bool:
        """Tell whether it is on disk, with its size if the catalogue has that."""
        name = self.places.name(place, photo.name)
        try:
            return name is not None and photo.size in (Path(place, name).stat().st_size, None)
        except OSError:
            return False

    def _primary(self, folder: Parts) -> list[ForeignPhoto]:
        return [photo for photo in self.photos[folder] if not photo.secondary]

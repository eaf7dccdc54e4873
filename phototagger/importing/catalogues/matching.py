"""Which photo of the library each photo of a catalogue is."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from phototagger.core.progress import Progress
from phototagger.core.records import Failure
from phototagger.importing.catalogues.contradictions import contradiction
from phototagger.importing.catalogues.remapping import Whereabouts
from phototagger.media.catalogues.manager import ForeignPhoto
from phototagger.media.formats import PHOTOS, VIDEOS, suffix_of


@dataclass
class Matches:
    held: dict[int, list[ForeignPhoto]] = field(default_factory=lambda: defaultdict(list))
    """By our photo's id. Several are one photo if they are its virtual copies, or its files."""
    unheld: dict[str, dict[str, list[ForeignPhoto]]] = field(default_factory=dict)
    """Those that are only on disk, by folder and name."""
    left_out: list[Failure] = field(default_factory=list)

    def leave_out(self, folder: str, name: str, photo: ForeignPhoto, why: str) -> None:
        if not photo.secondary:
            self.left_out.append(Failure(Path(folder, name), why))

    def give_up_on(self, folder: str, why: str) -> None:
        for name, (photo, *_) in self.unheld.pop(folder).items():
            self.leave_out(folder, name, photo, why)


def match(whereabouts: Whereabouts, progress: Progress) -> Matches:
    places, found = whereabouts.places, Matches()
    for done, (folder, target) in enumerate(whereabouts.targets.items()):
        progress("Checking its photos", done, len(whereabouts.targets))
        place, photos = places.folder(target), whereabouts.photos[folder]
        assert place
        listed = {photo.name for photo in photos}
        for photo in photos:
            name = places.name(place, photo.name)
            # Another spelling that the catalogue also lists is another photo.
            if not name or (name != photo.name and name in listed):
                found.leave_out(place, photo.name, photo, "The file is not there.")
            elif files := places.files(place, name):
                moved = target != folder
                doubts = {file: contradiction(photo, file, moved) for file in files}
                if not (file := next((each for each in files if not doubts[each]), None)):
                    why = f"The catalogue means another picture, {doubts[files[0]]}."
                    found.leave_out(place, name, photo, why)
                elif file.fingerprint or file.is_skimmed:
                    found.held[file.photo_id].append(photo)
                else:
                    found.leave_out(place, name, photo, file.problem or "")
            elif suffix_of(name) not in PHOTOS and suffix_of(name) not in VIDEOS:
                found.leave_out(place, name, photo, "Files of this kind are not imported.")
            elif not photo.secondary or name in found.unheld.get(place, ()):
                found.unheld.setdefault(place, {}).setdefault(name, []).append(photo)
    return found

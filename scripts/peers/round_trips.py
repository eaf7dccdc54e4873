"""Exchange tags with the real darktable and digiKam, and check what each side ends up with.

    python -m scripts.peers.round_trips [darktable] [digikam] [digikam-inside]

Each starts its program several times, in a temporary home. The status is 1 if any check fails.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from phototagger import Library
from phototagger.demo.scenes import write_scenes
from phototagger.media.metadata.keywords import read_keywords

from .darktable import run_darktable
from .desktop import Desktop, desktop
from .digikam import DigiKam

NAMES = {"People|Rivera, Ana", "Places|Paris, France|Louvre", "Lenses|50mm f/1.8", "AC/DC", "Été"}


class Trip:
    """One photo in a library of ours, which another program shares."""

    def __init__(self, library: Library, folder: Path, embed: bool) -> None:
        (self.photo,) = write_scenes(folder, 1, width=240)
        self.library, self.folder, self.embed, self.failures = library, folder, embed, 0
        self.tags: set[str] = set()
        library.import_photos(folder, descriptor="classic")
        self.edit(accept={*NAMES, "blurry", "heron"}, remove=set())

    def edit(self, accept: set[str], remove: set[str]) -> None:
        for verb, tags in (self.library.accept, accept), (self.library.remove, remove):
            for tag in tags:
                verb(tag, self.photo)
        self.library.write(embed=self.embed)
        self.tags = self.tags - remove | accept

    def expect(self, what: str, *, added: str = "", removed: str = "", stars: int = 0) -> None:
        """Check the library after a rescan, the file after a write, and that both then rest."""
        self.tags = (self.tags | {added}) - {removed, ""}
        self.library.import_photos()
        photo = self.library.photo(self.photo)
        self.library.write(embed=self.embed)
        target = self.photo if self.embed else Path(f"{self.photo}.xmp")
        faults = {
            "tags": set(photo.tags) ^ self.tags,
            "keywords": {"|".join(tag) for tag in read_keywords(target)} ^ self.tags,
            "rating": stars and photo.rating != stars,
            "restless": self.library.import_photos().updated
            or self.library.write(embed=self.embed),
        }
        wrong = {name: fault for name, fault in faults.items() if fault}
        print("FAIL" if wrong else "ok  ", what, wrong or "", flush=True)
        self.failures += bool(wrong)


def with_darktable(screen: Desktop, trip: Trip) -> None:
    def run(lua: str, reread: bool = False) -> None:
        image = f'dt.database.import("{trip.photo}")' if reread else "dt.database[1]"
        run_darktable(screen, trip.folder, f"local image = {image} {lua}")

    run('image.rating = 2 dt.tags.attach(dt.tags.create("dawn"), image)', reread=True)
    trip.expect("names cut at a comma make no second tags", added="dawn", stars=2)
    run('dt.tags.detach(dt.tags.find("dawn"), image)')
    trip.expect("a removal arrives past digiKam's field", removed="dawn")
    trip.library.rate(5, trip.photo)
    trip.edit(accept={"lake"}, remove={"blurry"})
    run('dt.tags.attach(dt.tags.create("mist"), image)')
    trip.expect("a stale save brings only its own edit", added="mist", stars=5)
    run('dt.tags.detach(dt.tags.find("People|Rivera"), image)')
    trip.expect("removing a cut name removes ours", removed="People|Rivera, Ana", stars=5)


def with_digikam(screen: Desktop, trip: Trip) -> None:
    digikam = DigiKam(screen, trip.folder, ["dawn", "heron", "mist", "blurry"])
    with digikam.running(embed=trip.embed):
        digikam.toggle("dawn")
        trip.expect("names split at a slash make no second tags", added="dawn")
        digikam.toggle("heron")
        trip.expect("a removal arrives", removed="heron")
        trip.edit(accept={"lake"}, remove={"blurry"})
        digikam.rate(3)
        trip.expect("a rating arrives alone", stars=3)
        digikam.toggle("mist")
        trip.expect("a stale save brings only its own edit", added="mist")
    trip.edit(accept={"reeds"}, remove={"Été"})
    with digikam.running(embed=trip.embed, clear=False):
        digikam.toggle("dawn")
        trip.expect("without clearing, what it kept does not return", removed="dawn")
    with digikam.running(embed=trip.embed):
        digikam.toggle("dawn")
        trip.expect("with clearing, it agrees with us", added="dawn")
        digikam.toggle("blurry")
        trip.expect("then a tag that we removed can be added again", added="blurry")


TRIPS: dict[str, Callable[[Desktop, Trip], None]] = {
    "darktable": with_darktable,
    "digikam": with_digikam,
    "digikam-inside": with_digikam,
}


def failures_of(name: str) -> int:
    print(name, flush=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (root := Path(scratch)).chmod(0o755)
        with Library.open(root / "library") as library, desktop(root / "home") as screen:
            TRIPS[name](screen, trip := Trip(library, root / "photos", name.endswith("inside")))
    return trip.failures


if __name__ == "__main__":
    sys.exit(sum(map(failures_of, sys.argv[1:] or TRIPS)) > 0)

"""Make a catalogue with each of digiKam, darktable and Shotwell, and import it while that is open.

The programs get photos with tags inside. The library gets bare copies in another folder, so all
that it learns comes from the catalogue. This also needs Debian's shotwell, and ExifTool.

    python -m scripts.peers.catalogues [--keep FOLDER] [digiKam] [darktable] [Shotwell]
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

from phototagger import Library
from phototagger.demo.scenes import write_scenes

from .darktable import run_darktable
from .desktop import Desktop, desktop, wait_for
from .digikam import DigiKam

_AREA = "Area={X=0.%d,Y=0.5,W=0.1,H=0.1,Unit=normalized},Type=Face"
_FACES = f"[{{{_AREA % 3},Name=Marie}},{{{_AREA % 7}}}]"
_INSIDE = {
    "a.jpg": [
        *("-HierarchicalSubject=Places|France|Paris", "-HierarchicalSubject=sunset", "-Rating=4"),
        *("-XMP:Description=On the bridge", "-UserComment=On the bridge", "-Orientation#=6"),
    ],
    "b.jpg": [
        f"-RegionInfo={{AppliedToDimensions={{W=320,H=240,Unit=pixel}},RegionList={_FACES}}}",
        *("-XMP-digiKam:PickLabel=1", "-Rating=-1"),
    ],
    "Été 2020/c.jpg": ["-Subject=beach", "-Rating=2"],
    "trashed.jpg": ["-Subject=blurred"],
}
_EXPECTED: dict[str, tuple[set[str], int, str]] = {
    "a.jpg": ({"Places|France|Paris", "sunset"}, 4, "On the bridge"),
    "b.jpg": (set(), -1, ""),
    "c.jpg": ({"beach"}, 2, ""),
    "trashed.jpg": (set(), 0, ""),
}
_ALSO = {"digiKam": {"b.jpg": "People|Marie"}, "darktable": {"a.jpg": "monochrome"}}
_TOP_TAGS = {"Places", "People", "sunset", "beach", "blurred", "monochrome"}

_LUA = """
local function add(name) return dt.database.import("{photos}/" .. name) end
add("a.jpg"):duplicate():attach_tag(dt.tags.create("monochrome"))
add("b.jpg") add("Été 2020/c.jpg") add("trashed.jpg"):delete()
dt.gui.action("lib/tagging/import...", 0, "", "", 1)
while not io.open("{home}/checked") do dt.control.sleep(300) end
"""
_SHOTWELL = """
[org/yorba/shotwell/preferences/files]
import-dir='{photos}'
auto-import=true
[org/yorba/shotwell/preferences/ui]
show-welcome-dialog=false
library-photos-sort-ascending=true
library-photos-sort-by=4
"""


@contextmanager
def digikam(screen: Desktop, photos: Path) -> Iterator[Path]:
    program = DigiKam(screen, photos)
    with program.running():
        screen.xdotool("sleep", 1, "key", "End", "sleep", 1, "key", "Delete")
        screen.await_window("About to delete")
        screen.xdotool("key", "Return")
        wait_for(lambda: program.query("SELECT 1 FROM Images WHERE status = 3"), "the trash")
        yield program.database


@contextmanager
def darktable(screen: Desktop, photos: Path) -> Iterator[Path]:
    (keywords := screen.home / "keywords.txt").write_text("[Places]\nsunset\n\t{dusk}\n")
    with ThreadPoolExecutor() as pool:
        run = pool.submit(
            run_darktable, screen, photos, _LUA.format(photos=photos, home=screen.home)
        )
        try:
            screen.await_window("select a keyword file")
            screen.xdotool("sleep", 2, "type", keywords)
            screen.xdotool("sleep", 2, "key", "Return", "sleep", 3)
            yield screen.home / ".config/darktable"
        finally:
            (screen.home / "checked").touch()
        run.result()


@contextmanager
def shotwell(screen: Desktop, photos: Path) -> Iterator[Path]:
    (settings := screen.home / ".config/glib-2.0/settings/keyfile").parent.mkdir(parents=True)
    settings.write_text(_SHOTWELL.format(photos=photos))
    screen.environment["GSETTINGS_BACKEND"] = "keyfile"
    screen.hand_over(photos)
    with screen.running("shotwell"):
        screen.await_window("Shotwell")
        thumbnails = screen.home / ".cache/shotwell/thumbs/thumbs128"
        wait_for(lambda: len([*thumbnails.glob("*")]) == len(_INSIDE), "Shotwell's import")
        time.sleep(5)
        screen.xdotool("mousemove", 1090, 600, "click", 1, "sleep", 1, "key", "End", "sleep", 1)
        screen.xdotool("key", "Delete", "sleep", 3)
        yield screen.home / ".local/share/shotwell"


def make_photos(photos: Path, bare: Path) -> None:
    def exiftool(path: Path, *fields: str) -> None:
        subprocess.run(["exiftool", "-q", "-overwrite_original", *fields, path], check=True)

    scenes = write_scenes(bare, len(_INSIDE), width=320)
    for day, (scene, name) in enumerate(zip(scenes, _INSIDE, strict=True), 1):
        (bare / name).parent.mkdir(exist_ok=True)
        exiftool(scene.rename(bare / name), "-all=", f"-DateTimeOriginal=2020:07:0{day} 10:00:00")
    shutil.copytree(bare, photos)
    for name, fields in _INSIDE.items():
        exiftool(photos / name, *fields)


def check(program: str, catalogue: Path, photos: Path, bare: Path, folder: Path) -> bool:
    expected = deepcopy(_EXPECTED)
    for name, tag in _ALSO.get(program, {}).items():
        expected[name][0].add(tag)
    with Library.open(folder) as library:

        def state() -> dict[str, object]:
            photos = library.photos()
            return {p.path.name: (set(p.tags), p.rating or 0, p.caption or "") for p in photos}

        in_place = library.import_catalogue(catalogue, dry_run=True)
        library.import_photos(bare, descriptor="classic")
        before, report = state(), library.import_catalogue(catalogue, remap={str(photos): bare})
        after, vocabulary = state(), library.catalog().vocabulary
        results = {
            "is known by its tables": report.program == program,
            "finds the photos where they are": (in_place.matched, in_place.folders)
            == (3, [photos]),
            "gives tags, ratings and captions": after == expected,
            "gives no tag of its own": {tag.split("|")[0] for tag in library.tags()} <= _TOP_TAGS,
            "changes nothing twice": not library.import_catalogue(
                catalogue, remap={str(photos): bare}
            ).adds_anything,
            "is one step to undo": library.undo() and state() == before and not library.tags(),
        }
    if program == "darktable":
        has_synonym = vocabulary.resolve("dusk") == ("sunset",)
        results["gives synonyms and headings"] = has_synonym and vocabulary.row_of("Places").heading
    for what, holds in results.items():
        print(f"{'ok    ' if holds else 'FAILED'} {program} {what}")
    if not all(results.values()):
        print(in_place, report, after, sep="\n")
    return all(results.values())


def main() -> int:
    programs = {"digiKam": digikam, "darktable": darktable, "Shotwell": shotwell}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", default=[*programs])
    parser.add_argument("--keep", type=Path, help="Copy each program's home into this folder.")
    options, passed = parser.parse_args(), True
    for name in options.programs:
        with TemporaryDirectory() as scratch:
            (top := Path(scratch)).chmod(0o755)
            make_photos(photos := top / "photos", bare := top / "moved")
            with desktop(top / "home") as screen, programs[name](screen, photos) as catalogue:
                passed &= check(name, catalogue, photos, bare, top / "library")
                if options.keep:
                    subprocess.run(["cp", "-a", screen.home, options.keep / name], check=True)
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())

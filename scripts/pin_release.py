"""Record what the installed release promises: a library as it stores one, and its public surface.

    python scripts/pin_release.py FORMAT FOLDER

FORMAT names the files in tests/releases. The library remembers where its photos were, so FOLDER
should be a new folder with a neutral name, such as /pictures. It needs the SigLIP model.
"""

import json
import os
import runpy
import shutil
import sys
import tempfile
from pathlib import Path

from phototagger import Library
from phototagger.demo.scenes import write_scenes

RELEASES = Path(__file__).resolve().parent.parent / "tests" / "releases"
TAGGED = 60


def main(name: str, folder: str) -> None:
    home = Path(folder)
    home.mkdir()
    scenes = write_scenes(home / "photos", TAGGED + 6, width=72)
    for path in scenes:
        os.utime(path, (1_700_000_000, 1_700_000_000))  # An archive keeps whole seconds.
    table, untagged = home / "tags.csv", [*scenes][TAGGED:]
    table.write_text("".join(f"{p},{';'.join(scenes[p])}\n" for p in [*scenes][:TAGGED]))
    suggestions = {}
    with Library.open(home / "library") as library:
        library.import_photos(home / "photos", tags=table, descriptor="classic")
        library.write()
        library.configure(threshold=0.4, sidecar_names="IMG.xmp", starter_vocabulary=False)
        library.set_synonyms("place|coast", ["seaside"])
        library.accept("People|Zoë", untagged[0])
        library.reject("light|night", untagged[1])
        library.accept("undone", untagged[2])
        library.undo()
        for descriptor, preset in ("classic", "paper"), ("siglip", None):
            library.import_photos(descriptor=descriptor)
            library.train(preset=preset)
            suggestions[descriptor] = {
                result.path.name: {each.tag: each.confidence for each in result.suggestions}
                for result in library.suggest(*untagged, top=3)
            }
        library.survey()
        photos = {photo.path.name: [photo.tags, photo.rejected] for photo in library.photos()}
    found = {"folder": folder, "photos": photos, "suggestions": suggestions}
    (home / "found.json").write_text(json.dumps(found))
    shutil.rmtree(home / "library" / "backups")
    shutil.make_archive(str(RELEASES / name), "xztar", home, owner="root", group="root")

    with tempfile.TemporaryDirectory() as scratch:
        surface = runpy.run_path(str(RELEASES / "surface.py"))["surface"](Path(scratch))
    (RELEASES / f"{name}.surface.txt").write_text("\n".join([*sorted(surface), ""]), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])

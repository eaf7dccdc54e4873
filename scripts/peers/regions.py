"""Check that digiKam and ExifTool find faces where we wrote them, and we find digiKam's.

    python -m scripts.peers.regions

Each picture has a red square for a face, so its pixels say where the region belongs.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pillow_heif
from PIL import Image

from phototagger import Library
from phototagger.core.records.found_faces import FACE_SIZE, FaceBox, FoundFace
from phototagger.media.decode import decode
from phototagger.media.metadata.regions import read_outlines

from .desktop import desktop
from .digikam import DigiKam

SIZE, FACE = (600, 400), (0.1, 0.2, 0.3, 0.5)
"""As stored."""
TOLERANCE = 0.01
_BEFORE = {
    "after-unnamed": "{RegionList=[{Type=Focus,Area={X=0.8,Y=0.8,W=0.1,H=0.1}}]}",
    "carried": "{RegionList=[{Type=Face,Name=Ana,Area={X=0.2,Y=0.35,W=0.2,H=0.3}}]}",
    "named": "{RegionList=[{Type=Face,Area={X=0.2,Y=0.35,W=0.2,H=0.3}}]}",
}
"""The regions that some photos have inside to begin with."""
_IN_DIGIKAM = """SELECT Images.name, value FROM ImageTagProperties
    JOIN Images ON Images.id = imageid JOIN Tags ON Tags.id = tagid
    WHERE property = 'tagRegion' AND Tags.name = 'Ana'"""

Finding = tuple[str, str, list[FaceBox | None], FaceBox]
"""Who read which file, what they found, and where the face is."""


def main() -> int:
    with TemporaryDirectory() as scratch:
        (home := Path(scratch)).chmod(0o755)
        (folder := home / "photos").mkdir()
        with Library.open(home / "library") as library:
            faces = _write(library, folder, "embedded") | _write(library, folder, "sidecar")
        findings = [*_exiftool(faces), *_digikam(home, folder, faces)]
    wrong = 0
    for reader, name, boxes, face in findings:
        is_right = boxes and all(box and np.allclose(box, face, 0, TOLERANCE) for box in boxes)
        print(f"{reader:22}{name:30}{'right' if is_right else f'{boxes}, not {face}'}")
        wrong += not is_right
    print(f"{len(findings) - wrong} of {len(findings)} are right.")
    return int(wrong > 0)


def _write(library: Library, folder: Path, place: str) -> dict[Path, FaceBox]:
    """Make photos, name their faces and write them. Return where each face is when upright."""
    pillow_heif.register_heif_opener()
    suffixes = ("jpg", "tif", "png") if place == "embedded" else ("jpg", "heic")
    turns = {folder / f"{place}-{n}.{suffix}": n for suffix in suffixes for n in range(1, 9)}
    turns |= {folder / f"{place}-{kind}.jpg": 6 for kind in _BEFORE}
    rng = np.random.default_rng(len(place))
    for path, turn in turns.items():
        image = Image.fromarray(rng.integers(0, [1, 256, 256], (8, 12, 3), np.uint8)).resize(SIZE)
        left, top, right, bottom = np.multiply(FACE, SIZE * 2).round().astype(int).tolist()
        image.paste("red", (left, top, right, bottom))
        (exif := Image.Exif())[0x0112] = turn
        image.save(path, exif=exif.tobytes())
        if before := _BEFORE.get(path.stem.partition("-")[2]):
            _run_exiftool("-overwrite_original", f"-RegionInfo={before}", path)
    library.configure(faces=False)
    library.import_photos(folder, descriptor="classic")
    library.configure(faces=True)
    faces, catalog = {path: _red_box(path) for path in turns}, library.catalog()
    for path, box in faces.items():  # No model takes a square for a face.
        thumbnail = catalog.photos[catalog.require(path)].thumbnail
        assert thumbnail
        library._store.faces.add({thumbnail: [FoundFace(box, np.zeros(FACE_SIZE), b"")]})
    library.accept("sea", *faces)
    library.name_faces("Ana", [face.id for path in faces for face in library.faces(path)])
    library.write(embed=place == "embedded")
    return faces


def _red_box(path: Path) -> FaceBox:
    image = decode(path).image
    rows, columns = np.nonzero(np.asarray(image)[..., 0] > 128)
    return _fractions([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1], image.size)


def _fractions(edges: list[int], size: tuple[int, int]) -> FaceBox:
    left, top, right, bottom = np.divide(edges, size * 2).round(3).tolist()
    return left, top, right, bottom


def _sidecar(path: Path) -> Path:
    return path.with_name(f"{path.name}.xmp")


def _run_exiftool(*arguments: str | Path) -> bytes:
    return subprocess.run(["exiftool", *arguments], capture_output=True, check=True).stdout


def _exiftool(faces: dict[Path, FaceBox]) -> Iterator[Finding]:
    """It gives the area on the stored pixels."""
    sources = [_sidecar(path) if path.name.startswith("sidecar") else path for path in faces]
    read = json.loads(_run_exiftool("-json", "-n", "-struct", "-RegionInfo", *sources))
    for path, fields in zip(faces, read, strict=True):
        regions = fields.get("RegionInfo", {}).get("RegionList", [])
        areas = (map(each["Area"].get, "XYWH") for each in regions if each.get("Name") == "Ana")
        boxes = ((x - w / 2, y - h / 2, x + w / 2, y + h / 2) for x, y, w, h in areas)
        yield "ExifTool reads ours", path.name, [*boxes], FACE


def _digikam(home: Path, folder: Path, faces: dict[Path, FaceBox]) -> Iterator[Finding]:
    """Its database has the pixels of the upright picture. With a new tag it writes them anew."""
    with desktop(home / "digikam") as screen:
        digikam = DigiKam(screen, folder, ["lake"])
        with digikam.running():
            rows = digikam.query(_IN_DIGIKAM)
            digikam.toggle("lake")
    for path, face in faces.items():
        rectangles = (
            map(int, re.findall(r"-?\d+", its)) for name, its in rows if name == path.name
        )
        size = decode(path).image.size
        boxes = (_fractions([x, y, x + w, y + h], size) for x, y, w, h in rectangles)
        yield "digiKam reads ours", path.name, [*boxes], face
    for path, face in faces.items():
        # Without our own record of them, the regions are any other program's.
        sidecar = _sidecar(path)
        sidecar.write_bytes(sidecar.read_bytes().replace(b"WrittenRegions", b"Forgotten"))
        outlines = next(iter(read_outlines(path, [sidecar]).values()), ())
        is_digikams = any(each.form == "MPReg" for each in outlines)  # We never add this form.
        yield "We read digiKam's", path.name, [o.box for o in outlines if is_digikams], face


if __name__ == "__main__":
    sys.exit(main())

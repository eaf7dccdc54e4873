"""Getting the face model on to this machine: find or download dlib's two files, verify, build."""

import bz2
import shutil
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from phototagger.core.atomic import replacing
from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.locations import cache_folder
from phototagger.core.progress import Progress, quiet
from phototagger.core.records.found_faces import FACE_IDENTITY
from phototagger.core.workers import WorkerLost
from phototagger.descriptors.weights.installing import (
    Official,
    in_worker,
    is_genuine,
    size_of,
    sole_installer,
)
from phototagger.descriptors.weights.manifest import Manifest

# Their maker gives both to the public domain. His 68-point aligner is not for commercial use.
SOURCE = "https://github.com/davisking/dlib-models/raw/master"
RESNET = Official(
    "dlib_face_recognition_resnet_model_v1.dat",
    22_466_066,
    "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
)
LANDMARKS = Official(
    "shape_predictor_5_face_landmarks.dat",
    9_150_489,
    "c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888",
)
PACKED_SIZES = {RESNET: 21_428_389, LANDMARKS: 5_706_710}
"""As they are published, in bzip2."""

DETECTOR, ALIGNER, NETWORK = _PARTS = "detector.svm", "aligner.dat", "network.onnx"
_MANIFEST = Manifest("face", _PARTS)


def missing() -> str | None:
    """Say which library finding faces lacks, and how to get it."""
    if find_spec("dlib"):
        return None
    return (
        "Finding faces needs dlib, which is not installed:"
        " run `pip install '.[faces]'` in phototagger's folder and environment."
    )


def is_installed() -> bool:
    return _MANIFEST.is_installed(_home())


def download_bytes() -> int:
    """Return how much `install` would fetch."""
    lacking = (size for file, size in PACKED_SIZES.items() if not local_copy(file))
    return 0 if is_installed() else sum(lacking)


def installed(part: str) -> Path:
    return _MANIFEST.checked(_home() / part)


def local_copy(file: Official) -> Path | None:
    """The tests take the same files from a package, where they are read but nothing is run."""
    package = find_spec("face_recognition_models")
    path = package and package.origin and Path(package.origin).parent / "models" / file.name
    return path if path and size_of(path) == file.size else None


def install(progress: Progress = quiet, folder: Path | None = None) -> None:
    """Install or repair the model, from the official files in `folder` if one is given."""
    if lacking := missing():
        raise PhototaggerError(lacking)
    if folder is None and _MANIFEST.is_sound(_home()):  # The cache may be read-only.
        return
    try:
        _work().mkdir(parents=True, exist_ok=True)
        with sole_installer(_home(), progress):
            _work().mkdir(exist_ok=True)  # The installer before this one may have deleted it.
            given = folder and [_given(file, folder, progress) for file in PACKED_SIZES]
            if not _MANIFEST.is_sound(_home()):
                sources = given or [_obtain(file, progress) for file in PACKED_SIZES]
                job = partial(_build, _home(), *sources)
                in_worker(job, lambda: progress("Preparing the face model", 0, 0))
            shutil.rmtree(_work(), ignore_errors=True)
    except OSError as error:
        message = f"The face model could not be saved in {_home()}: {reason(error)}."
        raise PhototaggerError(message) from error
    except (WorkerLost, RuntimeError) as error:
        raise PhototaggerError(f"The face model could not be installed ({error}).") from error


def _home() -> Path:
    return cache_folder() / FACE_IDENTITY


def _work() -> Path:
    return _home() / "download"


def _given(file: Official, folder: Path, progress: Progress) -> Path:
    paths = [path for end in ("", ".bz2") if (path := folder / f"{file.name}{end}").is_file()]
    if not paths:
        raise PhototaggerError(f"There is no {file.name} or {file.name}.bz2 in {folder}.")
    for path in paths:
        try:
            path.open("rb").close()
        except OSError as error:
            raise PhototaggerError(f"{path} cannot be read: {reason(error)}.") from error
        if genuine := _verified(path, file, progress):
            return genuine
    raise PhototaggerError(f"{paths[0]} is damaged, or is not the one that dlib publishes.")


def _obtain(file: Official, progress: Progress) -> Path:
    """Return a verified copy of the file, downloading it only if the machine has none."""
    from phototagger.descriptors.weights.download import fetch

    packed = _work() / f"{file.name}.bz2"
    for path in filter(None, [local_copy(file), packed]):
        if size_of(path) and (genuine := _verified(path, file, progress)):
            return genuine

    def report() -> None:
        held = sum(map(size_of, _work().glob("*.bz2")))
        progress("Downloading the face model", held, sum(PACKED_SIZES.values()))

    try:
        in_worker(partial(fetch, f"{SOURCE}/{packed.name}", packed, PACKED_SIZES[file]), report)
    except PhototaggerError as error:
        names = " and ".join(f"{each.name}.bz2" for each in PACKED_SIZES)
        raise PhototaggerError(f"{error} Or give a folder with dlib's {names}.") from error
    if genuine := _verified(packed, file, progress):
        return genuine
    packed.unlink()
    raise PhototaggerError("The face model arrived damaged and was discarded; try again.")


def _verified(path: Path, file: Official, progress: Progress) -> Path | None:
    """Return the plain file that this is or holds, if it is the official one."""
    if path.suffix == ".bz2":
        plain = b""
        with suppress(OSError, EOFError), bz2.open(path) as packed:
            plain = packed.read(file.size + 1)
        (path := _work() / file.name).write_bytes(plain)
    return path if is_genuine(path, file, progress) else None


def _build(home: Path, resnet: Path, landmarks: Path) -> None:
    import dlib

    from phototagger.descriptors.faces.resnet import resnet_graph

    contents = {
        # dlib unpacks its own copy for a third of a second, in every worker that asks for it.
        DETECTOR: dlib.get_frontal_face_detector().__getstate__()[0],
        ALIGNER: landmarks.read_bytes(),
        NETWORK: resnet_graph(resnet.read_bytes()),
    }
    for name, content in contents.items():
        with replacing(home / name) as draft:
            draft.write_bytes(content)
    _MANIFEST.write(home)

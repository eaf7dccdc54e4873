"""Getting the model on to this machine: find or download the official files, verify, build."""

import hashlib
import operator
import os
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path

from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.progress import Progress, quiet
from phototagger.core.workers import WorkerLost, map_in_workers
from phototagger.descriptors.siglip.cache import PARTS, checked, is_installed
from phototagger.descriptors.siglip.checkpoint import Checkpoint, Official

_WEEK = 7 * 24 * 3600  # In effect no timeout: a line may be slow, and the user can cancel.


def has_weights(model: Checkpoint) -> bool:
    """Tell whether `install` can do without the network."""
    return is_installed(model.folder) or all(_local_copies(model, file) for file in model.files)


def is_in(model: Checkpoint, folder: Path) -> bool:
    """Both models name their files alike, so go by size. `install` checks the contents."""
    return any(_size(folder / file.name) == file.size for file in model.files)


def install(model: Checkpoint, progress: Progress = quiet, folder: Path | None = None) -> None:
    """Install or repair the model, from the official files in `folder` if one is given.

    After a failure or a cancel, another call goes on with what was downloaded.
    """
    try:
        given = folder and [_given(model, file, folder, progress) for file in model.files]
        model.folder.mkdir(parents=True, exist_ok=True)
        with _sole_installer(model, progress):
            if not _is_sound(model):
                for draft in model.folder.glob(".*.part"):  # Left by a cancelled build.
                    draft.unlink()
                weights, tokenizer = given or [_obtain(model, f, progress) for f in model.files]
                job = partial(_build, model, weights, tokenizer)
                _in_worker(job, lambda: progress("Preparing the model", 0, 0))
            if folder is None or folder.resolve() != _downloads(model).resolve():
                shutil.rmtree(_downloads(model), ignore_errors=True)
    except OSError as error:
        raise PhototaggerError(
            f"The model could not be saved in {model.folder}: {reason(error)}."
        ) from error
    except (WorkerLost, RuntimeError) as error:
        raise PhototaggerError(
            f"The model, which needs 3 GB of free memory, could not be installed ({error})."
        ) from error


def _is_sound(model: Checkpoint) -> bool:
    try:
        return all(checked(model.folder / name) for name in PARTS)
    except PhototaggerError:
        return False


def _sole_installer(model: Checkpoint, progress: Progress) -> AbstractContextManager[object]:
    """Take a lock between processes, which the system frees if its holder dies."""
    from filelock import FileLock, Timeout

    while True:
        with suppress(Timeout):
            return FileLock(model.folder / "install.lock").acquire(timeout=0.1)
        progress("Waiting for another installation of the model", 0, 0)


def _given(model: Checkpoint, file: Official, folder: Path, progress: Progress) -> Path:
    path = folder / file.name
    try:
        if _is_genuine(path, file, progress):
            return path
    except (FileNotFoundError, NotADirectoryError):
        raise PhototaggerError(
            f"There is no {file.name} of {model.repository} in {folder}."
        ) from None
    except OSError as error:
        raise PhototaggerError(f"{path} cannot be read: {reason(error)}.") from error
    raise PhototaggerError(f"{path} is damaged, or is not the one from {model.repository}.")


def _obtain(model: Checkpoint, file: Official, progress: Progress) -> Path:
    """Return a verified copy of the file, downloading it only if the machine has none."""
    from phototagger.descriptors.siglip.download import fetch

    for path in _local_copies(model, file):
        with suppress(OSError):
            if _is_genuine(path, file, progress):
                return path

    def report() -> None:
        held = sum(_size(_downloads(model) / each.name) for each in model.files)
        progress("Downloading the model", held, sum(each.size for each in model.files))

    target = _downloads(model) / file.name
    target.parent.mkdir(exist_ok=True)
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    url = f"{endpoint}/{model.repository}/resolve/{model.revision}/{file.name}"
    _in_worker(partial(fetch, url, target, file.size), report)
    if not _is_genuine(target, file, progress):
        target.unlink()
        raise PhototaggerError("The model arrived damaged and was discarded; try again.")
    return target


def _downloads(model: Checkpoint) -> Path:
    return model.folder / "download"


def _local_copies(model: Checkpoint, file: Official) -> list[Path]:
    """Return the files of the right name and size in our downloads and Hugging Face's cache."""
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{caches}/huggingface"
    hub = Path(os.environ.get("HF_HUB_CACHE") or f"{home}/hub").expanduser()
    cached = hub.glob(f"models--{model.repository.replace('/', '--')}/snapshots/*/{file.name}")
    return [path for path in (_downloads(model) / file.name, *cached) if _size(path) == file.size]


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _is_genuine(path: Path, file: Official, progress: Progress) -> bool:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        if _size(path) != file.size:
            return False
        while chunk := stream.read(1 << 24):
            digest.update(chunk)
            progress("Checking the model", stream.tell(), file.size)
    return digest.hexdigest() == file.sha256


def _in_worker(job: Callable[[], None], report: Callable[[], None]) -> None:
    """Run a job in a process that dies as soon as `report` raises, even in a stalled read."""
    report()
    ((_, outcome),) = map_in_workers(operator.call, [job], timeout=_WEEK, while_waiting=report)
    if isinstance(outcome, Exception):
        raise outcome


def _build(model: Checkpoint, weights: Path, tokenizer: Path) -> None:
    from phototagger.descriptors.siglip.building import build  # Only the worker loads ONNX.

    build(model, weights, tokenizer)

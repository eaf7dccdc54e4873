"""Getting the model on to this machine: find or download the official files, verify, build."""

import os
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.progress import Progress, quiet
from phototagger.core.workers import WorkerLost
from phototagger.descriptors.siglip.cache import is_installed, is_sound
from phototagger.descriptors.siglip.checkpoint import Checkpoint
from phototagger.descriptors.weights.installing import (
    Official,
    in_worker,
    is_genuine,
    size_of,
    sole_installer,
)


def has_weights(model: Checkpoint) -> bool:
    """Tell whether `install` can do without the network."""
    return is_installed(model.folder) or all(_local_copies(model, file) for file in model.files)


def is_in(model: Checkpoint, folder: Path) -> bool:
    """Both models name their files alike, so go by size. `install` checks the contents."""
    return any(size_of(folder / file.name) == file.size for file in model.files)


def install(model: Checkpoint, progress: Progress = quiet, folder: Path | None = None) -> None:
    """Install or repair the model, from the official files in `folder` if one is given.

    After a failure or a cancel, another call goes on with what was downloaded.
    """
    try:
        given = folder and [_given(model, file, folder, progress) for file in model.files]
        model.folder.mkdir(parents=True, exist_ok=True)
        with sole_installer(model.folder, progress):
            if not is_sound(model.folder):
                for draft in model.folder.glob(".*.part"):  # Left by a cancelled build.
                    draft.unlink()
                weights, tokenizer = given or [_obtain(model, f, progress) for f in model.files]
                job = partial(_build, model, weights, tokenizer)
                in_worker(job, lambda: progress("Preparing the model", 0, 0))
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


def _given(model: Checkpoint, file: Official, folder: Path, progress: Progress) -> Path:
    path = folder / file.name
    try:
        if is_genuine(path, file, progress):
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
    from phototagger.descriptors.weights.download import fetch

    for path in _local_copies(model, file):
        with suppress(OSError):
            if is_genuine(path, file, progress):
                return path

    def report() -> None:
        held = sum(size_of(_downloads(model) / each.name) for each in model.files)
        progress("Downloading the model", held, sum(each.size for each in model.files))

    target = _downloads(model) / file.name
    target.parent.mkdir(exist_ok=True)
    endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    url = f"{endpoint}/{model.repository}/resolve/{model.revision}/{file.name}"
    in_worker(partial(fetch, url, target, file.size), report)
    if not is_genuine(target, file, progress):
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
    return [path for path in (_downloads(model) / file.name, *cached) if size_of(path) == file.size]


def _build(model: Checkpoint, weights: Path, tokenizer: Path) -> None:
    from phototagger.descriptors.siglip.building import build  # Only the worker loads ONNX.

    build(model, weights, tokenizer)

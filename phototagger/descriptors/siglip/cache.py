"""The installed model: three files, and a manifest of their checksums, which is written last."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from phototagger.core.atomic import replacing
from phototagger.core.errors import PhototaggerError, reason

VISION, TEXT, TOKENIZER = PARTS = "vision.onnx", "text.onnx", "tokenizer.json"
_MANIFEST = "manifest.json"


def is_installed(folder: Path) -> bool:
    """Tell, from sizes alone, whether the model is ready. Contents are checked on loading."""
    manifest = _read_manifest(folder)
    try:
        return all((folder / name).stat().st_size == manifest[name][0] for name in PARTS)
    except (OSError, KeyError):
        return False


def write_manifest(folder: Path) -> None:
    """Record the size and checksum of each part, which marks the model as installed."""
    with replacing(folder / _MANIFEST) as draft:
        draft.write_text(json.dumps({name: _fingerprint(folder / name) for name in PARTS}))


def checked(part: Path) -> Path:
    """Return a part if its checksum matches. If not, mark the model as not installed."""
    manifest = _read_manifest(part.parent)
    if part.name not in manifest:
        raise PhototaggerError("The SigLIP model is not installed.")
    try:
        if part.exists() and _fingerprint(part) == manifest[part.name]:
            return part
    except OSError as error:
        raise PhototaggerError(f"The SigLIP model cannot be read: {reason(error)}.") from error
    with suppress(OSError):
        (part.parent / _MANIFEST).unlink()
    raise PhototaggerError("The SigLIP model is damaged and must be installed again.")


def _fingerprint(path: Path) -> tuple[int, str]:
    with path.open("rb") as file:
        return path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest()


def _read_manifest(folder: Path) -> dict[str, tuple[int, str]]:
    try:
        entries = json.loads((folder / _MANIFEST).read_bytes())
        return {name: (size, digest) for name, (size, digest) in entries.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}

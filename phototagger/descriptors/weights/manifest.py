"""An installed model: a few files, and a manifest of their checksums, which is written last."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from phototagger.core.atomic import replacing
from phototagger.core.errors import PhototaggerError, reason

_NAME = "manifest.json"


class Manifest(NamedTuple):
    title: str
    parts: tuple[str, ...]

    def is_installed(self, folder: Path) -> bool:
        """Tell, from sizes alone, whether the model is ready. Contents are checked on loading."""
        listed = _read(folder)
        try:
            return all((folder / name).stat().st_size == listed[name][0] for name in self.parts)
        except (OSError, KeyError):
            return False

    def is_sound(self, folder: Path) -> bool:
        try:
            return all(self.checked(folder / name) for name in self.parts)
        except PhototaggerError:
            return False

    def checksum(self, part: Path) -> str:
        """Return a part's checksum as it was installed, without reading it."""
        return _read(part.parent).get(part.name, (0, ""))[1]

    def write(self, folder: Path) -> None:
        """Record the size and checksum of each part, which marks the model as installed."""
        with replacing(folder / _NAME) as draft:
            draft.write_text(json.dumps({name: _fingerprint(folder / name) for name in self.parts}))

    def checked(self, part: Path) -> Path:
        """Return a part if its checksum matches. If not, mark the model as not installed."""
        listed, model = _read(part.parent), f"The {self.title} model"
        if part.name not in listed:
            raise PhototaggerError(f"{model} is not installed.")
        try:
            if part.exists() and _fingerprint(part) == listed[part.name]:
                return part
        except OSError as error:
            raise PhototaggerError(f"{model} cannot be read: {reason(error)}.") from error
        with suppress(OSError):
            (part.parent / _NAME).unlink()
        raise PhototaggerError(f"{model} is damaged and must be installed again.")


def _fingerprint(path: Path) -> tuple[int, str]:
    with path.open("rb") as file:
        return path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest()


def _read(folder: Path) -> dict[str, tuple[int, str]]:
    try:
        entries = json.loads((folder / _NAME).read_bytes())
        return {name: (size, digest) for name, (size, digest) in entries.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}

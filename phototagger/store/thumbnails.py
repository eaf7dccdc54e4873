"""Small JPEGs, named by their digest. The grid shows them and the descriptors read them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from phototagger.core.atomic import replacing


@dataclass(frozen=True)
class Thumbnails:
    folder: Path

    def path(self, digest: str) -> Path:
        return self.folder / f"{digest[:2]}/{digest}.jpg"

    def add(self, jpeg: bytes) -> str:
        digest = _digest(jpeg)
        path = self.path(digest)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(jpeg)
        return digest

    def read(self, digest: str) -> bytes | None:
        """Return a thumbnail if it is whole. A damaged one is deleted, for a rescan to remake."""
        path = self.path(digest)
        try:
            jpeg = path.read_bytes()
        except FileNotFoundError:
            return None
        if _digest(jpeg) == digest:
            return jpeg
        path.unlink(missing_ok=True)
        return None

    def __contains__(self, digest: str) -> bool:
        return self.path(digest).exists()


def _digest(jpeg: bytes) -> str:
    return hashlib.blake2b(jpeg, digest_size=8).hexdigest()

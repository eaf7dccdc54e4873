"""What an export of photos returns."""

from dataclasses import dataclass
from pathlib import Path

from phototagger.core.records import Failure
from phototagger.core.wording import counted


@dataclass(frozen=True)
class Exported:
    folder: Path
    photos: int
    """How many have a copy."""
    files: list[Path]
    """The copies, in the order of their photos."""
    sidecars: list[Path]
    """Beside the copies that cannot hold tags."""
    failed: list[Failure]

    def summary(self) -> str:
        extra = f", with {counted(len(self.sidecars), 'sidecar')}" * bool(self.sidecars)
        failed = f" {counted(len(self.failed), 'file')} not exported." * bool(self.failed)
        return f"Exported {counted(self.photos, 'photo')} to {self.folder}{extra}.{failed}"

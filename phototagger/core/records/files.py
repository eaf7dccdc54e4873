"""What importing, writing, exporting and upkeep did."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from phototagger.core.wording import counted


@dataclass(frozen=True)
class Failure:
    path: Path
    reason: str


@dataclass(frozen=True)
class ImportReport:
    added: int = 0
    updated: int = 0
    """Photos whose picture, keywords, rating, caption or location on disk changed."""
    missing: int = 0
    failed: list[Failure] = field(default_factory=list)
    videos: int = 0
    """Skipped."""
    unmatched: list[Failure] = field(default_factory=list)
    """Rows of the table that were not applied."""
    switched: int = 0
    """Photos that changed to another descriptor."""
    notes: list[str] = field(default_factory=list)
    """How a table was read that could have been meant otherwise, and where a drive may be now."""
    online_only: int = 0
    """New files that were left out, since reading them would download them."""

    def summary(self) -> str:
        parts = {
            f"{counted(self.added, 'photo')} added": self.added,
            f"{self.updated:,} updated": self.updated,
            f"{self.switched:,} changed to the new descriptor": self.switched,
            f"{self.missing:,} missing": self.missing,
            f"{counted(len(self.failed), 'file')} not read": self.failed,
            f"{counted(self.videos, 'video')} skipped": self.videos,
            f"{counted(self.online_only, 'file')} left in the cloud": self.online_only,
            f"{counted(len(self.unmatched), 'table row')} not applied": self.unmatched,
        }
        happened = ", ".join(text for text, any_ in parts.items() if any_)
        return f"{happened or 'No photo was added or changed'}."


@dataclass(frozen=True)
class DescriptorStatus:
    name: str
    title: str
    understands_words: bool
    installed: bool
    download_bytes: int
    """0 if `Library.download` would not need the network."""


class Pending(NamedTuple):
    photos: int
    """How many await a write."""
    failed: list[Failure]
    """Those of them whose last write failed."""


@dataclass(frozen=True)
class Written:
    path: Path
    target: Path
    status: str
    """`written`, `pending` in a dry run, `unchanged` or `failed`."""
    note: str | None = None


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


@dataclass(frozen=True)
class Checkup:
    """What was found damaged or absent, and made again."""

    photos: int
    thumbnails: int
    vectors: int
    model: bool
    failed: list[Failure]
    mended: list[str] = field(default_factory=list)
    """A sentence for each damaged value that was put back, or will be read again."""
    lost: list[str] = field(default_factory=list)
    """And for each that could not be."""
    lacking: int = 0
    """Photos at hand whose thumbnail or vector could not be made again."""

    @property
    def is_well(self) -> bool:
        return not (self.lost or self.lacking)

    def summary(self) -> str:
        counts = {"thumbnail": self.thumbnails, "vector": self.vectors, "model": int(self.model)}
        damaged = ", ".join(counted(count, what) for what, count in counts.items() if count)
        rebuilt = f"Rebuilt where possible: {damaged}." if damaged else "Nothing needed rebuilding."
        values = counted(len(self.mended + self.lost), "damaged value")
        state = (
            f"had {values}, {len(self.mended):,} mended" if self.mended or self.lost else "is sound"
        )
        lacking = [f"Not possible for {counted(self.lacking, 'photo')}."] * bool(self.lacking)
        opening = f"The database of {counted(self.photos, 'photo')} {state}."
        return " ".join([opening, *self.lost[:1], rebuilt, *lacking])


@dataclass(frozen=True)
class Restored:
    backup: Path
    set_aside: Path | None
    """Where the database that it replaced now is."""
    passed_over: list[Failure] = field(default_factory=list)
    """The newer backups that were not sound."""

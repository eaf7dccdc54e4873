"""What a `Library` returns. Tags are in their written form, such as `animals|birds`."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from phototagger.core.tags import parse_tag
from phototagger.core.timing import Timing
from phototagger.core.wording import counted, percent, shown

DeviceKind = Literal["gpu", "cpu", "accelerator", "compiled"]


@dataclass(frozen=True)
class Device:
    """An OpenCL device, or the `compiled` CPU path. `reason` says why it is not usable."""

    name: str
    kind: DeviceKind
    usable: bool
    reason: str | None = None


@dataclass(frozen=True)
class Photo:
    id: int
    path: Path
    tags: tuple[str, ...]
    rejected: tuple[str, ...]
    width: int | None
    """As displayed. None until the file has been read."""
    height: int | None
    missing: bool
    taken_at: datetime | None
    rating: int = 0
    """1 to 5 stars, 0 for none, or -1 where another program marked the photo as rejected."""
    label: str | None = None
    """A colour, such as `red`, or the text of a label that names none."""
    title: str | None = None
    caption: str | None = None
    camera: str | None = None
    lens: str | None = None
    exposure: str | None = None
    """Such as "1/250 s  f/2.8  ISO 200  50 mm"."""
    place: str | None = None
    """The names that the file gives it, from the spot to the country."""
    position: tuple[float, float] | None = None
    """Latitude and longitude."""
    folder: Path | None = None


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

    def summary(self) -> str:
        parts = {
            f"{counted(self.added, 'photo')} added": self.added,
            f"{self.updated:,} updated": self.updated,
            f"{self.switched:,} changed to the new descriptor": self.switched,
            f"{self.missing:,} missing": self.missing,
            f"{counted(len(self.failed), 'file')} not read": self.failed,
            f"{counted(self.videos, 'video')} skipped": self.videos,
            f"{counted(len(self.unmatched), 'table row')} not applied": self.unmatched,
        }
        happened = ", ".join(text for text, any_ in parts.items() if any_)
        return f"{happened or 'No photo was added or changed'}."


@dataclass(frozen=True)
class Suggestion:
    tag: str
    confidence: float
    calibrated: bool
    """Whether `confidence` was fitted on held-out photos, and so can be read as a probability."""
    because: tuple[Path, ...]
    """The photos that voted for it, weightiest first. Empty when it rests on the name alone."""
    starter: bool = False
    """From the starter vocabulary, not one of the library's tags."""
    reason: str = ""
    """Such as "taken 4 minutes after these", which are the photos of `because`."""


@dataclass(frozen=True)
class Suggestions:
    path: Path
    suggestions: list[Suggestion]
    subjects: list[Suggestion] = field(default_factory=list)
    """From the starter vocabulary, once the library has enough tags of its own to suggest."""


@dataclass(frozen=True)
class Neighbour:
    id: int
    path: Path
    distance: float
    moved: int
    """How many places re-ranking moved it up."""
    shared: tuple[str, ...] = ()
    """Those of its tags that the photo has too, or would probably be given."""


@dataclass(frozen=True)
class Neighbours:
    path: Path
    neighbours: list[Neighbour]
    timing: Timing | None
    """Of the re-ranking, if there was one."""
    tags: list[str] = field(default_factory=list)
    """The photo's own. Where tags count, also those that it probably deserves."""


@dataclass(frozen=True)
class Candidate:
    """A photo that may carry the tag under review."""

    id: int
    path: Path
    confidence: float
    calibrated: bool


@dataclass(frozen=True)
class Outing:
    """Photos that were taken close together in time and place."""

    photos: list[int]
    """Their ids, in the order in which they were taken."""
    start: datetime
    end: datetime
    town: str | None = None
    """The nearest, as a tag that would fit the tree. It is only a proposal."""
    confidence: float | None = None
    """That they carry the tag under review."""
    calibrated: bool = False

    def when(self) -> str:
        day = "" if self.start.date() == self.end.date() else f"{self.end:%Y-%m-%d} "
        return f"{self.start:%Y-%m-%d %H:%M} – {day}{self.end:%H:%M}"


@dataclass(frozen=True)
class Match:
    """A photo that fits a description."""

    id: int
    path: Path
    score: float
    """The cosine between the two: about 0.1 for a good fit, and below 0 for none."""


@dataclass(frozen=True)
class Guess:
    photo: int
    tag: str
    confidence: float


@dataclass(frozen=True)
class HeadingGuesses:
    """The confident guesses under one heading."""

    heading: str
    """Empty for the tags that have none."""
    guesses: list[Guess]
    """Least sure first."""
    precision: float | None
    """The share of like suggestions that were right on held-out photos. None with too few."""

    def summary(self) -> str:
        count = f"{shown(self.heading) if self.heading else 'Other tags'}: {len(self.guesses):,}"
        if self.precision is None:
            return f"{count} (too few like cases to measure a precision)"
        return f"{count} ({percent(self.precision)} of like cases were right)"


@dataclass(frozen=True)
class UndoStep:
    id: int
    action: str
    """What kind of edit it was, such as `accept` or `rename`."""
    caption: str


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
class Checkup:
    """What was found damaged or absent, and made again."""

    photos: int
    thumbnails: int
    vectors: int
    model: bool
    failed: list[Failure]

    def summary(self) -> str:
        counts = {"thumbnail": self.thumbnails, "vector": self.vectors, "model": int(self.model)}
        damaged = ", ".join(counted(count, what) for what, count in counts.items() if count)
        rebuilt = f"Rebuilt where possible: {damaged}." if damaged else "Nothing needed rebuilding."
        return f"The database of {counted(self.photos, 'photo')} is sound. {rebuilt}"


@dataclass(frozen=True)
class Restored:
    backup: Path
    set_aside: Path | None
    """Where the database that it replaced now is."""


@dataclass(frozen=True)
class Written:
    path: Path
    target: Path
    status: str
    """`written`, `pending` in a dry run, `unchanged` or `failed`."""
    note: str | None = None


@dataclass(frozen=True)
class TagQuality:
    tag: str
    examples: int
    quality: float | None
    """Average precision on photos that did not vote for themselves. None if too few show it."""


@dataclass(frozen=True)
class Chunklet:
    """A group of photos that LCE found to share tags and looks."""

    size: float
    """How many photos' worth of membership it has."""
    tags: list[str]
    photos: list[int]
    """The ids of its most typical members."""
    related: list[int]
    """Positions in the list of chunklets."""

    @property
    def name(self) -> str:
        return ", ".join(parse_tag(tag)[-1] for tag in self.tags[:3])


@dataclass(frozen=True)
class BeforeAndAfter:
    """A held-out photo's nearest, by their ids, under the plain metric and the learned one."""

    photo: int
    before: list[int]
    after: list[int]


@dataclass(frozen=True)
class Training:
    tagged: int
    """How many tagged photos it looked at."""
    held_out: int
    before: float | None
    """How often the first tag of a held-out photo was right, untrained. None with too few."""
    after: float | None
    blend: float
    """The learned metric's share beside the plain one: 0 if it did not surely help."""
    calibrated: bool
    seconds: dict[str, float]
    tags: list[TagQuality]
    """Those that most need examples come first."""
    chunklets: list[Chunklet]
    """Largest first."""
    agreement_before: float | None = None
    """The mean cosine between a held-out photo's tags and those of its nearest, untrained."""
    agreement_after: float | None = None
    examples: list[BeforeAndAfter] = field(default_factory=list)
    """Those that gained most come first."""

    def summary(self) -> str:
        """Say what training changed, even when that is nothing."""
        start, before, after = (
            f"Trained on {counted(self.tagged, 'photo')}",
            self.agreement_before,
            self.agreement_after,
        )
        if before is None or after is None:
            return f"{start}." + " It takes about 50 to measure a gain." * (self.before is None)
        shares = f"a held-out photo's neighbours share {after:.0%} of its tags"
        if f"{before:.0%}" == f"{after:.0%}":
            return f"{start}: {shares}, as they do by looks alone."
        return f"{start}: {shares}, against {before:.0%} by looks alone."

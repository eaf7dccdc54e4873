"""Suggested tags, and what a review offers."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from phototagger.core.wording import percent, shown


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
    faces: tuple[int, ...] = ()
    """For a person: the face that voted in each of those photos."""


@dataclass(frozen=True)
class Suggestions:
    path: Path
    suggestions: list[Suggestion]
    subjects: list[Suggestion] = field(default_factory=list)
    """From the starter vocabulary, once the library has enough tags of its own to suggest."""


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

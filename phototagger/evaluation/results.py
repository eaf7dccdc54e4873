"""What an evaluation finds."""

import os
from collections.abc import Iterator
from dataclasses import astuple, dataclass, field
from pathlib import Path

TitledTable = tuple[str, list[str], list[list[str]]]
"""A title, a header and rows."""

_CONFIDENCE = ["Calibration error", "Precision at ≥ 0.9", "Recall at ≥ 0.9"]


@dataclass(frozen=True)
class Scores:
    method: str
    precision: list[float]
    """With 1 to 10 tags a photo. Against `recall`, it is the precision–recall curve."""
    recall: list[float]
    f1_at_5: float
    """As the annotation literature has it: precision and recall are first averaged over tags."""
    by_voters: dict[int, float]
    """The precision of the first tag for each k."""
    training_seconds: float


@dataclass(frozen=True)
class Band:
    """The suggestions within one tenth of confidence."""

    confidence: float
    right: float
    count: int


@dataclass(frozen=True)
class Calibration:
    error: float | None
    """The mean gap between confidence and truth, over suggestions of at least 10%."""
    bands: list[Band]
    sure_precision: float | None
    """Of the suggestions of at least 90%. None if there are none."""
    sure_recall: float


@dataclass(frozen=True)
class ColdStart:
    """Suggestions of at least 90% on untouched photos, after reviewing only a few tags."""

    tags: int
    suggestions: int
    precision: float | None
    recall: float


@dataclass(frozen=True)
class HeadingScores:
    """The default method on held-out photos that were tagged under one heading."""

    heading: str
    """Empty for the tags that have none."""
    same_day: bool
    """Whether other photos of their days were tagged under it. If not, they are like a new trip."""
    photos: int
    first: float
    """How often the first tag under the heading was right."""
    calibration: Calibration


@dataclass(frozen=True)
class Example:
    path: Path
    thumbnail: Path
    truth: list[str]
    suggested: dict[str, list[str]]
    """By method."""


@dataclass(frozen=True)
class Evaluation:
    descriptor: str
    training: int
    database: int
    test: int
    methods: list[Scores]
    calibration: Calibration | None
    """Of the default method, as is `cold_start`."""
    cold_start: list[ColdStart]
    examples: list[Example]
    held_out_days: int = 0
    """How many whole days the test photos make up. 0 if they were chosen otherwise."""
    headings: list[HeadingScores] = field(default_factory=list)

    def tables(self) -> Iterator[TitledTable]:
        """Yield the figures as tables of text."""
        methods, lengths = self.methods, ["Method", *map(str, range(1, 11))]
        days = f" of {self.held_out_days:,} held-out days" * bool(self.held_out_days)
        sizes = f"{self.test:,} test photos{days}, tagged by {self.database:,} others"
        title = f"{sizes}; {self.training:,} for training; {self.descriptor} descriptor"
        header = ["Method", "P@1", "P@5", "R@5", "F1@5", "Training, s"]
        yield title, header, [_headline(each) for each in methods]
        rows = [_row(each.method, *each.precision) for each in methods]
        yield "Precision by number of tags", lengths, rows
        yield "Recall by number of tags", lengths, [_row(m.method, *m.recall) for m in methods]
        rows = [_row(each.method, *each.by_voters.values()) for each in methods]
        yield "P@1 by number of voters, k", _row("Method", *methods[0].by_voters), rows
        if found := self.calibration:
            yield "Confidence", _CONFIDENCE, [_confidence(found)]
        if self.headings:
            header = ["Heading", "Held out", "Photos", "P@1", *_CONFIDENCE]
            yield "By heading", header, [*map(_heading, self.headings)]
        if self.cold_start:
            title = "Suggestions at ≥ 0.9 on untouched photos, after reviewing only a few tags"
            header = ["Tags reviewed", "Suggestions", "Precision", "Recall"]
            yield title, header, [_row(*astuple(each)) for each in self.cold_start]

    def save_report(self, path: str | os.PathLike[str]) -> None:
        """Write the tables, with plots and examples, as one HTML page."""
        from phototagger.evaluation.report import write_report  # Matplotlib is slow to import.

        write_report(self, Path(path))


def _headline(of: Scores) -> list[str]:
    seconds = f"{of.training_seconds:.1f}"
    return _row(of.method, of.precision[0], of.precision[4], of.recall[4], of.f1_at_5, seconds)


def _confidence(of: Calibration) -> list[str]:
    return _row(of.error, of.sure_precision, of.sure_recall)


def _heading(of: HeadingScores) -> list[str]:
    held_out = "part of a day" if of.same_day else "whole days"
    cells = _row(of.heading or "Other tags", held_out, of.photos, of.first)
    return cells + _confidence(of.calibration)


def _row(*cells: str | float | None) -> list[str]:
    return ["–" if c is None else f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells]

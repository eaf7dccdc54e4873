"""What an evaluation finds."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TitledTable = tuple[str, list[str], list[list[str]]]
"""A title, a header and rows."""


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


def summary_tables(evaluation: Evaluation) -> Iterator[TitledTable]:
    methods = evaluation.methods
    yield (
        f"{evaluation.test:,} test photos, tagged by {evaluation.database:,} others;"
        f" {evaluation.training:,} for training; {evaluation.descriptor} descriptor",
        ["Method", "P@1", "P@5", "R@5", "F1@5", "Training, s"],
        [
            [
                each.method,
                *_cells(each.precision[0], each.precision[4], each.recall[4], each.f1_at_5),
                f"{each.training_seconds:.1f}",
            ]
            for each in methods
        ],
    )
    lengths = ["Method", *map(str, range(1, 11))]
    yield (
        "Precision by number of tags",
        lengths,
        [[m.method, *_cells(*m.precision)] for m in methods],
    )
    yield "Recall by number of tags", lengths, [[m.method, *_cells(*m.recall)] for m in methods]
    yield (
        "P@1 by number of voters, k",
        ["Method", *map(str, methods[0].by_voters)],
        [[each.method, *_cells(*each.by_voters.values())] for each in methods],
    )
    if found := evaluation.calibration:
        yield (
            "Confidence",
            ["Calibration error", "Precision at ≥ 0.9", "Recall at ≥ 0.9"],
            [_cells(found.error, found.sure_precision, found.sure_recall)],
        )
    if evaluation.cold_start:
        yield (
            "Suggestions at ≥ 0.9 on untouched photos, after reviewing only a few tags",
            ["Tags reviewed", "Suggestions", "Precision", "Recall"],
            [
                [str(each.tags), str(each.suggestions), *_cells(each.precision, each.recall)]
                for each in evaluation.cold_start
            ],
        )


def _cells(*values: float | None) -> list[str]:
    return ["–" if value is None else f"{value:.3f}" for value in values]

"""Commands that learn from tags, and ask what was learned."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from phototagger.cli.output import (
    COUNT,
    describe_timing,
    emit,
    json_option,
    percent,
    print_neighbours,
    print_suggestions,
    print_table,
    showing_progress,
    warn,
)
from phototagger.cli.root import open_library
from phototagger.core.tags import quote
from phototagger.core.wording import counted, summarise_training

if TYPE_CHECKING:
    from phototagger.library import Library

_preset = click.option(
    "--preset",
    type=click.Choice(["default", "paper"]),
    help="“paper” takes the paper's literal settings.",
)
_metric = click.option(
    "--metric", type=click.Choice(["learned", "euclidean"]), default="learned", show_default=True
)
_rerank = click.option("--rerank", is_flag=True, help="Re-rank the neighbours with RL-Sim*.")
_device = click.option(
    "--device", metavar="NAME", help="Re-rank on opencl, cpu, or one of `devices`."
)
_top = click.option("--top", type=COUNT, default=20, show_default=True, metavar="N")


@click.command()
@_preset
@json_option
def train(preset: str | None, as_json: bool) -> None:
    """Learn a metric from the tagged photos (LCE, then pRCA), and fit confidence."""
    with showing_progress() as progress:
        report = open_library().train(preset=preset, progress=progress)
    if as_json:
        emit(asdict(report) | {"chunklets": len(report.chunklets), "tags": len(report.tags)})
    else:
        print(summarise_training(report))
        print(", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in report.seconds.items()))


@click.command()
@click.argument("photos", nargs=-1, metavar="[PHOTO]...")
@click.option("--untagged", is_flag=True, help="For every photo that has no tag.")
@click.option("--top", type=COUNT, metavar="N", help="The N best, whatever their confidence.")
@click.option(
    "--vote", type=click.Choice(["weighted", "paper"]), default="weighted", show_default=True
)
@click.option(
    "--voters", type=click.IntRange(1, 1000), metavar="K", help="Default: 100, or the paper's 30."
)
@_metric
@_rerank
@_device
@json_option
def suggest(
    photos: tuple[str, ...],
    untagged: bool,
    top: int | None,
    vote: str,
    voters: int | None,
    metric: str,
    rerank: bool,
    device: str | None,
    as_json: bool,
) -> None:
    """Suggest tags for these photos, or for all. A “~” marks a confidence that is not fitted."""
    library = _described_library()
    with showing_progress() as progress:
        results = library.suggest(
            *photos,
            untagged=untagged,
            top=top,
            vote=vote,
            metric=metric,
            voters=voters,
            rerank=rerank or bool(device),
            device=device,
            progress=progress,
        )
    for result in results:
        emit(result) if as_json else print_suggestions(result)


@click.command()
@click.argument("photo")
@click.option("--top", type=COUNT, metavar="N", help="Default: 20, or all that are --within.")
@click.option(
    "--within", type=click.FloatRange(min=0), metavar="D", help="A distance, from 0 to 2."
)
@_metric
@_rerank
@_preset
@_device
@json_option
def neighbours(
    photo: str,
    top: int | None,
    within: float | None,
    metric: str,
    rerank: bool,
    preset: str | None,
    device: str | None,
    as_json: bool,
) -> None:
    """List the photos that look most like one, nearest first."""
    result = _described_library().neighbours(
        photo,
        top=top or (20 if within is None else None),
        within=within,
        metric=metric,
        rerank=rerank or bool(device or preset),
        preset=preset,
        device=device,
    )
    emit(result) if as_json else print_neighbours(result)
    if result.timing and not as_json:
        warn(describe_timing(result.timing))


@click.command()
@click.argument("tag")
@_top
@json_option
def review(tag: str, top: int, as_json: bool) -> None:
    """List the undecided photos most likely to carry a tag."""
    library = _described_library()
    candidates = library.review(tag, top=top)
    if library.settings.descriptor != "siglip" and not library.photos(f"tag:{quote(tag)}"):
        warn(f"No photo has “{tag}” yet, so this order means nothing: accept one example first.")
    for each in candidates:
        emit(each) if as_json else print(percent(each.confidence, each.calibrated), each.path)


@click.command()
@click.argument("text", nargs=-1, required=True)
@_top
@json_option
def search(text: tuple[str, ...], top: int, as_json: bool) -> None:
    """List the photos that best fit a description, such as: dog on a beach."""
    for match in _described_library().search(" ".join(text), top=top):
        emit(match) if as_json else print(f"{match.score:.3f}  {match.path}")


@click.command()
@click.option("--training", metavar="TABLE", help="The photos that metrics are learned from.")
@click.option("--database", metavar="TABLE", help="The photos that vote.")
@click.option("--test", metavar="TABLE", help="The photos to tag. Default: a fifth of the tagged.")
@click.option(
    "--method", "methods", multiple=True, metavar="NAME", help="Only this one; repeatable."
)
@click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save an HTML page with plots and examples.",
)
@json_option
def evaluate(
    training: str | None,
    database: str | None,
    test: str | None,
    methods: tuple[str, ...],
    report: Path | None,
    as_json: bool,
) -> None:
    """Measure suggestions on held-out photos, beside the paper's baselines."""
    from phototagger.evaluation.results import summary_tables

    if report and not report.absolute().parent.is_dir():
        raise click.BadParameter(f"{report.parent} is not a folder.", param_hint="--report")
    with showing_progress() as progress:
        evaluation = open_library().evaluate(
            training=training,
            database=database,
            test=test,
            methods=methods or None,
            progress=progress,
        )
    if as_json:
        emit(evaluation)
    for title, header, rows in () if as_json else summary_tables(evaluation):
        print(title)
        print_table(header, rows)
        print()
    if report:
        from phototagger.evaluation.report import write_report

        write_report(evaluation, report)


def _described_library() -> "Library":
    library = open_library()
    if lacking := library.undescribed():
        warn(f"{counted(lacking, 'photo')} not yet described: `import` or `check` does that.")
    return library

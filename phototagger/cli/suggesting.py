"""Commands that learn from tags, and suggest them."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from phototagger.cli.finding import described_library, neighbour_options, top_option
from phototagger.cli.output import say, table, warn, watch
from phototagger.cli.root import COUNT, FILE, encoding_option, open_library, paths_argument, root
from phototagger.core.records import Suggestions
from phototagger.core.tags import quote
from phototagger.core.wording import counted

_PRESETS, _VOTES = click.Choice(["default", "paper"]), click.Choice(["weighted", "paper"])


@root.command()
@click.option("--preset", type=_PRESETS, help="“paper” takes the paper's literal settings.")
def train(preset: str | None) -> None:
    """Learn a metric from the tagged photos (LCE, then pRCA), and fit confidence."""
    report = watch(open_library().train, preset=preset)
    counts = {"chunklets": len(report.chunklets), "tags": len(report.tags)}
    times = ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in report.seconds.items())
    say(asdict(report) | counts, f"{report.summary()}\n{times}")


@root.command()
@click.argument("number", type=COUNT, required=False)
def chunklets(number: int | None) -> None:
    """List the groups of photos that training found, or the photos of one."""
    library = open_library()
    if not (report := library.last_training()):
        raise click.ClickException("Nothing has been trained yet: run `train`.")
    if number is None:
        for at, each in enumerate(report.chunklets, 1):
            say({"number": at, "name": each.name, **asdict(each)}, f"{at:4}  {each.name}")
    elif number > len(report.chunklets):
        raise click.BadParameter(f"there are {len(report.chunklets)}.", param_hint="NUMBER")
    else:
        for photo in map(library.photo, library.chunklet_photos(report.chunklets[number - 1])):
            say(photo, f"{photo.path}\t{'; '.join(photo.tags)}")


@root.command()
@paths_argument("photos", metavar="[PHOTO]...")
@click.option("--untagged", is_flag=True, help="For every photo that has no tag.")
@click.option("--top", type=COUNT, metavar="N", help="The N best, whatever their confidence.")
@click.option("--vote", type=_VOTES, default="weighted", show_default=True)
@click.option("--voters", type=click.IntRange(1, 1000), help="Default: 100, or the paper's 30.")
@neighbour_options
def suggest(photos: tuple[str, ...], **options: Any) -> None:
    """Suggest tags for these photos, or for all. A “~” marks a confidence that is not fitted."""
    options["rerank"] |= bool(options["device"] or options["preset"])
    for result in watch(described_library().suggest, *photos, **options):
        say_suggestions(result)


@root.command()
@click.argument("tag")
@top_option
def review(tag: str, top: int) -> None:
    """List the undecided photos most likely to carry a tag."""
    library = described_library()
    candidates = library.review(tag, top=top)
    if not (library.catalog().descriptor.embed_text or len(library.photo_ids(f"tag:{quote(tag)}"))):
        warn(f"No photo has “{tag}” yet, so this order means nothing: accept one example first.")
    for each in candidates:
        say(each, f"{_percent(each.confidence, each.calibrated)} {each.path}")


@root.command()
@click.argument("tag", required=False)
def outings(tag: str | None) -> None:
    """List the outings that have no name yet, or those that may be of a place or an event."""
    library = open_library()
    for each in library.outings(tag):
        paths = [library.catalog().photos.path(photo) for photo in each.photos]
        note = each.town if each.confidence is None else _percent(each.confidence, each.calibrated)
        line = f"{each.when()}\t{counted(len(paths), 'photo')}\t{note or ''}\t{paths[0]}"
        say(asdict(each) | {"paths": paths}, line)


@root.command()
@click.option("--training", metavar="TABLE", help="The photos that metrics are learned from.")
@click.option("--database", metavar="TABLE", help="The photos that vote.")
@click.option("--test", metavar="TABLE", help="The photos to tag. Default: a fifth of the tagged.")
@encoding_option
@click.option("--method", "methods", multiple=True, metavar="NAME", help="Only this; repeatable.")
@click.option("--report", type=FILE, help="Save an HTML page with plots and examples.")
def evaluate(report: Path | None, **options: Any) -> None:
    """Measure suggestions on held-out photos, beside the paper's baselines."""
    if report and not report.absolute().parent.is_dir():
        raise click.BadParameter(f"{report.parent} is not a folder.", param_hint="--report")
    evaluation = watch(open_library().evaluate, **options)
    tables = (f"{title}\n{table(header, rows)}\n" for title, header, rows in evaluation.tables())
    say(evaluation, "\n".join(tables))
    if report:
        evaluation.save_report(report)


def say_suggestions(result: Suggestions) -> None:
    lines = []
    for each in result.suggestions + result.subjects:
        names = ", ".join(path.name for path in each.because[:3])
        basis = "starter vocabulary" if each.starter else each.reason.removesuffix("these") + names
        lines.append(f"{_percent(each.confidence, each.calibrated)}  {each.tag}  ({basis})")
    say(result, "\n  ".join([str(result.path), *(lines or ["no suggestions"])]))


def _percent(confidence: float, calibrated: bool) -> str:
    return f"{'' if calibrated else '~'}{confidence:.0%}".rjust(5)

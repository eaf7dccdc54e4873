"""The benchmarks."""

import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from phototagger.cli.output import say, table, watch
from phototagger.cli.root import COUNT, FILE, Commands, open_library, root

if TYPE_CHECKING:
    from phototagger.bench.measuring import Measurement

_GROUPS = (
    *("nearest", "rerank", "lce", "prca", "siglip", "keywords", "import"),
    *("train", "queries", "window", "faces"),
)
_PARTS = ("Initialise", "Update distances", "Sort lists", "Transfers", "Total")
_EXISTING = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_option = partial(click.option, show_default=True)


@root.group(cls=Commands)
def bench() -> None:
    """Measure speed, each part beside its peer."""


@bench.command()
@click.argument("file", required=False, type=_EXISTING)
@_option("-K", "--k", "k", type=COUNT, default=15, help="Depth of the first comparison.")
@_option("--reciprocal-k", type=COUNT, default=20, help="About the size of a class.")
@_option("-T", "--iterations", type=COUNT, default=3)
@_option("-L", "--length", type=COUNT, default=700, help="Of each list.")
@_option("--runs", type=click.IntRange(min=2), default=10)
@_option("--plot", type=FILE, help="Save quality against time as an image.")
def rerank(file: Path | None, plot: Path | None, **options: int) -> None:
    """Time re-ranking on a sample of the library, or an .npz FILE of `distances` and `labels`."""
    from phototagger.bench import reranking

    sample = reranking.from_file(file) if file else reranking.from_library(open_library())
    rows, cells = watch(reranking.measure, sample, **options), []
    if plot:
        reranking.plot(rows, plot)
    for row in rows:
        say(row, "")
        times = (f"{mean:.2f} ± {margin:.2f}" for mean, margin in row.milliseconds.values())
        quality = f"{row.before:.2f} → {row.after:.2f}" if row.measure else ""
        cells.append([f"{row.design}, {row.device[:28]}", *times, quality])
    runs, size = options["runs"], len(sample.distances)
    say(None, f"Milliseconds over {runs} runs, with 95% intervals. N = {size:,}")
    say(None, table(["Design, device", *_PARTS, rows[0].measure or ""], cells))
    for row in rows:
        for share in row.shares:
            say(None, f"Share of {row.design} on {share}")


@bench.command()
@_option("--photos", type=click.IntRange(min=2000), multiple=True, default=[20_544, 205_442])
@_option("--only", type=click.Choice(_GROUPS), multiple=True, help="Repeatable.")
@_option("--keep", type=_FOLDER, help="Build the libraries here, and use them again.")
@click.option("--torch-python", type=_EXISTING, help="Another Python, with transformers.")
def library(
    photos: list[int], only: list[str], keep: Path | None, torch_python: Path | None
) -> None:
    """Build and measure a synthetic library. That takes many minutes."""
    from phototagger.bench import scale

    with nullcontext(keep) if keep else tempfile.TemporaryDirectory() as home:
        for size in photos:
            place, python = Path(home).resolve(), torch_python or Path(sys.executable)
            _say(watch(scale.measure, place, size, only or _GROUPS, python), size)


@bench.command()
def window() -> None:
    """Time the window on a copy of the library, which must have tags."""
    from phototagger.bench import scale

    with open_library() as original, tempfile.TemporaryDirectory() as scratch:
        if not any(original.tags().values()):
            raise click.ClickException("The library has no tagged photo.")
        size = len(original.photo_ids())
        original.close()
        _say(scale.window(shutil.copytree(original.folder, Path(scratch, "copy"))), size)


def _say(measurements: Iterable["Measurement"], photos: int) -> None:
    rows = []
    for each in measurements:
        say({"photos": photos} | asdict(each), "")
        theirs = ["not installed" if each.peer else "", ""]
        if each.peer_value:
            theirs = [f"{each.peer_value:,.1f} {each.unit}", f"{each.peer_value / each.value:.2f}×"]
        rows.append([each.work, f"{each.value:,.1f} {each.unit}", each.peer or "", *theirs])
    say(None, table([f"{photos:,} photos", "Ours", "Peer", "Its time", "Speed"], rows))

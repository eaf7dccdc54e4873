"""The benchmarks."""

import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from phototagger.cli.output import COUNT, emit, json_option, print_table, showing_progress
from phototagger.cli.root import open_library

if TYPE_CHECKING:
    from phototagger.bench.measuring import Measurement

_GROUPS = ("nearest", "rerank", "lce", "prca", "siglip", "import", "train", "queries", "window")


@click.group()
def bench() -> None:
    """Measure speed, each part beside its peer."""


@bench.command("rerank")
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "-K",
    "--k",
    "k",
    type=COUNT,
    default=15,
    show_default=True,
    help="Depth of the first comparison.",
)
@click.option("-T", "--iterations", type=COUNT, default=3, show_default=True)
@click.option("-L", "--length", type=COUNT, default=700, show_default=True, help="Of each list.")
@click.option("--runs", type=click.IntRange(min=2), default=10, show_default=True)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save quality against time as an image.",
)
@json_option
def _rerank(
    file: Path | None,
    k: int,
    iterations: int,
    length: int,
    runs: int,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Time RL-Sim* on a sample of the library, or on an .npz FILE of `distances` and `labels`."""
    from phototagger.bench import reranking
    from phototagger.snapshot.index import Index
    from phototagger.store.folder import Store

    collection = (
        reranking.from_file(file)
        if file
        else reranking.from_library(Index(Store(open_library().folder)))
    )
    with showing_progress() as progress:
        rows = reranking.measure(collection, k, iterations, length, runs, progress)
    if plot:
        reranking.plot(rows, plot)
    if as_json:
        for row in rows:
            emit(row)
        return
    print(f"Milliseconds over {runs} runs, with 95% intervals. N = {len(collection.distances):,}")
    print_table(
        [
            "Design, device",
            "Initialise",
            "Update distances",
            "Sort lists",
            "Transfers",
            "Total",
            rows[0].measure or "",
        ],
        [
            [
                f"{row.design}, {row.device[:28]}",
                *(f"{mean:.2f} ± {margin:.2f}" for mean, margin in row.milliseconds.values()),
                f"{row.before:.2f} → {row.after:.2f}" if row.measure else "",
            ]
            for row in rows
        ],
    )


@bench.command("library")
@click.option(
    "--photos",
    "sizes",
    type=click.IntRange(min=2000),
    multiple=True,
    help="Default: 20,544 and then 205,442.",
)
@click.option("--only", type=click.Choice(_GROUPS), multiple=True, help="Repeatable.")
@click.option(
    "--keep",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Build the libraries here, and use them again.",
)
@click.option(
    "--torch-python",
    type=click.Path(exists=True, dir_okay=False, executable=True, path_type=Path),
    default=sys.executable,
    help="A Python that has transformers and PyTorch, which cannot share phototagger's.",
)
@json_option
def _library(
    sizes: tuple[int, ...],
    only: tuple[str, ...],
    keep: Path | None,
    torch_python: Path,
    as_json: bool,
) -> None:
    """Build and measure a synthetic library. That takes many minutes."""
    from phototagger.bench import scale

    with nullcontext(keep) if keep else tempfile.TemporaryDirectory() as home:
        for photos in sizes or (20_544, 205_442):
            with showing_progress() as progress:
                groups, place = only or _GROUPS, Path(home).resolve()
                figures = [*scale.measure(place, photos, groups, torch_python, progress)]
            _print(figures, photos, as_json)


@bench.command("window")
@json_option
def _window(as_json: bool) -> None:
    """Time the window on a copy of the library, which must have tags."""
    from phototagger.bench import scale

    with open_library() as library, tempfile.TemporaryDirectory() as scratch:
        if not any(library.tags().values()):
            raise click.ClickException("The library has no tagged photo.")
        photos = len(library.photos())
        library.close()
        _print(
            [*scale.window(shutil.copytree(library.folder, Path(scratch, "copy")))], photos, as_json
        )


def _print(figures: Iterable["Measurement"], photos: int, as_json: bool) -> None:
    rows = []
    for each in figures:
        beside = ["", "", ""]
        if each.peer:
            beside = [each.peer, "not installed", ""]
        if each.peer and each.peer_value:
            beside = [
                each.peer,
                f"{each.peer_value:,.1f} {each.unit}",
                f"{each.peer_value / each.value:.2f}×",
            ]
        rows.append([each.work, f"{each.value:,.1f} {each.unit}", *beside])
        if as_json:
            emit({"photos": photos} | asdict(each))
    if not as_json:
        print_table([f"{photos:,} photos", "Ours", "Peer", "Its time", "Speed"], rows)

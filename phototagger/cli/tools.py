"""Commands about the machine, the model and the library itself."""

from pathlib import Path
from typing import Any

import click

from phototagger.cli.output import emit, json_option, showing_progress
from phototagger.cli.root import open_library
from phototagger.core.settings import SIDECAR_NAMES


@click.command()
@json_option
def devices(as_json: bool) -> None:
    """List where re-ranking can run, best first."""

    from phototagger.library import Library

    for device in Library.devices():
        emit(device) if as_json else print(
            device.name, device.kind, device.reason or "usable", sep="\t"
        )


@click.command()
@click.option(
    "--from",
    "folder",
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Take model.safetensors and tokenizer.json from here.",
)
@json_option
def download(folder: Path | None, as_json: bool) -> None:
    """Get the siglip model (815 MB), which makes suggestions much better. It resumes."""
    from phototagger.descriptors import siglip

    with showing_progress() as progress:
        siglip.install(progress, folder)
    hint = (
        "The model is ready. To switch a library to it: `phototagger import --descriptor siglip`."
    )
    emit({"installed": siglip.IDENTITY}) if as_json else print(hint)


@click.command()
@click.option("--threshold", type=click.FloatRange(0, 1), help="The least confidence to suggest.")
@click.option("--starter-vocabulary/--no-starter-vocabulary", default=None)
@click.option("--write-automatically/--no-write-automatically", default=None, help="In the window.")
@click.option("--embed/--no-embed", default=None, help="Write inside JPEG, TIFF and PNG files.")
@click.option("--sidecar-names", type=click.Choice(SIDECAR_NAMES))
@json_option
def settings(as_json: bool, **chosen: Any) -> None:
    """Show the library's settings, after changing those given."""
    library = open_library()
    if changes := {name: value for name, value in chosen.items() if value is not None}:
        library.configure(**changes)
    if as_json:
        emit(library.settings)
    for name, value in () if as_json else vars(library.settings).items():
        print(f"{name.replace('_', '-')}: {value}")

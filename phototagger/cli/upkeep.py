"""Commands about the library itself and the machine: settings, backups, models and devices."""

from pathlib import Path
from typing import Any

import click

import phototagger
from phototagger.cli.files import DESCRIPTORS
from phototagger.cli.output import say, warn, watch
from phototagger.cli.root import open_library, root
from phototagger.core.settings import SIDECAR_NAMES


@root.command()
@click.option("--threshold", type=click.FloatRange(0, 1), help="The least confidence to suggest.")
@click.option("--starter-vocabulary/--no-starter-vocabulary", default=None)
@click.option("--write-automatically/--no-write-automatically", default=None, help="In the window.")
@click.option("--embed/--no-embed", default=None, help="Write inside JPEG, TIFF and PNG files.")
@click.option("--gentle/--no-gentle", default=None, help="Import on a quarter of the cores.")
@click.option("--sidecar-names", type=click.Choice(SIDECAR_NAMES))
def settings(**chosen: Any) -> None:
    """Show the library's settings, after changing those given."""
    library = open_library()
    if changes := {name: value for name, value in chosen.items() if value is not None}:
        library.configure(**changes)
    lines = (f"{name.replace('_', '-')}: {value}" for name, value in vars(library.settings).items())
    say(library.settings, "\n".join(lines))


@root.command()
def check() -> int:
    """Verify the library, and mend it. The status is 1 if something could not be put back."""
    found = watch(open_library().check)
    for sentence in found.mended + found.lost:
        warn(sentence)
    for failure in found.failed:
        warn(f"{failure.path}: {failure.reason}")
    say(found, found.summary())
    return 0 if found.is_well else 1


@root.command()
@click.argument("file", required=False)
def backup(file: str | None) -> None:
    """Copy every decision to FILE, or into the library's own backups."""
    path = open_library().backup(file)
    say({"path": path}, str(path))


@root.command()
@click.argument("file", required=False)
@click.pass_obj
def restore(library: Path | None, file: str | None) -> None:
    """Go back to the backup FILE, or the newest sound one. The present database is set aside."""
    done = phototagger.Library.restore(library, file)
    for each in done.passed_over:
        warn(f"Passed over the newer backup {each.path}. {each.reason}")
    kept = f" The database that it replaced is now {done.set_aside}." if done.set_aside else ""
    say(done, f"Restored {done.backup}.{kept}")


@root.command()
@click.option("--descriptor", type=DESCRIPTORS, help="Default: the one in FOLDER, else siglip.")
@click.option("--from", "folder", metavar="FOLDER", help="Take the official files from here.")
def download(**options: Any) -> None:
    """Get a model, which makes suggestions much better. It resumes.

    siglip2 (1,535 MB) is the best, and reads many languages. siglip (815 MB) is made for English.
    """
    installed = watch(phototagger.Library.download, **options)
    switch = f"`phototagger import --descriptor {installed.rpartition('-')[0]}`"
    say({"installed": installed}, f"The model is ready. To switch a library to it: {switch}.")


@root.command()
@click.option("--describing", is_flag=True, help="List only where photos can be described.")
@click.option("--again", is_flag=True, help="Try again the providers that were tried before.")
def devices(describing: bool, again: bool) -> None:
    """List where re-ranking can run, best first, and say where photos are described."""
    for device in [] if describing else phototagger.Library.devices():
        say(device, f"{device.name}\t{device.kind}\t{device.reason or 'usable'}")
    for each in watch(phototagger.Library.describing_devices, "all" if again else "new"):
        if describing:
            say(each, f"{each.descriptor}\t{each.name}\t{each.summary()}")
        else:  # Programs take every line of the output for a device to re-rank on.
            warn(f"Describing with {each.descriptor}, {each.name}: {each.summary()}")

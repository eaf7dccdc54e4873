"""The command that imports another photo manager's catalogue."""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

import click

import phototagger
from phototagger.cli.output import say, warn, watch
from phototagger.cli.root import open_library, root
from phototagger.cli.shell import to_type
from phototagger.core.errors import PhototaggerError
from phototagger.core.records import CatalogueReport
from phototagger.core.wording import counted

_MOST_LINES = 50


@root.command(
    "import-catalogue", short_help="Import from digiKam, darktable, Shotwell or Lightroom Classic."
)
@click.argument("path", required=False)
@click.option(
    "--remap",
    nargs=2,
    multiple=True,
    metavar="OLD NEW",
    help="The folder that the catalogue has as OLD is now at NEW. May be repeated.",
)
@click.option("--dry-run", is_flag=True, help="Only say what would be imported.")
def import_catalogue(path: str | None, remap: tuple[tuple[str, str], ...], dry_run: bool) -> None:
    """Import tags, people, ratings and captions from another photo manager's catalogue.

    PATH is digiKam's digikam4.db, darktable's library.db, Shotwell's photo.db or Lightroom
    Classic's .lrcat, or the folder that holds it. Without PATH, list those on this computer.

    The catalogue is only read, and its program may stay open. Photos that the library lacks are
    added. What was decided here stands. One `undo` takes back the tags, ratings and captions.
    """
    if not path:
        return _list()
    context = click.get_current_context()
    if dry_run and not phototagger.Library.exists(context.obj):  # A preview makes no library.
        context.obj = context.with_resource(TemporaryDirectory())
    library = open_library(create=True)
    report = watch(library.import_catalogue, path, remap=dict(remap), dry_run=dry_run)
    for failure in report.left_out[:_MOST_LINES]:
        warn(f"{failure.path}: {failure.reason}")
    if report.left_out[_MOST_LINES:]:
        warn(f"{len(report.left_out) - _MOST_LINES:,} more were left out. `--json` lists them all.")
    say(report, "\n".join([*_folders(report), report.summary()]))
    if report.photos and not (report.matched or dry_run):
        raise PhototaggerError("No photo was found. If they have moved, use `--remap OLD NEW`.")
    return None


def _list() -> None:
    found = phototagger.Library.find_catalogues()
    for each in found:
        say(each, "\t".join(filter(None, [each.program, str(each.path), each.problem])))
    none = "No catalogue is in the usual places. " * (not found)
    warn(f"{none}To see what one holds: `phototagger import-catalogue PATH --dry-run`.")


def _folders(report: CatalogueReport) -> Iterator[str]:
    for old, new in report.remapped.items():
        yield f"Moved: {old} is now {new}"
    for folder in report.folders:
        yield f"{'Would add' if report.dry_run else 'Added'} the photos of {folder}"
    for old, count in report.not_found.items():
        yield f"Not found: {old} ({counted(count, 'photo')})"
    for old, new in report.proposed.items():
        yield f"Perhaps moved. If so, add: {to_type('--remap', old, str(new))}"

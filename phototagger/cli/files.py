"""Commands that bring photos and tags in, and hand them on."""

from pathlib import Path
from typing import Any

import click

import phototagger
from phototagger.cli.output import say, warn, watch
from phototagger.cli.root import (
    COUNT,
    FILE,
    Listed,
    encoding_option,
    open_library,
    paths_argument,
    root,
)
from phototagger.cli.shell import to_type
from phototagger.core.errors import PhototaggerError
from phototagger.core.wording import counted

DESCRIPTORS = Listed(lambda: (each.name for each in phototagger.Library.descriptors()))


@root.command("import")
@paths_argument("folders", metavar="[FOLDER]...")
@click.option("--tags", metavar="TABLE", help="A CSV or TSV of paths, and tags joined by “;”.")
@encoding_option
@click.option("--descriptor", type=DESCRIPTORS, help="Default: the library's own.")
@click.option("--folder-tags", is_flag=True, help="Tag each photo with the names of its folders.")
@click.option("--gentle/--no-gentle", default=None, help="Use a quarter of the cores, from now on.")
def import_photos(folders: tuple[str, ...], gentle: bool | None, **options: Any) -> None:
    """Add or rescan folders; with none, rescan them all.

    For the tags in another photo manager's database, see `import-catalogue`.
    """
    for path in filter(phototagger.Library.is_catalogue, filter(None, [*folders, options["tags"]])):
        command = to_type("phototagger", "import-catalogue", path)
        raise PhototaggerError(f"{path} is a database. If it is a photo manager's, run: {command}")
    library, best = open_library(create=bool(folders)), DESCRIPTORS.choices[0]
    is_chosen = options["descriptor"] or library.settings.descriptor
    if gentle is not None:
        library.configure(gentle=gentle)
    report = watch(library.import_photos, *folders, **options)
    for note in report.notes:
        warn(note)
    for failure in report.failed + report.unmatched:
        warn(f"{failure.path}: {failure.reason}")
    if report.online_only:
        warn("Files that are only in the cloud are read once you have downloaded them.")
    if not is_chosen and not library.catalog().descriptor.embed_text:
        flag = f"--descriptor {best}"
        warn(f"For better suggestions: `phototagger download {flag}`, then `import {flag}`.")
    say(report, report.summary())


@root.command()
@click.argument("old")
@click.argument("new")
@click.option("--dry-run", is_flag=True, help="Only say what would be found.")
def relocate(old: str, new: str, dry_run: bool) -> None:
    """Tell the library that the folder OLD is now at NEW.

    Only the same pictures count as found. `undo` takes it back.
    """
    library = open_library()
    plan = watch(library.plan_relocation, old, new)
    if not plan.found and not dry_run:
        raise PhototaggerError(plan.summary())
    if not dry_run:
        watch(library.relocate, old, new)
    say(plan, plan.summary())


@root.command()
@click.argument("folder")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def forget(folder: str, yes: bool) -> None:
    """Take a folder and its tags out of the library. No file is deleted."""
    library = open_library()
    if not yes:
        question = f"Forget the photos of {folder} and their tags? This cannot be undone."
        click.confirm(question, abort=True, err=True)
    count = library.forget(folder)
    say({"forgotten": count}, f"Forgot {counted(count, 'photo')}.")


@root.command()
@click.option("--embed/--no-embed", default=None, help="Write inside JPEG, TIFF and PNG files.")
@click.option("--dry-run", is_flag=True, help="Only say what would be written.")
def write(**options: Any) -> None:
    """Write confirmed tags to XMP sidecars, for other programs to read."""
    lines = watch(open_library().write, **options)
    for line in lines:
        say(line, "\t".join(filter(None, [line.status, str(line.target), line.note])))
    if failed := sum(line.status == "failed" for line in lines):
        raise PhototaggerError(
            f"{counted(failed, 'file')} not written. The tags are safe in the library;"
            " run `write` again to retry."
        )
    if not lines:
        warn("There is nothing to write.")


@root.command()
@click.argument("file", type=FILE)
def export(file: Path) -> None:
    """Save all tags and rejections as a CSV or TSV that `import --tags` reads back."""
    count = open_library().export(file)
    say({"photos": count}, f"Exported {counted(count, 'photo')} to {file}.")


@root.command("export-photos")
@click.argument("folder", type=click.Path(file_okay=False, readable=False, path_type=Path))
@click.argument("query", nargs=-1)
@click.option("--size", type=COUNT, metavar="N", help="Make JPEGs of at most N pixels a side.")
def export_photos(folder: Path, query: tuple[str, ...], size: int | None) -> None:
    """Copy photos, or those that match a query, into a folder with their tags inside."""
    library = open_library()
    if not (photos := library.photo_ids(" ".join(query)).tolist()):
        raise PhototaggerError("No photo matches, so there is nothing to export.")
    report = watch(library.export_photos, folder, photos, size=size)
    for failure in report.failed:
        warn(f"{failure.path}: {failure.reason}")
    say(report, report.summary())
    if report.failed:
        raise PhototaggerError("The export is incomplete.")


@root.command()
@click.argument("direction", type=click.Choice(["import", "export"]))
@click.argument("file")
@encoding_option
def keywords(direction: str, file: str, encoding: str | None) -> None:
    """Import or export the tag tree as a Lightroom keyword list."""
    if direction == "import":
        count = open_library(create=True).import_keyword_list(file, encoding=encoding)
    else:
        count = open_library().export_keyword_list(file)
    say({"tags": count}, f"{direction.title()}ed {counted(count, 'tag')}.")

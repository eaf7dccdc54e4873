"""Commands that change tags, ratings and captions."""

from itertools import chain

import click

import phototagger
from phototagger.cli.output import say, watch
from phototagger.cli.root import Listed, open_library, paths_argument, root
from phototagger.core.wording import counted


def _decision(verb: str, summary: str) -> None:
    @root.command(verb, help=summary)
    @click.argument("tag")
    @paths_argument("photos", required=True, metavar="PHOTO...")
    @click.option("--outing", is_flag=True, help="On the whole outing of each photo.")
    def command(tag: str, photos: tuple[str, ...], outing: bool) -> None:
        library = open_library()
        chosen = chain(*map(library.same_outing, photos)) if outing else photos
        _say_changed(getattr(library, verb)(tag, *chosen))


def _say_changed(changed: int) -> None:
    say({"changed": changed}, f"Changed {counted(changed, 'photo')}.")


def _replay(verb: str, summary: str) -> None:
    @root.command(verb, help=summary)
    def command() -> None:
        edit = getattr(open_library(), verb)()
        say({"edit": edit}, f"{verb.title()}: {edit}" if edit else f"There is nothing to {verb}.")


_decision("accept", "Confirm a tag on photos, creating it if needed.")
_decision("reject", "Reject a tag on photos: it is never suggested for them again.")
_decision("remove", "Return a confirmed or rejected tag to unknown.")
_replay("undo", "Take back the latest edit.")
_replay("redo", "Repeat the edit that was last taken back.")


@root.command()
@click.argument("stars", type=click.IntRange(0, 5))
@paths_argument("photos", required=True, metavar="PHOTO...")
def rate(stars: int, photos: tuple[str, ...]) -> None:
    """Give photos 1 to 5 stars, or with 0 none."""
    _say_changed(open_library().rate(stars, *photos))


@root.command()
@click.argument("text")
@paths_argument("photos", required=True, metavar="PHOTO...")
def caption(text: str, photos: tuple[str, ...]) -> None:
    """Give photos a caption, or with "" none."""
    _say_changed(open_library().set_caption(text, *photos))


@root.command()
def tags() -> None:
    """List the tags, with how many photos carry each."""
    for tag, count in open_library().tags().items():
        say({"tag": tag, "photos": count}, f"{count:7,}  {tag}")


@root.command()
@click.argument("tag")
@click.option("--heading/--keyword", default=None, help="Whether it only organises its children.")
@click.option("--never-suggest/--suggest", default=None, help="For it and its children.")
@click.option(
    "--judged-by",
    type=Listed(lambda: ["auto", *phototagger.Library.bases()]),
    help="The evidence for it and its children.",
)
def tag(tag: str, heading: bool | None, never_suggest: bool | None, judged_by: str | None) -> None:
    """Show how a tag is treated, or change that."""
    library = open_library()
    if heading is not None:
        library.set_heading(tag, heading)
    if never_suggest is not None:
        library.set_never_suggest(tag, never_suggest)
    if judged_by:
        library.set_judged_by(tag, None if judged_by == "auto" else judged_by)
    row, shares = library.catalog().vocabulary.row_of(tag), library.judged_by(tag)
    bases = ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
    marks = "A heading. " * row.heading + "Never suggested. " * row.never_suggest
    record = {"heading": row.heading, "never_suggest": row.never_suggest, "judged_by": shares}
    say({"tag": tag, **record}, f"{marks}Judged by {bases}.")


@root.command("accept-above")
@click.argument("confidence", type=click.FloatRange(0.5, 1))
@click.option("--without", multiple=True, metavar="HEADING", help="Leave it out; repeatable.")
@click.option("--dry-run", is_flag=True, help="Only count.")
def accept_above(confidence: float, without: tuple[str, ...], dry_run: bool) -> None:
    """Accept, as unchecked, every suggestion of at least a fitted confidence such as 0.95."""
    library = open_library()
    vocabulary = library.catalog().vocabulary
    left_out = {vocabulary.text(vocabulary.require(each)) for each in without}
    groups = watch(library.survey).by_heading(confidence)
    guesses = []
    for each in (each for each in groups if each.heading not in left_out):
        record = {"heading": each.heading, "count": len(each.guesses), "precision": each.precision}
        say(record, each.summary())
        guesses += each.guesses
    changed = 0 if dry_run else library.accept_unseen(guesses)
    say({"changed": changed}, f"Accepted {counted(changed, 'suggestion')}.")

"""Commands that find photos."""

from collections.abc import Callable
from typing import Any

import click

import phototagger
from phototagger.cli.output import say, warn
from phototagger.cli.root import COUNT, Commands, Listed, open_library, root
from phototagger.core.errors import PhototaggerError
from phototagger.core.records import Neighbours
from phototagger.core.tags import name_key
from phototagger.core.wording import counted

top_option = click.option("--top", type=COUNT, default=20, show_default=True, metavar="N")
sort_option = click.option(
    "--sort", type=Listed(lambda: phototagger.Library.sorts()), default="date", show_default=True
)


def neighbour_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say how a photo's neighbours are found."""
    metrics, presets = ["learned", "euclidean"], Listed(lambda: phototagger.Library.rerankers())
    for option in (
        click.option("--device", metavar="NAME", help="Re-rank on opencl or one of `devices`."),
        click.option("--preset", type=presets, help="The re-ranker. Default: RL-Sim*."),
        click.option("--rerank", is_flag=True, help="Re-rank the neighbours."),
        click.option("--metric", type=click.Choice(metrics), default="learned", show_default=True),
    ):
        command = option(command)
    return command


@root.command("list")
@click.argument("query", nargs=-1)
@sort_option
def list_photos(query: tuple[str, ...], sort: str) -> None:
    """List photos, or those that match a query such as: marie july 2022 rating:4.."""
    _list(open_library(), " ".join(query), sort)


def _list(library: "phototagger.Library", query: str, sort: str) -> None:
    found, catalog = library.find(query, sort), library.catalog()
    for note in filter(None, (part.note for part in found.parts)):
        warn(note)
    for photo in map(catalog.record, catalog.photos.remaining(found.ids).tolist()):
        say(photo, f"{photo.path}\t{'; '.join(photo.tags)}" + "\t(missing)" * photo.missing)


@root.group(cls=Commands)
def searches() -> None:
    """Keep queries under names. The window shows them in its sidebar."""


@searches.command("list")
def list_searches() -> None:
    """List the saved searches."""
    for name, query in open_library().searches().items():
        say({"name": name, "query": query}, f"{name}\t{query}")


@searches.command("save")
@click.argument("name")
@click.argument("query", nargs=-1, required=True)
def save_search(name: str, query: tuple[str, ...]) -> None:
    """Save a query, in place of any other of that name."""
    library, text = open_library(), " ".join(query)
    photos = len(library.photo_ids(text))
    library.save_search(name, text)
    say(
        {"name": name, "photos": photos}, f"Saved “{name}”, which finds {counted(photos, 'photo')}."
    )


@searches.command("run")
@click.argument("name")
@sort_option
def run_search(name: str, sort: str) -> None:
    """List the photos that a saved search finds."""
    library = open_library()
    saved = {name_key(each): query for each, query in library.searches().items()}
    if name_key(name) not in saved:
        raise PhototaggerError(f"There is no saved search “{name}”.")
    _list(library, saved[name_key(name)], sort)


@searches.command("forget")
@click.argument("name")
def forget_search(name: str) -> None:
    """Forget a saved search. No photo changes."""
    open_library().save_search(name, None)
    say({"forgotten": name}, f"Forgot “{name}”.")


@root.command()
@click.argument("text", nargs=-1, required=True)
@top_option
def search(text: tuple[str, ...], top: int) -> None:
    """List the photos that best fit a description, such as: dog on a beach."""
    for match in described_library().search(" ".join(text), top=top):
        say(match, f"{match.score:.3f}  {match.path}")


@root.command()
@click.argument("photo")
@click.option("--top", type=COUNT, metavar="N", help="Default: 20, or all that are --within.")
@click.option("--within", type=click.FloatRange(min=0), metavar="D", help="A distance, 0 to 2.")
@click.option("--under", metavar="HEADING", help="Go by the tags under this one alone.")
@neighbour_options
def neighbours(photo: str, top: int | None, **options: Any) -> None:
    """List the photos nearest to one: by looks, and after training by tags too."""
    options["rerank"] |= bool(options["device"] or options["preset"])
    top = top or (20 if options["within"] is None else None)
    result = described_library().neighbours(photo, top=top, **options)
    say(result, neighbours_text(result))
    if result.timing and not click.get_current_context().meta["json"]:
        warn(result.timing.summary())


def neighbours_text(result: Neighbours) -> str:
    line = "{0.distance:.3f}  " + "{0.moved:+4}  " * bool(result.timing) + "{0.path}"
    lines = (f"{line.format(each)}\t{'; '.join(each.shared)}" for each in result.neighbours)
    return "\n".join(each.removesuffix("\t") for each in lines)


def described_library() -> "phototagger.Library":
    library = open_library()
    if lacking := library.undescribed():
        warn(f"{counted(lacking, 'photo')} not yet described: `import` or `check` does that.")
    return library

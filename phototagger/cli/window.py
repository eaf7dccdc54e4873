"""Commands that open the window."""

import os
import sys
from pathlib import Path

import click

from phototagger.cli.finding import neighbours_text
from phototagger.cli.output import say, warn, watch
from phototagger.cli.root import open_library, paths_argument, root
from phototagger.cli.suggesting import say_suggestions
from phototagger.core.errors import PhototaggerError


@root.command(hidden=True)
@paths_argument("folders", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.pass_obj
def window(library: Path | None, folders: tuple[Path, ...]) -> int:
    """Open the window, and import these folders."""
    if not _has_display():
        raise PhototaggerError("There is no display for the window; `--help` lists the commands.")
    return _open(library, folders)


@root.command()
@click.option("--no-window", is_flag=True, help="Train, and print suggestions and neighbours.")
@click.pass_context
def demo(context: click.Context, no_window: bool) -> int:
    """Try phototagger on generated scenes, in a library of their own."""
    from phototagger.demo import make_demo

    warn("These are generated scenes, not photographs. Your own library is not touched.")
    context.obj = watch(make_demo)
    if not (no_window or context.meta["json"]) and _has_display():
        return _open(context.obj, ())
    library = open_library()
    say(None, f"{watch(library.train).summary()}\n\nSuggestions")
    photos = (library.photos("is:untagged") or library.photos())[:3]
    for result in library.suggest(*(photo.id for photo in photos), top=3):
        say_suggestions(result)
    say(None, f"\nNeighbours of {photos[0].path.name}: distance, and places moved by re-ranking")
    nearest = library.neighbours(photos[0].id, top=5, rerank=True)
    say(nearest, f"{neighbours_text(nearest)}\n{nearest.timing and nearest.timing.summary()}")
    return 0


def _has_display() -> bool:
    """Without one, Qt aborts the process and nothing can catch that."""
    named = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    return named or sys.platform in ("win32", "darwin")


def _open(library: Path | None, folders: tuple[Path, ...]) -> int:
    try:
        from phototagger.gui.application import run
    except ImportError as error:
        raise PhototaggerError(f"The window needs a library that is missing: {error}") from error
    return run(library, folders)

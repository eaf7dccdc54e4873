"""A ready library of generated scenes, for someone with no photos at hand."""

from pathlib import Path

from phototagger.core.locations import cache_folder
from phototagger.core.progress import Progress, quiet
from phototagger.core.tags import parse_tag
from phototagger.demo.scenes import write_scenes
from phototagger.library import Library
from phototagger.media.tables import TableRow, write_table

_SCENES, _TAGGED = 180, 130


def demo_folder() -> Path:
    return cache_folder() / "demo" / "Demo of generated scenes"


def make_demo(progress: Progress = quiet) -> Path:
    """Return the demo's library folder, drawing and importing the scenes the first time."""
    scenes, table = demo_folder().with_name("Generated scenes"), demo_folder().with_name("tags.csv")
    if not (table.exists() and scenes.exists()):
        tagged = list(write_scenes(scenes, _SCENES, progress=progress).items())[:_TAGGED]
        write_table(
            table, [TableRow(0, path, [*map(parse_tag, tags)], []) for path, tags in tagged]
        )
    with Library.open(demo_folder()) as library:
        descriptor = library.settings.descriptor or "classic"
        library.import_photos(scenes, tags=table, descriptor=descriptor, progress=progress)
    return demo_folder()

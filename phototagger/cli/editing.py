"""Commands that change tags."""

import click

from phototagger.cli.output import say
from phototagger.cli.root import open_library, root
from phototagger.core.wording import counted


def _decision(verb: str, summary: str) -> None:
    @root.command(verb, help=summary)
    @click.argument("tag")
    @click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
    def command(tag: str, photos: tuple[str, ...]) -> None:
        changed = getattr(open_library(), verb)(tag, *photos)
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
def tags() -> None:
    """List the tags, with how many photos carry each."""
    for tag, count in open_library().tags().items():
        say({"tag": tag, "photos": count}, f"{count:7,}  {tag}")

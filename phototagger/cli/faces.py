"""Commands that find faces, and say whose they are."""

from dataclasses import asdict

import click

import phototagger
from phototagger.app.people import WHAT_IS_STORED, photo_of
from phototagger.cli.output import say, warn, watch
from phototagger.cli.root import COUNT, Commands, open_library, paths_argument, root
from phototagger.core.records import Face, FaceGroup
from phototagger.core.records.found_faces import FACES_OFF, FaceBox
from phototagger.core.wording import counted, percent

_MOST_PRINTED = 8
_faces_argument = click.argument("ids", nargs=-1, required=True, type=int, metavar="FACE...")
_group_option = click.option("--group", is_flag=True, help="With the rest of each one's group.")


class _StatusByDefault(Commands):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        are_flags = all(each.startswith("-") and each not in ctx.help_option_names for each in args)
        return super().parse_args(ctx, ["status", *args] if are_flags else args)


@root.group(cls=_StatusByDefault)
def faces() -> None:
    """Recognise people by their faces. With no command, say whether that is on.

    A FACE is a number that `list`, `groups`, `people` or `ignored` prints.
    """


@faces.command()
def status() -> None:
    """Say whether faces are on, and how far the search has come."""
    found = open_library().face_status()
    lines = ["Faces are off. `phototagger faces on` turns them on.", WHAT_IS_STORED]
    if found.on:
        left = f"{counted(found.unscanned, 'photo')} still to search: `faces on` goes on."
        lines = [f"Faces are on: {counted(found.faces, 'face')} found.", *[left][: found.unscanned]]
    say(found._asdict(), "\n".join(filter(None, [*lines, found.missing])))


@faces.command()
@click.option("--from", "folder", metavar="FOLDER", help="Take the official files from here.")
def on(folder: str | None) -> None:
    """Get the model (27 MB), and search the photos, now and at each import. It resumes."""
    library = open_library(create=True)
    warn(WHAT_IS_STORED)
    failed = watch(library.turn_faces_on, folder)
    for failure in failed:
        warn(f"{failure.path}: {failure.reason}")
    found = library.face_status()
    text = f"Faces are on: {counted(found.faces, 'face')} found."
    if not library.catalog().photos:
        text = "Faces are on. They will be found as photos are imported."
    say(found._asdict() | {"failed": failed}, text)


@faces.command()
def off() -> None:
    """Delete every face. The tags are kept."""
    library = open_library()
    library.turn_faces_off()
    text = "Faces are off. Every face was deleted, and the tags are kept."
    say(library.face_status()._asdict(), text)


@faces.command("list")
@paths_argument("photos", required=True, metavar="PHOTO...")
def list_faces(photos: tuple[str, ...]) -> None:
    """List the faces of photos from left to right. A “?” marks a guess."""
    library = _with_faces()
    for photo in photos:
        _say_faces(library, library.faces(photo))


@faces.command()
@click.option("--top", type=COUNT, metavar="N", help="Only the N largest.")
def groups(top: int | None) -> None:
    """List the unnamed faces in groups, the largest first, with who each probably is."""
    library = open_library()
    for each in watch(library.face_groups, top=top):
        _say_group(library, each, f"{each.person}?" if each.person else "")


@faces.command()
def people() -> None:
    """List the people, each with their faces."""
    library = open_library()
    for each in library.people():
        _say_group(library, each, each.person or "")


@faces.command()
def ignored() -> None:
    """List the faces that are ignored."""
    library = open_library()
    for photo in dict.fromkeys(map(photo_of, library.ignored_faces())):
        _say_faces(library, [face for face in library.faces(photo) if face.ignored])


@faces.command()
@click.argument("person")
@_faces_argument
@_group_option
@click.option(
    "--stray", "strays", multiple=True, type=int, metavar="FACE", help="Not them; repeatable."
)
def name(person: str, ids: tuple[int, ...], group: bool, strays: tuple[int, ...]) -> None:
    """Name faces, and tag their photos. With a known person's name, they join that person."""
    library = open_library()
    chosen = [face for face in _chosen(library, ids, group) if face not in strays]
    _say_changed("Named", library.name_faces(person, chosen, strays=strays))


@faces.command()
@_faces_argument
def unname(ids: tuple[int, ...]) -> None:
    """Take the names off faces and their photos, or bring ignored faces back."""
    _say_changed("Changed", open_library().unname_faces(ids))


@faces.command()
@_faces_argument
@_group_option
def ignore(ids: tuple[int, ...], group: bool) -> None:
    """Leave faces out of groups and suggestions."""
    library = open_library()
    _say_changed("Ignored", library.ignore_faces(_chosen(library, ids, group)))


@faces.command()
@_faces_argument
@click.option("--by-looks", is_flag=True, help="Let looks decide where their group divides.")
def split(ids: tuple[int, ...], by_looks: bool) -> None:
    """Set faces apart from the rest of their group."""
    library = open_library()
    whole = _chosen(library, ids, group=True)
    library.split_faces(whole, apart=() if by_looks else ids)
    say({"changed": len(whole)}, f"Split {counted(len(whole), 'face')} into two groups.")


@faces.command()
@click.argument("photo")
@click.argument("box", nargs=4, type=float, metavar="LEFT TOP RIGHT BOTTOM")
def add(photo: str, box: FaceBox) -> None:
    """Mark a face that was missed. Its edges are fractions of the upright picture, from 0 to 1."""
    library = open_library()
    added = library.add_face(photo, box)
    _say_faces(library, [face for face in library.faces(photo) if face.id == added])


def _with_faces() -> "phototagger.Library":
    if not (library := open_library()).settings.faces:
        raise click.ClickException(FACES_OFF)
    return library


def _chosen(library: "phototagger.Library", ids: tuple[int, ...], group: bool) -> list[int]:
    given, every = {*ids}, watch(library.face_groups) if group else []
    theirs = (face for each in every if given.intersection(each.faces) for face in each.faces)
    return [*dict.fromkeys([*ids, *theirs])]


def _say_faces(library: "phototagger.Library", found: list[Face]) -> None:
    for face in found:
        path, box = library.photo(face.photo).path, " ".join(f"{edge:.3f}" for edge in face.box)
        guess = f"{face.suggested}? {percent(face.confidence)}" if face.suggested else ""
        who = face.person or guess or "(ignored)" * face.ignored
        say(asdict(face) | {"path": path}, f"{face.id}\t{who}\t{box}\t{path}")


def _say_group(library: "phototagger.Library", group: FaceGroup, who: str) -> None:
    photos = library.catalog().photos
    paths = [photos.path(photo_of(face)) for face in group.faces]
    ids = " ".join(map(str, group.faces[:_MOST_PRINTED])) + " …" * (len(paths) > _MOST_PRINTED)
    line = f"{counted(len(paths), 'face')}\t{who}\t{ids}\t{paths[0]}"
    say(asdict(group) | {"paths": paths}, line)


def _say_changed(verb: str, changed: int) -> None:
    say({"changed": changed}, f"{verb} {counted(changed, 'face')}.")

"""Reading one file. Workers run this, and only they load the decoders and exiv2."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from phototagger.core.disks.paths import DiskPath
from phototagger.core.errors import PhototaggerError, UnreadableFile, reason
from phototagger.core.files import File, KeywordSource, SourceKind, kind_of, stamp_of
from phototagger.core.records.found_faces import FoundFace
from phototagger.core.shots import Shot
from phototagger.core.tags import clean_path
from phototagger.importing.faces.worker import decode_for_faces, faces_in_picture
from phototagger.importing.pixels import DescribeTask, describe_thumbnail, thumbnail, thumbnail_of
from phototagger.media.keywords import PEOPLE
from phototagger.media.scan import FoundFile
from phototagger.media.sidecars.takeout import TAKEOUT
from phototagger.store.derived import thumbnail_digest


class ReadTask(NamedTuple):
    """A file to read: its keywords and fields, and perhaps its picture."""

    file: File
    found: FoundFile
    picture: bool
    faces: bool = False
    """Whether to find the faces too, while the picture is at hand."""


class Reading(NamedTuple):
    sources: dict[SourceKind, KeywordSource]
    columns: dict[str, Any]
    """What the library is to store of the file."""
    thumbnail: bytes | None = None
    faces: list[FoundFace] | None = None


Update = tuple[ReadTask, Reading]
Task = ReadTask | list[ReadTask] | DescribeTask
"""A list is to be skimmed, which is so quick that it would not pay to send each file by itself."""


def perform(task: Task) -> Any:
    if isinstance(task, list):
        return [*map(skim, task)]
    return read(task) if isinstance(task, ReadTask) else describe_thumbnail(task)


def skim(task: ReadTask) -> Reading | None:
    """Read all but the picture. Whatever goes wrong is left for `read` to report."""
    from phototagger.media.metadata.whole import read_metadata

    found, path = task.found, task.found.path
    with suppress(Exception):
        held, details, fields, shot = read_metadata(path, [each.path for each in found.sidecars])
        inside = KeywordSource(held.tags, *stamp(found), None, [], details, held.people)
        sources = {
            kind: inside if each is found else read_source(each, path.name)
            for kind, each in sources_of(found).items()
        }
        if not any(source.problem for source in sources.values()):
            return Reading(sources, _seen(found) | _columns(fields, shot))
    return None


def read(task: ReadTask) -> Reading:
    from phototagger.media.metadata.fields import read_fields
    from phototagger.media.metadata.orientation import read_orientation
    from phototagger.media.metadata.shot import read_shot

    file, found, seen = task.file, task.found, _seen(task.found)
    sources = {kind: read_source(each, found.path.name) for kind, each in sources_of(found).items()}
    sidecars = [sidecar.path for sidecar in found.sidecars]
    columns: dict[str, Any] = {"shot": str(Shot())}
    try:
        columns = _columns(read_fields(found.path, sidecars), read_shot(found.path))
        orientation = read_orientation(found.path, sidecars)
        if not task.picture and (orientation == file.orientation or file.problem):
            return Reading(sources, columns)
        jpeg, picture, faces = _look(task, orientation)
    except UnreadableFile as error:
        # What a damaged file fails to say does not unsay what its picture was.
        shot = file.shot if file.fingerprint and file.shot else columns["shot"]
        return Reading(sources, seen | {"shot": shot, "problem": str(error)})
    except OSError as error:  # Without a size the file is tried again: the fault may pass.
        return Reading(sources, {"size": None, "problem": reason(error)})
    picture |= {"orientation": orientation, "problem": None}
    return Reading(sources, seen | picture | columns, jpeg, faces)


def _seen(found: FoundFile) -> dict[str, Any]:
    return {"size": found.size, "mtime_ns": found.mtime_ns}


def _columns(fields: dict[str, str | None], shot: Shot) -> dict[str, Any]:
    taken_at = datetime.fromisoformat(date) if (date := fields["date"]) else None
    return {"fields": fields, "taken_at": taken_at, "shot": str(shot)}


def _look(
    task: ReadTask, orientation: int | None
) -> tuple[bytes, dict[str, Any], list[FoundFace] | None]:
    """Return the thumbnail, the facts of the picture, and its faces if they were looked for."""
    file, path, faces = task.file, task.found.path, None
    if task.faces:
        picture = decode_for_faces(path, orientation)
        sidecars = [sidecar.path for sidecar in task.found.sidecars]
        with suppress(Exception):  # The photo is imported all the same. A later stage tells why.
            faces = faces_in_picture(picture, path, sidecars, orientation)
        return *thumbnail_of(picture), faces
    jpeg, facts = thumbnail(path, orientation)
    is_remade = task.picture and file.thumbnail and stamp(file) == stamp(task.found)
    if is_remade and thumbnail_digest(jpeg) != file.thumbnail:
        # Faces are stored by the lost thumbnail, which may have been made along with them.
        other, _ = thumbnail_of(decode_for_faces(path, orientation))
        jpeg = other if thumbnail_digest(other) == file.thumbnail else jpeg
    return jpeg, facts, None


def sources_of(found: FoundFile) -> dict[SourceKind, FoundFile]:
    """Return the places that may hold a file's keywords."""
    sidecars = {kind_of(found.path, sidecar.path): sidecar for sidecar in found.sidecars[::-1]}
    return {SourceKind.EMBEDDED: found, **dict(sorted(sidecars.items()))}


def read_source(found: FoundFile, photo: str = "") -> KeywordSource:
    """Takeout's JSON needs the name of its `photo`, since a cut name may fit several."""
    from phototagger.media.metadata.fields import read_details
    from phototagger.media.metadata.keywords import keywords_in, read_withdrawn
    from phototagger.media.metadata.takeout import read_people

    try:
        if found.path.suffix.lower() == TAKEOUT:
            people = [clean_path([PEOPLE, name]) for name in read_people(found.path, photo)]
            return KeywordSource(people, *stamp(found), details=read_details(found.path, photo))
        held, withdrawn = keywords_in(found.path), read_withdrawn(found.path)
        details = read_details(found.path)
        return KeywordSource(held.tags, *stamp(found), None, withdrawn, details, held.people)
    except PhototaggerError as error:
        return KeywordSource([], found.size, found.mtime_ns, str(error))
    except OSError as error:  # Without a size it is tried again: the fault may pass.
        return KeywordSource([], problem=reason(error))


def stamp(of: File | FoundFile | KeywordSource) -> tuple[int | None, int | None]:
    return of.size, of.mtime_ns


def stamp_on_disk(path: Path) -> tuple[int | None, int | None]:
    try:
        return stamp_of(DiskPath(path).stat())
    except OSError:
        return None, None

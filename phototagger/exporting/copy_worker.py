"""Drafting one photo's copies, with its tags. This runs in worker processes."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from phototagger.core.atomic import draft_in, open_patiently, sync
from phototagger.core.disks.paths import DiskPath
from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.files import KeywordSource, SourceKind, kind_of, stamp_of
from phototagger.core.records import Failure
from phototagger.core.tags import name_key
from phototagger.exporting.pending import Difference
from phototagger.exporting.worker import FAILED, WriteTask, write_photo
from phototagger.importing.identity.verifying import holds_picture
from phototagger.importing.worker import read_source, stamp
from phototagger.media.attributes import ONLINE_ONLY, is_stub, is_there
from phototagger.media.fields import EDITABLE, FIELDS
from phototagger.media.formats import SIDECAR, can_embed, suffix_of
from phototagger.media.regions import named_faces
from phototagger.media.regions.naming import KnownFace
from phototagger.media.regions.placing import has_others_regions
from phototagger.media.scan import FoundFile
from phototagger.store.derived import Thumbnails


class CopyTask(NamedTuple):
    files: list[Difference]
    found: dict[str, FoundFile]
    """Those of them that are on disk, with their own sidecars."""
    thumbnails: Thumbnails
    hidden: Path
    """The folder for drafts."""
    stem: str
    size: int | None
    short_names: bool
    """Whether a new sidecar is IMG.xmp."""


class Drafts(NamedTuple):
    files: list[Path]
    """Copies and their sidecars, under the names that they are to have."""
    failed: list[Failure]


def draft_copies(task: CopyTask) -> Drafts:
    if task.files[0].file.video:  # It goes whole, whatever the size.
        task = task._replace(size=None)
    drafts: dict[str, Path] = {}  # A pair may share a sidecar.
    failed = []
    for each in task.files[:1] if task.size else task.files:
        (folder := draft_in(task.hidden)).mkdir()
        try:
            _draft(task, each, folder)
        except (PhototaggerError, OSError) as error:
            shutil.rmtree(folder, ignore_errors=True)  # A full disk may have room for the next.
            why = reason(error) if is_there(each.file.path) else "The photo is missing."
            failed.append(Failure(Path(each.file.path), why))
        else:
            drafts |= {draft.name: draft for draft in sorted(folder.iterdir())}
    return Drafts([*drafts.values()], failed)


def _draft(task: CopyTask, each: Difference, folder: Path) -> None:
    from phototagger.exporting.resizing import resized_jpeg

    source = DiskPath(each.file.path)
    if each.file.missing or not (found := task.found.get(each.file.path)):
        raise PhototaggerError("The photo is missing.")
    # Copies were asked for, so other placeholders are left to download as they are read.
    if any(file.online_only and is_stub(file.path) for file in (found, *found.sidecars)):
        raise PhototaggerError(ONLINE_ONLY)
    # One sound file is enough: the RAW of a camera that LibRaw lacks goes with its JPEG.
    is_doubtful = each is task.files[0] if each.file.problem else stamp(each.file) != stamp(found)
    if (
        is_doubtful
        and not holds_picture(task.thumbnails, (each.file, found))
        and each.file.thumbnail
    ):
        raise PhototaggerError("Another picture is in its place, so rescan first.")
    copy = folder / (task.stem + (".jpg" if task.size else source.suffix))
    beside = [sidecar.path for sidecar in found.sidecars if suffix_of(sidecar.place) == SIDECAR]
    sidecars = [sidecar for sidecar in beside if not _read(sidecar).problem]
    if task.size:
        copy.write_bytes(resized_jpeg(source, sidecars, task.size))
    else:
        shutil.copyfile(source, copy)
    is_enough = task.size or (can_embed(copy) and not _say_more(sidecars, source))
    _tag(copy, _with_named_regions(each), [] if is_enough else sidecars, task.short_names)
    for draft in folder.iterdir():
        with open_patiently(draft, "r+b") as file:
            sync(file)  # A network drive may only now say that it is full.
    with suppress(OSError):  # Programs date a photo without EXIF by its file.
        os.utime(copy, ns=(source.stat().st_mtime_ns,) * 2)


def _with_named_regions(each: Difference) -> Difference:
    """Count the original's named regions as known faces, since a copy may lack their source."""
    known, outlines = each.faces.known, each.faces.outlines
    faces = [*known.faces]
    for box, name in named_faces(outlines):
        tag = known.tag(name) or known.renamed.get(name_key(name), "")
        if not known.face_at(box):
            faces.append(KnownFace(box, tag))
    return each._replace(faces=each.faces._replace(known=known._replace(faces=faces)))


def _tag(copy: Path, each: Difference, sidecars: list[Path], short_names: bool) -> None:
    """Write to a copy as to any photo. The original's `sidecars` go along, with a RAW's edits."""
    from phototagger.media.metadata.regions import read_outlines

    names = {
        SourceKind.SIDECAR: copy.with_name(f"{copy.name}.xmp"),
        SourceKind.SHORT_SIDECAR: copy.with_suffix(".xmp"),
    }
    theirs = {kind_of(Path(each.file.path), sidecar): sidecar for sidecar in sidecars}
    kept = {kind: shutil.copyfile(sidecar, names[kind]) for kind, sidecar in theirs.items()}
    sources = {kind: _read(path) for kind, path in ({SourceKind.EMBEDDED: copy} | kept).items()}
    faces = each.faces._replace(outlines=read_outlines(copy, beside := [*kept.values()]))
    wanted = each._replace(file=each.file._replace(path=str(copy)), sources=sources, faces=faces)
    is_short = short_names and not wanted.needs_own_sidecar
    new_sidecar = names[SourceKind.SHORT_SIDECAR if is_short else SourceKind.SIDECAR]
    task = WriteTask(wanted, True, can_embed(copy), beside, new_sidecar, None, beside)
    for line in write_photo(False, [task]).lines:
        if line.status == FAILED:
            raise PhototaggerError(line.note)


def _say_more(sidecars: list[Path], photo: Path) -> bool:
    """Tell whether sidecars give what is never embedded, such as a position or a title."""
    from phototagger.media.metadata.fields import read_fields
    from phototagger.media.metadata.orientation import read_orientation

    changed = read_fields(photo, sidecars).items() - read_fields(photo).items() if sidecars else ()
    is_turned = read_orientation(photo, sidecars) is not None
    return (
        is_turned
        or _have_others_regions(sidecars)
        or any(name in FIELDS and FIELDS[name] not in EDITABLE for name, _ in changed)
    )


def _have_others_regions(sidecars: list[Path]) -> bool:
    """Tell whether another program drew regions in them, which may hold more than we embed."""
    from phototagger.media.metadata.texts import sidecar_packets

    return any(map(has_others_regions, (packet for _, packet in sidecar_packets(sidecars))))


def _read(path: Path) -> KeywordSource:
    return read_source(FoundFile(str(path), *stamp_of(path.stat())))

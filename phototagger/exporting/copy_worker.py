"""Drafting one photo's copies, with its tags. This runs in worker processes."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.files import KeywordSource, SourceKind
from phototagger.core.records import Failure
from phototagger.exporting.pending import Difference
from phototagger.exporting.worker import FAILED, WriteTask, write_photo
from phototagger.importing.worker import kind_of, read_source, stamp, stamp_on_disk
from phototagger.media.formats import can_embed
from phototagger.media.scan import FoundFile

_PIXELS_TO_CHECK = 10_000


class CopyTask(NamedTuple):
    files: list[Difference]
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
    drafts: dict[str, Path] = {}  # A pair may share a sidecar.
    failed = []
    for each in task.files[:1] if task.size else task.files:
        source, folder = Path(each.file.path), Path(mkdtemp(dir=task.hidden))
        try:
            _draft(task, each, folder)
        except (PhototaggerError, OSError) as error:
            shutil.rmtree(folder)  # A full disk may have room for the next.
            why = reason(error) if source.exists() else "The photo is missing."
            failed.append(Failure(source, why))
        else:
            drafts |= {draft.name: draft for draft in sorted(folder.iterdir())}
    return Drafts([*drafts.values()], failed)


def _draft(task: CopyTask, each: Difference, folder: Path) -> None:
    from phototagger.exporting.resizing import resized_jpeg
    from phototagger.media.decode import decode

    source = Path(each.file.path)
    copy = folder / (task.stem + (".jpg" if task.size else source.suffix))
    sidecars = _readable_sidecars(source)
    if task.size:
        copy.write_bytes(resized_jpeg(source, sidecars, task.size))
    else:
        # One sound file is enough: the RAW of a camera that LibRaw lacks goes with its JPEG.
        is_known_sound = not each.file.problem and stamp(each.file) == stamp_on_disk(source)
        if each is task.files[0] and not is_known_sound:
            decode(source, _PIXELS_TO_CHECK)
        shutil.copyfile(source, copy)
    names = {
        SourceKind.SIDECAR: folder / f"{copy.name}.xmp",
        SourceKind.SHORT_SIDECAR: folder / f"{task.stem}.xmp",
    }
    # A RAW's own sidecars hold its edits, so the tags join them there.
    kept = [] if can_embed(copy) else sidecars
    kept = [shutil.copyfile(sidecar, names[kind_of(source, sidecar)]) for sidecar in kept]
    sources = {SourceKind.EMBEDDED: _read(copy)} | {kind_of(copy, one): _read(one) for one in kept}
    new_sidecar = names[SourceKind.SHORT_SIDECAR if task.short_names else SourceKind.SIDECAR]
    wanted = each._replace(file=each.file._replace(path=str(copy)), sources=sources)
    writing = WriteTask(wanted, True, can_embed(copy), kept, new_sidecar)
    for line in write_photo(False, [writing]).lines:
        if line.status == FAILED:
            raise PhototaggerError(line.note)
    for draft in folder.iterdir():
        with draft.open("rb+") as file:  # A network drive may only now say that it is full.
            os.fsync(file.fileno())
    with suppress(OSError):  # Programs date a photo without EXIF by its file.
        os.utime(copy, ns=(source.stat().st_mtime_ns,) * 2)


def _readable_sidecars(photo: Path) -> list[Path]:
    """Return IMG.ext.xmp before IMG.xmp, as far as they exist and parse."""
    found = []
    for owner in dict.fromkeys([photo.name, photo.stem]):
        spellings = (photo.with_name(owner + suffix) for suffix in (".xmp", ".XMP"))
        found += [path for path in spellings if path.is_file()][:1]
    return [sidecar for sidecar in found if not _read(sidecar).problem]


def _read(path: Path) -> KeywordSource:
    status = path.stat()
    return read_source(FoundFile(str(path), status.st_size, status.st_mtime_ns))

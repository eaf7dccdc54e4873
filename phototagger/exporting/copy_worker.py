"""Drafting one photo's copies, with its tags. This runs in worker processes."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.files import KeywordSource, SourceKind, stamp_of
from phototagger.core.records import Failure
from phototagger.exporting.pending import Difference
from phototagger.exporting.worker import FAILED, WriteTask, write_photo
from phototagger.importing.worker import kind_of, read_source, stamp, stamp_on_disk
from phototagger.media.fields import EDITABLE, FIELDS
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
    is_enough = task.size or (can_embed(copy) and not _say_more(sidecars, source))
    _tag(copy, each, [] if is_enough else sidecars, task.short_names)
    for draft in folder.iterdir():
        with draft.open("rb+") as file:  # A network drive may only now say that it is full.
            os.fsync(file.fileno())
    with suppress(OSError):  # Programs date a photo without EXIF by its file.
        os.utime(copy, ns=(source.stat().st_mtime_ns,) * 2)


def _tag(copy: Path, each: Difference, sidecars: list[Path], short_names: bool) -> None:
    """Write to a copy as to any photo. The original's `sidecars` go along, with a RAW's edits."""
    names = {
        SourceKind.SIDECAR: copy.with_name(f"{copy.name}.xmp"),
        SourceKind.SHORT_SIDECAR: copy.with_suffix(".xmp"),
    }
    theirs = {kind_of(Path(each.file.path), sidecar): sidecar for sidecar in sidecars}
    kept = {kind: shutil.copyfile(sidecar, names[kind]) for kind, sidecar in theirs.items()}
    sources = {kind: _read(path) for kind, path in ({SourceKind.EMBEDDED: copy} | kept).items()}
    wanted = each._replace(file=each.file._replace(path=str(copy)), sources=sources)
    new_sidecar = names[SourceKind.SHORT_SIDECAR if short_names else SourceKind.SIDECAR]
    task = WriteTask(wanted, True, can_embed(copy), [*kept.values()], new_sidecar)
    for line in write_photo(False, [task]).lines:
        if line.status == FAILED:
            raise PhototaggerError(line.note)


def _say_more(sidecars: list[Path], photo: Path) -> bool:
    """Tell whether sidecars give what is never embedded, such as a position or a title."""
    from phototagger.media.metadata.fields import read_fields

    changed = read_fields(photo, sidecars).items() - read_fields(photo).items() if sidecars else ()
    return any(FIELDS[name] not in EDITABLE for name, _ in changed)


def _readable_sidecars(photo: Path) -> list[Path]:
    """Return IMG.ext.xmp before IMG.xmp, as far as they exist and parse."""
    found = []
    for owner in dict.fromkeys([photo.name, photo.stem]):
        spellings = (photo.with_name(owner + suffix) for suffix in (".xmp", ".XMP"))
        found += [path for path in spellings if path.is_file()][:1]
    return [sidecar for sidecar in found if not _read(sidecar).problem]


def _read(path: Path) -> KeywordSource:
    return read_source(FoundFile(str(path), *stamp_of(path.stat())))

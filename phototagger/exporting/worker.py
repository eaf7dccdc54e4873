"""Putting one photo's tags, details and faces into its files. This runs in worker processes."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from phototagger.core.disks.paths import DiskPath
from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.files import GONE, KeywordSource, SourceKind, kind_of, stamp_of
from phototagger.core.records import Written
from phototagger.core.tags import TagPath, format_tag, tag_key
from phototagger.exporting.pending import Difference, holds, stale_inside
from phototagger.importing.worker import read_source, stamp, stamp_on_disk
from phototagger.media.attributes import ONLINE_ONLY, is_online_only
from phototagger.media.binary import mapped
from phototagger.media.bundles import owner_of
from phototagger.media.embed.regions import RegionEdit
from phototagger.media.regions import as_fields
from phototagger.media.scan import FoundFile

WRITTEN, PENDING, UNCHANGED, FAILED = "written", "pending", "unchanged", "failed"


class WriteTask(NamedTuple):
    difference: Difference
    present: bool
    embed: bool
    sidecars: list[Path]
    """Those that exist, which are always kept up to date."""
    new_sidecar: Path
    """The sidecar to make if the tags have nowhere else to go."""
    in_the_way: Path | None = None
    """One of that name that an earlier photo left."""
    beside: Sequence[Path] = ()
    """All that it is read with, also those that another photo shares."""

    @property
    def path(self) -> Path:
        return DiskPath(self.difference.file.path)


class WriteResult(NamedTuple):
    lines: list[Written]
    readings: dict[int, dict[SourceKind, KeywordSource]]
    """By file id."""
    fields: dict[int, dict[str, str | None]]
    """The regions as they are now, of the files in which they may have changed."""


def write_photo(dry_run: bool, tasks: list[WriteTask]) -> WriteResult:
    outcome = WriteResult([], {}, {})
    done: dict[Path, KeywordSource | None] = {}
    for task in tasks:
        path = task.path
        readings = outcome.readings[task.difference.file.id] = {}
        if not task.present:
            outcome.lines.append(Written(path, path, FAILED, "The photo is missing."))
            continue
        if program := owner_of(path):
            why = f"It is inside the library of {program}, where nothing is written."
            outcome.lines.append(Written(path, path, UNCHANGED, why))
            continue
        if absent := next(filter(is_online_only, _to_open(task)), None):
            outcome.lines.append(Written(path, absent, FAILED, ONLINE_ONLY))
            continue
        embedded, note = (
            _embed(task, dry_run, readings, outcome.lines) if task.embed else (False, None)
        )
        stale = [] if embedded else stale_inside(task.difference)
        if stale and not note:
            note = f"Still inside the photo: {', '.join(map(format_tag, stale))}."
        for sidecar in _sidecars(task, embedded):
            if sidecar not in done:
                # Of the files that share it, the one whose faces it lacks has the say on those.
                lacking = next((each for each in tasks if _lacks_regions(each, sidecar)), None)
                line, done[sidecar] = _write_sidecar(task, dry_run, sidecar, stale, note, lacking)
                outcome.lines.extend([line] if line.status != UNCHANGED or note else [])
            if reading := done[sidecar]:
                readings[kind_of(path, sidecar)] = reading
    for task in () if dry_run else tasks:
        if task.present and _has_regions(task) and not any(map(is_online_only, _to_open(task))):
            with suppress(OSError):  # The next rescan reads them.
                outcome.fields[task.difference.file.id] = _regions_now(task, done)
    return outcome


def _to_open(task: WriteTask) -> list[Path]:
    """A sidecar of tags needs nothing from its photo, once the keywords inside are known."""
    inside = task.difference.sources.get(SourceKind.EMBEDDED, GONE)
    needs_photo = task.embed or _has_regions(task) or not inside.was_there
    return [task.path] * needs_photo + [*task.beside]


def _has_regions(task: WriteTask) -> bool:
    faces = task.difference.faces
    return bool(faces.outlines) or any(face.name for face in faces.known.faces)


def _sidecars(task: WriteTask, embedded: bool) -> list[Path]:
    is_enough = embedded or (task.sidecars and not task.difference.needs_own_sidecar)
    return task.sidecars if is_enough else [*task.sidecars, task.new_sidecar]


def _lacks_regions(task: WriteTask, sidecar: Path) -> bool:
    kind = kind_of(task.path, sidecar)
    is_its = task.present and sidecar in (*task.sidecars, task.new_sidecar)
    return is_its and task.difference.lacks_regions(kind) and not is_online_only(task.path)


def _region_edit(task: WriteTask, source: Path) -> RegionEdit:
    """A sidecar hides the regions inside its photo from digiKam, so it takes those along."""
    from phototagger.media.metadata.regions import frame_of, region_packets

    path, faces = task.path, task.difference.faces
    own, _ = frame_of(path, task.beside, path)
    if source == path:
        return RegionEdit(faces.known, own)
    known = task.difference.names_in(kind_of(path, source))
    frame, fits = frame_of(path, task.beside, source)
    with path.open("rb") as file:
        inside = region_packets(mapped(file))
    is_alike = fits and known is faces.known and frame.lies_like(own)
    return RegionEdit(known, frame, inside if is_alike else (), bool(inside))


def _regions_now(task: WriteTask, written: Collection[Path]) -> dict[str, str | None]:
    from phototagger.media.metadata.regions import read_outlines

    path = task.path
    new = [task.new_sidecar] * (task.new_sidecar in written)
    sidecars = sorted({*task.beside, *new}, key=lambda sidecar: kind_of(path, sidecar))
    return as_fields(read_outlines(path, sidecars))


def _embed(
    task: WriteTask, dry_run: bool, readings: dict[SourceKind, KeywordSource], lines: list[Written]
) -> tuple[bool, str | None]:
    """Return whether the tags need no sidecar, and else why they do."""
    from phototagger.media.embed.edit import CannotEmbed
    from phototagger.media.writing import embed_keywords

    path, tags = task.path, task.difference.tags
    last = task.difference.sources.get(SourceKind.EMBEDDED, GONE)
    details = task.difference.lacking(last)
    lacks_regions = task.difference.lacks_regions(SourceKind.EMBEDDED)
    if holds(last, task.difference, []) and not lacks_regions:
        return True, None
    try:
        if not dry_run:
            _require_unchanged(path, last)
            regions = _region_edit(task, path) if lacks_regions else None
            embed_keywords(path, *_changes(last, tags), task.difference.headings, details, regions)
            readings[SourceKind.EMBEDDED] = _read_back(path, tags, {**last.details, **details})
    except CannotEmbed as error:
        return False, f"Not embedded. {error}"
    except (PhototaggerError, OSError) as error:
        lines.append(Written(path, path, FAILED, reason(error)))
    else:
        lines.append(Written(path, path, PENDING if dry_run else WRITTEN))
    return True, None


def _write_sidecar(
    task: WriteTask,
    dry_run: bool,
    sidecar: Path,
    stale: list[TagPath],
    note: str | None,
    lacking: WriteTask | None,
) -> tuple[Written, KeywordSource | None]:
    """`lacking` is the task of the file whose regions it lacks, if any."""
    from phototagger.media.writing import set_aside, spare_name, write_sidecar

    path, tags = task.path, task.difference.tags
    exists = sidecar in task.sidecars
    last = task.difference.sources.get(kind_of(path, sidecar), GONE) if exists else GONE
    if last.problem:
        return Written(path, sidecar, FAILED, last.problem), None
    if exists and holds(last, task.difference, stale) and not lacking:
        return Written(path, sidecar, UNCHANGED, note), last
    old = None if exists else task.in_the_way
    if old:
        kept = f"The sidecar that an earlier photo left is kept as {spare_name(old).name}."
        note = f"{note} {kept}" if note else kept
    if dry_run:
        return Written(path, sidecar, PENDING, note), None
    headings, details = task.difference.headings, task.difference.lacking(last)
    try:
        if old:
            set_aside(old)
        _require_unchanged(sidecar, last)
        hides = not exists and SourceKind.EMBEDDED in task.difference.faces.outlines
        regions = _region_edit(lacking or task, sidecar) if lacking or hides else None
        if not write_sidecar(sidecar, *_changes(last, tags), stale, headings, details, regions):
            return Written(path, sidecar, UNCHANGED, note), None
        reading = _read_back(sidecar, tags, {**last.details, **details})
        return Written(path, sidecar, WRITTEN, note), reading
    except (PhototaggerError, OSError) as error:
        return Written(path, sidecar, FAILED, reason(error)), None


def _changes(last: KeywordSource, tags: list[TagPath]) -> tuple[list[TagPath], list[TagPath]]:
    return tags, [tag for tag in last.keywords if tag not in tags]


def _require_unchanged(path: Path, last: KeywordSource) -> None:
    if stamp(last) != stamp_on_disk(path):
        raise PhototaggerError("Another program changed the file meanwhile, so try again.")


def _read_back(path: Path, tags: list[TagPath], details: dict[str, str]) -> KeywordSource:
    """Read a file just written. If it holds more than we wrote, leave that for a rescan to find."""
    reading = read_source(FoundFile(str(path), *stamp_of(path.stat())))
    has_tags = set(map(tag_key, reading.keywords)) == set(map(tag_key, tags))
    if has_tags and reading.details == details:
        return reading
    return reading._replace(keywords=tags, details=details, mtime_ns=None)

"""Putting one photo's tags, rating and caption into its files. This runs in worker processes."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.files import GONE, KeywordSource, SourceKind, stamp_of
from phototagger.core.records import Written
from phototagger.core.tags import TagPath, format_tag, tag_key
from phototagger.exporting.pending import Difference, holds, stale_inside
from phototagger.importing.worker import kind_of, read_source, stamp, stamp_on_disk
from phototagger.media.bundles import owner_of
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


class WriteResult(NamedTuple):
    lines: list[Written]
    readings: dict[int, dict[SourceKind, KeywordSource]]
    """By file id."""


def write_photo(dry_run: bool, tasks: list[WriteTask]) -> WriteResult:
    outcome = WriteResult([], {})
    done: dict[Path, KeywordSource | None] = {}
    for task in tasks:
        path = Path(task.difference.file.path)
        readings = outcome.readings[task.difference.file.id] = {}
        if not task.present:
            outcome.lines.append(Written(path, path, FAILED, "The photo is missing."))
            continue
        if program := owner_of(path):
            why = f"It is inside the library of {program}, where nothing is written."
            outcome.lines.append(Written(path, path, UNCHANGED, why))
            continue
        embedded, note = (
            _embed(task, dry_run, readings, outcome.lines) if task.embed else (False, None)
        )
        stale = [] if embedded else stale_inside(task.difference)
        if stale and not note:
            note = f"Still inside the photo: {', '.join(map(format_tag, stale))}."
        for sidecar in task.sidecars or ([] if embedded else [task.new_sidecar]):
            if sidecar not in done:
                line, done[sidecar] = _write_sidecar(task, dry_run, sidecar, stale, note)
                outcome.lines.extend([line] if line.status != UNCHANGED or note else [])
            if reading := done[sidecar]:
                readings[kind_of(path, sidecar)] = reading
    return outcome


def _embed(
    task: WriteTask, dry_run: bool, readings: dict[SourceKind, KeywordSource], lines: list[Written]
) -> tuple[bool, str | None]:
    """Return whether the tags need no sidecar, and else why they do."""
    from phototagger.media.embed.edit import CannotEmbed
    from phototagger.media.writing import embed_keywords

    path, tags = Path(task.difference.file.path), task.difference.tags
    last = task.difference.sources.get(SourceKind.EMBEDDED, GONE)
    details = task.difference.lacking(last)
    if holds(last, task.difference, []):
        return True, None
    try:
        if not dry_run:
            _require_unchanged(path, last)
            embed_keywords(path, *_changes(last, tags), task.difference.headings, details)
            readings[SourceKind.EMBEDDED] = _read_back(path, tags, {**last.details, **details})
    except CannotEmbed as error:
        return False, f"Not embedded. {error}"
    except (PhototaggerError, OSError) as error:
        lines.append(Written(path, path, FAILED, reason(error)))
    else:
        lines.append(Written(path, path, PENDING if dry_run else WRITTEN))
    return True, None


def _write_sidecar(
    task: WriteTask, dry_run: bool, sidecar: Path, stale: list[TagPath], note: str | None
) -> tuple[Written, KeywordSource | None]:
    from phototagger.media.writing import write_sidecar

    path, tags = Path(task.difference.file.path), task.difference.tags
    exists = sidecar in task.sidecars
    last = task.difference.sources.get(kind_of(path, sidecar), GONE) if exists else GONE
    if last.problem:
        return Written(path, sidecar, FAILED, last.problem), None
    if exists and holds(last, task.difference, stale):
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
        if not write_sidecar(sidecar, *_changes(last, tags), stale, headings, details):
            return Written(path, sidecar, UNCHANGED, note), None
        reading = _read_back(sidecar, tags, {**last.details, **details})
        return Written(path, sidecar, WRITTEN, note), reading
    except (PhototaggerError, OSError) as error:
        return Written(path, sidecar, FAILED, reason(error)), None


def spare_name(sidecar: Path) -> Path:
    """Return a free name for a sidecar, by which no program takes it for a photo's."""
    names = (sidecar.with_name(f"{sidecar.name}.old{number or ''}") for number in count())
    return next(name for name in names if not name.exists())


def set_aside(sidecar: Path) -> None:
    sidecar.rename(spare_name(sidecar))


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

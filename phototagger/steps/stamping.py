"""Putting one photo's tags into its files. This runs in worker processes."""

from pathlib import Path
from typing import NamedTuple

from phototagger.core.errors import PhototaggerError, reason
from phototagger.core.files import Kind, Source
from phototagger.core.records import Written
from phototagger.core.tags import TagPath, format_tag, tag_key
from phototagger.media.scan import FoundSidecar
from phototagger.steps.pending import Difference, stale_inside
from phototagger.steps.reading import kind_of, read_source
from phototagger.steps.scanning import stamp

WRITTEN, PENDING, UNCHANGED, FAILED = "written", "pending", "unchanged", "failed"


class Order(NamedTuple):
    difference: Difference
    present: bool
    embed: bool
    sidecars: list[Path]
    """Those that exist, which are always kept up to date."""
    spare: Path
    """The sidecar to make if the tags have nowhere else to go."""
    dry_run: bool


class Outcome(NamedTuple):
    lines: list[Written]
    readings: dict[int, dict[Kind, Source]]
    """By file id."""


def carry_out(orders: list[Order]) -> Outcome:
    outcome = Outcome([], {})
    done: dict[Path, Source | None] = {}
    for order in orders:
        path = Path(order.difference.file.path)
        readings = outcome.readings[order.difference.file.id] = {}
        if not order.present:
            outcome.lines.append(Written(path, path, FAILED, "The photo is missing."))
            continue
        embedded, note = _embed(order, readings, outcome.lines) if order.embed else (False, None)
        stale = [] if embedded else stale_inside(order.difference)
        if stale and not note:
            note = f"Still inside the photo: {', '.join(map(format_tag, stale))}."
        for sidecar in order.sidecars or ([] if embedded else [order.spare]):
            if sidecar not in done:
                line, done[sidecar] = _write_sidecar(order, sidecar, stale, note)
                outcome.lines.extend([line] if line.status != UNCHANGED or note else [])
            if reading := done[sidecar]:
                readings[kind_of(path, sidecar)] = reading
    return outcome


def _embed(
    order: Order, readings: dict[Kind, Source], lines: list[Written]
) -> tuple[bool, str | None]:
    """Return whether the tags need no sidecar, and else why they do."""
    from phototagger.media.writing import CannotEmbed, embed_keywords

    path, tags = Path(order.difference.file.path), order.difference.tags
    last = order.difference.sources.get(Kind.EMBEDDED, Source([]))
    if set(last.keywords) == set(tags):
        return True, None
    try:
        if not order.dry_run:
            _require_unchanged(path, last)
            embed_keywords(path, *_changes(last, tags))
            readings[Kind.EMBEDDED] = _read_back(path, tags)
    except CannotEmbed as error:
        return False, f"Not embedded. {error}"
    except (PhototaggerError, OSError) as error:
        lines.append(Written(path, path, FAILED, reason(error)))
    else:
        lines.append(Written(path, path, PENDING if order.dry_run else WRITTEN))
    return True, None


def _write_sidecar(
    order: Order, sidecar: Path, stale: list[TagPath], note: str | None
) -> tuple[Written, Source | None]:
    from phototagger.media.writing import write_sidecar

    path, tags = Path(order.difference.file.path), order.difference.tags
    exists = sidecar in order.sidecars
    last = (
        order.difference.sources.get(kind_of(path, sidecar), Source([])) if exists else Source([])
    )
    if last.problem:
        return Written(path, sidecar, FAILED, last.problem), None
    if exists and (set(last.keywords), set(last.withdrawn)) == (set(tags), set(stale)):
        return Written(path, sidecar, UNCHANGED, note), last
    if order.dry_run:
        return Written(path, sidecar, PENDING, note), None
    try:
        _require_unchanged(sidecar, last)
        if not write_sidecar(sidecar, *_changes(last, tags), withdrawn=stale):
            return Written(path, sidecar, UNCHANGED, note), None
        return Written(path, sidecar, WRITTEN, note), _read_back(sidecar, tags)
    except (PhototaggerError, OSError) as error:
        return Written(path, sidecar, FAILED, reason(error)), None


def _changes(last: Source, tags: list[TagPath]) -> tuple[list[TagPath], list[TagPath]]:
    return tags, [tag for tag in last.keywords if tag not in tags]


def _require_unchanged(path: Path, last: Source) -> None:
    if stamp(last) != (stamp(_found(path)) if path.exists() else (None, None)):
        raise PhototaggerError("Another program changed the file meanwhile, so try again.")


def _read_back(path: Path, tags: list[TagPath]) -> Source:
    """Read a file just written. If it holds more than we wrote, leave that for a rescan to find."""
    reading = read_source(_found(path))
    if set(map(tag_key, reading.keywords)) == set(map(tag_key, tags)):
        return reading
    return reading._replace(keywords=tags, mtime_ns=None)


def _found(path: Path) -> FoundSidecar:
    status = path.stat()
    return FoundSidecar(path, status.st_size, status.st_mtime_ns)

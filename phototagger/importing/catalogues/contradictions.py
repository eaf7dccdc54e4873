"""Whether a file is the picture that a catalogue means by its name."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from phototagger.core.files import File
from phototagger.core.shots import WIDEST_ZONE, ZONE_STEP
from phototagger.media.catalogues.manager import ForeignPhoto
from phototagger.media.formats import suffix_of

_UNCOMPRESSED = ".tif", ".tiff", ".bmp"
_METADATA_BYTES = 2**16
_SIDE_SHARE = 0.02
_SECONDS = 2


def confirms(listed: ForeignPhoto, file: File) -> bool:
    """Tell whether more than the name says so."""
    agrees = _has_telling_size(listed, file) or _has_time(listed, file)
    return agrees and not contradiction(listed, file, moved=True)


def contradiction(listed: ForeignPhoto, file: File, moved: bool) -> str | None:
    """Return what plainly shows that it is another picture, if anything does.

    Writing metadata changes a file's size. That excuses a small difference at the catalogue's own
    path, and any where the capture time agrees.
    """
    if _has_telling_size(listed, file):
        return None
    # Programs disagree on a RAW's edges, and on when a video began and how wide it is.
    if not (file.raw or file.video) and _has_other_sides(listed, file):
        return f"of {listed.width} × {listed.height} pixels, not {file.width} × {file.height}"
    if _has_time(listed, file):
        return None
    if listed.times and file.taken_at and not file.video:
        # For a file without a date, programs take its time, and we may take a day from its name.
        modified = datetime(1970, 1, 1) + timedelta(seconds=(file.mtime_ns or 0) // 10**9)
        is_that_day = any(file.taken_at == datetime(*each.timetuple()[:3]) for each in listed.times)
        if not (is_that_day or _in_some_zone(listed.times, file.taken_at, modified)):
            return f"taken {listed.times[0]}, not {file.taken_at:%Y-%m-%d %H:%M:%S}"
    if listed.size and file.size and abs(listed.size - file.size) > _METADATA_BYTES * (not moved):
        return f"of {listed.size:,} bytes, not {file.size:,}"
    return None


def _has_telling_size(listed: ForeignPhoto, file: File) -> bool:
    """Without compression, all the pictures of a camera or a scanner have one size."""
    is_same = listed.size is not None and listed.size == file.size
    return is_same and not file.raw and suffix_of(file.path) not in _UNCOMPRESSED


def _has_other_sides(listed: ForeignPhoto, file: File) -> bool:
    if not (listed.width and listed.height and file.width and file.height):
        return False
    pairs = zip(
        sorted([listed.width, listed.height]), sorted([file.width, file.height]), strict=True
    )
    return any(abs(theirs - ours) > _SIDE_SHARE * ours for theirs, ours in pairs)


def _has_time(listed: ForeignPhoto, file: File) -> bool:
    return file.taken_at is not None and file.taken_at.replace(microsecond=0) in listed.times


def _in_some_zone(times: Sequence[datetime], *ours: datetime) -> bool:
    gaps = (abs((time - each).total_seconds()) for time in times for each in ours)
    near = (gap for gap in gaps if gap <= WIDEST_ZONE + _SECONDS)
    return any(abs(math.remainder(gap, ZONE_STEP)) <= _SECONDS for gap in near)

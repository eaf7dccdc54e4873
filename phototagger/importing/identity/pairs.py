"""Which files are one shot: a RAW and its JPEG, a Live Photo and its clip, a phone's edit.

Names and folders only say where to look. What the camera wrote decides, and where it wrote
nothing, the pictures do.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, product
from pathlib import Path

from phototagger.core.files import File
from phototagger.core.shots import WIDEST_ZONE, ZONE_STEP, Shot
from phototagger.core.tags import name_key
from phototagger.importing.identity.pictures import look_alike
from phototagger.media.formats import PHOTOS
from phototagger.store.derived import Thumbnails
from phototagger.store.tables.files import folder_of

_SECONDS_APART, _SECONDS_TO_A_CLIP = 2, 5
_MOST_IN_A_SECOND = 120  # More than any camera takes: their clock has stopped.
# What phones and converters add to the name that the files of one shot share.
_ADDED = re.compile(
    r"(?<=^img_)[eo](?=\d{4}$)|_hevc$|(\.raw-\d+|\.mp|\.cover|\.original|\.portrait|\.night).*"
    r"|\.(?:cr2|cr3|nef|arw|dng|raf|orf|rw2|pef|heic)$"
)
_NUMBERED = re.compile(r"(.*?)(\d+)")
_KIND_FOLDERS = {"raws", "jpgs", "jpegs", "video", "videos", *(suffix[1:] for suffix in PHOTOS)}


def base_name(path: str) -> str:
    return _ADDED.sub("", name_key(path.rpartition(os.sep)[2].rpartition(".")[0]))


def is_one_shot(first: File, second: File, thumbnails: Thumbnails) -> bool:
    """Judge two files whose names, or whose history, suggest it."""
    ours, theirs = Shot.of(first), Shot.of(second)
    if ours.live_id and theirs.live_id:
        return ours.live_id == theirs.live_id
    apart = ours.seconds_from(theirs)
    other_camera = ours.contradicts(theirs, "camera", "serial")
    if _kind(first) == _kind(second):
        if name_key(first.path) == name_key(second.path):  # Only the spelling differs.
            return not ours.contradicts(theirs) and look_alike(first, second, thumbnails)
        return bool(ours.camera and ours.camera == theirs.camera and ours.is_surely(theirs))
    if apart is not None and not other_camera and ours.is_timed:
        if first.video or second.video:  # A clip's time may be in UTC.
            is_near = (apart + _SECONDS_TO_A_CLIP) % ZONE_STEP <= 2 * _SECONDS_TO_A_CLIP
            return is_near and apart <= WIDEST_ZONE + _SECONDS_TO_A_CLIP
        if apart <= _SECONDS_APART:
            return True
    # A phone may name itself differently in its RAW, and a zone be corrected in one file only.
    if (apart or 0) > (_SECONDS_APART if other_camera else WIDEST_ZONE):
        return False
    if any(file.raw and not file.thumbnail for file in (first, second)):
        return not (other_camera or apart)  # A camera that LibRaw lacks: only the name is left.
    return look_alike(first, second, thumbnails)


def find_pairs(
    present: list[File], new: set[int], thumbnails: Thumbnails
) -> list[tuple[File, File]]:
    """Return the files of different photos that are one shot, where one of them is `new`."""
    by_name, by_time, by_id = defaultdict(list), defaultdict(list), defaultdict(list)
    for file in present:
        by_name[name_key(folder_of(file)), base_name(file.path)].append(file)
        shot = Shot.of(file)
        if shot.is_timed and shot.camera and not file.video:
            by_time[shot.time, shot.camera].append(file)
        if shot.live_id:
            by_id[shot.live_id].append(file)

    def is_open(pair: tuple[File, File]) -> bool:
        return pair[0].photo_id != pair[1].photo_id and any(file.id in new for file in pair)

    named = (pair for group in by_name.values() for pair in combinations(group, 2))
    pairs = [pair for pair in filter(is_open, named) if is_one_shot(*pair, thumbnails)]

    # Under other names or in other folders, a file is paired only if it has no partner yet.
    kinds = defaultdict(set)
    for file in present:
        kinds[file.photo_id].add(_kind(file))
    for first, second in pairs:
        kinds[first.photo_id].add(_kind(second))
        kinds[second.photo_id].add(_kind(first))
    for group in *by_time.values(), *by_id.values():
        if 1 < len(group) <= _MOST_IN_A_SECOND:
            fitting = (
                (first, second)
                for first, second in product(group, group)
                if _kind(first) < _kind(second)
                and _kind(first) not in kinds[second.photo_id]
                and _kind(second) not in kinds[first.photo_id]
                and _may_be_partners(first, second)
            )
            pairs += filter(is_open, _unrivalled(fitting))
    return pairs


def _may_be_partners(first: File, second: File) -> bool:
    ours, theirs = Shot.of(first), Shot.of(second)
    is_live = ours.live_id and ours.live_id == theirs.live_id
    if not is_live and (ours.contradicts(theirs) or are_other_frames(first, second)):
        return False
    here, there = folder_of(first), folder_of(second)
    if _without_kinds(here) == _without_kinds(there):
        return True
    parents = here.rpartition(os.sep)[0], there.rpartition(os.sep)[0]
    is_near = parents[0] == parents[1] or here == parents[1] or there == parents[0]
    return is_near and base_name(first.path) == base_name(second.path)


def are_other_frames(first: File, second: File) -> bool:
    """Tell whether two names differ only in their numbers, as the frames of a burst do."""
    ours, theirs = (_NUMBERED.fullmatch(base_name(file.path)) for file in (first, second))
    return bool(ours and theirs and ours[1] == theirs[1] and ours[2] != theirs[2])


def _unrivalled(pairs: Iterable[tuple[File, File]]) -> Iterator[tuple[File, File]]:
    """Yield the pairs that leave no doubt. Those with the same number come before the rest."""
    numbered: list[tuple[File, File]] = []
    others: list[tuple[File, File]] = []
    for pair in pairs:
        numbers = {re.sub(r"\D", "", base_name(file.path)) for file in pair}
        (numbered if len(numbers) == 1 else others).append(pair)
    taken = {file.id for pair in numbered for file in pair}
    for rivals in numbered, [pair for pair in others if taken.isdisjoint(f.id for f in pair)]:
        ids = [file.id for pair in rivals for file in pair]
        yield from (pair for pair in rivals if all(ids.count(file.id) == 1 for file in pair))


def _kind(file: File) -> tuple[bool, bool]:
    return file.video, file.raw


def _without_kinds(folder: str) -> list[str]:
    """`trip/RAW` and `trip/JPEG` are one place, and so are `RAW/trip` and `JPEG/trip`."""
    return [name for name in Path(name_key(folder)).parts if name not in _KIND_FOLDERS]

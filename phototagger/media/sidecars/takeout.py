"""How Google Takeout names the JSON file of a photo.

It adds ".supplemental-metadata" or, in older exports, nothing; cuts that to 46 characters; numbers
the second and later files of one name; and adds ".json". A photo's own name is cut to 51.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from phototagger.core.tags import name_key
from phototagger.media.formats import PHOTOS, VIDEOS, is_raw, is_video, suffix_of
from phototagger.media.sidecars.spelling import Spellings, composed

TAKEOUT = ".json"
_SUPPLEMENT = "supplemental-metadata"
_JSON_LENGTH, _PHOTO_LENGTH = 46, 51
_NUMBERED = re.compile(r"(.*)\(([1-9]\d{0,3})\)", re.DOTALL | re.ASCII)
# An edited copy has no JSON of its own. Its name ends in the account's language.
_EDITED_WORDS = (
    "edited,effects,smile,bearbeitet,bewerkt,modifié,modificato,editat,editado,ha editado,editada,"
    "edytowane,upraveno,upravené,szerkesztve,redigerad,redigeret,redigert,muokattu,düzenlendi,"
    "diedit,изменено,измененный,отредактировано,編集済み,已修改,已编辑,已編輯,수정됨,편집됨"
)
_EDITED = _EDITED_WORDS.split(",")


class JsonName(NamedTuple):
    start: str
    """What comes before the number."""
    number: int
    owner: str
    """The photo's name or stem, or as much as is left of it."""

    @classmethod
    def parse(cls, name: str) -> "JsonName":
        start, number = _unnumbered(name[: -len(TAKEOUT)])
        owner, dot, last = start.rpartition(".")
        is_added = dot and (_SUPPLEMENT.startswith(last.lower()) or last == "metadata")
        return cls(start, number, owner if is_added else start)

    @property
    def is_cut(self) -> bool:
        """Whether the name may stand for several photos, so that only the title inside can tell."""
        return len(os.fsencode(self.start)) >= _JSON_LENGTH and not _names_a_file(self.owner)

    def with_number(self, number: int) -> str:
        return f"{self.start}({number}){TAKEOUT}" if number else self.start + TAKEOUT


class Upload(NamedTuple):
    """What a file may have been called in Google Photos."""

    stem: str
    suffix: str
    number: int
    """How many files of this name came before it."""
    borrows: bool
    """An edited copy and a Live Photo's clip go by the JSON of a photo with any extension."""
    is_cut: bool

    def has_title(self, title: str) -> bool:
        """Tell whether the name in a JSON file, which is never cut, is this one."""
        if not _names_a_file(title):
            title += self.suffix
        stem = title.rpartition(".")[0]
        # Takeout replaces the characters that a file system might refuse.
        ours, theirs = (re.sub(r"[^\w().-]", "_", name_key(each)) for each in (self.stem, stem))
        is_same = theirs.startswith(ours) if self.is_cut else theirs == ours
        return is_same and (self.borrows or suffix_of(title) == self.suffix.lower())


def uploads(photo: str) -> Iterator[Upload]:
    """Yield each way of reading a file's name, the most literal first."""
    stem, dot, extension = composed(photo).rpartition(".")
    suffix, (plain, number) = dot + extension, _unnumbered(stem)
    is_cut = len(os.fsencode(plain + suffix)) >= _PHOTO_LENGTH
    yield Upload(stem, suffix, 0, is_video(photo), is_cut)
    if number:
        yield Upload(plain, suffix, number, is_video(photo), is_cut)
    original, dash, word = plain.rpartition("-")
    word = word.lower()
    if dash and (word in _EDITED or (is_cut and any(each.startswith(word) for each in _EDITED))):
        yield Upload(original, suffix, number, True, False)
        original, inner = _unnumbered(original)
        if inner and not number:
            yield Upload(original, suffix, inner, True, False)


def match_takeout(photos: list[str], times: Mapping[str, int]) -> dict[str, str]:
    """Return the JSON of each photo that has one, given when each JSON file last changed.

    Of the files that share a cut name, the one that changed last stands for them all.
    """
    if not times:
        return {}
    spell = Spellings(photos).of
    whole: dict[tuple[str, int], str] = {}
    by_stem: dict[tuple[str, int], dict[str, str]] = defaultdict(dict)
    cut: dict[str, str] = {}
    for file in sorted(times, key=times.__getitem__):
        if (name := JsonName.parse(file)).is_cut:
            cut[name_key(owner := composed(name.owner))] = file
        else:
            whole[owner := spell(name.owner), name.number] = file
        if (name.is_cut or _names_a_file(owner)) and not is_video(owner):
            by_stem[owner.rpartition(".")[0], name.number][owner] = file
    lengths = sorted({len(start) for start in cut}, reverse=True)
    stems = Counter(
        composed(photo).rpartition(".")[0]
        for photo in photos
        if not ((composed(photo), 0) in whole or is_raw(photo) or is_video(photo))
    )

    def candidates(photo: str) -> Iterator[str | None]:
        yield whole.get((photo, 0))  # Nearly all end here.
        readings = [*uploads(photo)]
        yield from (whole.get((each.stem + each.suffix, each.number)) for each in readings)
        for each in readings:
            key = name_key(name := each.stem + each.suffix)
            yield whole.get(
                (name[:_JSON_LENGTH], each.number)
            )  # What is left of ".tiff" is ".tif".
            yield from (cut.get(key[:length]) for length in lengths)
            if stems[readings[0].stem] < 2:  # IMG.json beside IMG.jpg and IMG.png may be either's.
                yield whole.get((each.stem, each.number))
            if each.borrows and len(lenders := by_stem.get((each.stem, each.number), {})) == 1:
                yield from lenders.values()

    return {photo: file for photo in photos if (file := next(filter(None, candidates(photo)), ""))}


def _unnumbered(text: str) -> tuple[str, int]:
    found = _NUMBERED.fullmatch(text)
    return (found[1], int(found[2])) if found else (text, 0)


def _names_a_file(text: str) -> bool:
    return (suffix := suffix_of(text)) in PHOTOS or suffix in VIDEOS

"""What each field of a query finds, and how to say that in plain words."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phototagger.algorithms.context import kilometres, points_of
from phototagger.core.arrays import Ints, Mask, Vector
from phototagger.core.disks.paths import as_listed
from phototagger.core.errors import PhototaggerError, choose
from phototagger.core.records import Completion
from phototagger.core.tags import loose_key
from phototagger.core.wording import counted, shown
from phototagger.finding import texts
from phototagger.finding.query import RADIUS, Term
from phototagger.finding.reading.dates import period
from phototagger.finding.reading.gazetteer import towns
from phototagger.media.fields import FIELDS
from phototagger.snapshot.catalog import Catalog
from phototagger.snapshot.decisions import with_any

STATES = ("tagged", "untagged", "unchecked", "missing", "video")
WORDED = ("title", "caption", "place", "camera")
"""The fields in which bare words are looked for."""
NUMBERS = {
    "shutter": "{} s",
    "aperture": "f/{}",
    "iso": "ISO {}",
    "focal": "{} mm",
    "length": "{} s",
}
MOST_OTHERS = 8

_NUMBER = re.compile(r"(?:f/?)?(\d+(?:\.\d+)?)(?:/([1-9]\d*))? ?(?:s|mm)?")
_POSITION = re.compile(r"(-?\d+(?:\.\d+)?), ?(-?\d+(?:\.\d+)?)")
_KILOMETRES = {"km": 1, "mi": 1.609344, "m": 0.001}


class Meaning(NamedTuple):
    """One way to read some words of a query."""

    query: str
    label: str
    photos: Mask
    field: str = ""
    others: tuple[Completion, ...] = ()
    """What could stand in place of `query`."""
    note: str = ""
    looks: str = ""
    """A description. The photos that fit it are found later, and added to `photos`."""

    @property
    def choice(self) -> Completion:
        return Completion(self.query, self.label)


def read_term(catalog: Catalog, field: str, text: str) -> Meaning:
    def meaning(label: str, photos: Ints | Mask, others: Sequence[Completion] = ()) -> Meaning:
        (mask := np.zeros(catalog.photos.size, bool))[photos] = True
        return Meaning(str(Term(field, text)), label, mask, field, tuple(others))

    photos, decisions, key = catalog.photos, catalog.decisions, loose_key(text)
    label = f"{field.capitalize()} “{text}”"
    match field:
        case "tag" | "rejected":
            tags = catalog.vocabulary.matching(text)
            names = " or ".join(f"“{shown(catalog.vocabulary.text(tag))}”" for tag in tags)
            found = with_any(decisions.carried if field == "tag" else decisions.rejected, tags)
            each = [tag_choice(catalog, tag, field) for tag in tags if tags[1:]]
            return meaning(f"{field.capitalize()} {names}" if tags else label, found, each)
        case "name":
            return meaning(f"File name “{text}”", photos.with_in_name(key))
        case "folder" if Path(text).is_absolute():
            if not len(inside := photos.under(Path(text))):
                inside = photos.under(as_listed(Path(text)))
            return meaning(f"Folder “{Path(text).name or text}”", inside)
        case "folder":
            folders, codes = texts.of_folders(catalog)
            held = np.array([key in loose_key(folder) for folder in photos.folders], bool)
            if (words := texts.spaced(text)).strip():
                held |= folders.holding(words)
            return meaning(label, photos.ids[held[codes]])
        case "date":
            if not (when := period(text)):
                raise PhototaggerError("Write a date as 2024, 2024-07, 2024-07-31 or 2019..2024.")
            return meaning(when.label, photos.taken_between(*when.bounds))
        case "is":
            tagged, unchecked = decisions.tagged, decisions.with_unchecked
            states = tagged, ~tagged, unchecked, photos.missing, photos.videos
            chosen: dict[str, Ints | Mask] = dict(zip(STATES, states, strict=True))
            return meaning(key.capitalize(), choose("word after “is:”", key, chosen))
        case "looks":
            if not text.strip():
                raise PhototaggerError("Describe the photo in a few words.")
            return meaning(f"Looks like “{text}”", photos.ids[:0])._replace(looks=text)
        case "near":
            return meaning(*_near(catalog, text))
        case "rating":
            return meaning(*_rated(catalog, key))
        case _ if field in NUMBERS:
            least, most, words = _range(field, key)
            values, codes = catalog.details.column(field)
            stated = numbers(values)
            return meaning(words, ((least <= stated) & (stated <= most))[codes])
        case "title" | "caption" | "place":
            worded, codes = texts.of_field(catalog, field)
            return meaning(label, worded.holding(texts.spaced(text).strip())[codes] & (codes > 0))
    values, codes = catalog.details.column(field)
    fits = [bool(value) and FIELDS[field].matches(value, text) for value in values]
    return meaning(label, np.array(fits)[codes])


def tag_choice(catalog: Catalog, tag: int, field: str = "tag") -> Completion:
    vocabulary = catalog.vocabulary
    name, path = vocabulary.rows[tag].name, vocabulary.text(tag)
    term = Term(field, name if vocabulary.matching(name) == [tag] else path)
    return Completion(str(term), f"{field.capitalize()} “{shown(path)}”")


def numbers(values: Sequence[str]) -> Vector:
    """Read values such as "1/250" and "f/2.8". What is no number becomes NaN."""
    found = map(_NUMBER.fullmatch, values)
    return np.array([float(each[1]) / float(each[2] or 1) if each else np.nan for each in found])


def stars_choice(least: int, most: int) -> Completion:
    if least == most:
        label = {-1: "Rated as rejected", 0: "No stars"}.get(most, counted(most, "star"))
        return Completion(f"rating:{most}", label)
    if most == 5:
        return Completion(f"rating:{least}..", f"{counted(least, 'star')} or more")
    if least == -1:
        return Completion(f"rating:..{most}", f"{counted(most, 'star')} or fewer")
    return Completion(f"rating:{least}..{most}", f"{least} to {most} stars")


def _ends(text: str) -> tuple[str, str]:
    first, is_range, last = re.sub(r"\+$", "..", text.strip()).partition("..")
    return first, last if is_range else first


def _rated(catalog: Catalog, text: str) -> tuple[str, Mask, list[Completion]]:
    first, last = _ends(text.replace("rejected", "-1"))
    if not all(re.fullmatch("-1|[0-5]|", end) for end in (first, last)):
        raise PhototaggerError("Write a rating from 0 to 5, as 3, 4.. or ..2.")
    least, most = sorted([int(first or -1), int(last or 5)])
    own, stars, named = stars_choice(least, most), catalog.details.ratings, int(first or most)
    others = stars_choice(named, named), stars_choice(named, 5), stars_choice(-1, named)
    found = (least <= stars) & (stars <= most)
    return own.label, found, [each for each in dict.fromkeys(others) if each != own and named > 0]


def _range(field: str, text: str) -> tuple[float, float, str]:
    first, last = (end.removeprefix("f").strip("/sm ") for end in _ends(text))
    if np.isnan(ends := numbers([first or "0", last or "9" * 12])).any():
        raise PhototaggerError(f"Write a number or a range after “{field}:”, as 4, 4..8 or ..8.")
    if first and last:
        words = NUMBERS[field].format(first if first == last else f"{first} to {last}")
    else:
        words = f"{NUMBERS[field].format(first or last or 0)} or {'less' if last else 'more'}"
    return ends.min(), ends.max(), words


def _near(catalog: Catalog, text: str) -> tuple[str, Mask, list[Completion]]:
    radius = re.search(rf"[ ,]+{RADIUS}$", text := text.strip(), re.IGNORECASE)
    where = text[: radius.start()] if radius else text
    length, unit = (radius[1], radius[2].lower()) if radius else ("10", "km")
    namesakes = []
    if (given := _POSITION.fullmatch(where)) and abs(float(given[1])) <= 90:
        name, position = where, [float(given[1]), float(given[2])]
    elif namesakes := [*towns(where)][:MOST_OTHERS]:
        name, *position = namesakes.pop(0)
    else:
        raise PhototaggerError(f"There is no town “{where}”. Try its English name, or 43.32,11.33.")
    others = [(where, name, each, "km") for each in ("2", "10", "50") if each != length]
    others += [(town.name, town.name, length, unit) for town in namesakes]
    away = kilometres(catalog.photos.contexts.all.point @ points_of(np.array(position)))
    return (
        f"Within {length} {unit} of {name}",
        away <= float(length) * _KILOMETRES[unit],
        [
            Completion(str(Term("near", f"{typed} {far}{of}")), f"Within {far} {of} of {whole}")
            for typed, whole, far, of in others
        ],
    )

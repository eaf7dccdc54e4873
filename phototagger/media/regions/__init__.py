"""Face regions: where a file says that faces are, and whose they are."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from phototagger.core.files import BY_SOURCE, REGIONS, Maker, SourceKind
from phototagger.core.records.found_faces import LEAST_OVERLAP, FaceBox
from phototagger.core.tags import name_key


class Region(NamedTuple):
    box: FaceBox
    name: str


class Outline(NamedTuple):
    """One source's region of a human face."""

    box: FaceBox | None
    """None if it cannot be placed on the picture as that is now."""
    name: str
    form: str
    maker: Maker = Maker.OTHER
    former: str = ""
    """The name that the other program gave it."""


Outlines = Mapping[SourceKind, Sequence[Outline]]
"""Of the sources that have a list of regions, even an empty one. The most trusted comes first."""


def fit(first: FaceBox | None, second: FaceBox | None) -> float:
    """Return how well two boxes agree, which is 0 unless they are on the same face."""
    if not (first and second):
        return 0
    left, top = map(max, first[:2], second[:2])
    right, bottom = map(min, first[2:], second[2:])
    shared, areas = _area((left, top, right, bottom)), (_area(first), _area(second))
    return shared / sum(areas) if shared > LEAST_OVERLAP * min(areas) else 0


def named_faces(sources: Outlines) -> list[Region]:
    """Return what the sources come to. A later one adds only other names on other faces."""
    inside = sources.get(SourceKind.EMBEDDED, ())
    earlier: list[Outline] = []
    found: list[Region] = []
    for outlines in sources.values():
        own = [each for each in outlines if not _is_mere_copy(each, inside)]
        for form in dict.fromkeys(each.form for each in own):
            names = {name_key(region.name) for region in found}
            taken = [each.box for each in earlier] + [region.box for region in found]
            found += [
                Region(each.box, each.name)
                for each in own
                if each.form == form and each.box and each.name
                if name_key(each.name) not in names and not any(fit(each.box, t) for t in taken)
            ]
        earlier += own
    return found


def as_fields(sources: Outlines) -> dict[str, str | None]:
    named = named_faces(sources)
    return {
        REGIONS: json.dumps(named) if named else None,
        BY_SOURCE: json.dumps(sources) if sources else None,
    }


def from_field(by_source: str | None) -> Outlines:
    return {
        SourceKind(kind): [
            Outline(box and tuple(box), name, form, Maker(maker), former)
            for box, name, form, maker, former in outlines
        ]
        for kind, outlines in json.loads(by_source or "{}").items()
    }


def _is_mere_copy(outline: Outline, inside: Iterable[Outline]) -> bool:
    """The original speaks for it, since a program may have renamed that since."""
    is_unchanged = outline.maker == Maker.COPIED and outline.name == outline.former
    return is_unchanged and any(fit(outline.box, each.box) for each in inside)


def _area(box: FaceBox) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)

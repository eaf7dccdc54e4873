"""What must change in one source's regions for them to name the faces as the library does."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from phototagger.core.files import Maker
from phototagger.core.records.found_faces import FaceBox
from phototagger.core.tags import name_key
from phototagger.media.regions import Outline, Region, fit
from phototagger.media.regions.forms import MWG_FORM, PLACEHOLDER


class KnownFace(NamedTuple):
    box: FaceBox
    name: str = ""
    """Empty unless it is sure."""
    denied: Collection[str] = ()
    """The keys of names that the user took off it."""
    ignored: bool = False


class FaceNames(NamedTuple):
    """What the library knows of who is in a photo."""

    tags: Mapping[str, str] = {}
    """The name of each of its tags, by the key of that name or of a synonym."""
    renamed: Mapping[str, str] = {}
    """The same, by the names that they had when the photo was last written."""
    faces: Sequence[KnownFace] = ()
    """None are known while faces are off, or before the photo is scanned."""

    def tag(self, name: str) -> str:
        return self.tags.get(name_key(name), "")

    def face_at(self, box: FaceBox | None) -> KnownFace | None:
        best = max(self.faces, key=lambda face: fit(face.box, box), default=None)
        return best if best and fit(best.box, box) else None


class Renaming(NamedTuple):
    names: dict[int, str]
    """The new names of outlines, by their places. One that we drew goes with its name."""
    added: list[Region]

    def __bool__(self) -> bool:
        return bool(self.names or self.added)


def renaming(outlines: Sequence[Outline], known: FaceNames) -> Renaming:
    faces = [known.face_at(each.box) for each in outlines]
    names, added = dict[int, str](), []
    for face in known.faces:
        if not face.name or PLACEHOLDER.fullmatch(face.name) or known.face_at(face.box) is not face:
            continue
        theirs = {at: each for at, each in enumerate(outlines) if faces[at] is face}
        ranks = {
            at: (
                known.tag(each.name) == face.name,
                each.maker != Maker.DRAWN,
                fit(each.box, face.box),
            )
            for at, each in theirs.items()
        }
        best = {theirs[at].form: at for at in sorted(ranks, key=ranks.__getitem__)}
        names |= {at: _spelled(face.name, theirs[at], known) for at in best.values()}
        if MWG_FORM.label not in best and not any(rank[0] for rank in ranks.values()):
            boxes = (each.box for each in theirs.values() if each.box)
            added.append(Region(next(boxes, face.box), face.name))
    placed = {face.name for face in known.faces}
    for at, (outline, its) in enumerate(zip(outlines, faces, strict=True)):
        if at not in names:
            others = (each for each in outlines if not fit(each.box, outline.box))
            given = placed | {known.tag(each.name) for each in others if each is not outline}
            names[at] = _name_in_doubt(outline, its, known, placed, given)
    return Renaming({at: new for at, new in names.items() if new != outlines[at].name}, added)


def _name_in_doubt(
    outline: Outline, face: KnownFace | None, known: FaceNames, placed: set[str], given: set[str]
) -> str:
    """Name a region that is no sure face's. Those have the names `placed`, and all have `given`."""
    tag = known.tag(outline.name) or known.renamed.get(name_key(outline.name), "")
    if outline.maker == Maker.OTHER:
        name = _spelled(tag, outline, known) if tag and face else outline.name
    elif tag and (tag not in placed or known.tag(outline.former) == tag):
        name = _spelled(tag, outline, known)
    else:  # What the other program called it comes back with that tag.
        is_back = known.tag(outline.former) not in {"", *given}
        name = outline.former if is_back and (face or outline.maker == Maker.COPIED) else ""
    return "" if face and (face.ignored or name_key(name) in face.denied) else name


def _spelled(tag: str, outline: Outline, known: FaceNames) -> str:
    """Another program's spelling of a name stands."""
    return outline.former if known.tag(outline.former) == tag else tag

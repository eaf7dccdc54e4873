"""Where on the upright picture a packet's regions are, and which of them are ours."""

import json
import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from phototagger.core.files import Maker
from phototagger.core.records.found_faces import FaceBox
from phototagger.core.tags import tidy_name
from phototagger.media.rdf import member_items, member_text, members
from phototagger.media.regions import Outline, fit
from phototagger.media.regions.forms import (
    ACDSEE_FORM,
    MP_FORM,
    MWG_FORM,
    FaceRegion,
    face_regions,
    region_fields,
)
from phototagger.media.regions.frame import Frame, is_sideways
from phototagger.media.xml_tree import Element
from phototagger.media.xmp import WRITTEN_REGIONS, Packet

_ROUNDING = 0.01  # digiKam writes every region anew, in whole pixels.
_WHOLE = 0, 0, 1, 1  # Some phones give every photo this region.


class Receipt(NamedTuple):
    """Our part in a region. It is kept apart, since digiKam drops what a region has in it."""

    maker: Maker
    form: str
    name: str
    former: str
    area: FaceBox
    """As the file states it."""
    size: tuple[int, int]
    """Of the stored pixels."""

    def __str__(self) -> str:
        rounded = self._replace(area=_rounded(self.area))
        return json.dumps(rounded._asdict(), ensure_ascii=False)


class Placed(NamedTuple):
    outline: Outline
    region: FaceRegion
    receipt: Receipt


def placed(packet: Packet, frame: Frame, receipts: list[Receipt] | None = None) -> list[Placed]:
    """Return the regions that are drawn around a human face, apart from a program's guesses."""
    found, receipts = list[Placed](), receipts or [*_receipts(packet)]
    for region in face_regions(packet.descriptions):
        is_pet = member_text(region.element, "Type").lower() == "pet"
        is_guess = member_text(region.element, "NameAssignType").lower() not in ("", "manual")
        if is_pet or is_guess or not (area := _area(region, frame)):
            continue
        name, form = tidy_name(region.name), region.form.label
        fitting = [each for each in receipts if each.name == name and _is_at(each.area, area)]
        # digiKam copies a region of ours into Microsoft's form, and that copy is ours too.
        drawn = (each._replace(form=form) for each in fitting if each.maker == Maker.DRAWN)
        ours = chain((each for each in fitting if each.form == form), drawn)
        receipt = next(ours, Receipt(Maker.OTHER, form, name, name, area, frame.size))
        if area == _WHOLE and receipt.maker != Maker.DRAWN:
            continue
        box = _upright(region, receipt := receipt._replace(area=area), frame)
        # Beside an MWG region of its name, another is a copy, in whichever frame it was left.
        theirs = (o for o, *_ in found if o.form == MWG_FORM.label and o.maker != Maker.DRAWN)
        twins = [each.box for each in theirs if name and each.name == name]
        if region.form is not MWG_FORM and twins and not any(fit(box, each) for each in twins):
            box = twins[0]
        found.append(
            Placed(Outline(box, name, form, receipt.maker, receipt.former), region, receipt)
        )
    return found


def has_others_regions(packet: Packet) -> bool:
    """Tell whether a packet has a region of any kind that we neither drew nor copied."""
    fields = region_fields(packet.descriptions)
    ours = sum(receipt.maker != Maker.NAMED for receipt in _receipts(packet))
    return sum(len(member_items(field, form.listing)) for form, field in fields) > ours


def _receipts(packet: Packet) -> Iterator[Receipt]:
    for text in packet.values(WRITTEN_REGIONS):
        with suppress(ValueError, TypeError, OverflowError, RecursionError):
            maker, form, name, former, area, (width, height) = Receipt(**json.loads(text))
            size = int(width), int(height)
            yield Receipt(Maker(maker), form, name, tidy_name(str(former)), _rounded(area), size)


def _is_at(first: FaceBox, second: FaceBox) -> bool:
    return all(abs(a - b) <= _ROUNDING for a, b in zip(first, second, strict=True))


def _upright(region: FaceRegion, receipt: Receipt, frame: Frame) -> FaceBox | None:
    """Regions lie on the stored pixels, unless the size that they apply to is the upright one."""
    area, applied = receipt.area, _applied_size(region.structure)
    if receipt.maker == Maker.DRAWN:
        return None if frame.lies_across(receipt.size) else _rounded(frame.upright(area))
    if region.form is ACDSEE_FORM:  # Its areas are on the picture as it showed that.
        area = Frame(frame.size, frame.seen or frame.turns).stored(area)
    elif applied and frame.lies_across(applied):
        seen = next(filter(is_sideways, (frame.seen, frame.turns)), None)
        if not seen:  # The pixels were turned since, and nothing says which way.
            return None
        # Lightroom gives a face that lies on its side among the stored pixels a quarter turn.
        if not math.pi / 4 < abs(_number(region.element, "Rotation")) % math.pi < math.pi * 3 / 4:
            area = Frame(frame.size, seen).stored(area)
    return _rounded(frame.upright(area))


def _area(region: FaceRegion, frame: Frame) -> FaceBox | None:
    """Microsoft gives a corner and the size, and the others the centre and the size."""
    if region.form is MP_FORM:
        numbers = [*map(_parsed, member_text(region.element, "Rectangle").split(","))]
        if len(numbers) != 4:
            return None
        left, top, width, height = numbers
    else:
        areas = (
            a for name in ("Area", "DLYArea", "ALGArea") for a in members(region.element, name)
        )
        if not (area := next(areas, None)):
            return None
        x, y, width, height = (_number(area, name) for name in "xywh")
        left, top = x - width / 2, y - height / 2
    if not math.isfinite(left + top + width + height):
        return None
    # Some programs say "pixel" of fractions, and some nothing of pixels.
    is_in_pixels = min(width, height) > 2
    across, down = (_applied_size(region.structure) or frame.size) if is_in_pixels else (1, 1)
    edges = left / across, top / down, (left + width) / across, (top + height) / down
    left, top, right, bottom = (min(max(edge, 0), 1) for edge in edges)
    box = left, top, right, bottom
    return box if left < right and top < bottom else None


def _applied_size(structure: Element) -> tuple[float, float] | None:
    for each in members(structure, "AppliedToDimensions"):
        size = _number(each, "w"), _number(each, "h")
        if all(0 < side < math.inf for side in size):
            return size
    return None


def _number(structure: Element, local: str) -> float:
    return _parsed(member_text(structure, local).replace(",", "."))


def _parsed(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _rounded(box: FaceBox) -> FaceBox:
    left, top, right, bottom = (round(float(edge), 4) for edge in box)
    return left, top, right, bottom

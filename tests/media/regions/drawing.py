"""Photos with a red square for a face, and regions as other programs write them."""

import numpy as np
import pytest
from PIL import Image

from tests.media.samples import save, scene

SIZE = 120, 80
FACE, OTHER = (0.1, 0.2, 0.3, 0.5), (0.6, 0.55, 0.85, 0.9)
"""On the stored pixels."""
AREA = 'xmlns:stArea="http://ns.adobe.com/xmp/sType/Area#"'
DIMENSIONS = 'xmlns:stDim="http://ns.adobe.com/xap/1.0/sType/Dimensions#"'
_MP = "http://ns.microsoft.com/photo/1.2/"


def portrait(path, orientation=1, seed=0, **options):
    """Save a picture whose only red is `FACE`."""
    image = scene(seed, SIZE).point([0] * 256 + [*range(256)] * 2)
    image.paste("red", [round(edge * side) for edge, side in zip(FACE, SIZE * 2, strict=True)])
    exif = Image.Exif()
    exif[0x0112] = orientation
    return save(path, image, exif=exif.tobytes(), **options)


def red_box(image):
    rows, columns = np.nonzero(np.asarray(image)[..., 0] > 128)
    edges = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    return tuple(float(edge / side) for edge, side in zip(edges, image.size * 2, strict=True))


def near(box):
    return pytest.approx(box, abs=0.02)


def area(box, name="mwg-rs:Area", scale=(1, 1), unit="normalized"):
    left, top, right, bottom = np.multiply(box, scale * 2)
    return (
        f'<{name} {AREA} stArea:x="{(left + right) / 2}" stArea:y="{(top + bottom) / 2}"'
        f' stArea:w="{right - left}" stArea:h="{bottom - top}" stArea:unit="{unit}"/>'
    )


def region(box, name=None, kind="Face", more="", inner="", **options):
    named = "" if name is None else f'mwg-rs:Name="{name}"'
    return (
        f'<rdf:li><rdf:Description {named} mwg-rs:Type="{kind}" {more}>'
        f"{area(box, **options)}{inner}</rdf:Description></rdf:li>"
    )


def mwg(*items, size=SIZE):
    applied = size and (
        f'<mwg-rs:AppliedToDimensions {DIMENSIONS} stDim:w="{size[0]}" stDim:h="{size[1]}"/>'
    )
    return (
        f'<mwg-rs:Regions rdf:parseType="Resource">{applied or ""}<mwg-rs:RegionList><rdf:Bag>'
        f"{''.join(items)}</rdf:Bag></mwg-rs:RegionList></mwg-rs:Regions>"
    )


def microsoft(*faces, more=""):
    items = "".join(
        f'<rdf:li MPReg:Rectangle="{left}, {top}, {right - left}, {bottom - top}" {more}'
        + (f' MPReg:PersonDisplayName="{name}"/>' if name else "/>")
        for (left, top, right, bottom), name in faces
    )
    return (
        f'<MP:RegionInfo xmlns:MP="{_MP}" xmlns:MPRI="{_MP}t/RegionInfo#"'
        f' xmlns:MPReg="{_MP}t/Region#" rdf:parseType="Resource">'
        f"<MPRI:Regions><rdf:Bag>{items}</rdf:Bag></MPRI:Regions></MP:RegionInfo>"
    )


def acdsee(*faces):
    items = "".join(
        f'<rdf:li><rdf:Description rs:Name="{name}" rs:Type="Face" rs:NameAssignType="{how}">'
        f"{area(box, 'rs:DLYArea')}</rdf:Description></rdf:li>"
        for box, name, how in faces
    )
    return (
        '<rs:Regions xmlns:rs="http://ns.acdsee.com/regions/" rdf:parseType="Resource">'
        f"<rs:RegionList><rdf:Bag>{items}</rdf:Bag></rs:RegionList></rs:Regions>"
    )

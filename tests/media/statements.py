"""Photos with the XMP sidecars and the Takeout JSON that speak of them."""

import json
from datetime import datetime

from PIL import Image

from phototagger.media.metadata.fields import read_fields
from phototagger.media.scan import scan
from tests.media.samples import packet, save

_DECLARED = 'xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"'
_EXIF = {"taken": 0x9003, "digitised": 0x9004, "zone": 0x9011}


def xmp(attributes, *fields):
    return packet(*fields, attributes=f"{_DECLARED} {attributes}")


def photo(path, image=None, inside=None, make=None, turn=None, **stated):
    exif = Image.Exif()
    exif.update({tag: value for tag, value in [(271, make), (274, turn)] if value})
    exif.get_ifd(0x8769).update({_EXIF[name]: text for name, text in stated.items()})
    return save(path, image, exif=exif.tobytes(), **({"xmp": xmp(inside)} if inside else {}))


def takeout(path, taken="2016-05-14T12:00:00", people=(), uploaded="2023-02-01T08:00:00", **more):
    def moment(text):
        return {"timestamp": f"{datetime.fromisoformat(f'{text}Z').timestamp():.0f}"}

    record = {"title": "a.jpg", "description": "", "imageViews": "1", "geoData": place(0, 0)}
    record |= {"creationTime": moment(uploaded), "people": [{"name": name} for name in people]}
    record |= {"photoTakenTime": moment(taken)} if taken else {}
    path.write_text(json.dumps(record | more, indent=2, ensure_ascii=False), "utf-8")
    return path


def place(north, east):
    return {"latitude": north, "longitude": east, "altitude": 0.0}


def sidecars_of(path):
    (found,) = (each for each in scan(path.parent).files if each.path == path)
    return [sidecar.path for sidecar in found.sidecars]


def facts_of(path):
    return read_fields(path, sidecars_of(path))


def at_home(utc):
    """Return the date and zone that this computer's clock showed at a time."""
    local = datetime.fromisoformat(f"{utc}Z").astimezone()
    return f"{local:%Y-%m-%dT%H:%M:%S}", f"{local:%z}"

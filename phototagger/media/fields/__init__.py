"""What files say besides keywords. To read and search one more field, list it in `FIELDS`.

A library reads the fields that it lacks at its next rescan, without decoding any picture.
"""

from phototagger.media.fields.camera import CAMERA
from phototagger.media.fields.date import DATE
from phototagger.media.fields.position import POSITION
from phototagger.media.fields.shutter import SHUTTER
from phototagger.media.fields.zone import ZONE

FIELDS = {field.name: field for field in (DATE, ZONE, POSITION, CAMERA, SHUTTER)}

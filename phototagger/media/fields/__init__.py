"""What files say besides keywords. To read and search one more field, list it in `FIELDS`.

A library reads the fields that it lacks at its next rescan, without decoding any picture.
"""

from phototagger.media.fields.camera import CAMERA
from phototagger.media.fields.date import DATE, ZONE
from phototagger.media.fields.exposure import APERTURE, FOCAL, ISO
from phototagger.media.fields.label import LABEL
from phototagger.media.fields.length import LENGTH
from phototagger.media.fields.lens import LENS
from phototagger.media.fields.place import PLACE
from phototagger.media.fields.position import POSITION
from phototagger.media.fields.rating import RATING
from phototagger.media.fields.shutter import SHUTTER
from phototagger.media.fields.words import CAPTION, TITLE

FIELDS = {
    field.name: field
    for field in (
        *(DATE, ZONE, POSITION, PLACE),
        *(RATING, LABEL, TITLE, CAPTION),
        *(CAMERA, LENS, SHUTTER, APERTURE, ISO, FOCAL, LENGTH),
    )
}
EDITABLE = (RATING, CAPTION)
"""The fields that can be edited here, and written."""

"""The colour label, as "red", or in the user's own words where the file names no colour."""

from phototagger.media.fields.field import Field, TextOf

_NUMBERED = {
    "Xmp.darktable.colorlabels": dict(enumerate(["red", "yellow", "green", "blue", "purple"])),
    "Xmp.digiKam.ColorLabel": dict(
        enumerate(
            ["red", "orange", "yellow", "green", "blue", "purple", "grey", "black", "white"], 1
        )
    ),
}
_COLOURS = _NUMBERED["Xmp.digiKam.ColorLabel"].values()


def _read(text_of: TextOf) -> str | None:
    for key, colours in _NUMBERED.items():
        if len(number := text_of(key)) == 1 and number.isdecimal() and int(number) in colours:
            return colours[int(number)]
    # Adobe's label is any text, such as "Approved". Its newer programs add the colour.
    if label := text_of("Xmp.photoshop.LabelColor") or text_of("Xmp.xmp.Label"):
        return label.lower() if label.lower() in _COLOURS else label
    return "" if text_of("Xmp.digiKam.ColorLabel") == "0" else None


LABEL = Field("label", _read, by_source=True)

"""A video's length in seconds, as "12.5"."""

from operator import eq

from phototagger.media.fields.field import Field, TextOf


def _read(text_of: TextOf) -> str | None:
    milliseconds = text_of("Xmp.video.Duration")
    return (
        f"{int(milliseconds) / 1000:.1f}".removesuffix(".0") if milliseconds.isdecimal() else None
    )


LENGTH = Field("length", _read, eq)

"""Videos, in any of the containers that cameras and phones write. Only workers load PyAV."""

from phototagger.media.formats.format import Format
from phototagger.media.formats.video.facts import video_metadata
from phototagger.media.formats.video.streams import sample_packets

_SIGNATURES = (
    rb"....(ftyp(?!crx |mi[af])|moov|mdat|wide|free|skip|pnot)",  # QuickTime and MP4, but not CR3.
    rb"RIFF....AVI ",
    rb"\x1a\x45\xdf\xa3",  # Matroska and WebM.
    rb"(....)?G\x40[\0\x11]|\0\0\x01[\xb3\xba]",  # MPEG's transport and program streams.
    rb"\x30\x26\xb2\x75|FLV\x01|OggS",  # Windows Media, Flash and Ogg.
    rb"\x06\x0e\x2b\x34|\x1f\x07\0[\x3f\xbf]",  # MXF and DV.
)
VIDEO = Format(
    "video",
    "3g2 3gp asf avi dv flv m2t m2ts m4v mkv mod mov mp4 mpeg mpg mts mxf ogv qt tod webm wmv",
    b"|".join(_SIGNATURES),
    picture=sample_packets,
    metadata=video_metadata,
)

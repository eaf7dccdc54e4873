"""The few frames that stand for a video."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, dropwhile

import av
import numpy as np
from av.video.reformatter import Interpolation
from PIL import Image

from phototagger.media.binary import Content
from phototagger.media.formats.format import ColourSpace
from phototagger.media.formats.video.streams import Footage
from phototagger.media.pixels.finishing import Decoded, Size, check_size, finish, reduced_size

_PARTS = 4
_PIXELS_A_FRAME = 250_000_000  # Decoded at most, on the way to one frame: 30 frames of 4K.
_LATER_PIXELS = 100_000  # Only the poster is shown large. The other frames are for describing.
_BLANK = 1 / 3  # Of the best contrast. A frame with less is a fade or a covered lens.
_UNSPECIFIED = 2
_SCALING = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT
# EXIF's orientation for the signs in the corner of a display matrix.
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}


def decode_video(content: Content, max_pixels: int | None) -> Decoded:
    """Return a frame from each quarter of a video, less the blank ones. The first is its poster."""
    with Footage(content) as footage:
        check_size((footage.stream.width, footage.stream.height))
        if not (frames := _sample(footage)):
            raise EOFError("No frame could be decoded.")
        contrasts = [*map(_contrast, frames)]
        least = _BLANK * max(contrasts)
        frames = [frame for frame, its in zip(frames, contrasts, strict=True) if its >= least]
        aspect = float(footage.stream.sample_aspect_ratio or 1)
        check_size(size := (max(1, round(frames[0].width * aspect)), frames[0].height))
        small = reduced_size(size, min(max_pixels or _LATER_PIXELS, _LATER_PIXELS))
        images = [_image(frames[0], reduced_size(size, max_pixels))]
        images += [_image(frame, small) for frame in frames[1:]]
        return Decoded(images, size, []).turned(_orientation(frames[0]))


def _sample(footage: Footage) -> list[av.VideoFrame]:
    length = footage.length or _measured_length(footage)
    found: dict[int | None, av.VideoFrame] = {}
    for part in range(_PARTS):
        # Any frame from the middle of the part will do, and a key frame costs the least.
        early, late = (footage.start + int(length * (part + at) / _PARTS) for at in (0.2, 0.8))
        # A seek finds nothing past a cut, or past the last key frame of a stream without an index.
        frame = _frame_after(footage, early, late) or _frame_after(footage, early, footage.start)
        if frame:
            found.setdefault(frame.pts, frame)
    return [*found.values()]


def _measured_length(footage: Footage) -> int:
    return max((each.pts or 0 for each in footage.packets()), default=0) - footage.start


def _frame_after(footage: Footage, time: int, since: int) -> av.VideoFrame | None:
    """Decode from a key frame near `since` up to a time, or as far as is worth it."""
    frame, pixels = None, 0
    for frame in _decoded(footage, since):
        pixels += frame.width * frame.height
        if (frame.pts or 0) >= time or pixels > _PIXELS_A_FRAME:
            break
    return frame


def _decoded(footage: Footage, since: int) -> Iterator[av.VideoFrame]:
    packets = dropwhile(lambda packet: not packet.is_keyframe, footage.packets(since))
    for packet in chain(packets, [None]):  # None drains the frames that the decoder holds back.
        with suppress(av.FFmpegError):  # A damaged frame costs only itself.
            yield from footage.stream.decode(packet)


def _contrast(frame: av.VideoFrame) -> float:
    return float(frame.to_ndarray(width=32, height=32, format="rgb24").std(axis=(0, 1)).max())


def _image(frame: av.VideoFrame, size: Size) -> Image.Image:
    # Players take a video that names no matrix for BT.709 if it is of high definition.
    is_hd = frame.colorspace == _UNSPECIFIED and (frame.width >= 1280 or frame.height > 576)
    matrix, height = (
        "ITU709" if is_hd else None,
        frame.height if frame.interlaced_frame else size[1],
    )
    rgb = frame.reformat(size[0], height, "rgb24", matrix, interpolation=_SCALING, threads=1)
    image = Image.fromarray(rgb.to_ndarray())
    if frame.interlaced_frame:  # Its two fields are of different moments: keep one.
        image = image.resize((image.width, -(-image.height // 2)), Image.Resampling.NEAREST)
    return finish(image, size, [ColourSpace(frame.color_primaries, frame.color_trc)])


def _orientation(frame: av.VideoFrame) -> int:
    if (matrix := frame.side_data.get("DISPLAYMATRIX")) is None:
        return 1
    a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
    signs = np.rint(np.divide([a, b, c, d], max(map(abs, (a, b, c, d, 1))))).astype(int)
    return _ORIENTATIONS.get(tuple(signs.tolist()), 1)

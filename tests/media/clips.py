"""Small videos made to order."""

import av
from PIL import Image

from tests.media.samples import scene

APPLE = "com.apple.quicktime."


def make_clip(path, frames=None, tags=None, codec="libx264", prepare=None, **options):
    """Write a second of a scene, or these pictures at ten a second.

    `tags` are FFmpeg's, such as `creation_time`. `prepare` is given the stream before it starts.
    """
    frames = [frames or scene()] * 10 if not isinstance(frames, list) else frames
    if any("." in name for name in tags or ()):
        options["movflags"] = f"{options.get('movflags', '')}+use_metadata_tags"
    with av.open(str(path), "w", options=options) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, 10 if "mpeg2" not in codec else 25)
        stream.width, stream.height = frames[0].width, frames[0].height
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.thread_count = 1
        if prepare:
            prepare(stream)
        for image in frames:
            container.mux(stream.encode(_frame(image)))
        container.mux(stream.encode())
    return path


def make_live_clip(path, identifier, taken="2021-06-05T14:30:00+0200", seed=0):
    """Write the clip of a Live Photo, as an iPhone labels it."""
    facts = {"content.identifier": identifier, "creationdate": taken}
    facts |= {"make": "Apple", "model": "iPhone 12"}
    return make_clip(path, scene(seed), {APPLE + name: text for name, text in facts.items()})


def box(kind, *parts):
    body = b"".join(parts)
    return (len(body) + 8).to_bytes(4) + kind + body


def _frame(image):
    return av.VideoFrame.from_image(image) if isinstance(image, Image.Image) else image

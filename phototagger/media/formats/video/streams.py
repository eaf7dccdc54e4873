"""Opening a video, and reading its compressed frames without going through the whole file."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from phototagger.core.errors import UnreadableFile
from phototagger.media.binary import Content

if TYPE_CHECKING:
    from av import Packet, VideoStream

# FFmpeg's other demuxers include playlists, which would open whatever files or hosts they name.
_ONLY_THIS_FILE = {
    "format_whitelist": "asf,avi,dv,flv,matroska,mov,mpeg,mpegts,mpegvideo,mxf,ogg",
    "protocol_whitelist": "none",
}
_SAMPLED = 8
_SEEK_SECONDS = 2  # A seek aims this much early, since it may land late.


class _ContentFile:
    """Content as a file. A memory map is nearly one, but fails on a seek past a cut."""

    def __init__(self, content: Content) -> None:
        self._content, self._position = content, 0

    def read(self, size: int) -> bytes:
        data = self._content[self._position : self._position + size]
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: len(self._content)}
        self._position = max(0, origins[whence] + offset)
        return self._position

    def tell(self) -> int:
        return self._position


class Footage:
    """The picture track of a video, to use in a `with`. Times are in its own ticks.

    Bad content raises `ValueError`: FFmpeg's own errors could pass for the drive's.
    """

    def __init__(self, content: Content, **options: str) -> None:
        self._content, self._options = content, options | _ONLY_THIS_FILE
        self._open()
        self.tick = float(self.stream.time_base or 1)
        """In seconds."""
        self.start = self.stream.start_time or 0
        self.length = self.stream.duration or round(
            (self.container.duration or 0) / 1e6 / self.tick
        )
        """0 where the file does not say, as a browser's recording does not."""

    def _open(self) -> None:
        import av

        file, self._has_moved = _ContentFile(self._content), False
        try:
            self.container = av.open(file, "r", options=self._options, metadata_errors="replace")
        except av.FFmpegError as error:
            raise ValueError(error.strerror) from error
        streams = self.container.streams
        tracks = [t for t in streams.video if not t.disposition & t.disposition.attached_pic]
        if not tracks and streams.audio:
            raise UnreadableFile("The file holds only sound, and no picture.")
        if not tracks:
            raise ValueError("There is no track.")
        if not (tracks := [track for track in tracks if track.codec_context]):
            raise UnreadableFile("The video's codec is not supported.")
        self.stream = max(tracks, key=lambda track: track.width)  # Drones add a small preview.

    def __enter__(self) -> "Footage":
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        import av

        self.container.close()
        if isinstance(error, av.FFmpegError):
            raise ValueError(error.strerror) from error

    def packets(self, since: int | None = None) -> Iterator["Packet[VideoStream]"]:
        """Yield the compressed frames up to any damage: all, or from about this time."""
        import av

        is_from_start = since is None or since <= self.start
        if is_from_start and self._has_moved:  # A seek may land after the first frame.
            self.container.close()
            self._open()
        self._has_moved = True
        with suppress(av.FFmpegError):
            if not is_from_start:
                self.container.seek(since or 0, stream=self.stream)
            yield from (each for each in self.container.demux(self.stream) if each.size)


def sample_packets(content: Content) -> Iterator[bytes]:
    """Yield a few compressed frames from the start, the end and the middle, for the fingerprint.

    Which they are depends on their times alone, and not on where a seek happens to land.
    """
    with Footage(content) as footage:
        yield from map(bytes, islice(footage.packets(), _SAMPLED))
        margin = round(_SEEK_SECONDS / footage.tick)
        last = deque(footage.packets(footage.start + footage.length - margin), _SAMPLED)
        if len(last) < _SAMPLED:  # The file is cut short, or has few frames a second.
            last = deque(footage.packets(), _SAMPLED)
        yield from map(bytes, last)
        middle = (footage.start + max((each.pts or 0 for each in last), default=0)) // 2
        later = (each for each in footage.packets(middle - margin) if (each.pts or 0) >= middle)
        yield from map(bytes, islice(later, 1))

"""Reading from drives that cannot map a file, and letting go of those that can."""

import mmap
import weakref
from contextlib import suppress

import pytest

from phototagger.core.errors import PhototaggerError
from phototagger.media import binary
from phototagger.media.decode import decode
from phototagger.media.metadata.fields import read_fields
from tests.media.clips import box, make_clip
from tests.media.samples import make_dng, save, scene


def test_a_video_that_cannot_be_mapped_is_not_read_whole(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(19, "No such device")

    def counting(slices, stretch):
        read.append(len(data := take(slices, stretch)))
        return data

    clip = make_clip(tmp_path / "a.mp4", tags={"creation_time": "2021-06-05T14:30:00Z"})
    with clip.open("ab") as file:
        file.write(box(b"free", bytes(8 << 20)))
    files, read, take = (clip, save(tmp_path / "a.jpg", scene())), [], binary._Slices.__getitem__
    before = [(decode(path), read_fields(path)) for path in files]
    monkeypatch.setattr(mmap, "mmap", refuse)
    monkeypatch.setattr(binary._Slices, "__getitem__", counting)
    assert [(decode(path), read_fields(path)) for path in files] == before
    assert 0 < sum(read) < 2 << 20


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "heic", "dng", "mp4"])
def test_no_map_outlives_a_reading(tmp_path, monkeypatch, suffix):
    """Windows lets nobody replace, move or delete a mapped file."""

    def noting(*arguments, **options):
        maps.append(weakref.ref(made := real(*arguments, **options)))
        return made

    path, maps, real = tmp_path / f"a.{suffix}", [], mmap.mmap
    makers = {"dng": lambda: make_dng(path, 1), "mp4": lambda: make_clip(path)}
    whole = makers.get(suffix, lambda: save(path, scene()))().read_bytes()
    monkeypatch.setattr(mmap, "mmap", noting)
    for content in whole, whole[: len(whole) // 3]:
        path.write_bytes(content)
        for read in decode, read_fields:
            with suppress(PhototaggerError):
                read(path)
            assert not any(each() is not None for each in maps)
    assert maps

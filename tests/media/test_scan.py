import os
import subprocess
import sys
from pathlib import Path

import pytest

from phototagger.core.errors import Cancelled
from phototagger.media.attributes import is_online_only
from phototagger.media.formats import is_raw
from phototagger.media.scan import scan
from tests import symlink
from tests.systems import HIDDEN, PLACEHOLDERS, give_attributes


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(b"12345")


def found(folder):
    return [file.path.relative_to(folder).as_posix() for file in scan(folder).files]


def test_finds_photos_in_order_and_counts_videos(tmp_path):
    make(tmp_path, "b/2.JPG", "b/1.cr3", "a.jxl", "c.psd", "d.R3D", "notes.txt", "jpg")
    result = scan(tmp_path)
    assert found(tmp_path) == ["a.jxl", "b/1.cr3", "b/2.JPG", "c.psd"]
    assert result.videos == 1
    assert result.files[0].size == 5
    assert result.files[0].mtime_ns == (tmp_path / "a.jxl").stat().st_mtime_ns
    assert [is_raw(file.path) for file in result.files] == [False, True, False, False]


def test_skips_what_systems_and_programs_leave_about(tmp_path):
    folders = ["@eaDir", ".Trash-1000", "$RECYCLE.BIN", "#recycle", "My Previews.lrdata", "lib/x"]
    make(tmp_path, "IMG.JPG", "._IMG.JPG", "lib/phototagger.sqlite")
    make(tmp_path, *(f"{folder}/a.jpg" for folder in folders))
    assert found(tmp_path) == ["IMG.JPG"]


def test_linked_folders_are_visited_once_under_their_real_name(tmp_path):
    photos = tmp_path / "photos"
    make(tmp_path, "photos/real/a.jpg", "outside/b.jpg")
    for link, target in [("real/loop", "photos"), ("alias", "photos/real"), ("z", "outside")]:
        symlink(photos / link, tmp_path / target)
    assert found(photos) == ["real/a.jpg", "z/b.jpg"]


@pytest.mark.parametrize("hidden", HIDDEN)
def test_a_hidden_folder_is_entered_only_if_named_or_known(tmp_path, monkeypatch, hidden):
    make(tmp_path, "AppData/a.jpg", "AppData/x/b.jpg", "Preview.app/icon.png", ".old/c.jpg")
    give_attributes(monkeypatch, {"AppData": hidden, tmp_path.name: hidden})
    assert found(tmp_path) == []
    assert found(tmp_path / "AppData") == ["a.jpg", "x/b.jpg"]
    known = scan(tmp_path, is_known=lambda folder: folder.name in ("AppData", ".old"))
    assert [file.path.name for file in known.files] == ["c.jpg", "a.jpg", "b.jpg"]


def test_of_hidden_files_only_the_systems_own_are_skipped(tmp_path, monkeypatch):
    make(tmp_path, "Folder.jpg", "Icons/a.jpg", "Icons/a.xmp")
    bits = {"Folder.jpg": 0x26, "Icons": 0x15, "a.jpg": 0x22, "a.xmp": 0x22}
    give_attributes(monkeypatch, {name: {"st_file_attributes": bits[name]} for name in bits})
    assert [(f.path.name, len(f.sidecars)) for f in scan(tmp_path).files] == [("a.jpg", 1)]


def test_a_junction_is_visited_after_real_folders(tmp_path, monkeypatch):
    make(tmp_path, "real/a.jpg", "z/a.jpg")
    same = {"st_ino": 7}
    give_attributes(monkeypatch, {"real": same, "z": same | {"st_reparse_tag": 0xA0000003}})
    assert found(tmp_path) == ["real/a.jpg"]


@pytest.mark.parametrize("placeholder", PLACEHOLDERS)
def test_what_is_only_in_the_cloud_is_listed_as_such(tmp_path, monkeypatch, placeholder):
    make(tmp_path, "a.jpg", "a.xmp", "b.jpg", "b.xmp", ".c.jpg.icloud", ".c.xmp.icloud")
    make(tmp_path, "d.jpg", ".d.jpg.icloud", "._.c.jpg.icloud")
    give_attributes(monkeypatch, {"a.jpg": placeholder, "b.xmp": placeholder})
    files = [each for file in scan(tmp_path).files for each in (file, *file.sidecars)]
    assert len(files) == 7
    assert [f.path.name for f in files if f.online_only] == ["a.jpg", "b.xmp", "c.jpg", "c.xmp"]
    assert all(is_online_only(file.path) == file.online_only for file in files)


def test_a_raw_and_its_jpeg_share_a_sidecar(tmp_path):
    make(tmp_path, "IMG_1.CR2", "IMG_1.JPG", "IMG_1.XMP", "IMG_1.JPG.xmp", "IMG_10.xmp")
    files = scan(tmp_path).files
    names = [[sidecar.path.name for sidecar in file.sidecars] for file in files]
    assert names == [["IMG_1.XMP"], ["IMG_1.JPG.xmp", "IMG_1.XMP"]]


@pytest.mark.parametrize(
    "owners",
    [
        {"IMG.JPG": ["IMG.jpg.xmp", "img.XMP", "IMG.JPG.json"]},
        {"Cafe\u0301.jpg": ["Café.JPG.xmp"]},
        {"IMG.CR2": ["IMG.xmp"], "img.jpg": []},
    ],
)
def test_a_sidecar_in_another_case_matches_unless_it_is_claimed(tmp_path, owners):
    make(tmp_path, "metadata.json", *owners, *(name for its in owners.values() for name in its))
    files = scan(tmp_path).files
    assert {f.path.name: [each.path.name for each in f.sidecars] for f in files} == owners


def test_what_cannot_be_looked_at_is_listed(tmp_path):
    symlink(tmp_path / "broken.jpg", tmp_path / "gone.jpg")
    symlink(tmp_path / "broken.json", tmp_path / "gone.json")
    assert [path for path, _reason in scan(tmp_path).unreadable] == [tmp_path / "broken.jpg"]
    assert [path for path, _reason in scan(tmp_path / "usb").unreadable] == [tmp_path / "usb"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems insist on Unicode names")
def test_names_need_not_be_utf8(tmp_path):
    name = os.fsdecode(b"caf\xe9.jpg")
    make(tmp_path, name, f"{name}.xmp")
    (file,) = scan(tmp_path).files
    assert (file.path.name, len(file.sidecars)) == (name, 1)


def test_can_be_cancelled(tmp_path):
    def stop(stage, done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        scan(tmp_path, stop)


def test_importing_loads_no_decoder():
    code = (
        "import sys; from phototagger.media import decode, scan, tables, writing;"
        "print({'exiv2', 'rawpy', 'pillow_heif', 'cv2'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2])
    assert output.strip() == b"set()"

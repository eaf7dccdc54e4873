"""What Windows and macOS do with names, open files and disks, as far as any system can show it."""

import os
from pathlib import Path

import pytest

from phototagger.core import atomic
from phototagger.core.disks import paths, volumes
from phototagger.core.disks.volumes import Volume
from phototagger.core.errors import PhototaggerError
from phototagger.media.writing import write_sidecar

LONG = "\\".join(["a long name for a folder"] * 12)


@pytest.mark.parametrize(
    ("path", "prefixed"),
    [
        (rf"C:\{LONG}\a.jpg", rf"\\?\C:\{LONG}\a.jpg"),
        (rf"\\nas\photos\{LONG}", rf"\\?\UNC\nas\photos\{LONG}"),
        (r"C:\And then...\a.jpg", r"\\?\C:\And then...\a.jpg"),
        (r"C:\trip ", r"\\?\C:\trip "),
        (r"C:\a\Aux.jpg.xmp", r"\\?\C:\a\Aux.jpg.xmp"),
        *((same, same) for same in (r"C:\a. b\console.jpg", rf"\\?\C:\{LONG}", LONG, r"C:\a\..\b")),
    ],
)
def test_a_path_gets_windows_long_form_only_if_it_needs_it(path, prefixed):
    assert paths.unabridged(path) == prefixed


def test_stems_that_windows_cannot_hold_are_changed_least():
    stems = ["why?", "a:b|c", "CON", "nul.v2", "com1 ", "console", "Zoë & co."]
    held = ["why_", "a_b_c", "CON_", "nul_.v2", "com1_ ", "console", "Zoë & co."]
    assert [*map(paths.windows_stem, stems)] == held


def test_a_path_is_spelled_as_its_folders_list_it(tmp_path, monkeypatch):
    (listed := tmp_path / "Photos" / "Cafe\u0301").mkdir(parents=True)
    assert str(paths.as_listed(tmp_path / "Photos/Café/new")) == str(listed / "new")
    typed = tmp_path / "photos/CAFÉ"
    if not typed.parent.exists():  # Where case counts, that is another folder.
        assert paths.as_listed(typed) == typed
    monkeypatch.setattr(os.path, "lexists", lambda _: True)
    assert str(paths.as_listed(typed)) == str(listed)


def test_the_tables_of_mounts_are_read():
    macos = (
        b"/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)\n"
        b"map auto_home on /System/Volumes/Data/home (autofs, automounted, nobrowse)\n"
        b"/dev/disk5s1 on /Volumes/Sun on Sea (2) (exfat, local, nodev)\n"
        b"//ana@nas/photos on /Volumes/photos-1 (smbfs, nodev, nosuid, mounted by ana)\n"
    )
    assert volumes.macos_mounts(macos)[2:] == [
        Volume(Path("/Volumes/Sun on Sea (2)"), "exfat", "/dev/disk5s1"),
        Volume(Path("/Volumes/photos-1"), "smbfs", "//ana@nas/photos"),
    ]
    linux = rb"/dev/sdb1 /media/My\040Photos vfat rw,nosuid 0 0"
    assert volumes.linux_mounts(linux) == [Volume(Path("/media/My Photos"), "vfat", "/dev/sdb1")]


def test_network_drives_and_synced_folders_are_told_from_others(tmp_path, monkeypatch):
    mounted = [Volume(tmp_path / "nas", "nfs4"), Volume(tmp_path / "nas/usb", "ext4")]
    monkeypatch.setattr(volumes, "volumes", lambda: mounted)
    shared = ["nas/a", "OneDrive - Archive/a", "Dropbox", "Library/Mobile Documents/x"]
    assert all(volumes.shared_place(tmp_path / name) for name in shared)
    own = ["nas/usb/a", "nasty", "From Dropbox"]
    assert not any(volumes.shared_place(tmp_path / name) for name in own)


@pytest.fixture
def held(monkeypatch):
    """Have the next renames refused, once for each item of a list, as Windows would."""
    refusals, replace = [], Path.replace

    def refusing(draft, target):
        if refusals:
            refusals.pop()()
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(atomic, "_SECONDS_HELD", 60)
    monkeypatch.setattr(Path, "replace", refusing)
    return refusals


def test_a_short_hold_is_waited_out_and_a_long_one_loses_nothing(tmp_path, held, monkeypatch):
    held += [tuple] * 3
    with atomic.replacing(target := tmp_path / "a") as draft:
        draft.write_text("first")
    held += [tuple] * 1000
    monkeypatch.setattr(atomic, "_SECONDS_HELD", 0.02)
    with pytest.raises(PermissionError), atomic.replacing(target) as draft:
        draft.write_text("second")
    assert {path: path.read_text() for path in tmp_path.iterdir()} == {target: "first"}


def test_what_the_holder_wrote_meanwhile_is_not_replaced(tmp_path, held):

    held.append(lambda: (tmp_path / "a.xmp").write_text("theirs"))
    with pytest.raises(PhototaggerError, match="Another program changed"):
        write_sidecar(tmp_path / "a.xmp", [("ours",)], [])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]

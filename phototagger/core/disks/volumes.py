"""The disks that are attached, what kind each is, and how to know one under another name."""

import ctypes
import os
import re
import string
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from phototagger.core.disks.paths import real_path, require_windows_name

_NETWORK = re.compile(r"nfs|cifs|smb|afpfs|webdav|davfs|fuse\.(sshfs|rclone|gvfsd)")
_OF_WINDOWS = re.compile(r"vfat|msdos|exfat|ntfs|fuseblk|cifs|smb")
_SYNCED = re.compile(
    r"(OneDrive|Dropbox)( - .+| \(.+\))?|Google Drive|My Drive|iCloud ?Drive|Mobile Documents"
    r"|CloudStorage|Nextcloud|ownCloud|SynologyDrive|pCloudDrive"
)


class Volume(NamedTuple):
    top: Path
    kind: str = ""
    """Its file system, except on Windows."""
    device: str = ""

    @property
    def is_remote(self) -> bool:
        return bool(_NETWORK.match(self.kind))


def volumes() -> list[Volume]:
    """Return the mounted disks, without waking any. On Windows that is every letter."""
    if sys.platform == "win32":
        return [Volume(Path(f"{letter}:/")) for letter in string.ascii_uppercase]
    with suppress(OSError):
        if sys.platform == "darwin":
            return macos_mounts(subprocess.run("/sbin/mount", capture_output=True).stdout)
        return linux_mounts(Path("/proc/self/mounts").read_bytes())
    return []


def macos_mounts(listing: bytes) -> list[Volume]:
    lines = re.findall(r"^(.+?) on (/.*) \((\w+)[^(]*\)$", os.fsdecode(listing), re.MULTILINE)
    return [Volume(Path(top), kind, device) for device, top, kind in lines]


def linux_mounts(table: bytes) -> list[Volume]:
    def unescaped(field: bytes) -> str:
        return os.fsdecode(re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), field))

    lines = (map(unescaped, line.split(b" ")[:3]) for line in table.splitlines())
    return [Volume(Path(top), kind, device) for device, top, kind in lines]


def volume_of(path: Path) -> Volume:
    """Return the disk on which a path lies, through whatever links and mapped letters."""
    real = real_path(path)
    if share := next((each for each in (real, path) if re.match(r"\\\\[^?.]", each.drive)), None):
        return Volume(Path(share.anchor), "smb", share.drive)
    # Of two that are mounted at one place, the later shows.
    around = (each for each in reversed(volumes()) if real.is_relative_to(each.top))
    return max(around, key=lambda each: len(each.top.parts), default=Volume(Path(real.anchor)))


def identity(volume: Volume) -> str | None:
    """Return what stays the same wherever a disk is mounted, and differs in a backup of it."""
    if volume.is_remote:
        return volume.device
    with suppress(OSError):
        if sys.platform == "win32":
            serial, ask = ctypes.c_uint32(), ctypes.windll.kernel32.GetVolumeInformationW
            ask(str(volume.top), None, 0, ctypes.byref(serial), None, None, None, 0)
            return f"{serial.value:08X}" if serial else None
        if sys.platform == "darwin":
            return _macos_uuid(volume.top)
        device, links = Path(volume.device).resolve(), Path("/dev/disk/by-uuid").iterdir()
        return next((link.name for link in links if link.resolve() == device), None)
    return None


def shared_place(folder: Path) -> str | None:
    """Say so, if other computers may reach a folder, or get copies of it."""
    if volume_of(folder).is_remote:
        return "on a network drive"
    is_synced = any(map(_SYNCED.fullmatch, real_path(folder).parts))
    return "in a folder that is synced" if is_synced else None


def has_windows_names(folder: Path) -> bool:
    return sys.platform == "win32" or bool(_OF_WINDOWS.match(volume_of(folder).kind))


def require_possible_name(path: Path) -> None:
    """Refuse a name that the disk would change or take for a device, such as `tags.` or `NUL`."""
    if has_windows_names(path.parent):
        require_windows_name(path.name)


def _macos_uuid(top: Path) -> str | None:
    # A `struct attrlist` that asks for ATTR_VOL_INFO | ATTR_VOL_UUID. A length leads the answer.
    request, answer = struct.pack("HH5I", 5, 0, 0, 0x80040000, 0, 0, 0), ctypes.c_buffer(20)
    ctypes.CDLL(None).getattrlist(bytes(top), request, answer, ctypes.c_size_t(len(answer)), 0)
    return uuid.hex() if any(uuid := answer.raw[4:]) else None

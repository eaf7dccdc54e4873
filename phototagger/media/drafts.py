"""Starting the file that is to replace another, with all that the system knows of that one."""

import ctypes
import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    from ctypes import wintypes
    from msvcrt import get_osfhandle

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _security = ctypes.WinDLL("advapi32")
    _DACL = 4

    def start_draft(original: Path, draft: Path) -> None:
        """Make an empty file with the attributes, streams, rights and creation time of another.

        `ReplaceFile` would keep these too, but it has a moment in which the name has no file.
        """
        if not _kernel.CopyFileW(os.fspath(original), os.fspath(draft), True):
            raise ctypes.WinError(ctypes.get_last_error())
        with original.open("rb") as old, draft.open("r+b") as new:
            new.truncate()
            source, target = (wintypes.HANDLE(get_osfhandle(each.fileno())) for each in (old, new))
            created = ctypes.byref(wintypes.FILETIME())
            if _kernel.GetFileTime(source, created, None, None):
                _kernel.SetFileTime(target, created, None, None)
        if (rights := _rights(original)) and rights != _rights(draft):
            _security.SetFileSecurityW(os.fspath(draft), _DACL, rights)

    def _rights(path: Path) -> bytes:
        """Return a file's access list, or nothing where the disk has none."""
        found, size = ctypes.c_buffer(1 << 17), ctypes.byref(wintypes.DWORD())
        is_read = _security.GetFileSecurityW(os.fspath(path), _DACL, found, len(found), size)
        return found.raw if is_read else b""

else:
    _COPYFILE_METADATA = 7

    def start_draft(original: Path, draft: Path) -> None:
        """Make an empty file with the owner, rights and extended attributes of another.

        Each is copied as far as the disk and our own rights allow.
        """
        status = original.stat()
        draft.touch(0o600, exist_ok=False)
        for owner in (-1, status.st_uid):  # Anyone may set the group, but only root the owner.
            with suppress(OSError):
                os.chown(draft, owner, status.st_gid)
        with suppress(OSError):
            if sys.platform == "darwin":  # There, `copystat` drops Finder's tags and access lists.
                ctypes.CDLL(None).copyfile(bytes(original), bytes(draft), None, _COPYFILE_METADATA)
                os.utime(draft, (status.st_birthtime,) * 2)  # This sets the creation time back.
            else:
                draft.chmod(stat.S_IMODE(status.st_mode))
                shutil.copystat(original, draft)

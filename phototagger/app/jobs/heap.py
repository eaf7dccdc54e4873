"""Giving freed arrays back. Windows and macOS do so at once, but glibc keeps the smaller ones."""

import ctypes
import platform
import sys

_IS_GLIBC = sys.platform == "linux" and platform.libc_ver()[0] == "glibc"
_GLIBC = ctypes.CDLL(None) if _IS_GLIBC else None


def trim_heap() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)

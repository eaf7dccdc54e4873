import os
from contextlib import suppress

import pytest


def unavailable(what):
    """Skip for want of something that CI must have; there, fail."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


def symlink(link, target):
    """Make a link, or skip: Windows wants a privilege for that, and Wine only pretends."""
    with suppress(OSError):
        link.symlink_to(target, target.is_dir())
    if not link.is_symlink():
        unavailable("symbolic links cannot be made here")
    return link


def move_home(monkeypatch, home):
    """Make a folder the user's home, with the folders for settings and pictures in it."""
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(home))
    on_windows = {"APPDATA": "Roaming", "LOCAL_APPDATA": ".local/share", "MYPICTURES": "Pictures"}
    for name, folder in on_windows.items():
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(home / folder))

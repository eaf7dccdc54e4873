"""Writing a file so that readers see all of it or none of it."""

import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Literal, TypeVar

Outcome = TypeVar("Outcome")

_SECONDS_TO_ABANDON = 600
_SECONDS_HELD = 3 if sys.platform == "win32" else 0


@contextmanager
def replacing(target: Path, verify: Callable[[], object] = tuple) -> Iterator[Path]:
    """Yield a path to fill, which takes the place of `target` if the block succeeds.

    `verify` is called last thing before each try, and may raise.
    """
    draft = draft_in(target.parent)
    try:
        yield draft
        patiently(lambda: (verify(), draft.replace(target)))
    except BaseException:
        with suppress(OSError):
            delete(draft)
        raise


def draft_in(folder: Path) -> Path:
    """Return a new name, which scans pass over."""
    return folder / f".phototagger-{secrets.token_hex(8)}.part"


def patiently(step: Callable[[], Outcome]) -> Outcome:
    """Repeat a step for a while, if Windows refuses it because someone has the file open.

    That may be a virus scanner, an indexer, a sync client, or one of our own readers.
    """
    deadline, pause = time.monotonic() + _SECONDS_HELD, 0.002
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return step()
        time.sleep(pause := min(2 * pause, 0.25))
    return step()


def open_patiently(path: Path, mode: Literal["rb", "r+b", "xb"]) -> BinaryIO:
    return patiently(lambda: path.open(mode))


def delete(path: Path) -> None:
    patiently(lambda: path.unlink(missing_ok=True))


def sync(file: BinaryIO) -> None:
    """Return once what was written would outlast a power cut."""
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":  # There, `fsync` stops at the drive's own cache.
        import fcntl

        with suppress(OSError):  # Network drives lack this.
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def sweep_drafts(folder: Path) -> None:
    """Delete the drafts that a killed process left in a folder."""
    for draft in folder.glob(".phototagger-*.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_ctime > _SECONDS_TO_ABANDON:
                draft.unlink()

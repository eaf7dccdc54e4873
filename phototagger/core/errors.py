"""Failures that a user can understand and act on."""

import errno
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

Choice = TypeVar("Choice")


class PhototaggerError(Exception):
    """A failure whose message is one plain sentence, fit to show as it is."""


class InvalidInput(PhototaggerError, ValueError):
    """Also a `ValueError`, which is what users of scikit-learn's estimators catch."""


class UnreadableFile(PhototaggerError):
    """The content of one file is damaged or unsupported. The message omits the file's name."""


class DamagedLibrary(PhototaggerError):
    """A library's database is damaged. It is left as it is, for `Library.restore` to set aside."""


class DamagedValue(PhototaggerError):
    """A value in an otherwise sound database is damaged. `Library.check` mends it."""


class DiskFull(PhototaggerError):
    """A disk has no room. What was stored before is whole."""

    def __str__(self) -> str:
        return (
            f"The disk is full at {self.args[0]}. Nothing saved is lost: make room and try again."
        )


class NotDescribed(PhototaggerError):
    """The import has not reached this photo yet."""


class DeviceError(PhototaggerError):
    """A device is unknown, cannot be used, or failed during a run."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


def is_out_of_space(error: BaseException | None) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def reason(error: BaseException) -> str:
    """Return the cause of an error in plain words, without an errno or a path."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(error) or type(error).__name__


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Put the name of a file before the reason why it could not be read or written."""
    try:
        with naming_full_disk(path.absolute().parent):
            yield
    except (UnreadableFile, OSError) as error:
        raise PhototaggerError(f"{path}: {reason(error)}") from error


@contextmanager
def naming_full_disk(folder: Path) -> Iterator[None]:
    """Say which disk is full. The error of a failed write names no file."""
    try:
        yield
    except OSError as error:
        if is_out_of_space(error):
            raise DiskFull(folder) from error
        raise


def choose(what: str, name: str, choices: Mapping[str, Choice]) -> Choice:
    """Return the choice of this name, or refuse and list the names."""
    if name not in choices:
        raise PhototaggerError(f"The {what} must be {' or '.join(choices)}, not {name!r}.")
    return choices[name]

"""Failures that a user can understand and act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class PhototaggerError(Exception):
    """A failure whose message is one plain sentence, fit to show as it is."""


class UnreadableFile(PhototaggerError):
    """The content of one file is damaged or unsupported. The message omits the file's name."""


class DamagedLibrary(PhototaggerError):
    """A library's database is damaged. It is left as it is, for `Library.restore` to set aside."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


def explain_os_error(error: OSError) -> str:
    return f"{error.filename}: {reason(error)}." if error.filename else f"{reason(error)}."


def reason(error: BaseException) -> str:
    """Return the cause of an error in plain words, without an errno or a path."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return str(error) or type(error).__name__


class DeviceError(PhototaggerError):
    """A device is unknown, cannot be used, or failed during a run."""


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Put the name of a file before the reason why it could not be read or written."""
    try:
        yield
    except (UnreadableFile, OSError) as error:
        raise PhototaggerError(f"{path}: {reason(error)}") from error

"""The log: a file that is always kept, and with `--verbose` standard error too."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path

from phototagger.core.errors import PhototaggerError, is_out_of_space, reason
from phototagger.core.locations import cache_folder

_MOST_BYTES = 5_000_000
_FORM = "%(asctime)s %(levelname)s %(name)s: %(message)s"
_package = logging.getLogger("phototagger")
_package.addHandler(logging.NullHandler())


def log_file() -> Path:
    return cache_folder() / "phototagger.log"


@contextmanager
def logging_to(handler: logging.Handler, level: int, form: str = _FORM) -> Iterator[None]:
    handler.setFormatter(logging.Formatter(form))
    handler.setLevel(level)
    _package.setLevel(logging.DEBUG)
    _package.addHandler(handler)
    with closing(handler):
        try:
            yield
        finally:
            _package.removeHandler(handler)


class _LogFile(logging.FileHandler):
    """Gives up with one line when its disk fills, where its base prints a traceback a record."""

    def handleError(self, record: logging.LogRecord) -> None:
        if not isinstance(error := sys.exception(), OSError):
            return super().handleError(record)
        self.setLevel(logging.CRITICAL + 1)
        return _package.warning("The log, %s, is not kept. %s", self.baseFilename, _cause(error))

    def close(self) -> None:
        with suppress(OSError):
            super().close()


def showing_warnings() -> AbstractContextManager[None]:
    """Print to standard error what the user should know of work that went through."""
    handler = logging.StreamHandler()
    handler.addFilter(lambda record: record.levelno == logging.WARNING)
    return logging_to(handler, logging.WARNING, "%(message)s")


def logging_to_file() -> AbstractContextManager[None]:
    with suppress(OSError):  # A full or read-only disk must not stop the work.
        (path := log_file()).parent.mkdir(parents=True, exist_ok=True)
        # Another process may have it open, so it is only appended to, and emptied where it is.
        if path.exists() and path.stat().st_size >= _MOST_BYTES:
            os.truncate(path, 0)
        return logging_to(_LogFile(path, "a", "utf-8", errors="replace"), logging.INFO)
    return nullcontext()


def explain(error: BaseException) -> str:
    """Put any error into plain words. An unexpected one also goes to the log."""
    if isinstance(error, PhototaggerError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {_cause(error)}" if error.filename else _cause(error)
    _package.error("Unexpected error", exc_info=error)
    details = f"`phototagger check` looks for damage, and the details are in {log_file()}."
    return f"Something went wrong ({reason(error)}). Your tags are safe. {details}"


def _cause(error: OSError) -> str:
    return f"{reason(error)}{': the disk is full' * is_out_of_space(error)}."

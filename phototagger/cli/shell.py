"""Arguments and standard streams, which Windows hands over unlike other systems."""

import errno
import glob
import io
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

ON_WINDOWS = sys.platform == "win32"


def given_arguments() -> list[str]:
    """Return the command line, with `~` expanded where Windows leaves that to each program.

    Given none, click would also expand `*`, `[` and `%`, and in tags and captions too.
    """
    homes = ("~/", "~\\") if ON_WINDOWS else ()
    return [os.path.expanduser(a) if a.startswith(homes) else a for a in sys.argv[1:]]  # noqa: PTH111


class PathsArgument(click.Argument):
    """Any number of files or folders. On Windows, `*` and `?` are expanded here."""

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        if ON_WINDOWS and isinstance(value, tuple):
            value = tuple(path for given in value for path in _matches(given))
        return super().type_cast_value(ctx, value)


def _matches(given: str) -> list[str]:
    """No name on Windows holds `*`, `?` or a quote, but many hold `[`."""
    given = given.rstrip('"')  # In "D:\My photos\", the backslash escapes the quote.
    drive, rest = os.path.splitdrive(given)
    if "*" not in rest and "?" not in rest:
        return [given]
    return sorted(glob.glob(drive + rest.replace("[", "[[]"), recursive=True)) or [given]  # noqa: PTH207


def to_type(*words: str) -> str:
    """Return words as the user would have to type them."""
    return subprocess.list2cmdline(words) if ON_WINDOWS else shlex.join(words)


def prepare_streams() -> None:
    """See that all three exist, and that any text can be printed."""
    # Windows would write files and pipes in a code page, which lacks most scripts.
    encoding = "utf-8" if ON_WINDOWS and not os.environ.get("PYTHONIOENCODING") else None
    for name in "stdin", "stdout", "stderr":
        if (stream := getattr(sys, name)) is None:  # As it is without a console.
            setattr(sys, name, io.StringIO())
        elif name != "stdin" and isinstance(stream, io.TextIOWrapper):
            # File names need not be valid text.
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


@contextmanager
def printing() -> Iterator[None]:
    """Raise `BrokenPipeError` if the reader has gone. Windows calls that an invalid argument."""
    try:
        yield
    except OSError as error:
        if ON_WINDOWS and error.errno == errno.EINVAL:
            raise BrokenPipeError from error
        raise


def show_failure(message: str) -> None:
    print(f"phototagger: {message}", file=sys.stderr)
    if sys.platform == "win32" and sys.__stderr__ is None:
        import ctypes  # Not Qt, since that may be what failed.

        error_icon = 0x10
        ctypes.windll.user32.MessageBoxW(None, message, "phototagger", error_icon)

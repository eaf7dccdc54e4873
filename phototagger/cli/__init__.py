"""The command line: arguments in, text out. Each command imports only what it needs."""

import os
import sys

import click

# Each of these adds its commands to `root`.
from phototagger.cli import (  # noqa: F401
    bench,
    catalogues,
    editing,
    faces,
    files,
    finding,
    suggesting,
    upkeep,
    window,
)
from phototagger.cli.root import root
from phototagger.cli.shell import given_arguments, prepare_streams, printing, show_failure
from phototagger.core.errors import PhototaggerError
from phototagger.core.log import explain, logging_to_file


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its status. A user's mistake gives one line, never a traceback."""
    prepare_streams()
    arguments = given_arguments() if arguments is None else arguments
    try:
        status: int | None = root.main(arguments, "phototagger", standalone_mode=False)
        with printing():
            sys.stdout.flush()
    except click.ClickException as error:
        return _fail(" ".join(error.format_message().split()), 2)
    except click.Abort:
        return _fail("Stopped.", 130)
    except PhototaggerError as error:
        return _fail(str(error), 1)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        _drop_output()
        return 1
    except Exception as error:
        try:
            sys.stdout.flush()
        except OSError:  # It is the output's disk that is full.
            _drop_output()
        with logging_to_file():
            return _fail(explain(error), 1)
    return status or 0


def _drop_output() -> None:
    """Or Python would try to write it once more as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int) -> int:
    show_failure(message)
    return status

"""What all commands share: their options, the library, and opening the window by default."""

import logging
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import click

import phototagger
from phototagger.cli.shell import PathsArgument
from phototagger.core.errors import PhototaggerError
from phototagger.core.log import logging_to, logging_to_file, showing_warnings

COUNT = click.IntRange(min=1)
FILE = click.Path(dir_okay=False, path_type=Path)
paths_argument = partial(click.argument, cls=PathsArgument, nargs=-1)
encoding_option = click.option("--encoding", metavar="NAME", help="Of the text. Default: detected.")
_LARGE_MATRICES = {"train", "evaluate", "bench"}


class Listed(click.Choice[str]):
    """Choices that the library lists. They load when needed, so that `--help` stays quick."""

    def __init__(self, names: Callable[[], Iterable[str]]) -> None:
        self._names, self.case_sensitive = names, True

    @property
    def choices(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(self._names())


class _Command(click.Command):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        _verbose_option(_json_option(self))


class Commands(click.Group):
    command_class = _Command


class _MainCommand(Commands):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        is_path = any(mark in args[0] for mark in ("/", os.sep)) or Path(args[0]).exists()
        if is_path and args[0] not in self.commands:
            args = ["window", *args]
        return super().resolve_command(ctx, args)


def _log_verbosely(context: click.Context, _: object, verbose: bool) -> None:
    if verbose and not context.meta.get("verbose"):
        context.meta["verbose"] = True
        context.with_resource(logging_to(logging.StreamHandler(), logging.DEBUG))


_flag = partial(click.option, is_flag=True, expose_value=False)
_verbose_option = _flag("--verbose", callback=_log_verbosely, help="Log to standard error too.")
_json_option = _flag(
    "--json",
    callback=lambda context, _, wanted: context.meta.update(json=wanted),
    help="Print a JSON object a line.",
)


@click.group(
    cls=_MainCommand,
    invoke_without_command=True,
    subcommand_metavar="[FOLDER... | COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "--library",
    type=click.Path(readable=False, path_type=Path),
    metavar="DIR",
    help="The library's folder. Default: $PHOTOTAGGER_LIBRARY, else your user-data folder.",
)
@_verbose_option
@click.version_option(package_name="phototagger")
@click.pass_context
def root(context: click.Context, library: Path | None) -> None:
    """Learn your own tags from your own photos.

    With no command, or with folders to import, the window opens.
    """
    context.obj = library
    context.with_resource(showing_warnings())
    context.with_resource(logging_to_file())
    if context.invoked_subcommand not in _LARGE_MATRICES:
        # As `core.arrays.small_matrices`, but for every thread of the process.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if context.invoked_subcommand is None:
        context.invoke(root.commands["window"])


def open_library(*, create: bool = False) -> "phototagger.Library":
    """Open the chosen library until the command ends. A mistyped name must not make a new one."""
    context = click.get_current_context()
    if context.obj and not create and not context.obj.expanduser().exists():
        raise PhototaggerError(f"There is no library at {context.obj}; `import` makes one.")
    return context.with_resource(phototagger.Library.open(context.obj))

"""Results go to standard output; progress and warnings go to standard error."""

import json
import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, is_dataclass
from functools import cache
from typing import Any, TypeVar

import click

from phototagger.cli.shell import printing

Result = TypeVar("Result")


def say(record: object, text: str) -> None:
    """Print a result: with `--json` its record, and else its text. Either may be empty."""
    as_json = click.get_current_context().meta.get("json")
    if record if as_json else text:
        with printing():
            print(json.dumps(record, default=_plain) if as_json else text)


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Lay out columns, the first aligned left and the others right."""
    lines = [header, *rows]
    first, *rest = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join("  ".join([a.ljust(first), *map(str.rjust, b, rest)]) for a, *b in lines)


def watch(work: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """Call a function that takes `progress`. At a terminal, that draws a bar with the time left."""
    if not sys.stderr.isatty():
        log_once = cache(logging.getLogger(__name__).debug)
        return work(*arguments, **options, progress=lambda stage, *_: log_once(stage))
    from rich import console, progress

    screen = console.Console(stderr=True)
    with progress.Progress(console=screen, transient=True, redirect_stdout=False) as bar:

        def report(stage: str, done: int, total: int) -> None:
            if not bar.tasks or bar.tasks[0].description != stage:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(stage, total=None)
            bar.update(bar.task_ids[0], completed=done, total=total or None)

        return work(*arguments, **options, progress=report)


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)

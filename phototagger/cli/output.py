"""Results go to standard output; progress and warnings go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass
from typing import TYPE_CHECKING, Any

import click

from phototagger.core.progress import Progress, quiet

if TYPE_CHECKING:
    from phototagger.core.records import Neighbours, Suggestions, Timing

json_option = click.option("--json", "as_json", is_flag=True, help="Print a JSON object a line.")
COUNT = click.IntRange(min=1)


def emit(record: Any) -> None:
    """Print a record as one line of JSON."""
    print(json.dumps(record, default=_plain))


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print columns, the first aligned left and the others right."""
    lines = [header, *([str(cell) for cell in row] for row in rows)]
    first, *rest = (max(map(len, column)) for column in zip(*lines, strict=True))
    for name, *cells in lines:
        print(name.ljust(first), *map(str.rjust, cells, rest), sep="  ")


def print_suggestions(result: "Suggestions") -> None:
    print(result.path)
    for each in result.suggestions:
        basis = "starter vocabulary" if each.starter else "by its name"
        if each.because:
            basis = "like " + ", ".join(path.name for path in each.because[:3])
        print(f"  {percent(each.confidence, each.calibrated)}  {each.tag}  ({basis})")
    if not result.suggestions:
        print("  no suggestions")


def print_neighbours(result: "Neighbours") -> None:
    for each in result.neighbours:
        moved = f"{each.moved:+4}  " if result.timing else ""
        print(f"{each.distance:.3f}  {moved}{each.path}")


def describe_timing(timing: "Timing") -> str:
    return (
        f"RL-Sim* on {timing.device} took {timing.total_ms:.2f} ms: initialise"
        f" {timing.initialise_ms:.2f}, update {timing.update_ms:.2f}, sort {timing.sort_ms:.2f},"
        f" transfers {timing.transfer_ms:.2f}. {timing.fallback or ''}"
    ).strip()


def percent(confidence: float, calibrated: bool) -> str:
    """Write a confidence, with a `~` if it was not fitted."""
    return f"{'' if calibrated else '~'}{confidence:.0%}".rjust(5)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Yield a callback that draws a bar with the time left, if a person is watching."""
    if not sys.stderr.isatty():
        yield quiet
        return
    from rich import console, progress

    with progress.Progress(
        console=console.Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:

        def report(stage: str, done: int, total: int) -> None:
            if not bar.tasks or bar.tasks[0].description != stage:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(stage, total=None)
            bar.update(bar.task_ids[0], completed=done, total=total or None)

        yield report


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)

"""An evaluation as one self-contained HTML page."""

import base64
import io
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from matplotlib.figure import Figure

from phototagger.evaluation.results import Evaluation, Example

_STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; color: #222; max-width: 1200px; margin: 2em auto }
h2 { font-size: 1.05em; margin-top: 2em } img { max-width: 100% } .plots img { width: 49% }
table { border-collapse: collapse } td, th { padding: 4px 10px; border-bottom: 1px solid #ddd }
td, th { text-align: right; vertical-align: top } :is(td, th):first-child { text-align: left }
.examples :is(td, th) { text-align: left; font-size: 13px; color: #777 } b { color: #0a6b3d }
.examples img { width: 150px; max-width: none }
"""

_Curve = tuple[str, Sequence[float], Sequence[float]]


def write_report(evaluation: Evaluation, path: Path) -> None:
    parts = ["<h1>phototagger evaluation</h1>"]
    for title, header, rows in evaluation.tables():
        parts += [f"<h2>{escape(title)}</h2>", _table(header, (map(escape, row) for row in rows))]
    header = ["Photo", "True tags", *(each.method for each in evaluation.methods)]
    parts += [
        f'<h2>Plots</h2><div class="plots">{"".join(_plots(evaluation))}</div>',
        "<h2>Examples, with the right tags in green</h2>",
        f'<div class="examples">{_table(header, map(_example, evaluation.examples))}</div>',
    ]
    head = f'<meta charset="utf-8"><title>phototagger evaluation</title><style>{_STYLE}</style>'
    page = f'<!doctype html><html lang="en"><head>{head}</head><body>{"".join(parts)}</body></html>'
    path.write_text(page, "utf-8", "replace")


def _plots(evaluation: Evaluation) -> Iterator[str]:
    methods, lengths = evaluation.methods, range(1, 11)
    yield _plot("Tags a photo", "Precision", [(m.method, lengths, m.precision) for m in methods])
    yield _plot("Tags a photo", "Recall", [(m.method, lengths, m.recall) for m in methods])
    yield _plot("Recall", "Precision", [(m.method, m.recall, m.precision) for m in methods])
    sweeps = [(m.method, [*m.by_voters], [*m.by_voters.values()]) for m in methods]
    yield _plot("Voters, k", "Precision of the first tag", sweeps)
    if evaluation.calibration:
        bands = evaluation.calibration.bands
        measured = "measured", [band.confidence for band in bands], [band.right for band in bands]
        yield _plot("Confidence", "Share right", [measured, ("ideal", [0, 1], [0, 1])])


def _plot(across: str, up: str, lines: Iterable[_Curve]) -> str:
    figure = Figure((6, 3.8), layout="constrained")
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    for label, xs, ys in lines:
        axes.plot(xs, ys, ".-", label=label)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside right upper", frameon=False, fontsize=9)
    figure.savefig(drawing := io.BytesIO(), format="svg")
    return _image(drawing.getvalue(), "svg+xml", f"{up} against {across.lower()}")


def _example(example: Example) -> Iterator[str]:
    jpeg = example.thumbnail.read_bytes() if example.thumbnail.exists() else b""
    yield _image(jpeg, "jpeg", example.path.name)
    yield "<br>".join(map(escape, example.truth))
    for tags in example.suggested.values():
        yield "<br>".join(f"<b>{escape(t)}</b>" if t in example.truth else escape(t) for t in tags)


def _image(data: bytes, kind: str, text: str) -> str:
    source = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return f'<img alt="{escape(text)}" src="{source}">'


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Lay out cells that are HTML already."""
    head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"

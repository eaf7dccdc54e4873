"""The re-ranking benchmark on a sample of the library, as bars."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGridLayout, QWidget

from phototagger.core.progress import Progress
from phototagger.gui.asking import Dialog
from phototagger.gui.session import Session
from phototagger.gui.widgets import Line, meter, paragraph

if TYPE_CHECKING:
    from phototagger.bench.reranking import DesignTimes


def run_benchmark(parent: QWidget, session: Session) -> None:
    def work(progress: Progress) -> list["DesignTimes"]:
        from phototagger.bench import reranking

        return reranking.measure(reranking.from_library(session.index), 15, 3, 700, 10, progress)

    session.files.submit(work, lambda rows: _show(parent, rows), key="bench", title="Benchmark")


def _show(parent: QWidget, rows: list["DesignTimes"]) -> None:
    table = QGridLayout()
    table.setSpacing(12)
    slowest = max(row.milliseconds["total_ms"][0] for row in rows)
    for line, row in enumerate(rows):
        (mean, margin), bar = row.milliseconds["total_ms"], meter()
        bar.setValue(max(round(1000 * mean / slowest), 10))
        bar.setMinimumWidth(240)
        quality = f"{row.measure} {row.before:.1f} → {row.after:.1f}" if row.measure else ""
        device = "serial" if row.device == "serial" else f"OpenCL: {row.device[:24]}"
        cells = (
            Line(row.design.capitalize().replace("n×n", "N×N"), "strong"),
            Line(device, "muted"),
            bar,
            Line(f"{mean:,.1f} ± {margin:.1f} ms"),
            Line(quality, "muted"),
        )
        for column, cell in enumerate(cells):
            table.addWidget(cell, line, column)
    note = (
        "Up to 1,400 of your photos, with K = 15, T = 3 and L = 700, over 10 runs."
        " phototagger uses inverted lists."
    )
    Dialog(parent, "RL-Sim* benchmark", paragraph(note), table).show()

"""The re-ranking benchmark on a sample of the library, as bars."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from phototagger.core.progress import Progress
from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.dialogs.plain_words import RECIPROCAL, RLSIM
from phototagger.gui.qt_app import QtApp
from phototagger.gui.widgets.parts import Line, Meter, grid_of, paragraph

if TYPE_CHECKING:
    from phototagger.bench.reranking import DesignTimes


def run_benchmark(parent: QWidget, app: QtApp) -> None:
    def work(progress: Progress) -> list["DesignTimes"]:
        from phototagger.bench import reranking

        return reranking.measure(reranking.from_library(app.library), 15, 3, 700, 10, progress)

    app.files.submit(work, lambda rows: _show(parent, rows), key="bench", title="Benchmark")


def _show(parent: QWidget, rows: list["DesignTimes"]) -> None:
    slowest = max(row.milliseconds["total_ms"][0] for row in rows)

    def cells(row: "DesignTimes") -> list[QWidget]:
        (mean, margin), bar = row.milliseconds["total_ms"], Meter("Time", 240)
        bar.show_share(max(mean / slowest, 0.01))
        quality = f"{row.measure} {row.before:.1f} → {row.after:.1f}" if row.measure else ""
        device = (
            row.device if row.device == "serial" or row.shares else f"OpenCL: {row.device[:24]}"
        )
        design = Line(row.design[0].upper() + row.design[1:], "strong"), Line(device, "muted")
        return [*design, bar, Line(f"{mean:,.1f} ± {margin:.1f} ms"), Line(quality, "muted")]

    note = paragraph(
        f"{RLSIM} {RECIPROCAL} A shorter bar is quicker.\n"
        "Up to 1,400 of your photos, with L = 700, over 10 runs. RL-Sim* has K = 15 and T = 3,"
        " and phototagger runs it on inverted lists."
    )
    note.setMinimumWidth(760)  # Or the columns are cut short.
    shared = ((row.design, "; ".join(map(str, row.shares))) for row in rows if row.shares)
    shares = paragraph(
        "\n".join(f"Shares of {design}: {each}." for design, each in shared), "small"
    )
    Dialog(parent, "Re-ranking benchmark", note, grid_of(map(cells, rows), (12, 12)), shares).show()

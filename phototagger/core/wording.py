"""Sentences that the window and the commands both say."""

from phototagger.core.records import Checkup, ImportReport, Training


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def summarise_import(report: ImportReport) -> str:
    parts = {
        f"{counted(report.added, 'photo')} added": report.added,
        f"{report.updated:,} updated": report.updated,
        f"{report.missing:,} missing": report.missing,
        f"{counted(len(report.failed), 'file')} not read": report.failed,
        f"{counted(report.videos, 'video')} skipped": report.videos,
        f"{counted(len(report.unmatched), 'table row')} not applied": report.unmatched,
    }
    happened = ", ".join(text for text, any_ in parts.items() if any_)
    return f"{happened or 'No photo was added or changed'}."


def summarise_training(report: Training) -> str:
    """Say what training changed, even when that is nothing."""
    start = f"Trained on {counted(report.tagged, 'photo')}."
    if report.before is None or report.after is None:
        return f"{start} It takes about 50 to measure a gain."
    right = f"The first tag is right for {report.after:.0%} of {report.held_out:,} held-out photos"
    if report.blend:
        return f"{start} {right}, against {report.before:.0%} untrained."
    return f"{start} {right}. No learned metric surely beat the plain one, so that stays."


def summarise_checkup(found: Checkup) -> str:
    counts = {"thumbnail": found.thumbnails, "vector": found.vectors, "model": int(found.model)}
    damaged = ", ".join(counted(count, what) for what, count in counts.items() if count)
    rebuilt = f"Rebuilt where possible: {damaged}." if damaged else "Nothing needed rebuilding."
    return f"The database of {counted(found.photos, 'photo')} is sound. {rebuilt}"

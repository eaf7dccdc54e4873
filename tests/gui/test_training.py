"""What Train and Re-rank show."""

import pytest
from PySide6.QtWidgets import QDialog, QLabel, QProgressBar


def open_timing(user):
    user.press("R")
    user.click(user.window.strip.timing)
    return user.window.strip.timing.details


def test_the_timing_adds_up_and_leaves_the_strip_its_room(user):
    room = user.window.strip.list.size()
    details = open_timing(user)
    user.settle()
    assert user.window.strip.list.size() == room
    *parts, whole = map(details.parts.topLevelItem, range(details.parts.topLevelItemCount()))
    for column in [1, 2] if user.app.nearest.timing.opencl else [2]:
        total = sum(float(part.text(column)) for part in parts)
        assert total == pytest.approx(float(whole.text(column)), abs=0.04)
        assert total > 0


def test_the_timing_offers_the_benchmark(user):
    user.click(open_timing(user).bench)
    (dialog,) = user.window.findChildren(QDialog)
    assert len(dialog.findChildren(QProgressBar)) >= 3
    assert any(label.text().startswith("MAP ") for label in dialog.findChildren(QLabel))


def test_training_shows_what_it_changed(user):
    window, library = user.window, user.library
    user.press("V")
    assert window.compare.rows.notes[1].text().startswith("Nothing has been trained")
    user.press("Ctrl+T")
    plain, trained, reranked = window.compare.rows.rows
    for row, options in (
        (plain, {"metric": "euclidean"}),
        (trained, {}),
        (reranked, {"rerank": True}),
    ):
        found = library.neighbours(user.photo.id, top=30, **options).neighbours
        assert row.ids.tolist() == [each.id for each in found]
    assert trained.marks
    assert not plain.marks
    shared = library.neighbours(user.photo.id).neighbours[0].shared
    assert shared[-1].rpartition("|")[2] in trained.captions[trained.ids[0]]
    second = trained.ids[1]
    user.click_row(trained, 1)
    assert user.photo.id == second
    user.press("Esc")
    assert user.grid.isVisible()

    window.strip.sense.activated.emit(window.strip.sense.findText("By looks alone"))
    user.settle()
    by_looks = library.neighbours(second, top=30, metric="euclidean").neighbours
    assert window.strip.list.ids.tolist() == [each.id for each in by_looks]

    report = library.last_training()
    assert window.status.notice.text() == report.summary()
    user.click(window.status.examples)
    before, after = (row.ids.tolist() for row in window.model.rows.rows)
    assert (before, after) == (report.examples[0].before, report.examples[0].after)
    assert window.model.rows.isVisible()
    rows = window.model.known.topLevelItemCount() + window.model.needy.topLevelItemCount()
    assert rows == len(report.tags)

    window.model.tabs.setCurrentIndex(0)
    user.click_row(window.model.groups, 1)
    group = user.grid.ids.tolist()
    assert group == library.chunklet_photos(report.chunklets[1])
    user.press("Ctrl+A", "T")
    user.type("mine")
    user.press("Return", "Esc", "Esc")
    assert sorted(library.photo_ids("mine")) == sorted(group)
    assert window.model.groups.isVisible()

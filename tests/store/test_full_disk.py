"""A limit on the size of files gives SQLite the errors of a full disk, and needs no mounting."""

import errno
import logging
import shutil
import signal
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from phototagger import Library, PhototaggerError
from phototagger.core import log
from phototagger.store.folder import DATABASE_NAME

resource = pytest.importorskip("resource")


@contextmanager
def full_disk():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_the_tags_can_be_taken_elsewhere_and_work_goes_on_once_there_is_room(
    tagged, fresh, tmp_path
):
    before = tagged.photos()
    tagged.close()
    with full_disk():
        library = Library.open(tagged.folder)
        assert library.photos() == before
        with pytest.raises(PhototaggerError, match="disk is full at"):
            library.accept("new", fresh[0])
        with pytest.raises(PhototaggerError, match="disk is full at"):
            library.backup()
    with library:
        assert library.export(tmp_path / "tags.csv") == 90
        assert library.backup(tmp_path / "copy.sqlite").exists()
        assert library.accept("new", fresh[0]) == 1


def test_restore_does_not_blame_the_backups(tmp_path):
    with Library.open(tmp_path) as library:
        library.configure(embed=True)
    with full_disk(), pytest.raises(PhototaggerError, match=r"^The disk is full"):
        Library.restore(tmp_path)
    with Library.open(tmp_path) as library:
        assert library.settings.embed


def test_a_backup_that_fails_is_told_and_undoes_nothing(tmp_path, caplog):
    with Library.open(tmp_path) as library:
        library.configure(embed=True)
        with full_disk():
            library.back_up_changes()
        assert library.settings.embed
    assert "saved, but not backed up. The disk is full" in caplog.text
    assert not [*tmp_path.glob("backups/*")]


def test_an_older_library_waits_for_room_to_be_upgraded(tmp_path, monkeypatch):
    with closing(sqlite3.connect(tmp_path / DATABASE_NAME)) as db:
        db.executescript((Path(__file__).parents[1] / "releases/0001.sql").read_text("utf-8"))
    mkdir = Path.mkdir

    def refuse(folder, **options):
        if folder == tmp_path / "backups":
            raise OSError(errno.ENOSPC, "No space left on device")
        mkdir(folder, **options)

    monkeypatch.setattr(Path, "mkdir", refuse)
    with Library.open(tmp_path) as library:
        library.export(tmp_path / "tags.csv")
        with pytest.raises(PhototaggerError, match="disk is full at"):
            library.configure(threshold=0.9)
        monkeypatch.undo()
        library.configure(threshold=0.9)
    with Library.open(tmp_path) as library:
        assert library.settings.threshold == 0.9


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux")
def test_a_log_without_room_says_so_once(monkeypatch, capsys):
    monkeypatch.setattr(log, "log_file", lambda: Path("/dev/full"))
    with log.showing_warnings(), log.logging_to_file():
        for _ in range(3):
            logging.getLogger("phototagger.any").info("Something")
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith("is not kept. No space left on device: the disk is full.")

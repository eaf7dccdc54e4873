"""The order of backups, thinning them out, and choosing one to restore."""

import os
import sqlite3
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from phototagger import Library, PhototaggerError
from phototagger.cli import main
from phototagger.store import backups
from phototagger.store.folder import DATABASE_NAME

HOUR, DAY = 3600, 86_400


@pytest.fixture
def database(tmp_path):
    Library.open(tmp_path).close()
    return tmp_path / DATABASE_NAME


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1_800_000_000, time=lambda: clock.now)
    monkeypatch.setattr(backups, "time", clock)
    return clock


@pytest.fixture
def empty_copies(monkeypatch):
    monkeypatch.setattr(backups, "copy_database", lambda _, target: target.touch())


def edit(database, threshold):
    with Library.open(database.parent) as library:
        library.configure(threshold=threshold)
    return backups.list_backups(database)[0]


def restored_threshold(database):
    Library.restore(database.parent)
    with Library.open(database.parent) as library:
        return library.settings.threshold


def test_the_newest_is_restored_although_the_clock_went_back(database, clock):
    for tenths in range(1, 6):
        newest = edit(database, tenths / 10)
        clock.now -= 400 * DAY
    assert newest.name == "2022-08-29-080000Z-00005-automatic.sqlite"
    assert restored_threshold(database) == 0.5


def test_backups_named_in_local_time_go_by_their_latest_edit(database):
    for threshold, name in (0.1, "2999-01-02-090000-000000"), (0.2, "2999-01-01-160000-000000"):
        backup = edit(database, threshold)
        backup = backup.rename(backup.with_name(f"{name}-automatic.sqlite"))
        os.utime(backup, (time.time() - threshold * DAY,) * 2)  # As after a copy of the library.
    assert restored_threshold(database) == 0.2
    edit(database, 0.3)
    assert restored_threshold(database) == 0.3


def test_backups_thin_out_with_age(database, clock, empty_copies):
    manual = backups.back_up(database, "manual")
    for _ in range(4 * 40):
        clock.now += 6 * HOUR
        backups.back_up_if_due(database)
    *automatic, oldest = backups.list_backups(database)
    ages = [clock.now - backups.made_at(path) for path in automatic]
    assert oldest == manual
    assert ages[:3] == [0, 6 * HOUR, 12 * HOUR]
    assert 8 <= len(ages) <= 13
    assert ages[-1] > 5 * DAY


def test_backups_from_a_wrong_year_crowd_out_none(database, clock, empty_copies, monkeypatch):
    monkeypatch.setattr(backups, "_SMALL_BYTES", 0)
    for step in [DAY] * 10 + [-3000 * DAY] + [DAY] * 6:
        clock.now += step
        backups.back_up_if_due(database)
    ages = [clock.now - backups.made_at(path) for path in backups.list_backups(database)]
    assert ages[:7] == [days * DAY for days in range(7)]


def test_restore_says_which_it_passed_over_and_why(database, capsys):
    sound, cut, foreign = (edit(database, each) for each in (0.1, 0.2, 0.3))
    (empty := backups.back_up(database, "manual")).write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[:20_000])
    with closing(sqlite3.connect(foreign)) as db:
        db.execute("DROP TABLE alembic_version")
    done = Library.restore(database.parent)
    assert done.backup == sound
    assert [(each.path, each.reason.split()[2]) for each in done.passed_over] == [
        (empty, "empty."),
        (foreign, "not"),
        (cut, "damaged"),
    ]
    assert main(["--library", str(database.parent), "restore"]) == 0
    assert f"Passed over the newer backup {empty}. It is empty." in capsys.readouterr().err
    sound.unlink()
    before = database.read_bytes()
    with pytest.raises(PhototaggerError, match=r"It is empty.*It is damaged"):
        Library.restore(database.parent)
    assert database.read_bytes() == before

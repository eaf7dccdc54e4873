"""Two processes on one library, and two computers."""

import platform
import sqlite3
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from filelock import FileLock, Timeout

from phototagger import Library, PhototaggerError
from phototagger.store import connections, locks


def test_no_other_writer_gets_in_before_the_commit_and_its_checkpoint_end(tmp_path):
    def at_commit(statement):
        if statement == "COMMIT":
            try:
                FileLock(tmp_path / "writing.lock").acquire(timeout=0)
            except Timeout:
                kept_out.append(statement)

    kept_out = []
    with Library.open(tmp_path) as library:
        with library._store.database.writing() as db:
            assert db.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
            db.connection.set_trace_callback(at_commit)
        assert kept_out
        with FileLock(tmp_path / "writing.lock", timeout=0):
            assert not library.settings.embed  # Readers do not wait.


def test_a_writer_that_never_lets_go_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "BUSY_SECONDS", 0.01)
    with Library.open(tmp_path) as library, FileLock(tmp_path / "writing.lock"):
        with pytest.raises(PhototaggerError, match="is busy"):
            library.configure(embed=True)
        assert not library.settings.embed


def test_a_synced_library_warns_once_and_opens_on_one_computer_at_a_time(
    tmp_path, monkeypatch, caplog
):
    def on(computer):
        monkeypatch.setattr(platform, "node", lambda: computer)
        return Library.open(folder)

    folder = tmp_path / "Dropbox" / "library"
    with on("Desk.local") as window:
        window.configure(embed=True)
        on("desk").close()  # A command beside the window.
        with pytest.raises(PhototaggerError, match="open on the computer “desk”"):
            on("laptop")
    with on("laptop") as library:
        assert library.settings.embed
    assert caplog.text.count("This library is in a folder that is synced") == 1
    (folder / "open-on/desk.computer").touch()
    with pytest.raises(PhototaggerError, match="not closed there"):
        Library.restore(folder)


def test_a_folder_that_refuses_files_is_read_only_whatever_the_system_claims(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    Library.open(tmp_path).close()
    monkeypatch.setattr(Path, "touch", refuse)
    with Library.open(tmp_path) as library, pytest.raises(PhototaggerError, match="read-only"):
        library.configure(embed=True)


def test_a_path_that_starts_with_two_slashes_names_no_host(monkeypatch):
    addresses = []
    monkeypatch.setattr(sqlite3, "connect", lambda address, *_, **__: addresses.append(address))
    connections.open_file(Path("//nas/photos/a?b#c%41.sqlite"), connections.Access.EXISTING)
    parts = urlsplit(*addresses)
    assert (parts.netloc, parts.query) == ("", "mode=rw")
    assert Path(unquote(parts.path)) == Path("//nas/photos/a?b#c%41.sqlite")

import gc
import os
import shutil
import threading
from pathlib import Path

import pytest

import phototagger.gui  # noqa: F401  Its setting must come before pytest-qt loads PySide.
from phototagger import Library
from phototagger.core.arrays import small_matrices
from phototagger.core.workers import Worker
from phototagger.demo.scenes import write_scenes
from tests.collection import collection, skimming  # noqa: F401
from tests.trips import town_worker, travelled, trips  # noqa: F401

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if os.name == "nt":  # Offscreen, Qt has no other way to find fonts there.
    os.environ["QT_QPA_FONTDIR"] = os.path.expandvars(r"%WINDIR%\Fonts")

TAGGED = 90

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_runtest_setup(item):
    gc.collect(1)
    if os.environ.get("CI") and item.get_closest_marker("slow"):
        pytest.skip("it is slow, and so runs only outside CI")


@pytest.fixture(scope="session")
def shared_data():
    """Real photos and rankings, which are not part of the project."""
    if not SHARED_DATA.is_dir():
        pytest.skip("the measuring data is not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """Keep the tests away from the user's own library, cache and settings."""
    from PySide6.QtCore import QSettings

    home = tmp_path_factory.mktemp("home")
    # Only on Linux does Qt go by XDG_CONFIG_HOME.
    QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, str(home / "config"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHOTOTAGGER_LIBRARY", str(home / "library"))
        patch.setenv("PHOTOTAGGER_CACHE", str(home / "cache"))
        patch.setenv("XDG_CONFIG_HOME", str(home / "config"))
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        patch.setenv("HF_HUB_CACHE", str(home / "hub"))
        gc.freeze()  # Or every full collection would walk all that the tests import.
        gc.disable()  # As in the window: it might destroy a widget on another thread, and hang.
        with small_matrices():
            yield


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """Generated scenes with their true tags. Tests must not change these files."""
    return write_scenes(tmp_path_factory.mktemp("scenes"), 120, width=240)


@pytest.fixture(scope="session")
def imported(scenes, tmp_path_factory):
    """The folder of a library that holds the scenes, untagged."""
    folder = tmp_path_factory.mktemp("imported")
    with Library.open(folder) as library:
        library.import_photos(next(iter(scenes)).parent, descriptor="classic")
    return folder


@pytest.fixture
def untagged(imported, tmp_path):
    with Library.open(shutil.copytree(imported, tmp_path / "untagged")) as library:
        yield library


@pytest.fixture(scope="session")
def partly_tagged(imported, scenes, tmp_path_factory):
    """The folder of a library in which the first `TAGGED` scenes have their tags."""
    folder = tmp_path_factory.mktemp("given")
    table = write_tags(folder / "given.csv", dict([*scenes.items()][:TAGGED]))
    with Library.open(shutil.copytree(imported, folder / "library")) as library:
        library.import_photos(tags=table)
    return library.folder


@pytest.fixture
def tagged(partly_tagged, tmp_path):
    with Library.open(shutil.copytree(partly_tagged, tmp_path / "tagged")) as library:
        yield library


@pytest.fixture
def fresh(scenes):
    """The scenes that `tagged` leaves untagged."""
    return [*scenes][TAGGED:]


def write_tags(table, tags):
    rows = (f"{path},{';'.join(theirs)}\n" for path, theirs in tags.items())
    table.write_text("".join(rows), "utf-8")
    return table


@pytest.fixture
def inline_workers(monkeypatch):
    """Do workers' jobs in this process: quicker to start, and open to patching."""
    one_at_a_time = threading.Lock()  # exiv2 is not safe on threads.

    def call(_worker, function, *arguments, timeout):
        with one_at_a_time:
            return function(*arguments)

    monkeypatch.setattr(Worker, "call", call)

"""Which of the two models a download, a new library and the window take. Both are tiny here."""

from contextlib import closing

import pytest

from phototagger import Library
from phototagger.app.commands import install_from_folder
from phototagger.cli import main
from phototagger.demo.scenes import write_scenes
from phototagger.descriptors import DESCRIPTORS
from phototagger.descriptors.siglip import as_descriptor
from phototagger.descriptors.siglip.checkpoint import FIRST, SECOND
from phototagger.descriptors.weights import download
from tests.app.test_app import Headless
from tests.descriptors.tiny_siglip import WIDTH, tiny_checkpoint

BEST, OTHER = "siglip2", "siglip"


@pytest.fixture(autouse=True)
def tiny_models(tmp_path, monkeypatch, inline_workers):
    """Each model's official files are in a folder of its name, which stands in for the hub too."""

    def fetch(url, target, size):
        name = "siglip2" if SECOND.repository in url else "siglip"
        target.write_bytes((tmp_path / name / target.name).read_bytes())

    for name, like in ("siglip", FIRST), ("siglip2", SECOND):
        tiny = as_descriptor(name, name, tiny_checkpoint(tmp_path / name, like))
        monkeypatch.setitem(DESCRIPTORS, name, tiny._replace(size=WIDTH))
    monkeypatch.setattr(download, "fetch", fetch)
    monkeypatch.setenv("PHOTOTAGGER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PHOTOTAGGER_LIBRARY", str(tmp_path / "library"))
    monkeypatch.chdir(tmp_path)
    write_scenes(tmp_path / "photos", 3, width=64)


def installed():
    return {each.name for each in Library.descriptors() if each.installed} - {"classic"}


def in_use():
    with Library.open() as library:
        return library.settings.descriptor


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        ("", "siglip"),
        ("--from siglip", "siglip"),
        ("--from siglip2", "siglip2"),
        ("--descriptor siglip2", "siglip2"),
    ],
)
def test_download_gets_one_model_that_can_then_be_named(flags, name, capsys):
    assert main(["download", *flags.split()]) == 0
    assert f"import --descriptor {name}`" in capsys.readouterr().out
    assert installed() == {name}
    assert main(["import", "photos", "--descriptor", name]) == 0
    assert main(["search", "dog"]) == 0


def test_the_other_models_folder_is_refused(capsys):
    assert main(["download", "--descriptor", "siglip2", "--from", "siglip"]) == 1
    assert f"is not the one from {SECOND.repository}" in capsys.readouterr().err
    assert not installed()


def test_a_missing_model_is_named_and_not_fetched(capsys):
    Library.download("siglip")
    assert main(["import", "photos", "--descriptor", "siglip2"]) == 1
    assert "`phototagger download --descriptor siglip2`" in capsys.readouterr().err


@pytest.mark.parametrize("models", [[], [OTHER], [BEST], [BEST, OTHER]])
def test_a_new_library_takes_the_best_that_is_installed(models, capsys):
    for name in models:
        Library.download(name)
    assert main(["import", "photos"]) == 0
    assert in_use() == [*models, "classic"][0]
    assert ("For better suggestions" in capsys.readouterr().err) == (not models)


@pytest.mark.parametrize(("own", "new"), [(BEST, OTHER), (OTHER, BEST)])
def test_a_library_keeps_its_model_unprompted_until_asked(own, new):
    Library.download(own)
    assert main(["import", "photos"]) == 0
    Library.download(new)
    with Library.open() as library, closing(Headless(library)) as app:
        assert (in_use(), app.jobs.offer) == (own, None)
        app.choose("descriptor", new)
        app.settle()
        assert (in_use(), app.jobs.offer, app.errors) == (new, None, [])


def test_the_window_offers_the_best_at_hand_and_a_lost_model_again(tmp_path, monkeypatch):
    assert main(["import", "photos"]) == 0
    with Library.open() as library, closing(Headless(library)) as app:
        assert app.jobs.offer.name == BEST
        Library.download(OTHER)
        assert app.jobs.offer.name == OTHER
        app.answer = tmp_path / "siglip2"
        install_from_folder(app)
        app.settle()
        assert (in_use(), app.jobs.offer, app.errors) == ("siglip2", None, [])
        monkeypatch.setenv("PHOTOTAGGER_CACHE", str(tmp_path / "another computer"))
        Library.download("siglip")
        assert app.jobs.offer.name == "siglip2"

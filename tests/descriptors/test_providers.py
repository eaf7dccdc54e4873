"""Choosing a provider and falling back. The processor stands in for a card, with a tiny model.

scripts/try_providers.py does the same with real providers and the real model.
"""

import json

import numpy as np
import pytest

from phototagger import Library
from phototagger.core.progress import quiet
from phototagger.demo.scenes import write_scenes
from phototagger.descriptors import DESCRIPTORS
from phototagger.descriptors.providers import known, running, trial
from phototagger.descriptors.providers.known import Provider
from phototagger.descriptors.siglip import SIGLIP, building
from phototagger.descriptors.siglip.checkpoint import FIRST
from phototagger.importing import describing
from phototagger.importing.describing import device
from tests.descriptors.cards import RUNS, Card
from tests.descriptors.tiny_siglip import WIDTH, write_tiny_model


@pytest.fixture(autouse=True)
def tiny_model(tmp_path, monkeypatch):
    monkeypatch.setenv("PHOTOTAGGER_CACHE", str(tmp_path))
    monkeypatch.setitem(DESCRIPTORS, "siglip", SIGLIP._replace(size=WIDTH))
    write_tiny_model(tmp_path)
    FIRST.folder.mkdir()
    building.build(FIRST, tmp_path / "model.safetensors", tmp_path / "tokenizer.json")
    RUNS.clear()
    running._session.cache_clear()


@pytest.fixture
def cards(monkeypatch, inline_workers):
    """Install cards, given with their speeds. The processor's is 10."""

    def install(**cards):
        made = [Card(title, "onnxruntime", behaviour) for title, (behaviour, _) in cards.items()]
        monkeypatch.setattr(known, "PROVIDERS", made)
        monkeypatch.setattr(running, "provider_speed", lambda card, _: cards[card.title][1])

    monkeypatch.setattr(running, "processor_speed", lambda *_: 10)
    return install


def reasons(trials="new"):
    return {each.name: each.summary() for each in trial.describing_devices(trials, quiet)}


def test_the_fastest_provider_that_matches_is_used(cards):
    cards(slow=("works", 10.5), good=("works", 30), mixing=("mixes", 90), hot=("overflows", 90))
    found = reasons()
    assert next(iter(found.items())) == ("good", "used")
    assert "10.0 photos a second, and good 30.0" in found["processor"]
    assert "differ from the processor's" in found["mixing"]
    assert "not numbers" in found["hot"]

    cards(slow=("works", 10.5))
    assert reasons()["processor"] == "used"
    assert "not clearly faster" in reasons()["slow"]
    cards()
    assert "No provider" in reasons()["graphics card"]


@pytest.mark.usefixtures("inline_workers")
def test_both_speeds_are_measured(monkeypatch):
    monkeypatch.setattr(known, "PROVIDERS", [Card("card", "onnxruntime", "works")])
    monkeypatch.setattr(running, "_TIMED_SECONDS", 0.01)
    assert [each.photos_a_second > 0 for each in trial.describing_devices("new", quiet)] == [1, 1]


@pytest.mark.parametrize("change", ["machine", "installed", "model", "file", "asked"])
def test_a_verdict_is_remembered_until_something_changes(cards, monkeypatch, tmp_path, change):
    cards(card=("works", 30))
    assert "not been tried" in reasons("none")["card"]
    assert reasons() == reasons() == reasons("none")
    assert len(RUNS) == 1
    if change == "machine":
        monkeypatch.setattr(trial, "machine", lambda: ["another driver"])
    elif change == "installed":
        monkeypatch.setattr(trial, "installed", lambda: dict.fromkeys(known.PROVIDERS, "99"))
    elif change == "model":
        files = tmp_path / "model.safetensors", tmp_path / "tokenizer.json"
        building.build(FIRST._replace(exact_layers=1), *files)
        running._session.cache_clear()
    elif change == "file":
        (tmp_path / "providers-siglip-1.json").write_text("[")
    assert reasons("all" if change == "asked" else "new")["card"] == "used"
    assert len(RUNS) == 2


@pytest.mark.filterwarnings("ignore:Specified provider")
@pytest.mark.usefixtures("inline_workers")
def test_the_runtime_may_not_fall_back_silently(monkeypatch):
    monkeypatch.setattr(known, "PROVIDERS", [Provider("Absent", "onnxruntime", known._OPENVINO)])
    assert "leave the work to the processor" in reasons()["Absent"]


@pytest.mark.parametrize(("behaviour", "seconds"), [("crashes", 60), ("hangs", 0.2)])
def test_a_provider_takes_only_its_worker_down(monkeypatch, behaviour, seconds):
    monkeypatch.setattr(known, "PROVIDERS", [Card("card", "onnxruntime", behaviour)])
    monkeypatch.setattr(trial, "_SECONDS", seconds)
    assert ("crashed" if behaviour == "crashes" else "took more than") in reasons()["card"]


def test_a_build_in_a_folder_of_its_own_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.prefix", str(tmp_path))
    (record := tmp_path / "providers/any/onnxruntime_directml-1.2.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Name: onnxruntime-directml\nVersion: 1.2\n")
    assert {each.title: version for each, version in known.installed().items()}["DirectML"] == "1.2"


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    write_scenes(folder := tmp_path_factory.mktemp("photos"), 14, width=64)
    return folder


def vectors_of(folder, photos):
    with Library.open(folder) as library:
        assert not library.import_photos(photos, descriptor="siglip").failed
        assert not library.undescribed()
        ids = [photo.id for photo in sorted(library.photos(), key=lambda photo: photo.path)]
        return library._index.store.vectors(SIGLIP.identity, WIDTH).read(np.array(ids))


@pytest.mark.parametrize("behaviour", ["works", "is unplugged", "overheats"])
def test_an_import_uses_the_card_and_outlives_it(cards, monkeypatch, tmp_path, photos, behaviour):
    class Started(device.DeviceQueue):
        def __init__(self, descriptor):
            super().__init__(descriptor)
            self._thread.submit(int).result()

    cards(card=(behaviour, 30))
    expected = vectors_of(tmp_path / "processor", photos)
    assert not RUNS  # So few photos are not worth a trial.

    monkeypatch.setattr(describing, "DeviceQueue", Started)
    monkeypatch.setattr(describing, "_WORTH_A_DEVICE", 4)
    monkeypatch.setattr(device, "_PHOTOS_A_CALL", 3)
    vectors = vectors_of(tmp_path / "card", photos)
    assert np.sum(vectors * expected, axis=1).min() > 0.999
    from_card = np.any(vectors != expected, axis=1).sum()
    remembered = json.loads((tmp_path / "providers-siglip-1.json").read_text())["speeds"]
    if behaviour == "works":
        assert (from_card > 10, remembered) == (True, {"card": 30})
    else:
        assert (0 < from_card <= 3, remembered, len(RUNS)) == (True, {}, 4)

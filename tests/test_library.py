"""What holds for the front door as a whole."""

import inspect
import logging
import re
from pathlib import Path

import numpy as np
import pytest

import phototagger
from phototagger import Library, PhototaggerError
from phototagger.algorithms.rerank import RERANKERS, Reranker
from phototagger.cli import main
from phototagger.core.log import log_file
from phototagger.descriptors import DESCRIPTORS
from phototagger.descriptors.descriptor import Descriptor
from tests.collection import edit_elsewhere, sidecar_of
from tests.media.samples import packet

MEMBERS = {name: each for name, each in inspect.getmembers(Library) if not name.startswith("_")}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if not path.name.endswith("-shm")}


def test_every_member_is_documented():
    page = (Path(__file__).parents[1] / "docs/api.md").read_text("utf-8")
    assert [name for name, each in MEMBERS.items() if not inspect.getdoc(each)] == []
    assert [name for name in (*MEMBERS, *phototagger.__all__) if f"`{name}" not in page] == []


def test_every_record_that_it_returns_is_exported():
    signatures = (inspect.signature(each) for each in MEMBERS.values() if callable(each))
    returned = " ".join(repr(signature.return_annotation) for signature in signatures)
    records = set(re.findall(r"phototagger[\w.]*\.(\w+)", returned)) - {"Catalog"}
    assert {"Photo", "Evaluation"} <= records <= set(phototagger.__all__)
    assert all(getattr(phototagger, name).__name__ == name for name in phototagger.__all__)


def test_a_dry_run_tells_what_a_write_would_do_and_changes_nothing(collection, tmp_path):
    photo = collection.add("a.jpg")
    collection.add("b.jpg")
    collection.scan()
    collection.library.accept("sea", photo)
    edit_elsewhere(sidecar_of(photo), ["sky"])
    collection.add("b.jpg")  # Another picture, which needs a thumbnail.
    before = contents(tmp_path)
    planned = collection.library.write(dry_run=True)
    assert contents(tmp_path) == before
    assert collection.tags()["a.jpg"] == {"sea"}
    assert [line.target for line in collection.library.write()] == [p.target for p in planned] != []


def test_an_evaluation_changes_nothing(tagged):
    before = contents(tagged.folder)
    assert tagged.evaluate(methods=["pRCA"]).methods[0].precision[0] > 0.5
    assert contents(tagged.folder) == before


@pytest.mark.parametrize("rerank", [False, True])
@pytest.mark.parametrize("option", ["device", "preset"])
def test_an_unknown_device_or_preset_is_refused(tagged, fresh, option, rerank):
    for ask in tagged.suggest, tagged.neighbours:
        with pytest.raises(PhototaggerError, match=f"{option}.*'abacus'"):
            ask(fresh[0], rerank=rerank, **{option: "abacus"})


def test_a_reranker_is_one_entry_in_a_list(tagged, fresh, monkeypatch, capsys):
    backwards = Reranker("Backwards", lambda pool, _: (np.arange(len(pool) - 1, 0, -1), None))
    monkeypatch.setitem(RERANKERS, "backwards", backwards)
    plain, reordered = (
        [each.id for each in tagged.neighbours(fresh[0], top=None, **options).neighbours]
        for options in ({}, {"rerank": True, "preset": "backwards"})
    )
    assert reordered == plain[::-1]


@pytest.mark.usefixtures("inline_workers")
def test_a_descriptor_is_one_entry_in_a_list(tagged, fresh, monkeypatch, capsys):
    def describe(image):
        return np.asarray(image.resize((2, 2)), np.float32).ravel()

    monkeypatch.setitem(DESCRIPTORS, "tiny", Descriptor("tiny", "Tiny", "tiny-1", 12, describe))
    assert main(["--library", str(tagged.folder), "import", "--descriptor", "tiny"]) == 0
    assert capsys.readouterr().out == f"{len(tagged.photo_ids())} changed to the new descriptor.\n"
    assert (tagged.settings.descriptor, tagged.undescribed()) == ("tiny", 0)
    assert tagged.suggest(fresh[0])[0].suggestions
    assert (tagged.folder / "vectors/tiny-1.rows").exists()


def test_the_log_is_kept_and_verbose_shows_more(tagged, fresh, capsys):
    command = ["--library", str(tagged.folder), "accept", "sea", str(fresh[0])]
    assert main(command) == 0
    assert capsys.readouterr().err == ""
    assert f"Opening {tagged.folder}" in log_file().read_text("utf-8")
    for verbose in ["--verbose", *command[:2], "undo"], [*command, "--verbose"]:
        assert main(verbose) == 0
        assert capsys.readouterr().err.count("DEBUG phototagger.store.journal: Edit") == 1
    assert all(
        isinstance(h, logging.NullHandler) for h in logging.getLogger("phototagger").handlers
    )


def test_pixels_are_turned_as_a_sidecar_says(collection):
    photo = collection.add("a.jpg")
    sidecar_of(photo).write_bytes(packet(attributes='tiff:Orientation="6"'))
    collection.scan()
    assert collection.library.pixels(photo, 10_000).shape == (96, 64, 3)

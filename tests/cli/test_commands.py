"""The commands, with the names and JSON fields that programs rely on."""

import inspect
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

import phototagger
from phototagger import Library
from phototagger.cli import main
from phototagger.cli.root import root

OPTIONS = {
    "import": "--tags --descriptor --folder-tags",
    "list": "--sort",
    "train": "--preset",
    "suggest": "--untagged --top --vote --voters --metric --rerank --device",
    "neighbours": "--top --within --metric --rerank --preset --device",
    "review": "--top",
    "search": "--top",
    "write": "--embed --dry-run",
    "evaluate": "--training --database --test --method --report",
    "download": "--from",
    "demo": "--no-window",
    "forget": "--yes",
    "settings": "--threshold --starter-vocabulary --write-automatically --embed --sidecar-names",
}
OPTIONS |= dict.fromkeys(["accept", "reject", "remove", "undo", "redo", "tags", "export"], "")
OPTIONS |= dict.fromkeys(["keywords", "relocate", "devices", "check", "backup", "restore"], "")
METHODS = {
    "open": "folder",
    "close": "",
    "configure": "settings",
    "import_photos": "folders tags descriptor folder_tags progress",
    "relocate": "old new",
    "forget": "folder",
    "photos": "query sort",
    "photo": "photo",
    "undescribed": "",
    "train": "preset progress",
    "suggest": "photos untagged top vote metric voters rerank device progress",
    "neighbours": "photo top within metric rerank preset device",
    "review": "tag top skip",
    "search": "text top",
    "survey": "progress",
    "evaluate": "training database test methods progress",
    "devices": "",
    "accept": "tag photos",
    "reject": "tag photos",
    "remove": "tag photos",
    "accept_unseen": "guesses",
    "undo": "",
    "redo": "",
    "tags": "",
    "rename_tag": "tag new",
    "delete_tag": "tag",
    "set_synonyms": "tag synonyms",
    "set_never_suggest": "tag never",
    "write": "embed dry_run progress",
    "export": "table",
    "import_keyword_list": "path",
    "export_keyword_list": "path",
    "check": "progress",
    "backup": "target",
    "restore": "folder backup",
}


def parameters(function):
    return [name for name in inspect.signature(function).parameters if name != "self"]


def test_no_released_name_goes_away():
    for command, options in OPTIONS.items():
        present = {flag for option in root.commands[command].params for flag in option.opts}
        assert present >= {"--json", *options.split()}, command
    for method, names in METHODS.items():
        assert parameters(getattr(Library, method))[: len(names.split())] == names.split(), method
    assert parameters(phototagger.rerank)[:5] == ["ranks", "k", "iterations", "measure", "device"]
    assert {"n_chunklets", "random_state"} <= set(parameters(phototagger.LCE))
    assert "gamma" in parameters(phototagger.PRCA)
    assert all(getattr(phototagger, name) for name in ("Cancelled", "PhototaggerError"))


@pytest.fixture
def run(tagged, capsys):
    def as_json(*arguments, fields):
        assert main(["--library", str(tagged.folder), *map(str, arguments), "--json"]) == 0
        lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
        assert lines
        assert all(line.keys() >= set(fields.split()) for line in lines)
        return lines

    return as_json


def test_the_main_job(run, fresh, scenes, tmp_path):
    photo = fresh[0]
    assert run("import", photo.parent, fields="added updated missing failed")[0]["added"] == 0
    assert run("train", fields="before after seconds")[0]["after"] > 0.8
    first = run("chunklets", fields="number name tags")[0]
    assert [each["id"] for each in run("chunklets", 1, fields="id")][:3] == first["photos"][:3]
    (line,) = run("neighbours", photo, "--under", "light", fields="tags neighbours")
    assert line["tags"] == line["neighbours"][0]["shared"] == scenes[photo][1:]
    (line,) = run("suggest", photo, "--top", 2, fields="path suggestions")
    assert {each["tag"] for each in line["suggestions"]} == set(scenes[photo])
    assert line["suggestions"][0].keys() >= {"tag", "confidence", "calibrated", "because"}
    (line,) = run(
        "neighbours",
        photo,
        "--top",
        3,
        "--rerank",
        "--device",
        "cpu",
        fields="path neighbours timing",
    )
    assert [each.keys() >= {"path", "distance"} for each in line["neighbours"]] == [True] * 3
    assert line["timing"]["device"] == "cpu"
    for verb, tag in ("accept", "sea"), ("reject", "sky"), ("accept", "oops"), ("remove", "oops"):
        assert run(verb, tag, photo, fields="changed") == [{"changed": 1}]
    (line,) = run("list", "sea", fields="path tags rejected width height missing")
    assert (line["path"], line["tags"], line["rejected"], line["width"]) == (
        str(photo),
        ["sea"],
        ["sky"],
        240,
    )
    assert len(run("review", "sea", "--top", 4, fields="path confidence")) == 4
    assert len(run("write", "--dry-run", fields="path target status")) == 91
    assert run("export", tmp_path / "out.csv", fields="photos") == [{"photos": 91}]
    assert run("undo", fields="edit") == [{"edit": "Remove “oops”"}]
    assert {"tag": "oops", "photos": 1} in run("tags", fields="tag photos")
    assert run("settings", "--threshold", 0.5, fields="threshold")[0]["threshold"] == 0.5
    assert run("check", fields="thumbnails vectors model")[0]["vectors"] == 0
    assert run("backup", tmp_path / "b", fields="path") == [{"path": str(tmp_path / "b")}]
    assert "cpu" in [line["name"] for line in run("devices", fields="name kind usable reason")]
    used, unused = run("devices", "--describing", fields="descriptor name used reason")
    assert (used["name"], used["used"], unused["used"]) == ("processor", True, False)
    assert "Only SigLIP" in unused["reason"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("frobnicate", "No such command"),
        ("import /no/such/folder", "does not exist"),
        ("accept sea /no/such.jpg", "not a photo in the library"),
        ("accept | x.jpg", "needs a name"),
        ("list (a", "without a “)”"),
        ("suggest --top 0", "--top"),
        ("train", "tag a few photos"),
        ("search dog", "siglip"),
        ("evaluate", "at least 25"),
        ("export /no/such/out.csv", "No such file"),
        ("restore /no/such.sqlite", "in use"),
    ],
)
def test_a_mistake_gives_one_line(untagged, capsys, arguments, cause):
    untagged.photos()
    assert main(["--library", str(untagged.folder), *arguments.split()]) != 0
    output, errors = capsys.readouterr()
    assert (output, errors.count("\n")) == ("", 1)
    assert cause in errors


def test_a_mistyped_library_is_not_created(tmp_path, capsys):
    assert main(["--library", str(tmp_path / "typo"), "list"]) == 1
    assert "no library" in capsys.readouterr().err
    assert not (tmp_path / "typo").exists()


def test_list_loads_nothing_heavy(imported):
    script = (
        f"import sys; from phototagger.cli import main;"
        f"main(['--library', {str(imported)!r}, 'list']);"
        "print({'numba', 'pyopencl', 'onnxruntime', 'PySide6', 'cv2'} & set(sys.modules))"
    )
    lines = subprocess.check_output([sys.executable, "-c", script]).splitlines()
    assert (len(lines), lines[-1]) == (121, b"set()")


@pytest.mark.slow
def test_with_no_display_the_demo_prints(monkeypatch, capsys):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("phototagger.cli.window.sys", SimpleNamespace(platform="linux"))
    assert main([]) == 1
    assert main(["demo"]) == 0
    output, errors = capsys.readouterr()
    assert "no display" in errors
    assert "generated scenes" in errors
    assert all(part in output for part in ("place|", "Neighbours of", "RL-Sim* on"))
    assert not os.path.exists(os.environ["PHOTOTAGGER_LIBRARY"])  # noqa: PTH110


def test_places_and_events(trips, capsys):
    def run(*arguments):
        assert main(["--library", str(trips.folder), *map(str, arguments), "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    siena = run("outings")[0]
    assert run("accept", siena["town"], siena["paths"][0], "--outing") == [{"changed": 15}]
    (line,) = run("tag", "Anlässe", "--heading", "--judged-by", "time")
    assert (line["heading"], line["judged_by"]) == (True, {"time": 1})
    before = trips.tags()
    *counts, _ = run("accept-above", 0.9, "--without", "Orte", "--dry-run")
    assert trips.tags() == before
    *_, total = run("accept-above", 0.9, "--without", "Orte")
    assert total["changed"] == sum(line["count"] for line in counts) > 0
    assert trips.tags()["Orte"] == before["Orte"]

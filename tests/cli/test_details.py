"""The commands that rate and caption, and what `list` then says."""

import json

from phototagger.cli import main
from tests.collection import sidecar_of, state_elsewhere


def test_rating_and_captioning_show_in_the_list(collection, capsys):
    def run(*arguments):
        status = main(["--library", str(collection.library.folder), *map(str, arguments), "--json"])
        return status or json.loads(capsys.readouterr().out)

    state_elsewhere(sidecar_of(path := collection.add("a.jpg")), 2, "Theirs")
    collection.scan()
    assert run("rate", 4, path) == run("caption", "", path) == {"changed": 1}
    expected = {"rating": 4, "caption": None, "position": None, "folder": str(path.parent)}
    assert run("list").items() >= expected.items()
    assert run("undo") == {"edit": "Clear the caption of 1 photo"}
    assert run("rate", 6, path) == 2

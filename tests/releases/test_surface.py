"""A program written against any release keeps working."""

from pathlib import Path

from tests.releases.surface import surface

HERE = Path(__file__).parent


def test_nothing_that_was_released_is_gone(tmp_path):
    present = surface(tmp_path)
    for listing in sorted(HERE.glob("*.surface.txt")):
        assert set(listing.read_text("utf-8").splitlines()) - present == set(), listing.name
    assert any(HERE.glob("*.surface.txt"))

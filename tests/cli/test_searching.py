"""`list` and `searches`."""

from pathlib import Path

import pytest

from phototagger.cli import main
from tests.finding.owned import owned, owned_folder, seeing  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def run(owned, capsys):
    def run(line, status=0):
        assert main(["--library", str(owned.folder), *line.split()]) == status
        return capsys.readouterr()

    return run


def stems(output):
    return [Path(line.partition("\t")[0]).stem for line in output.splitlines()]


def test_list_takes_every_sort(run, owned):
    for sort in owned.sorts():
        output, errors = run(f"list july 2022 --sort {sort}")
        expected = ["p2", "p1"] if sort in ("newest", "exposure") else ["p1", "p2"]
        assert (stems(output), errors) == (expected, "")


def test_list_says_when_it_read_a_description(run, seeing):
    output, errors = run("list 2022 dog on a beach")
    assert stems(output) == ["p1", "p2"]
    assert "“dog on a beach”, so it was read as a description" in errors
    assert run("list some-misspelt-tag").out == run("list looks:dog").err == ""


def test_list_says_when_it_cannot_read_a_description(run):
    output, errors = run("list sunset over water")
    assert output == ""
    assert "needs a SigLIP model" in errors


def test_an_unknown_field_lists_the_known_ones(run):
    assert "rating" in run("list stars:4", status=1).err


def test_searches_are_saved_listed_run_and_forgotten(run):
    assert "3 photos" in run("searches save Best rating:4..").out
    assert "no field" in run("searches save Typo ratign:4", status=1).err
    assert run("searches list --json").out == '{"name": "Best", "query": "rating:4.."}\n'
    assert stems(run("searches run best --sort rating").out) == ["p1", "p4", "p2"]
    run("searches forget best")
    assert run("searches list").out == ""
    assert "no saved search" in run("searches run best", status=1).err

"""Arguments and streams. Windows' side runs everywhere, but for what only Windows can start."""

import errno
import io
import os
import subprocess
import sys

import pytest

from phototagger.cli import main, shell
from tests import move_home


@pytest.fixture
def typed(monkeypatch, tagged):
    """Run a command line as it arrives on Windows, where no shell has expanded it."""
    monkeypatch.setattr(shell, "ON_WINDOWS", True)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["phototagger", "--library", str(tagged.folder), *words])
        return main()

    return run


@pytest.mark.parametrize("text", ["*", "[a-z]*", "~", "%PATH%", "$PATH", 'a "quote"', "Who?"])
def test_text_is_never_expanded(typed, tagged, fresh, monkeypatch, text):
    monkeypatch.chdir(fresh[0].parent)
    assert typed("caption", text, fresh[0].name) == 0
    assert tagged.photo(fresh[0]).caption == text


def test_photos_are_matched_by_wildcards_and_from_home(typed, tagged, scenes, monkeypatch, capsys):
    folder = next(iter(scenes)).parent
    move_home(monkeypatch, folder)
    assert typed("accept", "all", "~/*.jp?") == 0
    assert tagged.tags()["all"] == len(scenes)
    assert typed("accept", "none", str(folder / "*.gif")) == 1
    assert "*.gif" in capsys.readouterr().err


@pytest.mark.parametrize("given", ["Trip [12]", "Trip [12]*", 'Trip [12]"'])
def test_brackets_are_part_of_a_name(monkeypatch, tmp_path, given):
    monkeypatch.chdir(tmp_path)
    for name in "Trip [12]", "Trip 1":
        (tmp_path / name).mkdir()
    assert shell._matches(given) == ["Trip [12]"]


@pytest.mark.parametrize(("chosen", "encoding"), [("", "utf-8"), ("shift_jis", "shift_jis")])
def test_redirected_output_is_utf8_unless_chosen(
    typed, tagged, fresh, monkeypatch, chosen, encoding
):
    tagged.accept("東京", fresh[0])
    monkeypatch.setenv("PYTHONIOENCODING", chosen)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), chosen or "cp1252"))
    assert typed("tags") == 0
    assert "東京" in sys.stdout.buffer.getvalue().decode(encoding)


def test_commands_work_without_any_stream(typed, tagged, fresh, monkeypatch):
    for name in "stdin", "stdout", "stderr":
        monkeypatch.setattr(sys, name, None)
    assert typed("--verbose", "write", "--dry-run") == 0
    assert typed("forget", str(fresh[0].parent)) == 130  # Nobody can say yes.
    assert len(tagged.photos()) == 120


def test_a_reader_that_leaves_is_no_error(imported):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "phototagger", "--library", imported, "list", "--json"]
    ended = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (1, b"")


def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch):
    monkeypatch.setattr(shell, "ON_WINDOWS", True)
    with pytest.raises(BrokenPipeError), shell.printing():
        raise OSError(errno.EINVAL, "Invalid argument")


def test_a_command_to_copy_has_windows_quotes(monkeypatch):
    monkeypatch.setattr(shell, "ON_WINDOWS", True)
    assert (
        shell.to_type("--remap", r"D:\Fotos", r"E:\My fotos") == r'--remap D:\Fotos "E:\My fotos"'
    )

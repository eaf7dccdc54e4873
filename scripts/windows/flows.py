"""The main job through the installed programs, judged by what they print and leave on disk."""

import json
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

from peers.desktop import wait_for

from phototagger.demo.scenes import write_scenes
from windows.wine import Wine

_PHOTOS, _TAGGED = 60, 48


class Photographer:
    def __init__(self, wine: Wine, programs: Path, pictures: Path) -> None:
        self.wine, self.programs, self.pictures = wine, programs, pictures
        self.home = wine.home / "trial"
        for folder in self.home, pictures:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        self.library = self.home / "library #1"

    def use_commands(self) -> None:
        folder = self.home / "東京 [2024] 100%"
        scenes = write_scenes(folder, _PHOTOS)
        rows = [f"{self.wine.name_of(path)},{';'.join(tags)}\n" for path, tags in scenes.items()]
        (table := self.home / "tags.csv").write_text("".join(rows[:_TAGGED]), "utf-8")
        (report,) = self.ask("import", folder, "--tags", table)
        assert (report["added"], report["failed"], report["unmatched"]) == (_PHOTOS, [], []), report
        descriptor = self.ask("settings")[0]["descriptor"]
        print(f"Imported {_PHOTOS} photos, described by {descriptor}.")

        self.ask("train")
        truth = {self.wine.name_of(path): tags for path, tags in scenes.items()}
        guesses = self.ask("suggest", "--untagged", "--top", "1")
        right = sum(each["suggestions"][0]["tag"] in truth[each["path"]] for each in guesses)
        print(f"Trained. The first suggestion is right for {right} of {len(guesses)}.")
        assert right >= 0.75 * (_PHOTOS - _TAGGED)
        if descriptor != "classic":
            (found,) = self.ask("search", "a dark night sky", "--top", "1")
            assert "light|night" in truth[found["path"]], found

        tag = "*%PATH% 写真"
        assert self.ask("accept", tag, r"~\trial\東京 [2024] 100%\*0.jpg") == [{"changed": 6}]
        assert tag in self.printed("tags")
        assert {line["status"] for line in self.ask("write")} == {"written"}
        assert sum(tag in each.read_text("utf-8") for each in folder.glob("*.xmp")) == 6
        self.ask("write", "--embed")
        assert sum(tag.encode() in each.read_bytes() for each in folder.glob("*.jpg")) == 6
        print("Wrote the tags beside the photos and into them.")

    def use_window(self) -> None:
        """Use Qt's real platform for Windows, with the keyboard, while commands run beside it."""
        folder, tag = self.home / "more", "typed here"
        write_scenes(folder, 6, seed=1)
        program = self.open_window("--library", self.library, folder)
        self.await_window(f"{self.library.name} – phototagger")
        wait_for(lambda: len(self.ask("list")) == _PHOTOS + 6, "the window's import")
        self.picture("imported")
        self.press("Home", "t")
        self.wine.on_host("xdotool", "type", tag)
        self.press("Return", "Escape")
        (photo,) = wait_for(lambda: self.ask("list", f'tag:"{tag}"'), "the typed tag")
        self.press("r")
        self.picture("tagged")
        self.press("e")
        self.picture("loupe")
        self.press("g", "ctrl+r")
        self.picture("review")
        self.press("ctrl+s")
        self.await_window("Write tags to files")
        self.picture("writing")
        sidecar = Path(self.wine.drive, *photo["path"].split("\\")[1:]).with_suffix(".jpg.xmp")

        def is_written() -> bool:
            self.press("Return")  # The button is off until the preview is ready.
            return sidecar.exists() and tag in sidecar.read_text("utf-8")

        wait_for(is_written, "the sidecar")
        self.press("ctrl+q")
        assert program.wait(120) == 0
        print("Imported, tagged and wrote in the window.")

        program = self.open_window("--library", self.library, self.home / "no such folder")
        self.await_window("phototagger")
        self.picture("refused")
        self.press("Return")
        assert program.wait(120) == 2
        print("With no console, a mistake is shown in a box.")

    def printed(self, *words: str | Path) -> str:
        command = self.programs / "phototagger.exe", "--library", self.library, *words
        program = self.wine.start(*command, stderr=subprocess.PIPE)
        output, errors = program.communicate()
        assert program.returncode == 0, errors.decode()
        return output.decode()

    def ask(self, *words: str | Path) -> list[Any]:
        return [json.loads(line) for line in self.printed(*words, "--json").splitlines()]

    def open_window(self, *words: str | Path) -> subprocess.Popen[bytes]:
        """Start it as Explorer does, with no standard streams."""
        program = self.programs / "phototagger-window.exe"
        return self.wine.start("start", "/wait", program, *words, stdout=subprocess.DEVNULL)

    def await_window(self, title: str) -> None:
        asking = "xdotool", "getactivewindow", "getwindowname"
        wait_for(lambda: self.wine.on_host(*asking).strip() == title, f"the window “{title}”")

    def press(self, *chords: str) -> None:
        self.wine.on_host("xdotool", "key", "--delay", "500", *chords)

    def picture(self, name: str) -> None:
        time.sleep(3)  # For the painting only: nothing is judged by it.
        self.wine.on_host("import", "-window", "root", self.pictures / f"{name}.png")

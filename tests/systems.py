"""Giving files the attributes that only Windows and macOS have."""

import os
from contextlib import contextmanager
from pathlib import Path

HIDDEN = {"st_file_attributes": 0x12}, {"st_flags": 0x8000}
ONEDRIVE = {"st_file_attributes": 0x400020}
"""As a program sees it that has not told Windows that it knows of placeholders."""
PLACEHOLDERS = ONEDRIVE, {"st_file_attributes": 0x1620}, {"st_flags": 0x40000020}


class Overlaid:
    def __init__(self, real, fields):
        self.real = real
        vars(self).update(fields)

    def __getattr__(self, name):
        return getattr(self.real, name)


def give_attributes(monkeypatch, by_name):
    """In this process, add fields to what `stat` and `scandir` say of the files of these names."""
    stat, scandir = Path.stat, os.scandir

    def status_of(path, **options):
        return Overlaid(stat(path, **options), by_name.get(path.name, {}))

    def marked(entry):
        return Overlaid(entry, {"stat": lambda **options: status_of(Path(entry), **options)})

    @contextmanager
    def listing(folder):
        with scandir(folder) as entries:
            yield [marked(entry) if entry.name in by_name else entry for entry in entries]

    monkeypatch.setattr(Path, "stat", status_of)
    monkeypatch.setattr("phototagger.media.scan.os", Overlaid(os, {"scandir": listing}))

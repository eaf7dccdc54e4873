"""Telling which photo a file holds, after files were moved, renamed, swapped or overwritten."""

import os
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Any

from phototagger.core.files import File
from phototagger.store.journal import Edit
from phototagger.store.tables import files, roots


def identify(edit: Edit, pictures: dict[File, dict[str, Any]]) -> dict[File, File]:
    """Rearrange the library so that identity follows the picture, not the path.

    `pictures` has the new columns of every file that is new at its path, or whose picture changed.
    Return, for each, the stored file that is now at that path.
    """
    origins = _origins(edit, pictures)
    moved_away = {file.id for file in origins.values()}
    settled = {}
    for here, facts in pictures.items():
        path = Path(here.path)
        root = roots.ensure_root(edit.db, path.parent)
        if origin := origins.get(here):
            roots.place_files(edit.db, root, {origin.id: path})
            files.update_files(edit, [origin], missing=False, raw=here.raw)
            settled[here] = origin
        elif here.id in moved_away or _another_shot(here, facts["taken_at"]):
            (photo,) = files.add_photos(edit, 1)
            files.add_files(edit, root, [(photo, here.path, here.raw, here.video)])
            (settled[here],) = files.load_files(edit.db, [photo])
        else:
            settled[here] = here
            continue
        if here.fingerprint is None:
            files.merge_file(edit, here.id, settled[here].id)
        elif here.id not in moved_away:
            files.update_files(edit, [here], missing=True)
    ids = [file.id for file in settled.values()]
    current = {file.id: file for file in files.load_files(edit.db, ids=ids)}
    return {here: current[file.id] for here, file in settled.items()}


def _origins(edit: Edit, pictures: dict[File, dict[str, Any]]) -> dict[File, File]:
    """Match each file to a stored one with the same picture that has left its own path."""
    overwritten = {file.id for file in pictures}
    departed = defaultdict(list)
    for file in files.load_files(
        edit.db, fingerprints={facts["fingerprint"] for facts in pictures.values()}
    ):
        if file.id in overwritten or file.missing or not os.path.lexists(file.path):
            departed[file.fingerprint].append(file)
    origins = {}
    for here, facts in pictures.items():
        if alike := departed[facts["fingerprint"]]:
            name = Path(here.path).name
            origins[here] = max(alike, key=lambda file: Path(file.path).name == name)
            alike.remove(origins[here])
    return origins


def _another_shot(file: File, taken_at: datetime | None) -> bool:
    """Retouching keeps the capture time. A camera that reuses a file name does not."""
    return bool(file.taken_at and taken_at and file.taken_at != taken_at)

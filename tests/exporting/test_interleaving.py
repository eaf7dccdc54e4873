"""Edits here and elsewhere, files that come and go, writes and rescans, in any order.

A tag is left alone by one side until the other's edit has been exchanged, so that the right outcome
is never a matter of taste. Set SEEDS for a longer run.
"""

import os
import random
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from phototagger import PhototaggerError
from phototagger.media.metadata.keywords import read_keywords
from tests.collection import edit_elsewhere, sidecar_of
from tests.importing.shots import detailed
from tests.media.samples import bag, packet, save

TAGS = "e0", "e1", "t0", "t1", "p|c"


@dataclass(eq=False)
class Picture:
    path: Path
    id: int | None = None
    tags: set = field(default_factory=lambda: {"e0", "e1"})
    copy: Path | None = None
    ours: set = field(default_factory=set)
    """The tags that we ever decided or wrote in or out, which the other program leaves alone."""
    unread: set = field(default_factory=set)
    remembered: set | None = None
    """What the other program would save, if it has not looked at the sidecar again."""


def held(path):
    return {"|".join(tag) for tag in read_keywords(path)} if path.exists() else set()


class Owner:
    """Does things to a collection, and knows what each picture's tags must be."""

    def __init__(self, collection, drawer, seed):
        self.collection, self.library, self.drawer = collection, collection.library, drawer
        self.random, self.pictures, self.left = random.Random(seed), [], set()
        self.places = [collection.folder / top / f"{n}.jpg" for top in "xy" for n in range(4)]
        for top in drawer, collection.folder / "x", collection.folder / "y":
            top.mkdir()
        for _ in range(3):
            self.shoot(self.free_place())
        self.scan()

    @property
    def present(self):
        return [each for each in self.pictures if each.path.parent != self.drawer]

    def free_place(self):
        return self.random.choice([path for path in self.places if not path.exists()])

    def shoot(self, path):
        save(path, detailed(len(self.pictures)), xmp=packet(bag("dc:subject", "e0", "e1")))
        self.pictures.append(Picture(path))

    def carry(self, picture, to, how):
        """Take a file elsewhere. Its sidecar is sometimes forgotten."""
        sidecar, is_careful = sidecar_of(picture.path), self.random.random() < 0.6
        how(picture.path, to)
        if sidecar.exists() and sidecar not in self.left:
            if is_careful or picture.unread or to.parent == self.drawer == picture.path.parent:
                how(sidecar, sidecar_of(to))
                self.left.discard(sidecar_of(to))
            elif how is shutil.move:
                self.left.add(sidecar)
                picture.remembered = None

    def decide(self, picture):
        verb, tag = self.random.choice(["accept", "remove", "reject"]), self.random.choice(TAGS)
        if (
            picture.id
            and tag not in picture.unread
            and getattr(self.library, verb)(tag, picture.id)
        ):
            (picture.tags.add if verb == "accept" else picture.tags.discard)(tag)
            picture.ours.add(tag)

    def peer_edits(self, picture):
        tag, sidecar = self.random.choice(TAGS), sidecar_of(picture.path)
        has = tag in held(sidecar)
        is_free = tag not in picture.ours | picture.unread and has == (tag in picture.tags)
        if picture.id and is_free and sidecar not in self.left and not picture.copy:
            edit_elsewhere(sidecar, [tag] * (not has), [tag] * has)
            picture.tags ^= {tag}
            picture.unread.add(tag)
            picture.remembered = held(sidecar)

    def peer_saves_stale(self, picture):
        sidecar, old = sidecar_of(picture.path), picture.remembered
        if old is not None and sidecar.exists() and sidecar not in self.left and not picture.copy:
            edit_elsewhere(sidecar, old - held(sidecar), held(sidecar) - old)
            picture.unread.add("a stale save")

    def move(self, picture):
        self.carry(picture, to := self.free_place(), shutil.move)
        picture.path = to

    def catch_up(self, picture):
        """Until a photo is seen at its place, nobody can tell what is its copy or sidecar."""
        if picture.unread or not picture.id or self.library.photo(picture.id).path != picture.path:
            self.scan()

    def change_card(self, picture):
        if picture.copy:
            return
        self.catch_up(picture)
        away, path = [each for each in self.pictures if each not in self.present], picture.path
        self.carry(picture, to := self.drawer / f"{self.pictures.index(picture)}.jpg", shutil.move)
        picture.path = to
        if self.random.random() < 0.5:
            self.scan()
        if away and self.random.random() < 0.6:
            self.carry(back := self.random.choice(away), path, shutil.move)
            back.path = path
            sidecar_of(self.drawer / f"{self.pictures.index(back)}.jpg").unlink(missing_ok=True)
            self.left = {sidecar for sidecar in self.left if sidecar.exists()}
        else:
            self.shoot(path)

    def copy_or_delete(self, picture):
        self.catch_up(picture)
        if not picture.copy:
            picture.copy = self.free_place()
            self.carry(picture, picture.copy, shutil.copy)
            self.scan()
        else:
            picture.path.unlink()
            sidecar_of(picture.path).unlink(missing_ok=True)
            self.left.discard(sidecar_of(picture.path))
            picture.path, picture.copy, picture.remembered = picture.copy, None, None
            self.scan()

    def relocate_wrongly(self, _):
        if not any(picture.copy for picture in self.pictures):
            with suppress(PhototaggerError):
                self.library.relocate(
                    *(self.collection.folder / top for top in self.random.sample("xy", 2))
                )
                if self.random.random() < 0.5:
                    self.library.undo()

    def write(self, _=None):
        sidecars = {picture: sidecar_of(picture.path) for picture in self.present}
        before = {p: held(its if its.exists() else p.path) for p, its in sidecars.items()}
        lines = self.library.write(embed=self.random.random() < 0.2)
        for picture, sidecar in sidecars.items():  # To undo that would look like a stale save.
            picture.ours |= before[picture] ^ held(sidecar) if sidecar.exists() else set()
        self.left -= {line.target for line in lines if line.status == "written"}

    def scan(self, _=None):
        self.collection.scan()
        for picture in self.present:
            picture.id = self.library.photo(picture.path).id
            picture.unread.clear()
            if picture.remembered is None and sidecar_of(picture.path) not in self.left:
                picture.remembered = held(sidecar_of(picture.path)) or None
        known = [picture for picture in self.pictures if picture.id]
        assert [{*self.library.photo(p.id).tags} for p in known] == [p.tags for p in known]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 4))))
@pytest.mark.usefixtures("skimming")
def test_no_tag_is_lost_revived_or_put_on_another_picture(collection, tmp_path, seed):
    owner = Owner(collection, tmp_path / "drawer", seed)
    steps = {owner.decide: 8, owner.peer_edits: 4, owner.write: 4, owner.scan: 3, owner.move: 2}
    steps |= {owner.peer_saves_stale: 2, owner.change_card: 1, owner.copy_or_delete: 1}
    steps |= {owner.relocate_wrongly: 1}
    for step in owner.random.choices([*steps], [*steps.values()], k=40):
        picture = owner.random.choice(owner.present)
        print(step.__name__, picture)
        step(picture)
    for picture in owner.present:
        if picture.copy:
            owner.copy_or_delete(picture)
    owner.scan()
    assert len(owner.library.photos()) == len(owner.pictures)

    for sidecar in owner.left:
        sidecar.unlink(missing_ok=True)
    owner.library.write(embed=True)
    names = {p.path.relative_to(collection.folder).as_posix(): p.tags for p in owner.present}
    assert collection.rebuilt_tags(tmp_path / "second") == names

"""Another program saves what it knew before our writes, or edits after reading them."""

import os
import random

import pytest
from sqlalchemy import update

from phototagger.media.metadata.fields import read_details
from phototagger.media.metadata.keywords import read_keywords
from phototagger.store.schema import keyword_sources
from tests.collection import sidecar_of
from tests.peers import Peer


class Shared:
    """A photo that another program has tagged `blurry` and `heron`, rated and captioned."""

    def __init__(self, collection, place="IMG.ext.xmp"):
        self.library, self.photo = collection.library, collection.add("a.jpg")
        places = {"IMG.ext.xmp": sidecar_of(self.photo), "IMG.xmp": self.photo.with_suffix(".xmp")}
        self.peer = Peer(places.get(place, self.photo), "blurry", "heron")
        self.peer.save(rating="2", caption="Theirs")
        self._embed = place == "inside"
        collection.scan()

    def edit(self, accept=(), remove=()):
        for verb, tags in (self.library.accept, accept), (self.library.remove, remove):
            for tag in tags:
                verb(tag, self.photo)
        self.write()

    def write(self):
        return self.library.write(embed=self._embed)

    def rescanned(self):
        self.library.import_photos()
        return set(self.library.photo(self.photo).tags)

    def in_file(self):
        return {"|".join(tag) for tag in read_keywords(self.peer.target)}


@pytest.fixture
def shared(collection):
    return Shared(collection)


@pytest.mark.parametrize("place", ["IMG.ext.xmp", "IMG.xmp", "inside"])
def test_only_the_new_edits_of_a_stale_save_arrive_and_a_write_mends_it(collection, place):
    shared = Shared(collection, place)
    library, photo = shared.library, shared.photo
    library.rate(5, photo)
    shared.edit(accept=["lake"], remove=["blurry"])
    library.set_caption("Ours", photo)
    shared.edit(accept=["reeds"])
    shared.peer.save(add=["dawn"], remove=["heron"])
    assert shared.rescanned() == {"lake", "reeds", "dawn"}
    shared.peer.save(rating="1")
    assert shared.rescanned() == {"lake", "reeds", "dawn"}
    shared.write()
    assert shared.in_file() == {"lake", "reeds", "dawn"}
    assert read_details(shared.peer.target) == {"rating": "1", "caption": "Ours"}
    shared.peer.save(remove=["dawn"])
    assert shared.rescanned() == {"lake", "reeds"}
    assert library.photo(photo).caption == "Ours"


def test_it_revives_no_tag_that_was_renamed_merged_or_deleted(shared):
    library = shared.library
    shared.peer.save(add=["gull", "Paris"])
    shared.rescanned()
    library.rename_tag("gull", "heron")
    library.rename_tag("Paris", "Places|Paris")
    library.delete_tag("blurry")
    shared.edit(accept=["lake"])
    shared.peer.save(rating="4")
    assert shared.rescanned() == {"heron", "Places|Paris", "lake"}
    assert set(library.tags()) == {"heron", "Places", "Places|Paris", "lake"}


def test_a_program_that_read_only_our_first_write_edits_that_one(shared):
    shared.edit(accept=["lake", "pond", "mist"])
    shared.peer.read()
    shared.edit(accept=["reeds"], remove=["mist"])
    shared.peer.save(remove=["pond"])
    assert shared.rescanned() == {"blurry", "heron", "lake", "reeds"}


@pytest.mark.parametrize(
    ("shows", "arrives"),
    [("a new time", False), ("a rating", True), ("a tag", True)],
)
@pytest.mark.parametrize(("ours", "theirs"), [("accept", "remove"), ("remove", "add")])
def test_our_edit_is_undone_only_by_a_program_that_showed_it_had_read_it(
    shared, shows, arrives, ours, theirs
):
    tag = "lake" if ours == "accept" else "blurry"
    shared.edit(**{ours: [tag]})
    shared.peer.read()
    if shows == "a new time":
        os.utime(shared.peer.target, (1, 1))
    else:
        shared.peer.save(**({"rating": "4"} if shows == "a rating" else {"add": ["dawn"]}))
    before = shared.rescanned()
    shared.peer.save(**{theirs: [tag]})
    assert shared.rescanned() == (before ^ {tag} if arrives else before)


@pytest.mark.parametrize(("also", "arrives"), [([], {"blurry"}), (["dawn"], {"dawn"})])
def test_a_tag_that_a_program_never_drops_is_told_from_one_added_again(shared, also, arrives):
    shared.edit(accept=["lake"], remove=["blurry"])
    shared.peer.read(clear=False).save(add=also)
    assert shared.rescanned() == {"heron", "lake"} | arrives


def test_a_rating_that_passed_our_keywords_on_unread_proves_nothing(shared):
    shared.edit(accept=["lake"])
    Peer(shared.peer.target).read().save(rating="4")
    shared.rescanned()
    shared.peer.save(add=["dawn"])
    assert shared.rescanned() == {"blurry", "heron", "lake", "dawn"}


def test_a_second_program_can_be_stale_after_the_first_has_answered(shared):
    shared.edit(accept=["lake"], remove=["blurry"])
    Peer(shared.peer.target).read().save(add=["dawn"])
    shared.rescanned()
    shared.peer.save(add=["mist"])
    assert shared.rescanned() == {"heron", "lake", "dawn", "mist"}


def test_a_stale_save_to_a_new_place_revives_nothing(collection):
    shared = Shared(collection, "inside")
    shared.library.rate(5, shared.photo)
    shared.edit(remove=["blurry"])
    shared.peer.target = sidecar_of(shared.photo)
    shared.peer.save(add=["dawn"])
    assert shared.rescanned() == {"heron", "dawn"}
    shared.write()
    assert (shared.in_file(), read_details(shared.peer.target)["rating"]) == (
        {"heron", "dawn"},
        "5",
    )


def test_an_old_name_does_not_return_while_its_rename_waits(shared):
    shared.library.rename_tag("blurry", "soft")
    shared.peer.target = shared.photo
    shared.peer.save()
    assert shared.rescanned() == {"heron", "soft"}


def test_a_program_may_take_back_its_own_removal_after_we_passed_it_on(collection):
    shared = Shared(collection, "inside")
    beside = Peer(sidecar_of(shared.photo)).read(shared.photo).save()
    shared.rescanned()
    beside.save(remove=["heron"])
    assert shared.rescanned() == {"blurry"}
    shared.write()
    beside.save(add=["heron"])
    assert shared.rescanned() == {"blurry", "heron"}


def test_the_journal_stands_in_for_the_writes_of_an_older_release(shared):
    shared.edit(accept=["lake"], remove=["blurry"])
    with shared.library._store.editing("downgrade") as edit:
        edit.db.execute(update(keyword_sources).values(exchange={"is_partial": True}))
    shared.peer.save(add=["dawn"])
    assert shared.rescanned() == {"heron", "lake", "dawn"}


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "1"))))
def test_no_edit_is_lost_to_a_program_that_reads_now_and_then(collection, seed):
    """Each side adds new tags. We remove any, and the other program its own."""
    rng = random.Random(seed)
    shared = Shared(collection, rng.choice(["IMG.ext.xmp", "IMG.xmp", "inside"]))
    expected, peer = {"blurry", "heron"}, shared.peer
    for step in range(20):
        match rng.choice(["accept", "remove", "write", "read", "add", "drop", "rate"]):
            case "accept":
                shared.library.accept(f"ours {step}", shared.photo)
                expected.add(f"ours {step}")
            case "remove" if expected:
                shared.library.remove(tag := rng.choice(sorted(expected)), shared.photo)
                expected.remove(tag)
            case "write":
                shared.write()
                assert shared.in_file() == expected
            case "read":
                peer.read()
            case "add":
                peer.save(add=[f"theirs {step}"])
                expected.add(f"theirs {step}")
                assert shared.rescanned() == expected
            case "drop" if own := sorted(tag for tag in peer.tags if "ours" not in tag):
                peer.save(remove=[tag := rng.choice(own)])
                expected.discard(tag)
                assert shared.rescanned() == expected
            case "rate":
                peer.save(rating=str(rng.randrange(1, 6)))
                assert shared.rescanned() == expected

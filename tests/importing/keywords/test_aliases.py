"""Our tags, as other programs give them back."""

import pytest
from sqlalchemy import event

from phototagger.core.files import KeywordSource, SourceKind
from phototagger.core.tags import parse_tag, parse_tags, tag_key
from phototagger.importing.keywords import follow_keywords
from phototagger.importing.keywords.pieces import explain
from phototagger.store.tables.files import load_files
from tests.collection import sidecar_of
from tests.media.samples import bag, packet
from tests.peers import Darktable, DigiKam, Peer, Splitter

LONG = "The opening of the new harbour bridge by the mayor and the whole town council"
NAMES = {
    "People|Rivera, Ana",
    "Places|Paris, France|Louvre",
    "Lenses|50mm f/1.8",
    "Music|AC/DC|Live",
}


@pytest.mark.parametrize(
    ("tag", "standing", "fragments", "others"),
    [
        ("People|Rivera, Ana", "People|Rivera", "Ana", "People|Luis"),
        ("People|Rivera, Ana", "Rivera", "People;Ana", "River"),
        ("Smith, John, Jr.", "Smith", "John;Jr.", ""),
        ("Places|Paris, France|Louvre", "Places|Paris", "France|Louvre", "Places|Lyon"),
        ("Lenses|50mm f/1.8", "Lenses|50mm f|1.8", "", "Lenses|50mm f|1.4"),
        ("Lenses|50mm f/1.8", "1.8", "50mm f", ""),
        ("black / white", "black|white", "", ""),
        (r"salt\; pepper", "salt", "pepper", ""),
        ("Places|Italy|Siena", "Siena", "Places;Places|Italy", ""),
        ("Places|Italy|Siena", "Places/Italy/Siena", "", ""),
        (LONG, LONG[:64], "", LONG[:37]),
        (f"Events|{LONG}", f"Events|{LONG}"[:64], "", ""),
        ("東京" * 15, "東京" * 10 + "東\ufffd", "", "東京"),
        ("Places|Italy|Siena", "", "", "Places|Italy"),
        ("People|Rivera, Ana", "", "", "Ana"),
        ("Smith, John", "Smith", "John", "Smith, Jane"),
        ("Places|Italy|Siena", "", "", "Places|Italy|Siena;Siena;Places|Italy"),
        ("Smith, John", "", "", "Smith, John;Smith"),
        ("Smith, John", "Smith", "John", "Smith, John"),
        ("Places|Italy|Siena", "", "Places;Places|Italy", "Places|Italy|Siena"),
    ],
)
def test_pieces_are_told_from_true_tags(tag, standing, fragments, others):
    standing, fragments, others = (
        {*map(tag_key, parse_tags(each))} for each in (standing, fragments, others)
    )
    held = standing | fragments | others
    expected = {key: [parse_tag(tag)] for key in standing} | {key: [] for key in fragments}
    assert explain(held, held, [parse_tag(tag)]) == expected


def tagged(collection, *tags):
    """Return two photos, of which the first has these tags in a sidecar."""
    photos = collection.add("a.jpg"), collection.add("b.jpg")
    collection.scan()
    for tag in tags:
        collection.library.accept(tag, photos[0])
    collection.library.write()
    return photos


@pytest.mark.parametrize("program", [Darktable, DigiKam, Splitter])
def test_cut_names_make_no_second_tags_and_their_removal_is_ours(collection, tmp_path, program):
    library, (first, second) = collection.library, tagged(collection, *NAMES)
    vocabulary, peer = set(library.tags()), program(sidecar_of(first)).read()
    for stars in "34":
        peer.save(rating=stars)
        collection.scan()
        assert [line.status for line in library.write()] == ["written"]
        assert (collection.scan().updated, library.write()) == (0, [])
    program(sidecar_of(second), *peer.tags).save()
    collection.scan()
    # With `Places|Paris` alone, nothing says that the second photo is of the Louvre too.
    theirs = {tag.removesuffix("|Louvre") for tag in NAMES} if program is Darktable else NAMES
    assert collection.tags() == {"a.jpg": NAMES, "b.jpg": theirs}
    peer.save(remove=[tag for tag in peer.tags if tag.startswith(("People", "Lenses"))])
    collection.scan()
    assert collection.tags()["a.jpg"] == {"Places|Paris, France|Louvre", "Music|AC/DC|Live"}
    assert set(library.tags()) == vocabulary


def test_the_pieces_of_a_removed_tag_stay_away(collection):
    first, _ = tagged(collection, "People|Rivera, Ana", "heron")
    peer = Splitter(sidecar_of(first)).read()
    collection.library.remove("People|Rivera, Ana", first)
    collection.library.write()
    peer.save(rating="4")
    collection.scan()
    assert collection.tags()["a.jpg"] == {"heron"}


def test_a_cut_name_is_not_guessed_at_on_another_photo(collection):
    first, second = tagged(collection, "People|Rivera, Ana", "People|Rivera, Luis", "Paris, Texas")
    before = collection.tags()["a.jpg"]
    Peer(sidecar_of(second), "Paris", "Texas").save()
    collection.scan()
    Darktable(sidecar_of(first)).read().save()
    Peer(sidecar_of(second)).read().save(add=["People|Rivera"])
    collection.scan()
    assert collection.tags() == {"a.jpg": before, "b.jpg": {"Paris", "Texas", "People|Rivera"}}


def test_a_new_child_of_a_split_name_goes_below_ours(collection):
    _, second = tagged(collection, "Music|AC/DC")
    DigiKam(sidecar_of(second), "Music|AC|DC|Posters").save()
    collection.scan()
    assert collection.tags()["b.jpg"] == {"Music|AC/DC|Posters"}


def test_a_first_import_finds_the_whole_name_inside_the_photo(collection):
    photo = collection.add("a.jpg")
    Peer(photo, "People|Rivera, Ana").save()
    Darktable(sidecar_of(photo)).read(photo).save()
    collection.scan()
    assert collection.tags() == {"a.jpg": {"People|Rivera, Ana"}}
    assert collection.library.pending_writes().photos == 0


def test_a_first_import_finds_the_whole_name_that_darktable_left_in_digikams_field(collection):
    sidecar = sidecar_of(collection.add("a.jpg"))
    DigiKam(sidecar, "People|Rivera, Ana").save()
    Darktable(sidecar).read().save()
    collection.scan()
    assert collection.tags() == {"a.jpg": {"People|Rivera, Ana"}}


def read_as(library, photo, kind, tags, people=""):
    """Take in a source that holds these, and return the photo's tags."""
    photo = library.photo(photo).id
    with library._store.editing("read", from_files=True) as edit:
        (file,) = load_files(edit.db, [photo])
        source = KeywordSource(parse_tags(tags), len(tags), 1, people=parse_tags(people))
        follow_keywords(edit, [photo], {file.id: {kind: source}})
    return set(library.photo(photo).tags)


def test_a_person_joins_the_only_tag_of_that_name(collection):
    first, second = tagged(collection, "Family|Ana", "Family|Luis", "Work|Luis", "Flowers|Rose")
    people = "People|ana;People|Luis"
    found = read_as(
        collection.library, second, SourceKind.EMBEDDED, f"{people};People|Rose", people
    )
    assert found == {"Family|Ana", "People|Luis", "People|Rose"}
    assert "People|Ana" not in read_as(collection.library, first, SourceKind.TAKEOUT, "People|Ana")


def test_a_person_in_a_sidecar_joins_it_too_and_a_write_settles(collection):
    library, (_, photo) = collection.library, tagged(collection, "Family|Ana")
    iptc = 'xmlns:people="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"'
    sidecar_of(photo).write_bytes(packet(bag("people:PersonInImage", "Ana"), attributes=iptc))
    collection.scan()
    library.accept("sea", photo)
    assert [line.status for line in library.write()] == ["written"]
    assert (collection.scan().updated, library.write()) == (0, [])
    assert collection.tags()["b.jpg"] == {"Family|Ana", "sea"}


def test_takeout_brings_back_nobody_who_was_removed_here(collection):
    library, (_, photo) = collection.library, tagged(collection, "Family|Ana")
    library.accept("People|Eva", photo)
    assert read_as(library, photo, SourceKind.TAKEOUT, "People|Ana") == {"Family|Ana", "People|Eva"}
    for tag in "Family|Ana", "People|Eva":
        library.remove(tag, photo)
    library.write()
    later = "People|Ana;People|Eva;People|Luis"
    assert read_as(library, photo, SourceKind.TAKEOUT, later) == {"People|Luis"}


def test_many_new_keywords_build_no_more_statements_and_are_found_by_index(collection):
    library, (photo, _) = collection.library, tagged(collection)
    statements, steps = [], []

    def count(db, _cursor, sql, *_):
        statements.append(sql)
        db.connection.set_progress_handler(lambda: steps.append(1), 100)

    event.listen(library._store.database._engine, "before_cursor_execute", count)
    tags = ";".join(f"species {number}" for number in range(1000))
    assert len(read_as(library, photo, SourceKind.SIDECAR, tags)) == 1000
    assert len(statements) < 80
    assert len(steps) < 10 * 1000  # Searching the tags row by row takes twice as many.

"""Who is who, from tags on whole photos and from named faces."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from phototagger import Guess, Library, PhototaggerError
from phototagger.algorithms.faces import matching
from phototagger.snapshot.people import judging
from tests.people import Album

ANA, BO, CY = (f"People|{name}" for name in ("Ana", "Bo", "Cy"))


@pytest.fixture
def album(collection):
    return Album(collection)


@pytest.fixture
def library(collection):
    return collection.library


def test_one_example_finds_a_person_and_no_stranger(album, library):
    example, group, stranger, empty = album.add("ana", "? ana bo", "?", "")
    library.accept(ANA, example)
    assert [*map(album.suggested, (group, stranger, empty))] == [{ANA}, set(), set()]
    (found,) = library.suggest(group)[0].suggestions
    assert (found.because, found.reason) == ((example,), "has a face like these")
    assert found.faces == (library.faces(example)[0].id,)
    assert library.face_crop(found.faces[0]).startswith(b"\xff\xd8")
    assert [face.suggested for face in library.faces(group)] == [None, ANA, None]
    assert next(iter(library.judged_by(ANA))) == "faces"


def test_group_photos_tagged_as_a_whole_show_who_is_who(album, library):
    casts = "ana bo ?", "cy ana", "bo cy", "? bo ana", "? cy"
    photos = album.add(*casts)
    for photo, cast in zip(photos, casts, strict=True):
        for name in cast.replace("?", "").split():
            library.accept(f"People|{name.title()}", photo)
    expected = [[None if n == "?" else n.title() for n in cast.split()] for cast in casts]
    assert [*map(album.names, photos)] == expected
    with Library.open(library.folder) as again:
        assert [*map(again.faces, photos)] == [*map(library.faces, photos)]


def test_two_who_are_always_together_are_not_guessed_at(album, library):
    *together, alone = album.add(*["ana bo"] * 3, "ana")
    for tag in ANA, BO:
        library.accept(tag, *together)
    assert album.suggested(alone) == set()
    assert library._index.people().regions(library.photo(together[0]).id) == []
    library.accept(ANA, alone)
    assert album.names(together[0])[0] == "Ana"


def test_a_face_has_one_name_and_a_name_one_face(album, library):
    first, second, twice = album.add("ana", "ana", "ana ana")
    library.accept(ANA, first)
    library.accept(BO, second)
    assert len(library.suggest(twice, top=5)[0].suggestions) == 2
    library.remove(BO, second)
    assert sorted(map(str, (face.suggested for face in library.faces(twice)))) == ["None", ANA]
    library.name_faces(BO, [library.faces(second)[0].id])
    assert ANA not in album.suggested(second)


@pytest.mark.parametrize("tag", ["Pets|Rex", "beach", "People|Rex", "Places|Oslo"])
def test_a_tag_that_faces_do_not_explain_keeps_its_other_evidence(album, library, tag):
    *own, owner, again, new = album.add("ana", "ana", "", "", "", "ana", "ana", "ana")
    library.accept(ANA, *own[:2], owner, again)
    library.accept(tag, *own)

    def confidence():
        return {each.tag: each.confidence for each in library.suggest(new, top=5)[0].suggestions}

    with_faces = confidence()
    assert "faces" not in library.judged_by(tag)
    library.configure(faces=False)
    assert with_faces[tag] == confidence()[tag]


def test_a_name_without_a_heading_needs_more_proof_or_the_users_word(album, library):
    *own, new = album.add("ana", "ana ?", "ana")
    library.accept("Ana", own[0])
    assert album.names(own[0]) == [None]
    library.set_judged_by("Ana", "faces")
    assert album.names(own[0]) == ["Ana"]
    library.undo()
    library.accept("Ana", own[1])
    assert (album.names(own[1]), album.suggested(new)) == (["Ana", None], {"Ana"})


def test_a_rejection_counts_against_faces_like_that_one(album, library):
    example, sister, again = album.add("ana", "", "")
    vector = library._index.people().faces.vectors(np.array([0]))[0] + 0.035
    for photo in sister, again:
        album.face_of = lambda _: vector
        album.plant(photo, "sister")
    library.accept(ANA, example)
    assert album.suggested(again) == {ANA}
    library.reject(ANA, sister)
    assert album.suggested(sister) == album.suggested(again) == set()


def test_what_was_accepted_unseen_names_a_face_but_teaches_nothing(album, library):
    example, bulk, other = album.add("ana", "? ana", "ana")
    library.accept(ANA, example)
    library.accept_unseen([Guess(library.photo(bulk).id, ANA, 0.9)])
    assert album.names(bulk) == [None, "Ana"]
    assert library.suggest(other)[0].suggestions[0].because == (example,)


def test_a_review_goes_by_faces(album, library):
    photos = album.add("ana", "bo", "? ana", "?", "ana bo")
    library.accept(ANA, photos[0])
    found = library.review(ANA)
    assert {each.path for each in found[:2]} == {photos[2], photos[4]}
    assert [each.confidence > 0.5 for each in found] == [True, True, False, False]


def test_training_calibrates_the_names(album, library):
    names = [f"p{number}" for number in range(8)]
    *given, new = album.add(*(name for name in names for _ in range(3)), "p0")
    for at, name in enumerate(names):
        library.accept(f"People|{name.title()}", *given[3 * at : 3 * at + 3])
    assert not library.suggest(new)[0].suggestions[0].calibrated
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matching, "_FARTHEST", 2)  # These people are farther apart than real ones.
        library.train()
    best = library.suggest(new)[0].suggestions[0]
    assert (best.tag, best.calibrated, best.confidence > 0.8) == ("People|P0", True, True)


def test_a_well_known_person_is_not_judged_again_for_one_more_photo(album, library, monkeypatch):
    monkeypatch.setattr(judging, "_ESTABLISHED", 4)
    monkeypatch.setattr(judging, "_COMPARED", 3)
    *known, new = album.add(*["ana ?"] * 7)
    library.accept(ANA, *known)
    album.names(new)
    sizes, carriers = [], judging.carriers
    monkeypatch.setattr(judging, "carriers", lambda v, *a: sizes.append(len(v)) or carriers(v, *a))
    library.accept(ANA, new)
    assert [album.names(photo) for photo in (*known, new)] == [["Ana", None]] * 7
    assert max(sizes) <= 8


def test_groups_come_largest_first_and_are_named_in_one_step(album, library):
    photos = album.add("ana bo", "ana", "bo ana", "?", "ana")
    groups = library.face_groups()
    assert [sorted(each.faces) for each in groups[:2]] == [album.ids("ana"), album.ids("bo")]
    *kept, stray = album.ids("ana")
    assert library.name_faces("Ana", kept, strays=[stray]) == 3
    assert [photo.path for photo in library.photos("Ana")] == photos[:3]
    assert album.suggested(photos[4]) == set()
    assert [(each.person, sorted(each.faces)) for each in library.people()] == [(ANA, kept)]
    assert [len(each.faces) for each in library.face_groups()] == [2, 1, 1]
    assert library.undo() == "Name 3 faces “People › Ana”"
    assert (library.face_groups(), library.tags()) == (groups, {})


def test_a_group_is_ignored_split_or_merged_with_a_person(album, library):
    known, *_ = album.add("ana", "ana", "ana", "bo", "bo", "bo", "bo")
    library.accept("Familie|Ana", known)
    bo, ana = library.face_groups()
    assert (bo.person, ana.person) == (None, "Familie|Ana")
    library.name_faces("ana", ana.faces)
    assert len(library.people()[0].faces) == 3

    library.split_faces(bo.faces, apart=bo.faces[:1])
    assert [len(each.faces) for each in library.face_groups()] == [3, 1]
    library.split_faces(bo.faces[1:])
    assert [len(each.faces) for each in library.face_groups()] == [2, 1, 1]
    library.ignore_faces(bo.faces)
    assert (library.face_groups(), library.ignored_faces()) == ([], sorted(bo.faces))
    library.unname_faces(bo.faces)
    library.name_faces("Bo", library.face_groups()[0].faces)
    assert library.tags()["Familie|Bo"] == 4


def test_a_name_is_corrected_and_follows_its_tag(album, library):
    (photo,) = album.add("ana bo")
    left, right = (face.id for face in library.faces(photo))
    library.name_faces(ANA, [right])
    library.name_faces(CY, [right])
    library.name_faces(ANA, [left])
    assert (album.names(photo), library.photo(photo).tags) == (["Ana", "Cy"], (ANA, CY))
    library.set_synonyms(BO, ["Bob"])
    library.rename_tag(CY, BO)
    library.remove(ANA, photo)
    assert album.names(photo) == [None, "Bo"]
    library.unname_faces([right])
    assert (album.names(photo), library.photo(photo).tags) == ([None, None], ())
    library.undo()
    assert album.names(photo) == [None, "Bo"]


def test_the_quick_scan_is_close_to_the_true_distances(album, library):
    album.add("ana bo")
    library.face_groups()
    album.add("? ana", "cy")
    faces = library._index.people().faces
    vectors = faces.vectors(np.arange(5))
    assert faces.distances(vectors[:1])[0, 1:] == pytest.approx(
        cdist(vectors, vectors)[0, 1:], abs=0.01
    )


def test_mistakes_are_named(album, library):
    with pytest.raises(PhototaggerError, match="faces on"):
        library.face_groups()
    (photo,) = album.add("ana")
    with pytest.raises(PhototaggerError, match="no face 7"):
        library.name_faces(ANA, [7])
    with pytest.raises(PhototaggerError, match="either side"):
        library.split_faces([library.faces(photo)[0].id])
    assert library.tags() == {}

"""The tag tree, searching, and undo."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phototagger import Library, PhototaggerError
from phototagger.core.tags import quote


def state(library):
    return [(photo.tags, photo.rejected) for photo in library.photos()[:4]], library.tags()


@pytest.mark.parametrize("seed", range(4))
def test_undo_and_redo_walk_through_the_states_that_were(untagged, fresh, scenes, seed):
    rng, photos = random.Random(seed), [*scenes][:4]
    tags = ["a", "b", "a|b", "a|c", "b|c", "c|a|b"]
    past, future = [state(untagged)], []
    for _ in range(120):
        verb = rng.choice(
            ["accept"] * 3 + ["reject", "remove", "rename_tag", "delete_tag"] + ["undo", "redo"] * 2
        )
        if verb == "undo":
            assert bool(untagged.undo()) == (len(past) > 1)
            future += [past.pop()] if len(past) > 1 else []
        elif verb == "redo":
            assert bool(untagged.redo()) == bool(future)
            past += [future.pop()] if future else []
        else:
            others = {"rename_tag": [rng.choice(tags)], "delete_tag": []}
            try:
                getattr(untagged, verb)(rng.choice(tags), *others.get(verb, rng.sample(photos, 2)))
            except PhototaggerError:
                assert state(untagged) == past[-1]
            if state(untagged) != past[-1]:
                past, future = [*past, state(untagged)], []
        assert state(untagged) == past[-1]
    with Library.open(untagged.folder) as reopened:
        assert state(reopened) == past[-1]


def test_spellings_are_one_tag_and_the_first_is_kept(untagged, fresh):
    untagged.accept("Été", fresh[0])
    untagged.accept("e\u0301te\u0301", fresh[1])
    assert untagged.tags() == {"Été": 2}


def test_a_merge_keeps_confirmations_and_moves_children(untagged, fresh):
    untagged.accept("pets|dog", fresh[0])
    untagged.reject("animals|dog", fresh[0])
    untagged.accept("pets|cat", fresh[1])
    untagged.rename_tag("pets", "animals")
    assert untagged.tags() == {"animals": 2, "animals|cat": 1, "animals|dog": 1}
    with pytest.raises(PhototaggerError, match="into itself"):
        untagged.rename_tag("animals", "animals|cat|x")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("animals", {0, 1}),
        ("dog beach", {0}),
        ("dog or cat and not beach", {0, 1}),
        ("(dog or cat) and not beach", {1}),
        ("north bay not cat", {2}),
        ("rock and roll", {3}),
        ('"100%" or "<b>R&D</b>"', {3}),
        ("ete", {2}),
        ("rejected:dog", {2}),
        ("0091 is:tagged", {1}),
        ("%", set()),
    ],
)
def test_queries(untagged, fresh, query, expected):
    tags = [
        ["animals|dog", "beach"],
        ["animals|cat", "North Bay"],
        ["North Bay", "Été"],
        ["rock and roll", "100%", "<b>R&D</b>"],
    ]
    for photo, theirs in zip(fresh, tags, strict=False):
        for tag in theirs:
            untagged.accept(tag, photo)
    untagged.reject("dog", fresh[2])
    assert {fresh.index(photo.path) for photo in untagged.photos(query)} == expected


@pytest.fixture(scope="module")
def unchanging(imported):
    with Library.open(imported) as library:
        yield library


PIECES = [
    "(",
    ")",
    '"',
    " ",
    "not ",
    "or ",
    "and ",
    "is:",
    "date:",
    "folder:",
    "tag:",
    "..",
    "2020",
    "/",
    "\0",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(pieces=st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12))
def test_any_query_gives_photos_or_a_clear_error(unchanging, pieces):
    text = "".join(pieces)
    assert len(unchanging.photos(quote(text))) <= 120
    try:
        outcome = len(unchanging.photos(text)) <= 120
    except PhototaggerError as error:
        outcome = str(error).endswith(".")
    assert outcome


@pytest.mark.parametrize("query", ["(" * 60 + "a" + ")" * 60, "not " * 2000 + "a", "a " * 6000])
def test_a_query_past_the_limits_is_refused(unchanging, query):
    with pytest.raises(PhototaggerError, match="at most"):
        unchanging.photos(query)

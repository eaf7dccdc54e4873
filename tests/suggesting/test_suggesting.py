from itertools import pairwise

import numpy as np
import pytest

from phototagger import Cancelled, Library, PhototaggerError
from phototagger.snapshot.vocabulary import Vocabulary
from phototagger.store.tables.tags import TagRow
from phototagger.suggesting.suggester import most_specific


def offered(library, photo, **options):
    return {each.tag: each.confidence for each in library.suggest(photo, **options)[0].suggestions}


def having(scenes, tag):
    return [path for path, tags in scenes.items() if tag in tags]


def test_training_gives_fitted_suggestions_with_their_voters(tagged, scenes, fresh):
    report = tagged.train()
    assert report.calibrated
    assert min(report.after, report.before) > 0.8
    assert {each.tag for each in report.tags} >= {"place|coast", "light|night"}
    assert all(each.tags and each.photos for each in report.chunklets)
    results = tagged.suggest(untagged=True, top=2)
    assert [each.path for each in results] == fresh
    firsts = [(result.path, each) for result in results for each in result.suggestions]
    assert np.mean([each.tag in scenes[path] for path, each in firsts]) > 0.9
    for _, each in firsts:
        assert each.calibrated
        assert each.because
        assert all(any(tag.startswith(each.tag) for tag in scenes[voter]) for voter in each.because)


@pytest.mark.parametrize(
    "options", [{"vote": "paper"}, {"metric": "euclidean"}, {"rerank": True, "device": "cpu"}]
)
def test_every_way_of_voting_works_untrained(tagged, scenes, fresh, options):
    for result in (results := tagged.suggest(*fresh, top=5, **options)):
        assert all(a.confidence >= b.confidence for a, b in pairwise(result.suggestions))
        assert all(0 <= each.confidence <= 1 and not each.calibrated for each in result.suggestions)
    right = [
        any(tag.startswith(each.suggestions[0].tag) for tag in scenes[each.path])
        for each in results
    ]
    assert np.mean(right) > 0.8


def test_a_decision_counts_at_once_and_a_rejection_for_ever(untagged, scenes):
    first = next(iter(scenes))
    nearest, second = (each.path for each in untagged.neighbours(first, top=2).neighbours)
    assert offered(untagged, nearest) == {}
    untagged.accept("mine", first)
    before = offered(untagged, nearest)["mine"]
    assert offered(untagged, first, top=5) == {}
    untagged.reject("mine", second)
    assert offered(untagged, nearest, top=1)["mine"] < before
    untagged.train()
    untagged.import_photos()
    assert offered(untagged, second, top=5) == {}


@pytest.mark.parametrize("one_by_one", [False, True])
def test_one_tag_is_not_offered_confidently_to_all(untagged, scenes, one_by_one):
    examples = having(scenes, "place|city")[:10]
    for group in [[path] for path in examples] if one_by_one else [examples]:
        untagged.accept("city", *group)
    untagged.train()
    results = untagged.suggest(untagged=True, top=1)
    likely = [r.path for r in results if r.suggestions and r.suggestions[0].confidence >= 0.5]
    assert likely
    assert set(likely) <= set(having(scenes, "place|city"))


def test_a_cancelled_training_leaves_the_old_model(tagged, fresh):
    tagged.train()
    before = offered(tagged, fresh[0])

    def stop(stage, done, total):
        if stage == "Fitting confidence":
            raise Cancelled

    with pytest.raises(Cancelled):
        tagged.train(preset="paper", progress=stop)
    with Library.open(tagged.folder) as reopened:
        assert offered(reopened, fresh[0]) == before
    assert tagged.train(preset="paper").blend == 1
    assert offered(tagged, fresh[0]) != before


def test_a_photo_from_outside_is_judged_like_its_twin_and_not_added(tagged, fresh, tmp_path):
    outsider = tmp_path / "copy.jpg"
    outsider.write_bytes(fresh[0].read_bytes())
    (twin,) = tagged.neighbours(outsider, top=1).neighbours
    assert (twin.path, twin.distance) == (fresh[0], 0)
    assert offered(tagged, outsider, vote="paper") == offered(tagged, fresh[0], vote="paper")
    assert len(tagged.photos()) == 120
    with pytest.raises(PhototaggerError, match="No such file"):
        tagged.suggest(tmp_path / "absent.jpg")


def test_neighbours_by_count_by_distance_and_re_ranked(untagged, fresh):
    plain = untagged.neighbours(fresh[0], top=None).neighbours
    assert len(plain) == 119
    assert all(a.distance <= b.distance for a, b in pairwise(plain))
    assert (
        untagged.neighbours(fresh[0], top=None, within=plain[6].distance + 1e-6).neighbours
        == plain[:7]
    )
    reranked = untagged.neighbours(fresh[0], top=30, rerank=True, device="cpu")
    assert reranked.timing.total_ms > 0
    assert any(each.moved for each in reranked.neighbours)
    assert all(
        plain[place + each.moved].id == each.id for place, each in enumerate(reranked.neighbours)
    )


def test_a_review_learns_from_its_answers(untagged, scenes):
    cities = having(scenes, "place|city")
    untagged.accept("city", cities[0])
    seen = {cities[0]}
    for _ in range(len(cities) * 2 // 6):
        page = {each.path for each in untagged.review("city", top=6)}
        assert page.isdisjoint(seen)
        untagged.accept("city", *page & set(cities))
        untagged.reject("city", *page - set(cities))
        seen |= page
    assert seen >= set(cities)


def test_tags_accepted_in_bulk_teach_nothing_until_checked(tagged, scenes, fresh):
    tagged.train()
    guesses = tagged.survey().confident(0.9)
    assert len(guesses) > 20
    assert all(a.confidence <= b.confidence for a, b in pairwise(guesses))
    rest = [each for each in guesses if each.photo != guesses[0].photo]
    before = offered(tagged, guesses[0].photo, top=9)
    assert tagged.accept_unseen(rest) == len(rest)
    assert offered(tagged, guesses[0].photo, top=9) == before
    assert {photo.id for photo in tagged.photos("is:unchecked")} == {each.photo for each in rest}
    assert tagged.train().tagged == 90
    assert tagged.accept(rest[0].tag, rest[0].photo) == 1
    assert tagged.train().tagged == 91
    tagged.undo()
    tagged.undo()
    assert len(tagged.photos("is:untagged")) == len(fresh)


def test_a_wrong_tag_is_doubted(tagged, scenes):
    day = having(scenes, "light|day")[0]
    tagged.accept("light|night", day)
    tagged.train()
    doubt = tagged.survey().doubtful()[0]
    assert (tagged.photo(doubt.photo).path, doubt.tag) == (day, "light|night")


def test_never_suggest_covers_a_branch(tagged, fresh):
    tagged.set_never_suggest("light")
    tags = {tag for photo in fresh for tag in offered(tagged, photo, top=20)}
    assert tags
    assert all(tag.startswith("place") for tag in tags)


@pytest.mark.parametrize(
    ("parent", "dog", "cat", "expected"),
    [
        (0.95, 0.9, 0.1, [2, 3]),
        (0.95, 0.5, 0.45, [1, 2, 3]),
        (0.9, 0.1, 0.2, [1, 3, 2]),
        (0.99, 0.95, 0.9, [2, 3]),
    ],
    ids=["a clear child", "too close to call", "another animal", "both children"],
)
def test_a_parent_is_offered_only_when_it_says_more(parent, dog, cat, expected):
    tree = Vocabulary({1: TagRow(None, "animals"), 2: TagRow(1, "dog"), 3: TagRow(1, "cat")})
    assert [*most_specific(tree, np.array([1, 2, 3]), np.array([0, parent, dog, cat]))] == expected


@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_smallest_libraries_work(collection, count):
    paths = [collection.add(f"{number}.jpg") for number in range(count)]
    collection.scan()
    with pytest.raises(PhototaggerError, match="tag a few photos"):
        collection.library.train()
    collection.library.accept("mine", paths[0])
    assert not collection.library.train().calibrated
    assert (
        len(collection.library.neighbours(paths[0], rerank=True, device="cpu").neighbours)
        == count - 1
    )
    assert len(collection.library.review("mine")) == count - 1
    assert all("mine" in offered(collection.library, path, top=1) for path in paths[1:])


def test_search_says_what_it_needs(untagged):
    with pytest.raises(PhototaggerError, match="needs a SigLIP model"):
        untagged.search("a city")


def test_a_review_learns_from_photos_tagged_without_the_tag(tagged, scenes):
    for tag in "light|day", "light|sunset", "place|forest":
        page = tagged.review(tag, top=120)
        carries = [tag in scenes[each.path] for each in page]
        assert all(each.calibrated for each in page)
        assert sum(each.confidence for each in page) == pytest.approx(sum(carries), abs=8)

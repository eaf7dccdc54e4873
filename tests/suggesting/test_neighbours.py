"""After training, near means near in the user's own tags."""

import shutil

import numpy as np
import pytest

from phototagger import PhototaggerError
from tests.conftest import write_tags
from tests.trips import A_TRIP, VISITS, shot


def agreement(library, photos, truth, **options):
    """Return, for each photo, the mean cosine between its true tags and its ten neighbours'."""
    found = []
    for photo in photos:
        near = library.neighbours(photo, top=10, **options).neighbours
        own, theirs = set(truth[photo]), [set(truth[each.path]) for each in near]
        found.append(np.mean([len(own & t) / (len(own) * len(t) or 1) ** 0.5 for t in theirs]))
    return np.array(found)


def test_untagged_photos_are_placed_by_the_tags_that_they_deserve(
    untagged, scenes, fresh, tmp_path
):
    # These photos look alike by their light, but this user tags only their place.
    tagged, scenes = untagged, {path: tags[:1] for path, tags in scenes.items()}
    given = {path: tags for path, tags in scenes.items() if path not in fresh}
    tagged.import_photos(tags=write_tags(tmp_path / "places.csv", given))
    plain = agreement(tagged, fresh, scenes, metric="euclidean")
    assert np.array_equal(agreement(tagged, fresh, scenes), plain)
    report = tagged.train()
    assert agreement(tagged, fresh, scenes).mean() > plain.mean() + 0.03
    assert report.agreement_after >= report.agreement_before
    assert f"{report.agreement_after:.0%}" in report.summary()
    assert tagged.last_training() == report

    found = tagged.neighbours(fresh[0])
    assert scenes[fresh[0]][0] in found.tags
    for each in found.neighbours:
        assert set(each.shared) == set(found.tags) & set(tagged.photo(each.id).tags)
    assert any(each.shared for each in found.neighbours)
    distances = [each.distance for each in found.neighbours]
    assert distances == sorted(distances)

    # The original has other tags than its copy would be given, and is first all the same.
    tagged.accept("something else", fresh[0])
    copy = shutil.copy(fresh[0], tmp_path / "copy.jpg")
    for preset in tagged.rerankers():
        for rerank in False, True:
            first = tagged.neighbours(copy, rerank=rerank, preset=preset).neighbours[0]
            assert (first.path, round(first.distance, 1)) == (fresh[0], 0)


def test_the_papers_preset_goes_by_looks(tagged, fresh):
    tagged.train(preset="paper")
    assert tagged.neighbours(fresh[0]).tags == []


def test_under_a_heading_only_its_tags_count(trips, scenes):
    assert trips.headings() == ["Anlässe", "Motive", "Orte"]
    subjects = [tags[0] for tags in scenes.values()]

    def neighbours(trip, frame, **options):
        found = trips.neighbours(shot(trips, trip, frame).id, top=20, **options).neighbours
        return [tuple(map(int, each.path.stem.split("-"))) for each in found]

    # Nothing of this second visit has a tag, and its looks tell no place.
    towns = [VISITS[trip] for trip, _ in neighbours(6, 1, under="Orte")]
    assert set(towns) == {"Florence"}
    assert [VISITS[t] for t, _ in neighbours(6, 1, metric="euclidean")].count("Florence") < 12
    alike = [subjects[t * A_TRIP + f] for t, f in neighbours(6, 1, under="Motive")[:8]]
    assert set(alike) == {subjects[6 * A_TRIP + 1]}
    with pytest.raises(PhototaggerError, match="Nowhere"):
        neighbours(6, 1, under="Nowhere")


def test_a_chunklet_opens_to_untagged_photos_of_its_kind(tagged, scenes, fresh):
    right = []
    for chunklet in tagged.train().chunklets:
        photos = [tagged.photo(each) for each in tagged.chunklet_photos(chunklet)]
        assert [each.id for each in photos][: len(chunklet.photos)] == chunklet.photos
        right += [bool({*chunklet.tags} & {*scenes[p.path]}) for p in photos if p.path in fresh]
    assert len(right) >= 10
    assert np.mean(right) > 0.8

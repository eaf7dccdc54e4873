"""Places, events and subjects in one half-tagged library."""

from datetime import datetime

import numpy as np
import pytest
from PIL import Image

from phototagger import Library, PhototaggerError
from phototagger.snapshot.model import CLAIM
from phototagger.suggesting import bases
from phototagger.suggesting.training.calibration import like_precision
from tests.trips import A_TRIP, BEGUN, TOWNS, exif_of, shot


def offered(library, photo):
    (result,) = library.suggest(getattr(photo, "path", photo), top=50)
    return {each.tag: each for each in result.suggestions}


def likely(library, photo, heading, least=0.5):
    found = offered(library, photo).items()
    return [tag for tag, each in found if tag.startswith(heading) and each.confidence >= least]


def copy_of(photo, target, **context):
    with Image.open(photo.path) as image:
        image.save(target, exif=exif_of(**context))
    return target


def test_each_branch_learns_what_explains_it(trips):
    best = {tag: next(iter(trips.judged_by(tag))) for tag in ("Orte", "Paris", "Motive")}
    assert best == {"Orte": "place", "Paris": "place", "Motive": "looks"}
    assert trips.judged_by("Anlässe")["time"] > 0.8


def test_a_tag_with_one_example_follows_its_siblings(trips):
    trips.accept("Orte|Siena", shot(trips, 7, 0).id)
    assert next(iter(trips.judged_by("Siena"))) == "place"
    assert likely(trips, shot(trips, 7, 1), "Orte") == ["Orte|Siena"]


def test_the_rest_of_a_trip_gets_its_place_and_event_and_no_heading(trips):
    found = offered(trips, shot(trips, 2, 1))
    assert min(found[tag].confidence for tag in ("Orte|Kyoto", "Anlässe|Reise 2")) > 0.9
    assert found.keys().isdisjoint({"Orte", "Anlässe", "Motive"})


def test_a_town_is_known_again_but_its_event_is_over(trips):
    assert likely(trips, shot(trips, 6, 4), "Orte") == ["Orte|Florence"]
    assert likely(trips, shot(trips, 6, 4), "Anlässe", 0.15) == []
    assert likely(trips, shot(trips, 7, 4), "Orte", 0.05) == []


def test_the_very_same_picture_is_not_offered_a_place_against_its_position(trips, tmp_path):
    context = {"taken": datetime(2022, 6, 1, 12), "position": TOWNS["Lima"]}
    elsewhere = copy_of(shot(trips, 2, 0), tmp_path / "copy.jpg", **context)
    assert likely(trips, elsewhere, "Orte", 0.01) == ["Orte|Lima"]


def test_a_position_of_zeros_is_no_position(trips, tmp_path):
    kyoto = shot(trips, 2, 0)
    unfixed = copy_of(kyoto, tmp_path / "copy.jpg", taken=kyoto.taken_at, position=(0.0, 0.0))
    assert likely(trips, unfixed, "Orte") == ["Orte|Kyoto"]


def test_subjects_go_by_looks_even_beside_photos_that_have_only_a_place(trips, scenes):
    truth = [tags[0].replace("place", "Motive") for tags in scenes.values()]
    firsts = [
        likely(trips, shot(trips, *divmod(number, A_TRIP)), "Motive")[:1] == [truth[number]]
        for number in range(BEGUN * A_TRIP)
        if number % A_TRIP in (3, 9)
    ]
    assert sum(firsts) >= 0.75 * len(firsts)


def test_the_reason_is_in_plain_words_with_the_nearest_photo_first(trips):
    found = offered(trips, shot(trips, 0, 1))
    assert found["Orte|Florence"].reason == "20 m from these"
    assert found["Orte|Florence"].because[0].stem == "0-0"
    assert next(found[tag] for tag in found if "Motive" in tag).reason == "looks like these"
    trips.set_judged_by("Anlässe", "time")
    assert offered(trips, shot(trips, 0, 1))["Anlässe|Reise 0"].reason == (
        "taken 4 minutes after these"
    )


def test_the_user_overrules_a_branch_and_can_undo_that(trips):
    trips.set_judged_by("Orte", "looks")
    assert trips.judged_by("Paris") == {"looks": 1}
    trips.undo()
    assert "looks" not in trips.judged_by("Paris")
    with pytest.raises(PhototaggerError, match="place"):
        trips.set_judged_by("Orte", "smell")


def test_a_marked_heading_is_never_suggested(trips):
    trips.set_heading("Orte|Kyoto")
    assert "Orte|Kyoto" not in offered(trips, shot(trips, 2, 1))


def test_bulk_accept_quotes_a_precision_only_for_like_cases(trips):
    groups = {each.heading: each for each in trips.survey().by_heading(0.9)}
    assert sum(len(each.guesses) for each in groups.values()) == len(
        trips.last_survey().confident(0.9)
    )
    assert all(guess.tag.startswith(name) for name in groups for guess in groups[name].guesses)
    assert groups["Anlässe"].precision == 1
    catalog, begun, new = trips.catalog(), [shot(trips, 0, 1).id], [shot(trips, 6, 1).id]
    head = catalog.vocabulary.require("Orte")
    claims = np.array([(head, True, 0.95, n > 5, True, 1) for n in range(30)], CLAIM)
    assert like_precision(catalog, claims, head, np.array(begun), 0.9) == pytest.approx(0.8)
    assert like_precision(catalog, claims, head, np.array(begun + new), 0.9) is None
    assert like_precision(catalog, claims, head, np.array(begun), 0.99) is None
    assert like_precision(catalog, claims[:19], head, np.array(begun), 0.9) is None


def test_untagged_outings_come_with_a_town_and_leave_once_named(trips):
    siena, florence = trips.outings()
    assert (siena.town, florence.town) == ("Orte|Siena", "Orte|Florence")
    assert (len(siena.photos), siena.when()) == (A_TRIP, "2019-12-10 10:00 – 10:56")
    assert "Orte|Siena" not in trips.tags()
    trips.accept(siena.town, *siena.photos)
    assert trips.outings() == [florence]


def test_a_place_is_reviewed_by_the_outings_near_it(trips):
    outings = trips.outings("Florence")
    names = [{trips.photo(photo).path.stem[0] for photo in each.photos} for each in outings]
    assert sorted(map(sorted, names)) == [["0"], ["6"]]
    assert {each.path.stem[0] for each in trips.review("Florence", top=100)} == {"0", "6"}
    assert trips.outings("Motive|city") == trips.outings("new") == []


def test_an_evaluation_holds_out_days_and_reports_by_heading(trips):
    found = trips.evaluate(methods=["default"])
    assert (found.held_out_days, found.test) == (1, 10)
    first = {(each.heading, each.same_day): each.first for each in found.headings}
    assert first["Anlässe", False] == 0
    assert first["Motive", False] >= 0.75
    assert first["Orte", True] == 1
    assert "By heading" in [title for title, *_ in found.tables()]


def test_what_examples_showed_is_kept_until_they_change(trips, monkeypatch):
    monkeypatch.setattr(bases, "_WORTH_SAVING", 0)
    before, tried, try_branch = trips.judged_by("Paris"), [], bases._try_branch

    def spy(voters, head, tags, trials):
        tried.extend(map(voters.catalog.vocabulary.text, tags))
        try_branch(voters, head, tags, trials)

    monkeypatch.setattr(bases, "_try_branch", spy)
    with Library.open(trips.folder) as again:
        assert (again.judged_by("Paris"), tried) == (before, [])
        again.reject("Paris", shot(trips, 7, 0).id)
        again.judged_by("Paris")
    assert tried == ["Orte|Paris"]


def test_an_everyday_tag_does_not_name_an_outing(trips):
    before = trips.outings()
    trips.accept("sky", *trips.photo_ids().tolist())
    assert trips.outings() == before != []


@pytest.mark.parametrize("basis", ["time", "place", "folder", "looks", "everything"])
def test_one_tagged_photo_names_its_outing_unless_the_tag_goes_by_looks(trips, basis):
    siena, florence = trips.outings()
    trips.accept("Palio", siena.photos[0])
    trips.set_judged_by("Palio", basis)
    left = [siena, florence] if basis in ("looks", "everything") else [florence]
    assert trips.outings() == left

"""What people type finds what they mean, and the parts say how it was read."""

from datetime import date

import pytest

from phototagger import Library, PhototaggerError
from phototagger.finding import texts
from tests.finding.owned import found, owned, owned_folder, photo, seeing  # noqa: F401

# ruff: noqa: F811

READINGS = [
    ("curie", "p4 p1", ["Tag “People › Marie Curie”"]),
    ("marie", "p4 p1 rosemarie", ["Tag “People › Marie Curie” or file name"]),
    ("marie curie", "p4 p1", ["Tag “People › Marie Curie”"]),
    ("2021", "p3", ["2021"]),
    ("2022", "IMG_2022 p4 p1 p2", ["2022 or file name"]),
    ("july 2022", "p1 p2", ["July 2022"]),
    ("2022-07", "p1 p2", ["July 2022"]),
    ("4 july 2022", "p1", ["4 July 2022"]),
    ("Jul 4th, 2021", "p3", ["4 July 2021"]),
    ("2019..2020", "p6 p5", ["2019 to 2020"]),
    ("date:..2018", "IMG_2022", ["2018 or earlier"]),
    ("1999", "", ["1999"]),
    ("ski week", "p6 p5", ["Folder “ski week” or caption"]),
    ("ski week 2020", "p5", ["Folder “ski week” or caption", "2020"]),
    ("ete", "IMG_2022", ["Title “ete”"]),
    ("nikon", "p5", ["Camera “nikon”"]),
    ("curie in july 2022", "p1", ["Tag “People › Marie Curie”", "July 2022"]),
    ("beach and dog", "p3", ["Tag “beach”", "Tag “dog”"]),
    ("dog not beach", "p1", ["Tag “dog”", "Not: Tag “beach”"]),
    ("(dog or beach) 2021", "p3", ["Tag “dog” or Tag “beach”", "2021"]),
    ("rating:4..", "p4 p1 p2", ["4 stars or more"]),
    ("rating:..2 2020", "p5", ["2 stars or fewer", "2020"]),
    ("rating: 5", "p1", ["5 stars"]),
    ("red label", "p1", ["Label “red”"]),
    ("4 stars", "p4 p2", ["4 stars"]),
    ("four-star beach", "p2", ["4 stars", "Tag “beach”"]),
    ("iso:800..", "p3", ["ISO 800 or more"]),
    ("shutter:1/60", "p5", ["1/60 s"]),
    ("shutter:1/30..1/2000", "IMG_2022 p5", ["1/30 to 1/2000 s"]),
    ("caption:SKI", "p6", ["Caption “SKI”"]),
    ('folder:"ski week"', "p5", ["Folder “ski week”"]),
    ("near:43.3,11.3", "p6", ["Within 10 km of 43.3,11.3"]),
    ("near:siena", "p6", ["Within 10 km of Siena, Tuscany, Italy"]),
    ('near:"Siena 60km"', "IMG_2022 p6", ["Within 60 km of Siena, Tuscany, Italy"]),
    ("near:Siena 40mi 2018", "IMG_2022", ["Within 40 mi of Siena, Tuscany, Italy", "2018"]),
    ('near:"Florence, Alabama"', "", ["Within 10 km of Florence, Alabama, United States"]),
]
DESCRIPTIONS = [
    ("2022 dog on a beach", "p1 p2", ["2022 or file name", "Looks like “dog on a beach”"]),
    ("dog on a beach", "p3 p1 p2", ["Looks like “dog on a beach”"]),
    ("rating:4.. sunset over water", "p4", ["4 stars or more", "Looks like “sunset over water”"]),
    ("curie at sunset", "p4", ["Tag “People › Marie Curie”", "Looks like “sunset”"]),
    ("black and white dog", "p3 p1 p2", ["Looks like “black and white dog”"]),
    ("red sunset", "p4 rosemarie", ["Looks like “red sunset”"]),
    ("looks:dog beach", "p3 p2", ["Looks like “dog”", "Tag “beach”"]),
    ("rating:4.. not looks:dog", "p4", ["4 stars or more", "Not: Looks like “dog”"]),
    ("dog or sunset", "p3 p1", ["Tag “dog” or File name “sunset”"]),
    ("some-misspelt-tag", "", ["Looks like “some-misspelt-tag”"]),
]


def labels(library, query):
    return [part.label for part in library.find(query).parts]


@pytest.mark.parametrize(("query", "photos", "read"), READINGS)
def test_how_a_query_is_read(owned, query, photos, read):
    assert (found(owned, query), labels(owned, query)) == (photos, read)


@pytest.mark.parametrize(("query", "photos", "read"), DESCRIPTIONS)
def test_a_description_ranks_the_filtered_photos_that_fit(seeing, query, photos, read):
    assert (found(seeing, query), labels(seeing, query)) == (photos, read)
    assert seeing.find(query).ranked == any(each.startswith("Looks") for each in read)


def test_every_rewriting_is_a_query_that_is_read_as_promised(seeing):
    for query, _, _ in READINGS + DESCRIPTIONS:
        parts = seeing.find(query).parts
        for part in parts:
            assert len(labels(seeing, part.without)) == len(parts) - 1, query
            for other in part.others:
                read = " + ".join(labels(seeing, other.query))
                assert other.label.replace("  ", " ") in read or "Each word" in other.label


def test_a_part_narrows_a_union(owned):
    (part,) = owned.find("marie").parts
    assert {each.label: found(owned, each.query) for each in part.others} == {
        "Tag “People › Marie Curie”": "p4 p1",
        "File name “marie”": "rosemarie",
    }


def test_without_a_model_a_description_says_so(owned):
    (part,) = owned.find("sunset over water").parts
    assert "needs a SigLIP model" in part.note
    assert found(owned, "sunset over water") == ""
    with pytest.raises(PhototaggerError, match="needs a SigLIP model"):
        owned.find("looks:sunset")


@pytest.mark.parametrize(
    "tag", ["2021", "ski week", "rock and roll", "4 stars", "geo:lat=4", "place:New York", "iso:x"]
)
def test_a_whole_tag_name_is_exactly_that_tag(owned, tag):
    owned.accept(tag, photo(owned, "p2"))
    assert found(owned, tag) == found(owned, f"{tag} is:tagged") == "p2"


@pytest.mark.parametrize("words", ["ski week", "july 2022"])
def test_whole_tags_in_a_row_are_not_widened(owned, words):
    for tag in words.split():
        owned.accept(tag, photo(owned, "p2"))
    assert found(owned, words) == "p2"


def test_words_still_find_file_names(collection):
    for name in "a day in rome.jpg", "rome_2019_day.jpg", "scan at:noon.jpg":
        collection.add(name)
    collection.scan()
    assert found(collection.library, "day in rome") == "a day in rome rome_2019_day"
    assert found(collection.library, "2019 day") == "rome_2019_day"
    assert found(collection.library, "at:noon") == "scan at:noon"


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("dog colour:red", "no field “colour:”. There are: aperture, camera, "),
        ("rating:", "what to look for"),
        ("rating:6", "from 0 to 5"),
        ("iso:high", "number or a range"),
        ("date:2022-13", "Write a date"),
        ("near:Xyzzyville", "no town"),
        ("dog and", "ends where"),
    ],
)
def test_a_mistake_is_named(owned, query, cause):
    with pytest.raises(PhototaggerError, match=cause):
        owned.find(query)


@pytest.mark.parametrize(
    ("sort", "start"),
    [
        ("date", "IMG_2022 p6 p5 p3 p4 p1 p2 rosemarie"),
        ("newest", "p2 p1 p4 p3 p5 p6 IMG_2022 rosemarie"),
        ("name", "IMG_2022 p1 p2"),
        ("rating", "p1 p4 p2 p5 IMG_2022"),
        ("camera", "rosemarie p5 IMG_2022"),
        ("caption", "p6 IMG_2022"),
        ("exposure", "IMG_2022 p5 p2 p3 p6"),
    ],
)
def test_sorting(owned, sort, start):
    assert found(owned, "", sort).startswith(start)


def test_an_empty_library_answers_everything(tmp_path):
    with Library.open(tmp_path) as library:
        library.prepare_search()
        for sort in library.sorts():
            assert found(library, "ski week 2022 iso:100 near:1,1 folder:x", sort) == ""
        assert library.complete("ski") == library.complete("camera:") == []


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("2022 marie cu", ['2022 tag:"Marie Curie"']),
        ("(dog or bea", ["(dog or tag:beach"]),
        ("we", ["folder:Ski_Week"]),
        ("ca", ["camera:", "caption:", 'camera:"Canon EOS R6"']),
        ('camera:"nikon d', ['camera:"NIKON D750"']),
        ("rating:4", ["rating:4.."]),
        ("iso:", ["iso:100", "iso:3200"]),
        ("is:un", ["is:untagged", "is:unchecked"]),
        ('near:"Florence, Ital', ['near:"Florence, Tuscany, Italy"']),
        ("dog ", []),
        ('"bea', []),
    ],
)
def test_completion(owned, typed, offered):
    assert [each.query for each in owned.complete(typed)] == offered


def test_the_indexes_follow_changes(owned):
    assert found(owned, "pierre") == ""
    owned.accept("People|Pierre Curie", photo(owned, "p5"))
    assert found(owned, "pierre") == "p5"
    assert labels(owned, "curie") == ["2 tags with “curie”"]


def test_a_new_value_is_indexed_without_the_old_ones():
    def key(value):
        asked.append(value)
        return texts.spaced(value)

    values, asked = [f"Frame {number}" for number in range(5000)], []
    earlier = texts.Texts(values, key, None)
    asked.clear()
    later = texts.Texts([*values, "東京タワー"], key, earlier)
    assert len(asked) < 1000
    assert later.holding(texts.spaced("東京")).nonzero()[0].tolist() == [5000]
    assert later.holding(texts.spaced("frame_7")).nonzero()[0].tolist() == [7]


def test_saved_searches_are_kept_replaced_and_forgotten(owned):
    owned.save_search("Dogs", "dog")
    owned.save_search("best", "rating:5")
    owned.save_search("dogs", "dog 2022")
    with Library.open(owned.folder) as again:
        assert [*again.searches().items()] == [("best", "rating:5"), ("dogs", "dog 2022")]
    owned.save_search("BEST", None)
    for name, query in ("best", None), (" ", "dog"), ("broken", "(dog"), ("empty", " "):
        with pytest.raises(PhototaggerError):
            owned.save_search(name, query)
    assert owned.catalog().settings.searches == {"dogs": "dog 2022"}


def test_dates_count_from_today(owned):
    assert labels(owned, "last year dog") == [str(date.today().year - 1), "Tag “dog”"]
    assert labels(owned, "today") == labels(owned, date.today().isoformat())


def test_a_numbered_name_is_not_found_by_the_digits_of_files(owned):
    for name, photo_name in ("Holiday 4", "p1"), ("Holiday 8", "p4"):
        owned.set_caption(name, photo(owned, photo_name))
    assert found(owned, "holiday 4") == "p1"

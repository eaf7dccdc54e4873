"""What the siglip descriptor adds. These need the real model."""

import shutil

import numpy as np
import pytest

from phototagger import Library
from tests.descriptors.real_siglip import real_siglip  # noqa: F401

pytestmark = pytest.mark.usefixtures("real_siglip")


@pytest.fixture(scope="module")
def switched(real_siglip, imported, scenes, tmp_path_factory):  # noqa: F811
    folder = shutil.copytree(imported, tmp_path_factory.mktemp("siglip") / "library")
    with Library.open(folder) as library:
        first = next(iter(scenes))
        library.accept("kept", first)
        library.reject("refused", first)
        library.import_photos(descriptor="siglip")
    return folder


@pytest.fixture
def library(switched, tmp_path):
    with Library.open(shutil.copytree(switched, tmp_path / "library")) as opened:
        yield opened


def share_with(tag, scenes, found):
    return np.mean([tag in scenes[each.path] for each in found])


def test_switching_descriptor_keeps_every_decision(library, scenes):
    photo = library.photo(next(iter(scenes)))
    assert (library.settings.descriptor, photo.tags, photo.rejected) == (
        "siglip",
        ("kept",),
        ("refused",),
    )


def test_a_description_finds_untagged_photos(library, scenes):
    assert share_with("place|city", scenes, library.search("skyscrapers", top=8)) == 1


def test_a_name_alone_starts_a_review_and_a_meaningless_one_yields(library, scenes):
    assert share_with("place|forest", scenes, library.review("forest", top=8)) == 1
    cities = [path for path in scenes if "place|city" in scenes[path]]
    library.accept("forest", *cities[:8])  # As someone's nickname might be.
    assert share_with("place|city", scenes, library.review("forest", top=5)) == 1


def test_a_synonym_gives_a_private_name_its_meaning(library, scenes):
    library.reject("Xq7", next(path for path in scenes if "place|forest" in scenes[path]))
    before = share_with("place|city", scenes, library.review("Xq7", top=8))
    library.set_synonyms("Xq7", ["skyscrapers"])
    assert before < share_with("place|city", scenes, library.review("Xq7", top=8)) == 1


def test_the_starter_vocabulary_is_marked_yields_and_can_be_switched_off(library, scenes):
    city, other = [path for path in scenes if "place|city" in scenes[path]][:2]
    first = library.suggest(city)[0].suggestions[-1]
    assert first.starter
    assert (first.calibrated, first.because) == (False, ())
    library.accept(first.tag, other)
    after = library.suggest(city)[0].suggestions
    assert not any(each.starter and each.tag == first.tag for each in after)
    assert [each.starter for each in after] == sorted(each.starter for each in after)
    library.configure(starter_vocabulary=False)
    assert not any(each.starter for each in library.suggest(city, top=9)[0].suggestions)


@pytest.mark.slow
def test_an_untagged_species_is_not_given_its_neighbours_name(shared_data, tmp_path):
    rows = (shared_data / "flowers/tags.tsv").read_text("utf-8").splitlines()
    species = {shared_data / "flowers" / row.split("\t")[0]: row.split("\t")[1] for row in rows}
    with Library.open(tmp_path / "flowers") as library:
        library.import_photos(shared_data / "flowers/images", descriptor="siglip")
        for keyword in [tag for tag in library.tags() if "|" not in tag]:  # A few files have some.
            library.delete_tag(keyword)
        for left_out in sorted(set(species.values())):
            table = tmp_path / f"{left_out}.tsv"
            table.write_text(
                "".join(f"{p}\t{s}\n" for p, s in species.items() if s != left_out), "utf-8"
            )
            library.import_photos(tags=table)
            library.train()
            results = library.suggest(untagged=True, top=1)
            sure = sum(each.confidence >= 0.95 for result in results for each in result.suggestions)
            print(f"{left_out}: {sure} of {len(results)} given another name at 95% or more")
            assert sure <= 5
            library.undo()


def test_subjects_go_on_apart_from_own_tags_until_dismissed(library, scenes, tmp_path):
    city, other = [path for path in scenes if "place|city" in scenes[path]][:2]
    library.accept("mine", *[path for path in scenes if path not in (city, other)][:60])

    def subjects(photo):
        (result,) = library.suggest(photo, top=20)
        assert not any(each.starter for each in result.suggestions)
        return [each.tag for each in result.subjects]

    subject = next(name for name in subjects(city) if name in subjects(other))
    library.reject(subject, city)
    assert (subject in subjects(city), subject in subjects(other)) == (False, True)
    library.set_never_suggest(subject)
    assert subject not in [*subjects(other), *library.starter_subjects()]
    library.export_keyword_list(tmp_path / "list.txt")
    assert (tmp_path / "list.txt").read_text("utf-8").split() == ["kept", "mine", "refused"]


def test_a_first_page_arrives_marked_only_if_the_name_means_something(library, scenes):
    marked = [each for each in library.review("city skyline", top=40) if each.confidence >= 0.5]
    assert len(marked) >= 8
    assert share_with("place|city", scenes, marked) == 1
    assert max(each.confidence for each in library.review("Anna")) < 0.5

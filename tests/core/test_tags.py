import pytest
from hypothesis import given
from hypothesis import strategies as st

from phototagger import PhototaggerError
from phototagger.core.tags import (
    clean_path,
    format_tag,
    format_tags,
    parse_tag,
    parse_tags,
    tag_key,
)

paths = st.lists(st.text("ab|;\\ é/", max_size=6), max_size=4).map(clean_path).filter(bool)


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("People|Rivera, Ana", ("People", "Rivera, Ana")),
        ("AC/DC", ("AC/DC",)),
        (" a || b ", ("a", "b")),
        (r"either\|or", ("either|or",)),
        (r"back\slash", ("back\\slash",)),
        ("007", ("007",)),
        ("two\nlines", ("two lines",)),
        ("\ufffeheron \uffff|a\x01b|\udce9", ("heron", "a b", "\ufffd")),
    ],
)
def test_written_tags_are_read_as_levels(text, path):
    assert parse_tag(text) == path


@given(paths)
def test_a_tag_survives_being_written(path):
    assert parse_tag(format_tag(path)) == path


@given(st.lists(paths, max_size=4))
def test_a_list_survives_being_written(tags):
    assert parse_tags(format_tags(tags)) == tags


def test_case_and_composition_do_not_tell_tags_apart():
    assert tag_key(("P\u00e3o", "Été")) == tag_key(("Pa\u0303o", "été"))
    assert tag_key(("Pão",)) != tag_key(("Pao",))


@pytest.mark.parametrize("text", ["", " | ", "\ufffe", "x" * 501, "|".join("x" * 33)])
def test_impossible_tags_are_refused(text):
    with pytest.raises(PhototaggerError):
        parse_tag(text)
